"""The likelihood of records under redraw rules, and under swap rules that bar nothing.

A record is turned into a list of events, which are replayed on a library of blocks. Only a cut
hides anything from the player; the replay then follows each place that fits the next hand.
"""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._jit import kernel
from .block_library import (
    BOTTOM,
    EXTRA_COLUMNS,
    FIRST_PACKET,
    LOOSE,
    NO_BLOCK,
    PLACE,
    SIZE,
    TOP,
    Blocks,
    Counts,
    chance_next_is,
    close_the_ring,
    first_block,
    log_choose,
    next_block,
    next_part,
    open_packet,
    packets,
    put,
    shuffle_in,
    take,
)
from .game import WATCHED_DRAWS, Game
from .rules import RedrawRule, Rule, SwapRule, batches

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
_Branch = tuple[Blocks, Counts, int, float]  # library, cards still to deal, event, log chance

# An event is a row (action, first card, end of cards, which watched draw it is or _UNWATCHED).
_DEAL, _TO_BOTTOM, _TO_TOP, _SHUFFLE_IN, _CUT = range(5)
_UNWATCHED = -1
_PUT = {"bottom": _TO_BOTTOM, "top": _TO_TOP, "shuffle": _SHUFFLE_IN, "random": _SHUFFLE_IN}


class Shape(NamedTuple):
    """How many cards each part of a record holds. Its cards are listed in this order."""

    hands: tuple[int, ...]
    returned: int
    replacements: int
    bottomed: int
    draws: int


def score_games(
    games: Sequence[Game], shape: Shape, rules: Sequence[Rule]
) -> tuple[Floats, Floats]:
    """For games of one shape: log likelihoods [game, rule], repeat chances [game, rule, draw]."""
    shown: list[str] = []
    copies: list[int] = []
    for game in games:
        cards = [*chain(*game.hands), *game.returned, *game.replacements, *game.bottomed]
        cards += game.draws
        shown += cards
        copies += map(game.deck.counts.__getitem__, cards)
    numbers = {name: number for number, name in enumerate(set(shown))}
    names = np.array(list(map(numbers.__getitem__, shown))).reshape(len(games), -1)
    in_deck = np.array(copies).reshape(names.shape)
    deck_sizes = np.array([len(game.deck.cards) for game in games])

    start = sum(shape.hands) + (0 if shape.returned else shape.replacements)
    watched = (start, start + (shape.returned or shape.bottomed))
    scores: dict[tuple, tuple[Floats, Floats]] = {}
    programmes = [_events(rule, shape) for rule in rules]
    for events in set(programmes):  # without a mulligan, all rules do the same
        scores[events] = _score(names, in_deck, deck_sizes, np.array(events), *watched)
    logs, repeats = zip(*(scores[events] for events in programmes), strict=True)
    return np.stack(logs, axis=1), np.stack(repeats, axis=1)


def _events(rule: Rule, shape: Shape) -> tuple[tuple[int, int, int, int], ...]:
    steps = _redraw_steps(rule, shape) if isinstance(rule, RedrawRule) else _swap_steps(rule, shape)
    events = [(action, cards.start, cards.stop, _UNWATCHED) for action, cards in steps]
    first_draw = sum(shape.hands) + shape.returned + shape.replacements + shape.bottomed
    for draw, card in enumerate(range(first_draw, first_draw + shape.draws)):
        events.append((_DEAL, card, card + 1, draw if draw < WATCHED_DRAWS else _UNWATCHED))
    return tuple(events)


def _redraw_steps(rule: RedrawRule, shape: Shape) -> list[tuple[int, range]]:
    hand = range(shape.hands[0])
    steps = [(_DEAL, hand)]
    for size in shape.hands[1:]:
        rejected, hand = hand, range(hand.stop, hand.stop + size)
        if rule.rejected_to == "cut":
            steps += [(_TO_TOP, rejected), (_CUT, hand)]
        else:
            steps += [(_PUT[rule.rejected_to], rejected), (_DEAL, hand)]
    if shape.bottomed:
        steps.append((_PUT[rule.bottomed_to], range(hand.stop, hand.stop + shape.bottomed)))
    return steps


