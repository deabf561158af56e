"""Keep rules short enough to remember, as near to the best decisions as such rules come."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...core.arrays import Floats, Mask
from ..hands import Hands
from .model import DEAREST, HAND, CurveModel
from .optimal import BestMulligans

_WORTH_REMEMBERING = 0.01  # of compounded mana: what a need must add to a deal


@dataclass(frozen=True)
class Need:
    """At least so many spells with a cost in this range or, with no range, of the ramp."""

    cards: int
    costs: tuple[int, int] | None

    def met_by(self, model: CurveModel, hands: Hands) -> Mask:
        if self.costs is None:
            return model.sources(hands)[2] >= self.cards
        costs = range(self.costs[0], self.costs[1] + 1)
        return model.held(hands, lambda kind: kind.cost in costs and not kind.is_fast) >= self.cards


@dataclass(frozen=True)
class Clause:
    """Keep the hands with so many lands, with a fast rock or without, that meet the need."""

    has_fast: bool
    fewest: int
    most: int
    need: Need | None


@dataclass(frozen=True)
class KeepRules:
    clauses: list[list[Clause]]  # by mulligans taken, up to the hand that must be kept
    value: float  # exact, with the best cards bottomed


def hands_by_lands(model: CurveModel, best: BestMulligans) -> Iterator[tuple[bool, int, Mask]]:
    """The hands that the deck can deal, by whether they have a fast rock and by their lands."""
    lands, fast, _ = model.sources(best.policy.dealt)
    for has_fast in (False, True):
        for count in range(HAND + 1):
            if (alike := (lands == count) & ((fast > 0) == has_fast) & (best.chances > 0)).any():
                yield has_fast, count, alike


def distilled(model: CurveModel, best: BestMulligans) -> KeepRules:
    """From the last deal back, each against a mulligan that follows the later rules."""
    costs = [(1, cost) for cost in range(1, 5)] + [(cost, DEAREST) for cost in range(3, 7)]
    needs = [Need(cards, within) for cards in (1, 2, 3) for within in (None, *costs)]
    met = {need: need.met_by(model, best.policy.dealt) for need in needs}
    value, deals = best.deal_values[-1], []
    for offer in reversed(best.offers[:-1]):
        gains, clauses = offer.kept - offer.chances * value, list[Clause]()
        for has_fast, lands, alike in hands_by_lands(model, best):
            need, gain = _best_need(gains * alike, met)
            if gain > 0:
                value += gain
                _extend(clauses, Clause(has_fast, lands, lands, need))
        deals.append(clauses)
    return KeepRules(deals[::-1], value)


def _best_need(gains: Floats, met: dict[Need, Mask]) -> tuple[Need | None, float]:
    """And what it gains to keep these hands if they meet it."""
    by_need = {need: float(np.sum(gains, where=hands)) for need, hands in met.items()}
    need, always = max(by_need, key=lambda need: round(by_need[need], 9)), float(gains.sum())
    is_worthwhile = by_need[need] > max(always, 0) + _WORTH_REMEMBERING
    return (need, by_need[need]) if is_worthwhile else (None, always)


def _extend(clauses: list[Clause], new: Clause) -> None:
    last = clauses[-1] if clauses else None
    if last and (last.has_fast, last.need, last.most + 1) == (new.has_fast, new.need, new.most):
        clauses[-1] = replace(last, most=new.most)
    else:
        clauses.append(new)
