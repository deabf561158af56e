"""The best keep and bottoming decisions for one deck.

The player knows who goes first, so each seat has its own policy.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Floats
from ..._models.mulligans.induction import Offer, chances_reached, deal_values
from .._hands import Hands, distinct_hands, hand_chances, hands_within, ways_to_keep
from .._multisets import count_up_to, listing
from .._polynomials import order_chances
from .._ranking import TIE, Counts
from .model import HAND, CurveModel, Outlook
from .mulligans import MulliganPolicy
from .spending import check_reach, hand_polynomials


@dataclass(frozen=True)
class Ways:
    """The ways to keep the hands of one deal, which differ in the cards put on the bottom."""

    hand_of: NDArray[np.intp]
    kept: Hands
    values: Floats
    best: NDArray[np.intp]  # by hand
    spent: Floats  # by hand and turn, if it is kept in the best way


@dataclass(frozen=True)
class Advice:
    """On one hand, in one seat. There is no ``mulligan_value`` for the last hand allowed."""

    keep: bool
    bottoms: Hands  # the best first
    keep_values: Floats  # by bottom
    mulligan_value: float | None


@dataclass(frozen=True)
class BestMulligans:
    """One seat's decisions. ``ways`` and ``deal_values`` go by the mulligans taken."""

    policy: MulliganPolicy
    chances: Floats  # of each hand that the policy covers
    ways: list[Ways]
    deal_values: list[float]  # before the hand is seen
    outlook: Outlook

    def advice(self, hand: Counts, mulligans: int) -> Advice:
        row, ways = self.policy.row(hand), self.ways[mulligans]
        own = np.flatnonzero(ways.hand_of == row)
        ranked = own[np.argsort(-ways.values[own], kind="stable")]
        return Advice(
            keep=bool(self.policy.keeps[mulligans, row]),
            bottoms=self.policy.dealt[row] - ways.kept[ranked],
            keep_values=ways.values[ranked],
            mulligan_value=(*self.deal_values, None)[mulligans + 1],
        )

    def shares_kept(self, among: NDArray[np.bool_]) -> Floats:
        """By mulligans taken: how often one of these hands is kept when it is dealt."""
        chances = self.chances * among
        return (chances * self.policy.keeps).sum(axis=1) / chances.sum()


@lru_cache(maxsize=2)
def solve(model: CurveModel, deck: Counts) -> tuple[BestMulligans, ...]:
    """For each of the model's seats."""
    check_reach(model)
    return tuple(_solve_seat(model, model.whole_deck(deck), seat) for seat in model.seats)


def outlook(model: CurveModel, deck: Counts) -> Outlook:
    seats = [best.outlook for best in solve(model, deck)]
    return Outlook(
        np.mean([seat.spent for seat in seats], axis=0),
        np.mean([seat.mulligans for seat in seats], axis=0),
    )


def _solve_seat(model: CurveModel, deck: NDArray[np.int64], draws_first: bool) -> BestMulligans:
    dealt = hands_within(deck, HAND)
    chances, every_hand = hand_chances(deck, dealt), np.ones(len(dealt), bool)
    by_cost = {cards: _ways(model, deck, dealt, cards, draws_first) for cards in {*model.bottomed}}
    deals = [by_cost[cards] for cards in model.bottomed]
    offers = [
        Offer(chances, chances * ways.values[ways.best], every_hand, every_hand, True)
        for ways in deals
    ]
    values = [float(value) for value in deal_values(offers)]
    keeps = np.ones((len(deals), len(dealt)), bool)
    for taken, mulligan in enumerate(values[1:]):
        keeps[taken] = offers[taken].keeps(mulligan, TIE)
    played = chances_reached(~keeps[:-1] @ chances)[:, None] * chances * keeps
    spent = np.einsum("dh,dht->t", played, np.array([ways.spent for ways in deals]))
    policy = MulliganPolicy(dealt, keeps, np.array([ways.kept[ways.best] for ways in deals]))
    return BestMulligans(policy, chances, deals, values, Outlook(spent, played.sum(axis=1)))


def _ways(
    model: CurveModel, deck: NDArray[np.int64], dealt: Hands, bottomed: int, draws_first: bool
) -> Ways:
    hand_of, kept = ways_to_keep(dealt, bottomed)
    distinct, rows = distinct_hands(kept)
    polynomials = hand_polynomials(model, distinct, draws_first)

    turn_starts = [count_up_to(len(deck), draws) for draws in range(model.turns)]
    scoring = np.append(0, model.turns_in_play)[listing(len(deck), model.turns).sum(axis=1)]
    values, best = np.empty(len(kept)), np.empty(len(dealt), np.intp)
    spent = np.empty((len(dealt), model.turns))
    for hand, (first, end) in enumerate(pairwise([0, *np.bincount(hand_of).cumsum()])):
        # The cards on the bottom are out of reach, so the draws come from the same library.
        chances = order_chances(deck - dealt[hand], model.turns)
        weights = chances * scoring
        for way in range(first, end):
            values[way] = np.einsum("m,m", polynomials[rows[way]], weights)
        best[hand] = first + values[first:end].argmax()
        spent[hand] = np.add.reduceat(polynomials[rows[best[hand]]] * chances, turn_starts)
    return Ways(hand_of, kept, values, best, spent)