def _swap_steps(rule: SwapRule, shape: Shape) -> list[tuple[int, range]]:
    """With nothing barred, the library stays uniform, so a random position equals a shuffle."""
    put_back, hand = _PUT[rule.returned_to], shape.hands[0]
    returned = range(hand, hand + shape.returned)
    replacements = range(returned.stop, returned.stop + shape.replacements)
    steps = [(_DEAL, range(hand))]
    for batch in batches(rule, returned):
        cards = range(batch[0], batch[-1] + 1)
        steps += [(put_back, cards)] * (rule.put_back == "before-draw")
        steps.append((_DEAL, replacements[cards.start - hand : cards.stop - hand]))
        steps += [(put_back, cards)] * (rule.put_back == "after-draw")
    steps += [(put_back, returned)] * (rule.put_back == "at-end" and shape.returned > 0)
    return steps + [(_SHUFFLE_IN, range(0))] * rule.final_shuffle


@kernel
def _score(
    names: Integers,
    in_deck: Integers,
    deck_sizes: Integers,
    events: Integers,
    watch_start: int,
    watch_end: int,
) -> tuple[Floats, Floats]:
    games, shown = names.shape
    logs, repeats = np.empty(games), np.empty((games, WATCHED_DRAWS))
    blocks = 2
    for action in events[:, 0]:
        blocks += action != _DEAL
    cards = np.empty(shown, np.int64)
    for game in range(games):
        kinds = _renumber(names[game], cards)
        library = np.zeros((blocks, kinds + EXTRA_COLUMNS), np.int16)
        for card in range(shown):
            library[LOOSE, cards[card]] = in_deck[game, card]
        library[LOOSE, SIZE] = deck_sizes[game]  # counts the names never seen, too
        watched = _counts(cards, watch_start, watch_end, kinds)
        logs[game] = _replay(library, cards, events, watched, repeats[game])
    return logs, repeats


@kernel
def _renumber(names: Integers, cards: Integers) -> int:
    """Number a game's own names from 0, so that its library is small; return how many."""
    kinds = 0
    for card in range(len(names)):
        first = 0
        while names[first] != names[card]:
            first += 1
        cards[card] = cards[first] if first < card else kinds
        kinds += first == card
    return kinds


@kernel
def _counts(cards: Integers, start: int, end: int, kinds: int) -> Counts:
    counts = np.zeros(kinds, np.int16)
    for card in range(start, end):
        counts[cards[card]] += 1
    return counts


@kernel
def _replay(
    library: Blocks, cards: Integers, events: Integers, watched: Counts, repeats: Floats
) -> float:
    """The record's log chance. ``repeats`` gets the chance of a watched name in each draw."""
    kinds, deck_size = len(watched), float(library[LOOSE, SIZE])
    total = -np.inf
    reached, hit = np.full(WATCHED_DRAWS, -np.inf), np.full(WATCHED_DRAWS, -np.inf)
    branches = [(library, np.zeros(kinds, np.int16), 0, 0.0)]
    while branches:
        library, needed, event, log_chance = branches.pop()
        log_chance = _deal(library, needed, event, log_chance, branches)
        while event < len(events) and log_chance > -np.inf:
            action, draw = events[event, 0], events[event, 3]
            moved = _counts(cards, events[event, 1], events[event, 2], kinds)
            event += 1
            if draw != _UNWATCHED:
                reached[draw] = np.logaddexp(reached[draw], log_chance)
                share = np.log(chance_next_is(library, watched))
                hit[draw] = np.logaddexp(hit[draw], log_chance + share)
            if action == _CUT:
                log_chance = _cut(library, moved, event, log_chance - math.log(deck_size), branches)
            if action in (_DEAL, _CUT):
                log_chance = _deal(library, moved, event, log_chance, branches)
            elif action == _SHUFFLE_IN:
                shuffle_in(library, moved)
            else:
                put(library, moved, TOP if action == _TO_TOP else BOTTOM)
        total = np.logaddexp(total, log_chance)
    for draw in range(WATCHED_DRAWS):
        repeats[draw] = np.exp(hit[draw] - reached[draw])
    return total


