"""The likelihood of records when each rejected hand is put on top and the library is only cut.

A cut hides where the earlier hands went, so every place that fits the record is followed. From
the top down, a library is a chain of known blocks, a middle, and another chain. The middle is a
uniform shuffle of loose cards and of packets: chains that a cut buried whole. Leaving the packets'
places to the shuffle is what keeps the states few. A state is one row of integers.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ..._jit import cores, kernel, lean
from ..game import WATCHED_DRAWS
from ..rules import RedrawRule
from .card_sets import CHOOSE, LARGEST_HAND, count, first, matching, next_part, span
from .shape import Floats, Integers, Records, Shape

MOST_HANDS = 4  # each further hand multiplies the states by about thirty

# STEP counts the hands, then the draws. DUE holds the cards of the hand that are still to come,
# KNOWN those in blocks, and bit b of PACKETS says that block b begins a packet. Blocks are
# numbered from 1, so that 0 ends a chain.
_STEP, _DUE, _KNOWN, _TOP, _BOTTOM, _PACKETS, _BLOCKS = range(7)
_MOST_BLOCKS = 2 * MOST_HANDS
_CARDS, _NEXT = _BLOCKS, _BLOCKS + _MOST_BLOCKS  # add a block's number to either
_WIDTH = _NEXT + _MOST_BLOCKS + 1
_NOW = 0  # the row being played; the rows above it wait their turn
_MOST_WAITING = MOST_HANDS * _MOST_BLOCKS * 2**LARGEST_HAND
_PAID_TO_BOTTOM, _PAID_TO_TOP, _PAID_INTO_SHUFFLE = range(3)
_GAMES_A_TASK = 500

# For each draw: the cards with its name, the library's copies of it, and those of watched names.
_SAME, _LEFT, _WATCHED_LEFT = range(3)


def score_records(records: Records, shape: Shape, rule: RedrawRule) -> tuple[Floats, Floats]:
    starts = np.cumsum([0, *shape.hands, shape.bottomed])
    paid_to = ("bottom", "top", "shuffle").index(rule.bottomed_to)

    def score(start: int) -> tuple[Floats, Floats]:
        names, in_deck, sizes = (column[start : start + _GAMES_A_TASK] for column in records)
        table = np.empty((_MOST_WAITING, _WIDTH), np.int64), np.empty(_MOST_WAITING)
        return _score(names, in_deck, sizes, starts, paid_to, *table)

    with ThreadPoolExecutor(cores()) as pool:
        parts = list(pool.map(score, range(0, len(records.names), _GAMES_A_TASK)))
    return np.concatenate([logs for logs, _ in parts]), np.concatenate([p for _, p in parts])


@kernel
def _score(
    names: Integers,
    in_deck: Integers,
    deck_sizes: Integers,
    starts: Integers,
    paid_to: int,
    states: Integers,
    chances: Floats,
) -> tuple[Floats, Floats]:
    """``starts`` holds where each hand begins, then the bottomed cards, then the draws."""
    games, shown = names.shape
    hands, first_draw = len(starts) - 2, starts[-1]
    logs, repeats = np.empty(games), np.full((games, WATCHED_DRAWS), np.nan)
    twins, draws = np.zeros(shown, np.int64), np.zeros((shown - first_draw, 3), np.int64)
    reached, hit = np.zeros(len(draws) + 1), np.zeros(len(draws) + 1)
    paid = span(starts[hands], first_draw)
    for game in range(games):
        copies, library = in_deck[game], deck_sizes[game] - starts[hands] + starts[hands - 1]
        library += count(paid)
        watched = _prepare(names[game], copies, starts, twins, draws)
        for draw in range(len(reached)):
            reached[draw] = hit[draw] = 0.0
        for column in range(_WIDTH):
            states[1, column] = 0
        states[1, _DUE], chances[1], waiting = span(0, starts[1]), 1.0, 1
        while waiting:
            _copy(states, waiting, _NOW)
            chance, waiting = chances[waiting], waiting - 1
            while chance > 0 and states[_NOW, _STEP] < hands:
                step = states[_NOW, _STEP]
                hand = span(starts[step], starts[step + 1])
                chance, waiting = _deal(
                    states, chances, waiting, chance, hand, twins, copies, deck_sizes[game]
                )
                states[_NOW, _STEP] += 1
                if chance > 0 and step + 1 < hands:
                    states[_NOW, _DUE] = span(starts[step + 1], starts[step + 2])
                    chance, waiting = _cut(
                        states, chances, waiting, chance, hand, twins, deck_sizes[game]
                    )
                elif chance > 0 and paid:
                    _pay(states, paid, paid_to)
            if chance > 0:
                waiting = _draw_all(
                    states, chances, waiting, chance, hands, library, watched, draws, reached, hit
                )
        # Each draw's chance was taken relative to a full shuffle, so that none can underflow.
        logs[game] = np.log(reached[len(draws)])
        for draw in range(len(draws)):
            logs[game] += np.log(max(draws[draw, _LEFT], 0) / max(library - draw, 1))
            if draw < WATCHED_DRAWS:
                repeats[game, draw] = hit[draw] / reached[draw]
    return logs, repeats


@lean
def _prepare(
    names: Integers, copies: Integers, starts: Integers, twins: Integers, draws: Integers
) -> int:
    """Fill in ``twins`` and ``draws``, and return the cards with a bottomed card's name."""
    first_draw = starts[-1]
    held, paid = span(starts[-3], starts[-2]), span(starts[-2], first_draw)
    watched = watched_left = 0
    for card in range(len(names)):
        twins[card] = 0
        for other in range(first_draw):
            twins[card] |= np.int64(names[other] == names[card]) << other
        left = copies[card] - count(held & twins[card]) + count(paid & twins[card])
        if card >= first_draw:
            for earlier in range(first_draw, card):
                left -= names[earlier] == names[card]
            draw = card - first_draw
            draws[draw, _SAME], draws[draw, _LEFT] = twins[card], left
            draws[draw, _WATCHED_LEFT] = watched_left
            watched_left -= twins[card] & watched != 0
        elif card >= starts[-2] and not twins[card] & watched:
            watched |= twins[card]
            watched_left += left
    return watched


