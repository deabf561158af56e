"""The likelihood of records under rules that neither bar cards nor cut the library.

Then the player always knows the library as a stack of blocks, each shuffled within itself. A
record is turned into events and replayed on an array with a row a block: the copies of each name,
then the block's size, which also counts names that the record never shows.
"""

import math

import numpy as np

from ....core.arrays import Floats, Integers
from ....core.game import WATCHED_DRAWS
from ....core.records import Records, Shape, each_card
from ....jit import interpreted_if_small, kernel, lean
from ....limits import MAX_DECK_SIZE
from ..rules import RedrawRule, Rule, SwapRule
from ..steps import Action, swap_steps

# An event is (action, first card, end of cards, which watched draw it is or _UNWATCHED).
Events = tuple[tuple[int, int, int, int], ...]
_DEAL, _TO_BOTTOM, _TO_TOP, _SHUFFLE_IN = range(4)
_UNWATCHED = -1
# With nothing barred the library stays uniform, so a random position equals a shuffle.
_PUT = {"bottom": _TO_BOTTOM, "top": _TO_TOP, "shuffle": _SHUFFLE_IN, "random": _SHUFFLE_IN}
_SIZE = -1
_LOG_FACTORIAL = np.array([math.lgamma(n + 1) for n in range(MAX_DECK_SIZE + 1)])


def events_of(rule: Rule, shape: Shape) -> Events:
    steps = _redraw_steps(rule, shape) if isinstance(rule, RedrawRule) else _swap_steps(rule, shape)
    events = [(action, cards.start, cards.stop, _UNWATCHED) for action, cards in steps]
    for draw, card in enumerate(range(shape.first_draw, shape.first_draw + shape.draws)):
        events.append((_DEAL, card, card + 1, draw if draw < WATCHED_DRAWS else _UNWATCHED))
    return tuple(events)


def score_records(records: Records, shape: Shape, events: Events) -> tuple[Floats, Floats]:
    names, start = records.first_cards(shape.first_draw + shape.draws), sum(shape.hands)
    watched = start, start + shape.returned + shape.bottomed
    in_deck = each_card(records.copies, names)
    arguments = names, in_deck, records.deck_size, np.array(events), *watched
    return interpreted_if_small(_score, *arguments)


def _redraw_steps(rule: RedrawRule, shape: Shape) -> list[tuple[int, range]]:
    hand = range(shape.hands[0])
    steps = [(_DEAL, hand)]
    for size in shape.hands[1:]:
        rejected, hand = hand, range(hand.stop, hand.stop + size)
        steps += [(_PUT[rule.rejected_to], rejected), (_DEAL, hand)]
    if shape.bottomed:
        steps.append((_PUT[rule.bottomed_to], range(hand.stop, hand.stop + shape.bottomed)))
    return steps


def _swap_steps(rule: SwapRule, shape: Shape) -> list[tuple[int, range]]:
    hand, steps = shape.hands[0], [(_DEAL, range(shape.hands[0]))]
    replacements = range(hand + shape.returned, hand + shape.returned + shape.replacements)
    for action, places in swap_steps(rule, range(shape.returned)):
        first, end = (places[0], places[-1] + 1) if places else (0, 0)
        if action is Action.REPLACE:
            steps.append((_DEAL, replacements[first:end]))
        elif action is Action.SHUFFLE:
            steps.append((_SHUFFLE_IN, range(0)))
        elif places:
            steps.append((_PUT[rule.returned_to], range(hand + first, hand + end)))
    return steps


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
    logs, repeats = np.zeros(games), np.full((games, WATCHED_DRAWS), np.nan)
    # A name's column is the place of the first card shown with it. Row 0 is for a block on top.
    column, moved = np.zeros(shown, np.int64), np.zeros(shown + 1, np.int64)
    library = np.zeros((len(events) + 2, shown + 1), np.int64)
    for game in range(games):
        top = bottom = 1
        _clear(library, top)
        library[top, _SIZE] = deck_sizes[game]
        for card in range(shown):
            column[card] = 0
            while names[game, column[card]] != names[game, card]:
                column[card] += 1
            library[top, column[card]] = in_deck[game, card]
        for event in range(len(events)):
            action, start, end, draw = events[event]
            while library[top, _SIZE] == 0 and top < bottom:
                top += 1
            if draw != _UNWATCHED:
                repeats[game, draw] = _share(library, top, column, watch_start, watch_end)
            if action == _DEAL:
                logs[game] += _deal(library, top, bottom, column, start, end, moved)
                if logs[game] == -np.inf:
                    break
                continue
            if action == _SHUFFLE_IN:
                _merge(library, top, bottom)
                row = bottom = top
            elif action == _TO_TOP:
                row = top = top - 1
                _clear(library, row)
            else:
                row = bottom = bottom + 1
                _clear(library, row)
            for card in range(start, end):
                library[row, column[card]] += 1
            library[row, _SIZE] += end - start
    return logs, repeats


@lean
def _clear(library: Integers, row: int) -> None:
    for name in range(library.shape[1]):
        library[row, name] = 0


@lean
def _merge(library: Integers, top: int, bottom: int) -> None:
    for row in range(top + 1, bottom + 1):
        for name in range(library.shape[1]):
            library[top, name] += library[row, name]


@lean
def _share(library: Integers, row: int, column: Integers, start: int, end: int) -> float:
    """The share of a block that has the name of one of these cards."""
    cards = 0
    for card in range(start, end):
        first = start
        while column[first] != column[card]:
            first += 1
        cards += library[row, column[card]] * (first == card)
    return cards / library[row, _SIZE]


@lean
def _log_choose(cards: int, chosen: int) -> float:
    return _LOG_FACTORIAL[cards] - _LOG_FACTORIAL[chosen] - _LOG_FACTORIAL[cards - chosen]


@lean
def _deal(
    library: Integers, top: int, bottom: int, column: Integers, start: int, end: int, due: Integers
) -> float:
    """The log chance to deal exactly these cards, in any order. ``due`` is left all zero."""
    for card in range(start, end):
        due[column[card]] += 1
    missing, log_chance = end - start, 0.0
    for row in range(top, bottom + 1):
        size = library[row, _SIZE]
        to_take = min(size, missing)
        # A block that is too small must lie wholly in the hand, and the next one supplies the rest.
        for card in range(start, end):
            name = column[card]
            taken = min(due[name], library[row, name])
            log_chance += _log_choose(library[row, name], taken)
            library[row, name] -= taken
            library[row, _SIZE] -= taken
            due[name] -= taken
        if size - library[row, _SIZE] != to_take:
            break
        log_chance -= _log_choose(size, to_take)
        missing -= to_take
        if not missing:
            break
    for card in range(start, end):
        due[column[card]] = 0
    return -np.inf if missing else log_chance
