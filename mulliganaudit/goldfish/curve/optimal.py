"""The best keep and bottoming decisions, for one deck or for many at once.

The player knows who goes first, so each seat has its own policy.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Mask
from ...limits import MAX_OPTIMAL_TERMS
from ...models.mulligans.induction import Offer, deal_values
from ..format import OutOfReach
from ..hands import Hands, distinct_hands, ways_to_keep
from ..multisets import count_up_to, numbers, orders
from ..polynomials import order_chances
from ..ranking import TIE, Counts
from . import exact
from .kept_hands import hand_polynomials, terms_of
from .model import HAND, MOST_BOTTOMED, CurveModel, Outlook
from .mulligans import MulliganPolicy, fixed_policy

_MOST_TURNS = 12  # the terms alternate in sign, and each turn about doubles their rounding error
_DECKS_AT_ONCE = 128
_LIBRARIES_AT_ONCE = 512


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
        terms = terms_of(model)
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

    def shares_kept(self, among: Mask) -> Floats:
        """By mulligans taken: how often one of these hands is kept when it is dealt."""
        chances = self.chances * among
        return (chances * self.policy.keeps).sum(axis=1) / chances.sum()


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
                np.split(hand_polynomials(model, hands, seat), ends[:-1]),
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


def outlook(model: CurveModel, deck: Counts) -> Outlook:
    return exact.outlook_under(model, [best.policy for best in solve(model, deck)], deck)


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
