"""What each kept hand goes on to spend, as a polynomial in the cards drawn."""

import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Floats, Mask
from .._distinct_rows import DistinctRows, blank_rows
from .._format import OutOfReach
from .._hands import Hands
from .._multisets import of_size
from .._polynomials import before_draw
from .model import DEAREST, LAND, SOL_RING, CurveModel
from .play import NO_CARD, SOURCES, Games, opening_games, take_turn

# Each further turn about doubles the time and the memory; these stay under 4 GB.
_MOST_TURNS_WITH_SIX_DROPS = 8
_MOST_TURNS_WITHOUT = 12


def check_reach(model: CurveModel) -> None:
    most = _MOST_TURNS_WITH_SIX_DROPS if DEAREST in model.kinds else _MOST_TURNS_WITHOUT
    if model.turns > most:
        raise OutOfReach(
            f"Exact values of this format reach {most} turns, and {model.turns} were asked for."
        )


def hand_polynomials(model: CurveModel, hands: Hands, draws_first: bool) -> Floats:
    """By hand and multiset of draws. The terms of t cards give the worth cast on turn t.

    Forward, each turn's distinct states are played once for each card that can be drawn. Backward,
    the polynomials grow by one draw a turn. A skipped draw burns a card unseen, which changes no
    chance and keeps the turn equal to the degree.
    """
    kinds = np.array(model.kinds, np.uint8)
    states, ring_seen = opening_games(model, hands), model.held(hands, SOL_RING) > 0
    turns = []
    for turn in range(1, model.turns + 1):
        possible = ~(ring_seen[:, None] & (kinds == SOL_RING))
        origins, cards = np.nonzero(possible)
        games, drawn = states.take(origins, axis=1), kinds[cards]
        if turn == 1 and not draws_first:
            drawn[:] = NO_CARD
        worth, successors = np.zeros(possible.shape), np.full(possible.shape, -1)
        worth[possible] = take_turn(model, games, drawn, turn)
        turns.append((successors, worth))
        if turns_left := model.turns - turn:
            games[LAND] = np.minimum(games[LAND], turns_left)  # the rest can never be played
            ring_seen = ring_seen[origins] | (drawn == SOL_RING)
            states, ring_seen, successors[possible] = _merged(games, ring_seen)

    polynomials = np.zeros((0, 1))
    for degree, (successors, worth) in enumerate(reversed(turns)):
        polynomials = before_draw(polynomials, successors, degree)
        polynomials[:, of_size(len(kinds), 1)] = worth
    return polynomials


def _merged(games: Games, ring_seen: Mask) -> tuple[Games, Mask, NDArray[np.int32]]:
    """The games that differ in what lasts from turn to turn, and which of them each game is."""
    lasting = blank_rows(len(ring_seen), SOURCES + 1)
    lasting[:, : SOURCES + 1] = games[: SOURCES + 1].T
    lasting[:, NO_CARD] = ring_seen  # in place of a count that play never reads
    distinct = DistinctRows(SOURCES + 1)
    which = distinct.number(lasting)
    states = np.zeros((len(games), distinct.count), np.int8)
    states[: SOURCES + 1] = distinct.rows[:, : SOURCES + 1].T
    return states, states[NO_CARD] > 0, which
