"""The best keep and bottoming decisions, for one deck or for many at once.

The player knows who goes first, so each seat has its own policy.

What a kept hand goes on to score is a polynomial that serves every deck. A term is a multiset of
cards other than the untapped land, and stands for the product of falling(count, copies). The
library has a fixed size, so the lands are whatever else it holds. Written in the counts of the deck
less the bottomed cards, the terms are worth the same to every hand, and all hands of many decks are
valued by one product of matrices.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...jit import kernel
from ...limits import MAX_OPTIMAL_TERMS
from ...models.mulligans.induction import Offer, deal_values
from ..engine.decks import TIE, Counts
from ..engine.format import OutOfReach
from ..engine.multisets import (
    Hands,
    count_up_to,
    distinct_hands,
    listing,
    numbers,
    order_chances,
    orders,
    ways_to_keep,
    with_card,
)
from . import exact
from .model import HAND, MOST_BOTTOMED, CurveModel, Expectation
from .mulligans import MulliganPolicy, fixed_policy
from .polynomials import moves_from

_MOST_TURNS = 12  # the terms alternate in sign, and each turn about doubles their rounding error
_DECKS_AT_ONCE = 128
_LIBRARIES_AT_ONCE = 512


class Terms:
    """The multisets that a game can draw, smaller ones first.

    added: by card and term, the term with one more of that card. A second Sol Ring leads to -1.
    """

    def __init__(self, model: CurveModel) -> None:
        self.cards = np.delete(np.arange(len(model.kinds)), model.land)
        self._turns = model.turns
        every = listing(len(self.cards), model.turns)
        self._possible = np.asarray((every <= model.most_seen(model.turns)[self.cards]).all(axis=1))
        self.copies = every[self._possible]
        self.sizes = self.copies.sum(axis=1)
        places = np.where(self._possible, self._possible.cumsum() - 1, -1)
        added = with_card(len(self.cards), model.turns - 1)
        self.added = places[added[:, self._possible[: added.shape[1]]]].astype(np.int32, order="C")

    def up_to(self, size: int) -> int:
        return int((self.sizes <= size).sum())

    def worth(self, counts: NDArray[np.int64]) -> Floats:
        """Of each term, for these counts of ``cards``."""
        falling = np.cumprod(np.append(1.0, counts.sum() - np.arange(self._turns)))
        return order_chances(counts, self._turns)[self._possible] * falling[self.sizes]


@lru_cache(maxsize=1)
def _terms_of(model: CurveModel) -> Terms:
    return Terms(model)


def _hand_polynomials(model: CurveModel, hands: Hands, draws_first: bool) -> Floats:
    """By kept hand and term: its compounded mana."""
    terms, turns = _terms_of(model), moves_from(model, hands, draws_first)
    later = np.zeros((1, 2))
    for turn in reversed(range(model.turns)):
        successors, worth = turns.pop()
        draws, library = model.turns - turn, model.deck_size - HAND - turn
        # Terms that no deck can draw land in a spare last column.
        earlier = np.zeros((len(successors), terms.up_to(draws) + 1))
        scored, sizes = worth * model.turns_in_play[turn], terms.sizes[: terms.up_to(draws - 1)]
        added = (terms.added % earlier.shape[1]).view(np.uint32)
        cards = model.land, terms.cards
        _before_draw(earlier, later, successors, scored, *cards, added, sizes, library)
        later = earlier
    later[:, -1] = 0
    _count_kept_cards_too(later, hands[:, terms.cards], terms.added, terms.copies.T.copy())
    return later[:, :-1]


@kernel
def _before_draw(
    earlier: Floats,
    later: Floats,
    successors: NDArray[np.int32],
    scored: Floats,
    land: int,
    cards: NDArray[np.int64],
    added: NDArray[np.uint32],
    sizes: NDArray[np.int64],
    library: int,
) -> None:
    """Each draw is a land, plus the difference that another card makes, by that card's chance."""
    share = 1 / library
    for state in range(len(successors)):
        terms, after_land = earlier[state], later[successors[state, land]]
        for term in range(len(sizes)):
            terms[term] = after_land[term] * (1 - sizes[term] * share)
        terms[0] += scored[state, land]
        for other, card in enumerate(cards):
            if successors[state, card] < 0:
                continue
            after_card, longer = later[successors[state, card]], added[other]
            for term in range(len(sizes)):
                terms[longer[term]] += (after_card[term] - after_land[term]) * share
            terms[longer[0]] += (scored[state, card] - scored[state, land]) * share


