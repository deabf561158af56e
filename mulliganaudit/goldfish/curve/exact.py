"""Exact values under a given mulligan policy, and the proven best deck under the fixed one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb

import numpy as np

from ...core.arrays import Floats
from ...limits import MAX_EXACT_MULTISETS
from ...models.mulligans.induction import chances_reached
from ...progress import progress
from ..cache import cached
from ..engine.branch_and_bound import branch_and_bound
from ..engine.decks import Counts, DeckRanking, Limits
from ..engine.format import OutOfReach
from ..engine.multisets import count_up_to, distinct_hands, numbers, of_size, order_chances, orders
from .model import HAND, CurveModel, Expectation
from .mulligans import MulliganPolicy, fixed_policy
from .polynomials import moves_from, scores_by_turn, without_last_card


@dataclass(frozen=True)
class _Polynomials:
    """Over the listed cards, by mulligans taken so far and multiset.

    spent: the terms of 7 + t cards give the worth cast on turn t, counting 0 for a rejected hand.
    rejected: the chance of another mulligan.
    """

    spent: Floats
    rejected: Floats


def check_reach(model: CurveModel) -> None:
    kinds = len(model.kinds)

    def fits(turns: int) -> bool:
        return comb(HAND + turns + kinds - 1, kinds - 1) <= MAX_EXACT_MULTISETS

    if not fits(model.turns):
        most = sum(map(fits, range(1, model.turns)))
        raise OutOfReach(
            f"With {kinds} kinds of card, exact values reach turn {most}, and the game goes to "
            f"turn {model.turns}."
        )


@lru_cache(maxsize=4)
def _polynomials(model: CurveModel) -> _Polynomials:
    check_reach(model)
    built = cached(repr(model), lambda: vars(_build(model, fixed_policy(model), model.seats)))
    return _Polynomials(**built)


def _build(model: CurveModel, policy: MulliganPolicy, seats: Sequence[bool]) -> _Polynomials:
    cards, dealt, states = len(model.kinds), policy.dealt, np.full(policy.keeps.shape, -1)
    kept, states[policy.keeps] = distinct_hands(policy.kept[policy.keeps])
    spent = np.zeros((len(states), count_up_to(cards, HAND + model.turns)))
    with progress("Playing out every game", len(seats) * len(states)) as advance:
        for seat in seats:
            turns = moves_from(model, kept, seat)
            for deal, keeps in enumerate(policy.keeps):
                if keeps.any():
                    scores = scores_by_turn(dealt[keeps], states[deal, keeps], turns)
                    spent[deal] += scores / len(seats)
                advance(1)
    rejected = np.zeros((len(states), count_up_to(cards, HAND)))
    rejected[:, numbers(dealt)] = ~policy.keeps * orders(dealt)
    if model.always:
        spent = without_last_card(spent, cards, HAND + model.turns, model.deck_size)
        rejected = without_last_card(rejected, cards, HAND, model.deck_size)
    return _Polynomials(spent, rejected)


@lru_cache(maxsize=1)  # a result asks for the value and then for the details
def expectation(model: CurveModel, deck: Counts) -> Expectation:
    return _expectation(model, _polynomials(model), deck)


def expectation_under(
    model: CurveModel, policies: Sequence[MulliganPolicy], deck: Counts
) -> Expectation:
    """With any policy for each seat."""
    seats = [
        _expectation(model, _build(model, policy, [seat]), deck)
        for policy, seat in zip(policies, model.seats, strict=True)
    ]
    return Expectation(
        np.mean([seat.spent for seat in seats], axis=0),
        np.mean([seat.mulligans for seat in seats], axis=0),
    )


def _expectation(model: CurveModel, polynomials: _Polynomials, deck: Counts) -> Expectation:
    chances = order_chances(np.array(deck, np.int64), HAND + model.turns)

    def evaluated(terms: Floats, size: int) -> Floats:
        seen = of_size(len(deck), size)
        return np.einsum("dm,m->d", terms[:, seen], chances[seen])  # BLAS would start threads

    rejected = evaluated(polynomials.rejected, HAND)
    reached = chances_reached(rejected[:-1])
    spent = [evaluated(polynomials.spent, HAND + turn + 1) for turn in range(model.turns)]
    return Expectation(np.array(spent) @ reached, reached * np.maximum(1 - rejected, 0))


def prove(model: CurveModel, limits: Limits, ranking: DeckRanking) -> None:
    polynomials, cards, deals = _polynomials(model), len(model.listed), len(model.bottomed)
    # The scores of the deals, then the chances that each deal but the last is rejected.
    chain = np.zeros((2 * deals - 1, polynomials.spent.shape[1]))
    for turn, scoring in enumerate(model.turns_in_play, start=1):
        seen = of_size(cards, HAND + turn)
        chain[:deals, seen] = scoring * polynomials.spent[:, seen]
    chain[deals:, : polynomials.rejected.shape[1]] = polynomials.rejected[:-1]

    # Lands and rocks decide the mulligans, so they go first. Narrow limits come next, because a
    # bound knows nothing of the limits on cards that are still free.
    deciding = [card for card in reversed(range(cards)) if not model.listed[card].is_drop]
    deciding.sort(key=lambda card: not model.listed[card].land)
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
        value=lambda deck: expectation(model, deck).value,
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
