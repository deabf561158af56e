"""The likelihood of records when each rejected hand is put on top and the library is only cut.

A cut hides where the earlier hands went, so every place that fits the record is followed.
"""

import math

import numpy as np

from ....core.arrays import Floats, Integers
from ....core.game import WATCHED_DRAWS
from ....core.records import Records, Shape, each_card
from ....jit import cores, interpreted_if_small, kernel, lean
from ....parallel import thread_pool
from ..rules import RedrawRule
from .cut_library import (
    DUE,
    LEFT,
    MOST_WAITING,
    NOW,
    SAME,
    STEP,
    WATCHED_LEFT,
    WIDTH,
    copy,
    count,
    cut,
    deal,
    draw_all,
    pay,
    span,
)

_GAMES_A_TASK = 500


def score_records(records: Records, shape: Shape, rule: RedrawRule) -> tuple[Floats, Floats]:
    starts = np.cumsum([0, *shape.hands, shape.bottomed])
    paid_to = ("bottom", "top", "shuffle").index(rule.bottomed_to)
    shown = records.first_cards(shape.first_draw + shape.draws)
    columns = shown, each_card(records.copies, shown), records.deck_size

    def score(start: int) -> tuple[Floats, Floats]:
        names, in_deck, sizes = (column[start : start + _GAMES_A_TASK] for column in columns)
        table = np.empty((MOST_WAITING, WIDTH), np.int64), np.empty(MOST_WAITING)
        arguments = names, in_deck, sizes, starts, paid_to, *table
        return interpreted_if_small(_score, *arguments)

    if len(records) <= _GAMES_A_TASK:
        return score(0)
    with thread_pool(cores()) as pool:
        parts = list(pool.map(score, range(0, len(records), _GAMES_A_TASK)))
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
        for column in range(WIDTH):
            states[1, column] = 0
        states[1, DUE], chances[1], waiting = span(0, starts[1]), 1.0, 1
        while waiting:
            copy(states, waiting, NOW)
            chance, waiting = chances[waiting], waiting - 1
            while chance > 0 and states[NOW, STEP] < hands:
                step = states[NOW, STEP]
                hand = span(starts[step], starts[step + 1])
                chance, waiting = deal(
                    states, chances, waiting, chance, hand, twins, copies, deck_sizes[game]
                )
                states[NOW, STEP] += 1
                if chance > 0 and step + 1 < hands:
                    states[NOW, DUE] = span(starts[step + 1], starts[step + 2])
                    chance, waiting = cut(
                        states, chances, waiting, chance, hand, twins, deck_sizes[game]
                    )
                elif chance > 0 and paid:
                    pay(states, paid, paid_to)
            if chance > 0:
                waiting = draw_all(
                    states, chances, waiting, chance, hands, library, watched, draws, reached, hit
                )
        # Each draw's chance was taken relative to a full shuffle, so that none can underflow.
        logs[game] = _log(reached[len(draws)])
        for draw in range(len(draws)):
            logs[game] += _log(max(draws[draw, LEFT], 0) / max(library - draw, 1))
            if draw < WATCHED_DRAWS:
                repeats[game, draw] = hit[draw] / reached[draw]
    return logs, repeats


@lean
def _log(chance: float) -> float:
    return math.log(chance) if chance else -math.inf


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
            draws[draw, SAME], draws[draw, LEFT] = twins[card], left
            draws[draw, WATCHED_LEFT] = watched_left
            watched_left -= twins[card] & watched != 0
        elif card >= starts[-2] and not twins[card] & watched:
            watched |= twins[card]
            watched_left += left
    return watched
