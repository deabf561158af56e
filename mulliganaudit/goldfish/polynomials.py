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

from ..core.arrays import Floats
from ..jit import kernel
from ..limits import MAX_EXACT_GAMES
from .format import OutOfReach
from .multisets import count_up_to, listing, numbers, of_size, orders, with_card, without_card


@kernel
def order_chances(deck: NDArray[np.int64], seen: int) -> Floats:
    """For each multiset of up to ``seen`` cards, the chance that one given order of it is on top.

    That is the product of falling(deck[card], copies), over falling(deck size, multiset size).
    """
    chances = np.ones(1)
    starts = np.ones(seen + 2, np.int64)  # where each size begins, among multisets of later cards
    starts[0] = 0
    later_cards = 0
    for card in range(len(deck) - 1, -1, -1):
        longer_starts = np.zeros(seen + 2, np.int64)
        for size in range(seen + 1):
            longer_starts[size + 1] = longer_starts[size] + starts[size + 1]
        longer = np.empty(longer_starts[seen + 1])
        for size in range(seen + 1):
            for others in range(size + 1):
                chance = _split_chance(deck[card], size - others, later_cards, others)
                known = chances[starts[others] : starts[others + 1]]
                extended = longer[longer_starts[size] + starts[others] :]
                for number in range(len(known)):
                    extended[number] = chance * known[number]
        chances, starts = longer, longer_starts
        later_cards += deck[card]
    return chances


@kernel
def _split_chance(copies: int, copies_seen: int, others: int, others_seen: int) -> float:
    """The chance that the top cards are so many copies of one card, and then so many others."""
    if copies_seen > copies or others_seen > others:
        return 0.0
    chance = 1.0
    for drawn in range(copies_seen):
        chance *= (copies - drawn) / (copies + others - drawn)
    for drawn in range(others_seen):
        chance *= (others - drawn) / (copies + others - copies_seen - drawn)
    return chance


class Moves(NamedTuple):
    """One turn, by state and card drawn: the next state, or -1 for none, and what is scored."""

    successors: NDArray[np.int32]
    worth: Floats


class _Games(NamedTuple):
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
    games = _Games(starts, states.astype(np.int32), orders(hands))
    for turn, moves in enumerate(turns, start=1):
        earlier = without_card(cards, dealt + turn)
        room = min(games.starts[-1] * cards, MAX_EXACT_GAMES) if turn < len(turns) else 0
        later = _Games(
            np.zeros(len(earlier) + 1, np.int64), np.empty(room, np.int32), np.empty(room)
        )
        if not _draw(scores[of_size(cards, dealt + turn)], earlier, games, moves, later):
            raise OutOfReach(f"Exact values would follow over {MAX_EXACT_GAMES:,} games at once.")
        games = later
    return scores


@kernel
def _draw(
    scores: Floats, earlier: NDArray[np.int32], games: _Games, moves: Moves, later: _Games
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