@lean
def _copy(states: Integers, source: int, target: int) -> None:
    for column in range(_WIDTH):
        states[target, column] = states[source, column]


@lean
def _new_block(states: Integers, row: int, cards: int, following: int) -> int:
    states[row, _BLOCKS] += 1
    block = states[row, _BLOCKS]
    states[row, _CARDS + block], states[row, _NEXT + block] = cards, following
    states[row, _KNOWN] |= cards
    return block


@lean
def _below_bottom(states: Integers, row: int, chain: int) -> None:
    link = _BOTTOM
    while states[row, link]:
        link = _NEXT + states[row, link]
    states[row, link] = chain


@lean
def _take_from_top(states: Integers, row: int, cards: int) -> None:
    block = states[row, _TOP]
    states[row, _CARDS + block] ^= cards
    states[row, _KNOWN] ^= cards
    if not states[row, _CARDS + block]:
        states[row, _TOP] = states[row, _NEXT + block]


@lean
def _open_packet(states: Integers, row: int, packet: int) -> None:
    """Copy the state being played into a row, with this packet next."""
    _copy(states, _NOW, row)
    states[row, _TOP] = packet
    states[row, _PACKETS] ^= 1 << packet


@lean
def _chain_cards(states: Integers, block: int) -> int:
    cards = 0
    while block:
        cards |= states[_NOW, _CARDS + block]
        block = states[_NOW, _NEXT + block]
    return cards


@lean
def _loose_ways(cards: int, placed: int, twins: Integers, copies: Integers) -> float:
    """The ways to pick these cards from those of the deck that are not yet placed."""
    ways = 1.0
    while cards:
        card = first(cards)
        ways *= CHOOSE[
            max(copies[card] - count(placed & twins[card]), 0), count(cards & twins[card])
        ]
        cards &= ~twins[card]
    return ways


@lean
def _deal(
    states: Integers,
    chances: Floats,
    waiting: int,
    chance: float,
    hand: int,
    twins: Integers,
    copies: Integers,
    deck_size: int,
) -> tuple[float, int]:
    """Deal the cards that are due, in any order."""
    due = states[_NOW, _DUE]
    while due:
        if states[_NOW, _TOP]:
            block = states[_NOW, _CARDS + states[_NOW, _TOP]]
            if count(block) >= count(due):
                taken, ways = matching(block, due, twins)
                _take_from_top(states, _NOW, taken)
                return chance * ways / CHOOSE[count(block), count(due)], waiting
            supplied, ways = matching(due, block, twins)
            if not ways:
                return 0.0, waiting
            due ^= supplied
            _take_from_top(states, _NOW, block)
            continue
        placed, packets = states[_NOW, _KNOWN] | (hand ^ due), states[_NOW, _PACKETS]
        items = deck_size - count(placed) + count(packets)
        if not packets and items < count(due):  # a small deck: the deal reaches the bottom chain
            loose = _all_loose(due, placed, twins, copies)
            if count(loose) != items or not states[_NOW, _BOTTOM]:
                return 0.0, waiting
            due ^= loose
            states[_NOW, _TOP], states[_NOW, _BOTTOM] = states[_NOW, _BOTTOM], 0
            continue
        # Some loose cards may come first and a packet supply the rest: it is at least a hand long.
        while packets:
            packet = first(packets)
            packets &= packets - 1
            shared, _ = matching(due, _chain_cards(states, packet), twins)
            part = next_part(0, shared, twins)
            while part:
                before = count(due ^ part)
                ways = _loose_ways(due ^ part, placed, twins, copies)
                if ways:
                    waiting += 1
                    _open_packet(states, waiting, packet)
                    states[waiting, _DUE] = part
                    chances[waiting] = chance * ways / (CHOOSE[items, before] * (items - before))
                part = next_part(part, shared, twins)
        ways = _loose_ways(due, placed, twins, copies)
        return chance * ways / max(CHOOSE[items, count(due)], 1.0), waiting
    return chance, waiting


