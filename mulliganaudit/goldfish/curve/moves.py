"""The game without a deck: where each draw leads from each state of play, turn by turn."""

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Mask
from ..distinct_rows import DistinctRows, blank_rows
from ..hands import Hands
from ..polynomials import Moves
from .model import CurveModel
from .play import FIRST_CARD, NO_CARD, PASSING_ROWS, Games, card_rows, opening_games, take_turn


def moves_from(model: CurveModel, hands: Hands, draws_first: bool) -> list[Moves]:
    """For each turn. The states before turn 1 are the kept hands.

    A skipped draw burns a card unseen, which changes no chance and keeps one card to a turn.
    """
    rows, lands = card_rows(model), model.where(lambda kind: kind.land)
    is_single: Mask = model.most_seen(2) == 1
    states, single_seen = opening_games(model, hands), np.asarray(hands[:, is_single].any(axis=1))
    turns = []
    for turn in range(1, model.turns + 1):
        possible = ~(single_seen[:, None] & is_single)
        origins, cards = np.nonzero(possible)
        is_drawn = turn > 1 or draws_first
        games, drawn = states.take(origins, axis=1), rows[cards]
        if not is_drawn:
            drawn[:] = NO_CARD
        moves = Moves(np.where(possible, 0, -1).astype(np.int32), np.zeros(possible.shape))
        moves.worth[possible] = take_turn(model, games, drawn, turn)
        turns.append(moves)
        if turns_left := model.turns - turn:
            for land in lands:  # the rest can never be played
                games[FIRST_CARD + land].clip(max=turns_left, out=games[FIRST_CARD + land])
            single_seen = single_seen[origins] | (is_single[cards] & is_drawn)
            states, single_seen, moves.successors[possible] = _merged(games, single_seen)
    return turns


def _merged(games: Games, single_seen: Mask) -> tuple[Games, Mask, NDArray[np.int32]]:
    """The games that differ in what lasts from turn to turn, and which of them each game is."""
    width = len(games) - PASSING_ROWS
    lasting = blank_rows(len(single_seen), width)
    lasting[:, :width] = games[:width].T
    lasting[:, NO_CARD] = single_seen  # in place of a count that play never reads
    distinct = DistinctRows(width)
    which = distinct.number(lasting)
    states = np.zeros((len(games), distinct.count), np.int8)
    states[:width] = distinct.rows[:, :width].T
    return states, states[NO_CARD] > 0, which
