"""A library that was cut, and the steps that deal from it, for compiled code.

From the top down, it is a chain of known blocks, a middle, and another chain. The middle is a
uniform shuffle of loose cards and of packets: chains that a cut buried whole. Leaving the packets'
places to the shuffle is what keeps the states few. A state is one row of integers. A step plays
on with one of its outcomes, and leaves the others waiting in further rows.

A set of cards is an integer. Bit i stands for the i-th card shown, and ``twins[i]`` holds every
card with the same name. Copies are alike, so a set matters only by its count of each name.
"""

from math import comb

import numpy as np

from ....core.arrays import Floats, Integers
from ....jit import lean
from ....limits import MAX_CUT_HAND, MAX_CUT_HANDS, MAX_DECK_SIZE

# STEP counts the hands, then the draws. DUE holds the cards of the hand that are still to come,
# KNOWN those in blocks, and bit b of PACKETS says that block b begins a packet. Blocks are
# numbered from 1, so that 0 ends a chain.
STEP, DUE, _KNOWN, _TOP, _BOTTOM, _PACKETS, _BLOCKS = range(7)
_MOST_BLOCKS = 2 * MAX_CUT_HANDS
_CARDS, _NEXT = _BLOCKS, _BLOCKS + _MOST_BLOCKS  # add a block's number to either
WIDTH = _NEXT + _MOST_BLOCKS + 1
NOW = 0  # the row being played; the rows above it wait their turn
MOST_WAITING = MAX_CUT_HANDS * _MOST_BLOCKS * 2**MAX_CUT_HAND
_PAID_TO_BOTTOM, _PAID_TO_TOP, _PAID_INTO_SHUFFLE = range(3)

# For each draw: the cards with its name, the library's copies of it, and those of watched names.
SAME, LEFT, WATCHED_LEFT = range(3)

CHOOSE = np.array(
    [[float(comb(n, k)) for k in range(MAX_CUT_HAND + 1)] for n in range(MAX_DECK_SIZE + 1)]
)


@lean
def count(cards: int) -> int:
    """The compiler turns this loop into one instruction."""
    total = 0
    while cards:
        cards &= cards - 1
        total += 1
    return total


@lean
def first(cards: int) -> int:
    return count((cards & -cards) - 1)


@lean
def span(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


@lean
def _lowest(cards: int, how_many: int) -> int:
    rest = cards
    for _ in range(how_many):
        rest &= rest - 1
    return cards ^ rest


@lean
def matching(pile: int, cards: int, twins: Integers) -> tuple[int, float]:
    """What a pile can supply of these cards' names, and the ways to pick all of them."""
    part, ways = 0, 1.0
    while cards:
        name = twins[first(cards)]
        wanted = count(cards & name)
        part |= _lowest(pile & name, wanted)
        ways *= CHOOSE[count(pile & name), wanted]
        cards &= ~name
    return part, ways


@lean
def next_part(part: int, whole: int, twins: Integers) -> int:
    """Step through the parts of some cards like an odometer, a wheel a name; 0 after the last."""
    while whole:
        name = twins[first(whole)]
        unused = whole & name & ~part
        if unused:
            return part | (unused & -unused)
        part &= ~name
        whole &= ~name
    return 0


@lean
def copy(states: Integers, source: int, target: int) -> None:
    for column in range(WIDTH):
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
    copy(states, NOW, row)
    states[row, _TOP] = packet
    states[row, _PACKETS] ^= 1 << packet


@lean
def _chain_cards(states: Integers, block: int) -> int:
    cards = 0
    while block:
        cards |= states[NOW, _CARDS + block]
        block = states[NOW, _NEXT + block]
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
def deal(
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
    due = states[NOW, DUE]
    while due:
        if states[NOW, _TOP]:
            block = states[NOW, _CARDS + states[NOW, _TOP]]
            if count(block) >= count(due):
                taken, ways = matching(block, due, twins)
                _take_from_top(states, NOW, taken)
                return chance * ways / CHOOSE[count(block), count(due)], waiting
            supplied, ways = matching(due, block, twins)
            if not ways:
                return 0.0, waiting
            due ^= supplied
            _take_from_top(states, NOW, block)
            continue
        placed, packets = states[NOW, _KNOWN] | (hand ^ due), states[NOW, _PACKETS]
        items = deck_size - count(placed) + count(packets)
        if not packets and items < count(due):  # a small deck: the deal reaches the bottom chain
            loose = _all_loose(due, placed, twins, copies)
            if count(loose) != items or not states[NOW, _BOTTOM]:
                return 0.0, waiting
            due ^= loose
            states[NOW, _TOP], states[NOW, _BOTTOM] = states[NOW, _BOTTOM], 0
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
                    states[waiting, DUE] = part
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
def cut(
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
    _below_bottom(states, NOW, _new_block(states, NOW, rejected, states[NOW, _TOP]))
    packets = states[NOW, _PACKETS] = states[NOW, _PACKETS] | 1 << states[NOW, _BOTTOM]
    states[NOW, _TOP] = states[NOW, _BOTTOM] = 0
    items = deck_size - count(states[NOW, _KNOWN]) + count(packets)
    due, each = states[NOW, DUE], chance / deck_size
    while packets:
        packet = block = first(packets)
        packets &= packets - 1
        link = _BOTTOM  # what points at this block, once the blocks above it are the bottom
        while block:
            cards = possible = states[NOW, _CARDS + block]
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
            link, block = _NEXT + block, states[NOW, _NEXT + block]
    return each * items, waiting


@lean
def pay(states: Integers, paid: int, paid_to: int) -> None:
    if paid_to == _PAID_TO_BOTTOM:
        _below_bottom(states, NOW, _new_block(states, NOW, paid, 0))
    elif paid_to == _PAID_TO_TOP:
        states[NOW, _TOP] = _new_block(states, NOW, paid, states[NOW, _TOP])
    else:
        for column in (_KNOWN, _TOP, _BOTTOM, _PACKETS):
            states[NOW, column] = 0


@lean
def draw_all(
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
    for draw in range(states[NOW, STEP] - hands, len(draws)):
        same, known, packets = draws[draw, SAME], states[NOW, _KNOWN], states[NOW, _PACKETS]
        reached[draw] += chance
        if draw >= library:
            return waiting
        relative = (library - draw) / max(draws[draw, LEFT], 1)
        items = library - draw - count(known) + count(packets)
        if not items and not states[NOW, _TOP]:
            states[NOW, _TOP], states[NOW, _BOTTOM] = states[NOW, _BOTTOM], 0
        if states[NOW, _TOP]:
            block = states[NOW, _CARDS + states[NOW, _TOP]]
            hit[draw] += chance * count(block & watched) / count(block)
            chance *= relative * count(block & same) / count(block)
            _take_from_top(states, NOW, block & same & -(block & same))
        else:
            chance /= items
            hit[draw] += chance * (draws[draw, WATCHED_LEFT] - count(known & watched))
            while packets:
                packet = first(packets)
                packets &= packets - 1
                block = states[NOW, _CARDS + packet]
                hit[draw] += chance * count(block & watched) / count(block)
                found = block & same
                if found:
                    waiting += 1
                    _open_packet(states, waiting, packet)
                    _take_from_top(states, waiting, found & -found)
                    states[waiting, STEP] = hands + draw + 1
                    chances[waiting] = chance * relative * count(found) / count(block)
            chance *= relative * (draws[draw, LEFT] - count(known & same))
        if chance <= 0:
            return waiting
    reached[len(draws)] += chance
    return waiting
