"""A mean over all shuffles, as a polynomial in the counts of the deck.

Each order of a multiset of cards is as likely as any other to be on top of the deck, whatever the
deck. So a game can be played out once, without a deck. A polynomial has one coefficient for each
multiset, by its number: the quantity, summed over the orders of those cards. Its value for a deck
is ``polynomial @ order_chances(deck, seen)``.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Mask
from ...jit import kernel
from ...limits import MAX_EXACT_GAMES
from ..engine.distinct_rows import DistinctRows, blank_rows
from ..engine.format import OutOfReach
from ..engine.multisets import (
    Hands,
    count_up_to,
    listing,
    numbers,
    of_size,
    orders,
    with_card,
    without_card,
)
from .model import CurveModel
from .play import FIRST_CARD, NO_CARD, PASSING_ROWS, Games, card_rows, opening_games, take_turn


class Moves(NamedTuple):
    """One turn, by state and card drawn: the next state, or -1 for none, and what is scored."""

    successors: NDArray[np.int32]
    worth: Floats


class _Reached(NamedTuple):
    """For each multiset seen, from its start on: the states reached, and by how many orders."""

    starts: NDArray[np.int64]
    states: NDArray[np.int32]
    orders: Floats


def scores_by_turn(
    hands: NDArray[np.int8], states: NDArray[np.int64], turns: Sequence[Moves]
) -> Floats:
    """A polynomial whose terms of a hand and t more cards give the mean worth of turn t.

    ``hands`` are in the order of their numbers, and ``states`` says where each one starts.
    """
    cards, dealt = hands.shape[1], int(hands[0].sum())
    scores = np.zeros(count_up_to(cards, dealt + len(turns)))
    every_hand = of_size(cards, dealt)
    starts = np.searchsorted(numbers(hands), np.arange(every_hand.start, every_hand.stop + 1))
    games = _Reached(starts, states.astype(np.int32), orders(hands))
    for turn, moves in enumerate(turns, start=1):
        earlier = without_card(cards, dealt + turn)
        room = min(games.starts[-1] * cards, MAX_EXACT_GAMES) if turn < len(turns) else 0
        later = _Reached(
            np.zeros(len(earlier) + 1, np.int64), np.empty(room, np.int32), np.empty(room)
        )
        if not _draw(scores[of_size(cards, dealt + turn)], earlier, games, moves, later):
            raise OutOfReach(f"Exact values would follow over {MAX_EXACT_GAMES:,} games at once.")
        games = later
    return scores


@kernel
def _draw(
    scores: Floats, earlier: NDArray[np.int32], games: _Reached, moves: Moves, later: _Reached
) -> bool:
    """Reach each multiset by each of its cards as the last. False if the later games do not fit.

    Few states share a multiset, so noting where each state was last put merges them with no hash.
    """
    (starts, states, state_orders), (successors, worth) = games, moves
    later_starts, later_states, later_orders = later
    places, filled = np.full(successors.max() + 1, -1), 0
    for seen in range(len(earlier)):
        first, score = filled, 0.0
        for card in range(earlier.shape[1]):
            before = earlier[seen, card]
            if before < 0:
                continue
            for game in range(starts[before], starts[before + 1]):
                state, ways = states[game], state_orders[game]
                score += ways * worth[state, card]
                successor = successors[state, card]
                if successor < 0 or not len(later_states):
                    continue
                if places[successor] >= first:
                    later_orders[places[successor]] += ways
                elif filled == len(later_states):
                    return False
                else:
                    places[successor] = filled
                    later_states[filled], later_orders[filled] = successor, ways
                    filled += 1
        scores[seen], later_starts[seen + 1] = score, filled
    return True


def without_last_card(polynomials: Floats, cards: int, degree: int, deck_size: int) -> Floats:
    """Polynomials in the other cards, for decks with exactly one copy of the last card.

    Each term keeps its size: where the last card was seen, one more of the others is looked at.
    """
    others, shorter = listing(cards - 1, degree), listing(cards - 1, degree - 1)
    unseen = polynomials[:, numbers(np.pad(others, [(0, 0), (0, 1)]))]
    seen = polynomials[:, numbers(np.pad(shorter, [(0, 0), (0, 1)], constant_values=1))]
    terms = np.ascontiguousarray(unseen * (deck_size - others.sum(axis=1)))
    for longer in with_card(cards - 1, degree - 1):
        terms[:, longer] += seen
    return terms / deck_size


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
            states, single_seen, moves.successors[possible] = _distinct_games(games, single_seen)
    return turns


def _distinct_games(games: Games, single_seen: Mask) -> tuple[Games, Mask, NDArray[np.int32]]:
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
