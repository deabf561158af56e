"""A mean over all shuffles, as a polynomial in the counts of the deck.

Each order of a multiset of cards is as likely as any other to be on top of the deck, whatever the
deck. So a game can be played out once, without a deck. A polynomial has one coefficient for each
multiset, by its number: the quantity, summed over the orders of those cards. Its value for a deck
is ``polynomial @ order_chances(deck, seen)``.
"""

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import Floats
from .._jit import kernel
from ._multisets import (
    count_up_to,
    held_from,
    listing,
    number_steps,
    numbers,
    orders,
    with_card,
)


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


def before_draw(later: Floats, successors: NDArray[np.int64], degree: int) -> Floats:
    """One step back through a game: each state's polynomial, from those of the next states.

    ``later[state, number]`` has terms of up to ``degree`` cards. ``successors[state, card]`` is
    the row of ``later`` that drawing the card leads to, or -1 for none. The result has terms of
    up to one card more, and no constant term.
    """
    cards = successors.shape[1]
    earlier = np.zeros((len(successors), count_up_to(cards, degree + 1)))
    _add_draws(earlier, later, successors, with_card(cards, degree).view(np.uint32))
    return earlier


@kernel
def _add_draws(
    earlier: Floats, later: Floats, successors: NDArray[np.int64], added: NDArray[np.uint32]
) -> None:
    for state in range(len(successors)):
        for card in range(len(added)):
            successor = successors[state, card]
            if successor >= 0:
                for number in range(later.shape[1]):
                    earlier[state, added[card, number]] += later[successor, number]


def after_hands(
    hands: NDArray[np.int8], in_draws: Floats, rows: NDArray[np.int64], degree: int
) -> Floats:
    """Sums over the hands dealt, as polynomials in all cards seen.

    ``in_draws[row, number]`` is a polynomial in up to ``degree`` draws. ``rows[sum, hand]`` says
    which of them a hand adds to each sum, or is -1 for none.
    """
    cards, seen = hands.shape[1], int(hands[0].sum()) + degree
    sums = np.zeros((len(rows), count_up_to(cards, seen)))
    steps, held_drawn = number_steps(cards, seen), held_from(listing(cards, degree)).T.copy()
    _add_hands(sums, in_draws, rows, orders(hands), held_from(hands), held_drawn, steps)
    return sums


@kernel
def _add_hands(
    sums: Floats,
    in_draws: Floats,
    rows: NDArray[np.int64],
    hand_orders: Floats,
    held_dealt: NDArray[np.uint8],
    held_drawn: NDArray[np.uint8],
    steps: NDArray[np.int64],
) -> None:
    for hand in range(len(hand_orders)):
        seen = np.zeros(in_draws.shape[1], np.uint32)  # the number of the hand with these draws
        for card in range(len(steps)):
            step = steps[card, held_dealt[hand, card] :]
            for drawn in range(len(seen)):
                seen[drawn] += step[held_drawn[card, drawn]]
        for total in range(len(sums)):
            row, weight = rows[total, hand], hand_orders[hand]
            if row >= 0:
                for drawn in range(len(seen)):
                    sums[total, seen[drawn]] += weight * in_draws[row, drawn]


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