@kernel
def _deal(
    library: Blocks, needed: Counts, event: int, log_chance: float, branches: list[_Branch]
) -> float:
    """Deal exactly these cards, in any order."""
    missing = needed.sum()
    while missing and log_chance > -np.inf:
        row = next_block(library)
        if row == NO_BLOCK:
            _meet_packets(library, needed, event, log_chance, branches)
            items = library[LOOSE, SIZE] + packets(library)
            log_ways = take(library, LOOSE, needed)
            return log_chance + log_ways - log_choose(max(items, missing), missing)
        size = library[row, SIZE]
        if size >= missing:
            return log_chance + take(library, row, needed) - log_choose(size, missing)
        block = library[row, :SIZE].copy()  # too few: all of the block must be in the hand
        for name in range(len(needed)):
            needed[name] -= block[name]
            if needed[name] < 0:
                return -np.inf
        if size == 0 or block.sum() < size:
            return -np.inf
        take(library, row, block)
        missing -= size
    return log_chance


@kernel
def _meet_packets(
    library: Blocks, needed: Counts, event: int, log_chance: float, branches: list[_Branch]
) -> None:
    """Branch on some loose cards coming first, and a packet then completing the deal.

    A packet holds a whole earlier hand, so a deal never reaches through one.
    """
    items = library[LOOSE, SIZE] + packets(library)
    for row in range(1, len(library)):
        packet = library[row, PLACE]
        if packet < FIRST_PACKET or first_block(library, packet) != row:
            continue
        shared = np.zeros_like(needed)
        for member in range(1, len(library)):
            if library[member, PLACE] == packet:
                for name in range(len(needed)):
                    shared[name] = min(shared[name] + library[member, name], needed[name])
        from_packet = np.zeros_like(needed)
        while next_part(from_packet, shared):
            after, loose = library.copy(), needed.copy()
            for name in range(len(needed)):
                loose[name] -= from_packet[name]
            log_ways, first = take(after, LOOSE, loose), loose.sum()
            if log_ways > -np.inf:
                open_packet(after, row)
                log_order = log_choose(items, first) + math.log(items - first)
                branches.append(
                    (after, from_packet.copy(), event, log_chance + log_ways - log_order)
                )


@kernel
def _cut(
    library: Blocks, hand: Counts, event: int, log_each: float, branches: list[_Branch]
) -> float:
    """Branch on each cut inside a packet; what is left is the cuts between the middle's items."""
    close_the_ring(library)
    for row in range(1, len(library)):
        if library[row, PLACE] < FIRST_PACKET:
            continue
        block, size = library[row, :SIZE], library[row, SIZE]
        is_first = first_block(library, library[row, PLACE]) == row
        # The part below the cut is dealt first, so it lies in the hand unless it is longer.
        possible = block.copy()
        if size <= hand.sum():
            for name in range(len(hand)):
                possible[name] = min(block[name], hand[name])
        below = np.zeros_like(hand)
        while next_part(below, possible):
            if is_first and below.sum() == size:
                continue
            after = library.copy()
            open_packet(after, row)
            log_split = take(after, row, below) - log_choose(size, below.sum())
            above = after[row, :SIZE].copy()
            take(after, row, above)
            put(after, above, BOTTOM)
            put(after, below, TOP)
            branches.append((after, hand.copy(), event, log_each + log_split))
    return log_each + math.log(library[LOOSE, SIZE] + packets(library))
