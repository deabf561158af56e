"""Exact values under the fixed mulligan policy, and the proof of the best deck."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..._core.arrays import Floats
from ..._models.mulligans.induction import chances_reached
from .._branch_and_bound import branch_and_bound
from .._cache import Arrays, cached
from .._format import Limits
from .._hands import distinct_hands
from .._multisets import count_up_to, numbers, of_size, orders
from .._polynomials import after_hands, order_chances, without_last_card
from .._ranking import Counts, Ranking
from .model import HAND, LAND, ROCK, CurveModel, Outlook
from .mulligans import fixed_policy
from .spending import check_reach, hand_polynomials


@dataclass(frozen=True)
class _Polynomials:
    """Over the listed cards, by mulligans taken so far and multiset.

    spent: the terms of 7 + t cards give the worth cast on turn t, counting 0 for a rejected hand.
    rejected: the chance of another mulligan.
    """

    spent: Floats
    rejected: Floats


@lru_cache(maxsize=4)
def _polynomials(model: CurveModel) -> _Polynomials:
    check_reach(model)
    return _Polynomials(**cached(repr(model), lambda: _build(model)))


def _build(model: CurveModel) -> Arrays:
    policy = fixed_policy(model)
    cards, dealt, rows = len(model.kinds), policy.dealt, np.full(policy.keeps.shape, -1)
    kept, rows[policy.keeps] = distinct_hands(policy.kept[policy.keeps])
    spent = np.mean(
        [
            after_hands(dealt, hand_polynomials(model, kept, seat), rows, model.turns)
            for seat in model.seats
        ],
        axis=0,
    )
    rejected = np.zeros((len(rows), count_up_to(cards, HAND)))
    rejected[:, numbers(dealt)] = ~policy.keeps * orders(dealt)
    if model.sol_ring:
        spent = without_last_card(spent, cards, HAND + model.turns, model.deck_size)
        rejected = without_last_card(rejected, cards, HAND, model.deck_size)
    return {"spent": spent, "rejected": rejected}


@lru_cache(maxsize=1)  # a result asks for the value and then for the details
def outlook(model: CurveModel, deck: Counts) -> Outlook:
    polynomials, cards = _polynomials(model), len(deck)
    chances = order_chances(np.array(deck, np.int64), HAND + model.turns)

    def evaluated(terms: Floats, size: int) -> Floats:
        seen = of_size(cards, size)
        return np.einsum("dm,m->d", terms[:, seen], chances[seen])  # BLAS would start threads

    rejected = evaluated(polynomials.rejected, HAND)
    reached = chances_reached(rejected[:-1])
    spent = [evaluated(polynomials.spent, HAND + turn + 1) for turn in range(model.turns)]
    return Outlook(np.array(spent) @ reached, reached * np.maximum(1 - rejected, 0))


def prove(model: CurveModel, limits: Limits, ranking: Ranking) -> None:
    polynomials, cards, deals = _polynomials(model), len(model.listed), len(model.bottomed)
    # The scores of the deals, then the chances that each deal but the last is rejected.
    chain = np.zeros((2 * deals - 1, polynomials.spent.shape[1]))
    for turn, scoring in enumerate(model.turns_in_play, start=1):
        seen = of_size(cards, HAND + turn)
        chain[:deals, seen] = scoring * polynomials.spent[:, seen]
    chain[deals:, : polynomials.rejected.shape[1]] = polynomials.rejected[:-1]

    # Lands and rocks decide the mulligans, so they go first. Narrow limits come next, because a
    # bound knows nothing of the limits on cards that are still free.
    deciding = [model.listed.index(kind) for kind in (LAND, ROCK) if kind in model.listed]
    drops = [card for card in reversed(range(cards)) if card not in deciding]
    drops.sort(key=lambda card: limits.most[card] - limits.fewest[card])

    def merge(means: Floats, fixed: Sequence[int]) -> Floats:
        return _merged(means) if len(fixed) == len(deciding) else means

    branch_and_bound(
        chain,
        HAND + model.turns,
        limits,
        ranking,
        order=deciding + drops,
        bound=_chain_bound,
        value=lambda deck: outlook(model, deck).value,
        merge=merge,
    )


def _chain_bound(means: Floats) -> Floats:
    """A deal is worth its score plus its chance of rejection times the next deal's worth.

    That chance is not negative, so the next deal's bound may stand in for its worth. What is left
    is an average of rows, and at most the best of them.
    """
    scores, rejected = np.array_split(means, 2, axis=1)
    best = scores[:, -1].max(axis=1)
    for deal in reversed(range(rejected.shape[1])):
        best = (scores[:, deal] + rejected[:, deal] * best[:, None]).max(axis=1)
    return best


def _merged(means: Floats) -> Floats:
    """Once the chances of rejection are the same in every row, the chain is one polynomial."""
    scores, rejected = np.array_split(means, 2)
    return np.einsum("d,dr->r", chances_reached(rejected[:, 0]), scores)[None]