@lean
def _all_loose(due: int, placed: int, twins: Integers, copies: Integers) -> int:
    """As many of the due cards as the loose ones can supply."""
    loose = 0
    while due:
        card = first(due)
        if count((placed | loose) & twins[card]) < copies[card]:
            loose |= 1 << card
        due &= due - 1
    return loose


@lean
def _cut(
    states: Integers,
    chances: Floats,
    waiting: int,
    chance: float,
    rejected: int,
    twins: Integers,
    deck_size: int,
) -> tuple[float, int]:
    """Branch on each cut inside a packet. What remains is the cuts between the middle's items."""
    # The bottom now leads into the rejected hand and the top, and together they are one packet.
    _below_bottom(states, _NOW, _new_block(states, _NOW, rejected, states[_NOW, _TOP]))
    packets = states[_NOW, _PACKETS] = states[_NOW, _PACKETS] | 1 << states[_NOW, _BOTTOM]
    states[_NOW, _TOP] = states[_NOW, _BOTTOM] = 0
    items = deck_size - count(states[_NOW, _KNOWN]) + count(packets)
    due, each = states[_NOW, _DUE], chance / deck_size
    while packets:
        packet = block = first(packets)
        packets &= packets - 1
        link = _BOTTOM  # what points at this block, once the blocks above it are the bottom
        while block:
            cards = possible = states[_NOW, _CARDS + block]
            if count(cards) <= count(due):  # then all that lies below the cut is in the hand
                possible, _ = matching(cards, due, twins)
            below = next_part(0, possible, twins)
            while below:
                if below != cards or block != packet:
                    waiting += 1
                    _open_packet(states, waiting, packet)
                    states[waiting, _TOP], states[waiting, _BOTTOM] = block, packet
                    states[waiting, _CARDS + block] = below
                    above = cards ^ below
                    states[waiting, link] = _new_block(states, waiting, above, 0) if above else 0
                    _, ways = matching(cards, below, twins)
                    chances[waiting] = each * ways / CHOOSE[count(cards), count(below)]
                below = next_part(below, possible, twins)
            link, block = _NEXT + block, states[_NOW, _NEXT + block]
    return each * items, waiting


@lean
def _pay(states: Integers, paid: int, paid_to: int) -> None:
    if paid_to == _PAID_TO_BOTTOM:
        _below_bottom(states, _NOW, _new_block(states, _NOW, paid, 0))
    elif paid_to == _PAID_TO_TOP:
        states[_NOW, _TOP] = _new_block(states, _NOW, paid, states[_NOW, _TOP])
    else:
        for column in (_KNOWN, _TOP, _BOTTOM, _PACKETS):
            states[_NOW, column] = 0


@lean
def _draw_all(
    states: Integers,
    chances: Floats,
    waiting: int,
    chance: float,
    hands: int,
    library: int,
    watched: int,
    draws: Integers,
    reached: Floats,
    hit: Floats,
) -> int:
    """Add this state's chance to each draw that it reaches, and to ``hit`` that of a repeat."""
    for draw in range(states[_NOW, _STEP] - hands, len(draws)):
        same, known, packets = draws[draw, _SAME], states[_NOW, _KNOWN], states[_NOW, _PACKETS]
        reached[draw] += chance
        if draw >= library:
            return waiting
        relative = (library - draw) / max(draws[draw, _LEFT], 1)
        items = library - draw - count(known) + count(packets)
        if not items and not states[_NOW, _TOP]:
            states[_NOW, _TOP], states[_NOW, _BOTTOM] = states[_NOW, _BOTTOM], 0
        if states[_NOW, _TOP]:
            block = states[_NOW, _CARDS + states[_NOW, _TOP]]
            hit[draw] += chance * count(block & watched) / count(block)
            chance *= relative * count(block & same) / count(block)
            _take_from_top(states, _NOW, block & same & -(block & same))
        else:
            chance /= items
            hit[draw] += chance * (draws[draw, _WATCHED_LEFT] - count(known & watched))
            while packets:
                packet = first(packets)
                packets &= packets - 1
                block = states[_NOW, _CARDS + packet]
                hit[draw] += chance * count(block & watched) / count(block)
                found = block & same
                if found:
                    waiting += 1
                    _open_packet(states, waiting, packet)
                    _take_from_top(states, waiting, found & -found)
                    states[waiting, _STEP] = hands + draw + 1
                    chances[waiting] = chance * relative * count(found) / count(block)
            chance *= relative * (draws[draw, _LEFT] - count(known & same))
        if chance <= 0:
            return waiting
    reached[len(draws)] += chance
    return waiting