@kernel
def _count_kept_cards_too(
    polynomials: Floats, hands: Hands, added: NDArray[np.int32], copies: NDArray[np.int8]
) -> None:
    """From the library's counts to those with the hand, a card at a time.

    This uses falling(n - 1, m) = falling(n, m) - m * falling(n - 1, m - 1).
    """
    for hand in range(len(hands)):
        terms = polynomials[hand]
        for card in range(len(added)):
            for _ in range(hands[hand, card]):
                for term in range(added.shape[1] - 1, -1, -1):
                    terms[term] -= (copies[card, term] + 1) * terms[added[card, term]]


@dataclass(frozen=True)
class Ways:
    """The ways to keep the hands of one deal, which differ in the cards put on the bottom."""

    hand_of: NDArray[np.intp]
    kept: Hands
    starts: NDArray[np.intp]  # by hand: its first way
    bottoms: Hands  # the different ones
    bottom_of: NDArray[np.intp]
    polynomials: Floats  # of the different hands kept
    polynomial_of: NDArray[np.intp]

    def values(self, model: CurveModel, decks: NDArray[np.int64]) -> Iterator[Floats]:
        """For each whole deck, by way. Nearby decks share most of their libraries."""
        terms = _terms_of(model)
        # A count below 0 belongs to a hand that the deck cannot deal.
        left = np.maximum(decks[:, None] - self.bottoms, 0)[..., terms.cards]
        distinct, which = np.unique(left.reshape(-1, left.shape[2]), axis=0, return_inverse=True)
        chunks = np.array_split(distinct, len(distinct) // _LIBRARIES_AT_ONCE + 1)
        table = np.vstack([[*map(terms.worth, chunk)] @ self.polynomials.T for chunk in chunks])
        for libraries in which.reshape(len(decks), -1):
            yield table.take(libraries[self.bottom_of] * table.shape[1] + self.polynomial_of)

    def best(self, values: Floats) -> Floats:
        """By hand."""
        return np.maximum.reduceat(values, self.starts)

    def chosen(self, values: Floats) -> Hands:
        """By hand: the cards kept in the first of its best ways."""
        good = np.flatnonzero(values >= self.best(values)[self.hand_of] - TIE)
        return self.kept[good[np.searchsorted(good, self.starts)]]


@dataclass(frozen=True)
class BestMulligans:
    """One seat's decisions. Each list goes by the mulligans taken."""

    policy: MulliganPolicy
    chances: Floats  # of each hand that the policy covers
    ways: list[Ways]
    way_values: list[Floats]
    offers: list[Offer]
    deal_values: list[float]  # before the hand is seen


def check_reach(model: CurveModel) -> None:
    exact.check_reach(model)

    def multisets(kinds: int, size: int) -> int:
        """Of up to this size, with Sol Ring at most once."""
        return count_up_to(kinds, size) + bool(model.always) * count_up_to(kinds, size - 1)

    listed = len(model.listed)
    hands = multisets(listed, HAND) - multisets(listed, HAND - MOST_BOTTOMED - 1)
    sizes = (hands * multisets(listed - 1, turns) for turns in range(1, _MOST_TURNS + 1))
    if model.turns > (most := sum(size <= MAX_OPTIMAL_TERMS for size in sizes)):
        raise OutOfReach(
            f"With {len(model.kinds)} kinds of card, the best mulligans are solved up to turn "
            f"{most}, and the game goes to turn {model.turns}."
        )


@lru_cache(maxsize=1)
def _ways_by_seat(model: CurveModel) -> list[list[Ways]]:
    """By seat and number of cards bottomed."""
    check_reach(model)
    dealt = fixed_policy(model).dealt
    ways = [ways_to_keep(dealt, cards) for cards in range(MOST_BOTTOMED + 1)]
    distinct = [distinct_hands(kept) for _, kept in ways]
    hands = np.vstack([kept for kept, _ in distinct])
    ends = np.cumsum([len(kept) for kept, _ in distinct])
    return [
        [
            Ways(
                hand_of,
                kept,
                np.searchsorted(hand_of, np.arange(len(dealt))),
                *distinct_hands(dealt[hand_of] - kept),
                polynomials,
                polynomial_of,
            )
            for (hand_of, kept), (_, polynomial_of), polynomials in zip(
                ways,
                distinct,
                np.split(_hand_polynomials(model, hands, seat), ends[:-1]),
                strict=True,
            )
        ]
        for seat in model.seats
    ]


def values(model: CurveModel, decks: Sequence[Counts]) -> Iterator[float]:
    """Of each deck under its own best mulligans."""
    for start in range(0, len(decks), _DECKS_AT_ONCE):
        batch = decks[start : start + _DECKS_AT_ONCE]
        by_seat = [_offers(model, ways, batch) for ways in _ways_by_seat(model)]
        for seats in zip(*by_seat, strict=True):
            yield float(np.mean([deal_values(offers)[0] for _, offers in seats]))


@lru_cache(maxsize=2)
def solve(model: CurveModel, deck: Counts) -> tuple[BestMulligans, ...]:
    """For each of the model's seats."""
    return tuple(_solve_seat(model, ways, deck) for ways in _ways_by_seat(model))


def expectation(model: CurveModel, deck: Counts) -> Expectation:
    return exact.expectation_under(model, [best.policy for best in solve(model, deck)], deck)


def _offers(
    model: CurveModel, by_bottomed: list[Ways], decks: Sequence[Counts]
) -> Iterator[tuple[list[Floats], list[Offer]]]:
    """For each deck, by mulligans taken: the value of each way to keep, and the hands offered."""
    dealt, whole = fixed_policy(model).dealt, np.array([*map(model.whole_deck, decks)])
    hand_orders, hand_numbers, every_hand = orders(dealt), numbers(dealt), np.ones(len(dealt), bool)
    valued = zip(*(ways.values(model, whole) for ways in by_bottomed), strict=True)
    for deck, way_values in zip(whole, valued, strict=True):
        chances = hand_orders * order_chances(deck, HAND)[hand_numbers]
        offers = [
            Offer(chances, chances * ways.best(worth), every_hand, every_hand, True)
            for ways, worth in zip(by_bottomed, way_values, strict=True)
        ]
        yield [way_values[n] for n in model.bottomed], [offers[n] for n in model.bottomed]


def _solve_seat(model: CurveModel, by_bottomed: list[Ways], deck: Counts) -> BestMulligans:
    way_values, offers = next(_offers(model, by_bottomed, [deck]))
    deals, dealt = [by_bottomed[cards] for cards in model.bottomed], fixed_policy(model).dealt
    worth = [float(value) for value in deal_values(offers)]
    keeps = np.ones((len(deals), len(dealt)), bool)
    for taken, mulligan in enumerate(worth[1:]):
        keeps[taken] = offers[taken].keeps(mulligan, TIE)
    kept = np.array([ways.chosen(each) for ways, each in zip(deals, way_values, strict=True)])
    policy = MulliganPolicy(dealt, keeps, kept)
    return BestMulligans(policy, offers[0].chances, deals, way_values, offers, worth)
