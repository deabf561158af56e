"""From a tally to a verdict: one Bayes factor for the whole battery, and one bound."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from ..._evidence.alternatives import SIZES, Floats, mix
from ..._evidence.bounds import Events, bound, games_for_bound
from ..._evidence.log_scale import log_mean
from ..._reading.cells import label_order
from .finding import Finding
from .study import Study
from .tally import Tally

Verdict = Literal["biased", "fair", "inconclusive"]


@dataclass(frozen=True)
class Judgement:
    """factors: the log Bayes factor against fair, for each size of effect.
    alpha: the false-alarm rate that this tally was judged at.
    may_pass: no part of these games is biased by itself.
    """

    tally: Tally
    findings: list[Finding]
    factors: Floats
    events: list[Events]
    alpha: float
    tolerance: float
    may_pass: bool = True

    @property
    def ran(self) -> list[Finding]:
        """The tests that had data."""
        return [finding for finding in self.findings if finding.effect]

    @property
    def log_evidence(self) -> float:
        return float(log_mean(self.factors))

    @cached_property
    def bound(self) -> float | None:
        return float(bound(self.events, self.alpha)) if self.events else None

    @property
    def within_tolerance(self) -> bool:
        return (largest := self.bound) is not None and largest <= self.tolerance

    @property
    def verdict(self) -> Verdict:
        if self.log_evidence >= -np.log(self.alpha):
            return "biased"
        return "fair" if self.may_pass and self.within_tolerance else "inconclusive"

    def games_needed(self) -> int | None:
        """About how many more games would settle a fair deal as fair; None if none would."""
        if not self.events or self.verdict != "inconclusive" or self.within_tolerance:
            return None
        chances = (np.round(events.expected / events.trials, 2) for events in self.events)
        planned = _planned_games(tuple(map(tuple, chances)), self.alpha, self.tolerance)
        games = self.tally.games
        # Past the planned number, the bound shrinks as one over the root of the games.
        more = max(planned - games, games * min(((self.bound or 1) / self.tolerance) ** 2 - 1, 0.5))
        return int(float(f"{max(more, 10):.2g}"))


@lru_cache(maxsize=256)
def _planned_games(chances: tuple[tuple[float, ...], ...], alpha: float, tolerance: float) -> int:
    """Roughly, and so that groups with the same decks share the work."""
    families = list(map(np.array, chances))
    return games_for_bound(families, alpha=alpha, tolerance=tolerance, studies=100)


def evidence(tally: Tally, findings: list[Finding]) -> Floats:
    """The average of the tests' factors: they share games, so they must not be multiplied."""
    if tally.ruled_out:
        return np.full(len(SIZES), np.inf)
    factors = [finding.factors for finding in findings] or [np.zeros(len(SIZES))]
    return log_mean(np.array(factors), axis=0)


def judge(tally: Tally, alpha: float, tolerance: float) -> Judgement:
    findings = tally.findings()
    return Judgement(tally, findings, evidence(tally, findings), tally.events(), alpha, tolerance)


def judge_study(study: Study) -> tuple[Judgement, dict[str, Judgement]]:
    """The verdict on all the games, and on each group at its share of alpha."""
    settings = study.settings
    pooled = judge(study.pooled(), settings.alpha, settings.tolerance)
    if len(study.groups) < 2:
        return pooled, dict.fromkeys(study.groups if settings.by else (), pooled)
    alpha = settings.alpha / len(study.groups)
    groups = {
        name: judge(Tally.merged([study.groups[name]]), alpha, settings.tolerance)
        for name in sorted(study.groups, key=label_order)
    }
    apart = log_mean(np.array([group.factors for group in groups.values()]), axis=0)
    may_pass = all(group.verdict != "biased" for group in groups.values())
    return replace(pooled, factors=mix(pooled.factors, apart), may_pass=may_pass), groups
