"""From the scores to a verdict, on all the games and on each group."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import log
from typing import Literal, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.tally import Group, Tally
from ...evidence.alternatives import mix
from ...evidence.bounds import games_for_bound
from ...evidence.factors import log_mean
from ..grouping import in_order
from .bets.bet import Bet, Finding
from .bets.impossible import IMPOSSIBLE, ImpossibleRow
from .coverage import GAMES, Stage
from .scores import Scores
from .settings import Settings
from .study import Study

Verdict = Literal["biased", "mismatch", "fair", "inconclusive"]
HINT = log(20)  # evidence that is worth a word, though it settles nothing
DOUBT = log(100)  # one bet that has won so much keeps the games from passing
_GROUPS_PLANNED = 100  # each on its own decks; more take the plan of all the games together


class StageResult(NamedTuple):
    """``bound`` is per game, over all the games. It is None where the stage cannot be bounded."""

    games: int
    bound: float | None
    log_evidence: float


@dataclass(frozen=True)
class Judgement:
    """On one row of some scores.

    factors: the log Bayes factor against fair, for each size of effect.
    may_accuse: someone vouches for the data, and nothing innocent is known to explain it.
    a_group_is_off: some group has decisive evidence by itself.
    planned: the games that a fair deal takes to pass, if they are not worked out for it alone.
    """

    scores: Scores
    row: int
    factors: Floats
    may_accuse: bool = True
    a_group_is_off: bool = False
    planned: int | None = None

    @property
    def verdict(self) -> Verdict:
        if self.is_decisive:
            return "biased" if self.may_accuse else "mismatch"
        passes = self.within_tolerance and not (self.a_group_is_off or self.in_doubt)
        return "fair" if passes else "inconclusive"

    @property
    def is_decisive(self) -> bool:
        return self.log_evidence >= -log(self.alpha)

    @property
    def in_doubt(self) -> bool:
        return max(self.tests.values(), default=0) * log(10) > DOUBT

    @property
    def is_hinted(self) -> bool:
        return self.log_evidence >= HINT or self.in_doubt

    @property
    def within_tolerance(self) -> bool:
        return self.bound is not None and self.bound <= self.settings.tolerance

    @cached_property
    def log_evidence(self) -> float:
        return float(log_mean(self.factors))

    @property
    def log10_evidence(self) -> float:
        return self.log_evidence / log(10)

    @property
    def alpha(self) -> float:
        return self.scores.alpha

    @property
    def settings(self) -> Settings:
        return self.scores.settings

    @property
    def games(self) -> int:
        return int(self.scores.tally.sums(GAMES)[self.row])

    @property
    def tests(self) -> dict[str, float]:
        return self.scores.tests[self.row]

    @cached_property
    def stages(self) -> dict[Stage, StageResult]:
        """Those that the data shows."""
        return {
            stage: StageResult(
                int(bounds.games[self.row]),
                None if np.isnan(bounds.per_game[self.row]) else float(bounds.per_game[self.row]),
                float(self.scores.by_stage[stage][self.row]),
            )
            for stage, bounds in self.scores.bounds.items()
            if bounds.games[self.row]
        }

    @cached_property
    def bound(self) -> float | None:
        """The largest of the stages', if each has one."""
        bounds = [stage.bound for stage in self.stages.values() if stage.bound is not None]
        return max(bounds) if bounds and len(bounds) == len(self.stages) else None

    @property
    def bound_given_mulligan(self) -> float | None:
        mulligan = self.stages.get(Stage.MULLIGAN)
        if mulligan is None or mulligan.bound is None:
            return None
        return min(mulligan.bound * self.games / mulligan.games, 1.0)

    @cached_property
    def games_needed(self) -> int | None:
        """About how many more games would settle a fair deal as fair; None if none would."""
        if self.is_decisive or self.bound is None or self.within_tolerance:
            return None
        planned, games = self.planned or _planned(self.scores, self.row, self.alpha), self.games
        # Past the planned number, the bound shrinks as one over the root of the games.
        excess = min(self.bound / self.settings.tolerance, 2)  # whose square could overflow
        more = max(planned - games, games * min(excess**2 - 1, 0.5))
        return int(float(f"{max(more, 10):.2g}"))

    @cached_property
    def alone(self) -> Scores:
        """Of its own games only, so that each effect is its own."""
        tally = self.scores.tally
        if len(tally.groups) == 1:
            return self.scores
        return replace(self.scores, tally=tally.of_group(list(tally.groups)[self.row]))

    @property
    def tally(self) -> Tally:
        return self.alone.tally

    @cached_property
    def ranked(self) -> list[tuple[Bet, Finding]]:
        """The bets that had data, with the one that best describes the games first."""
        ran = [(bet, found) for bet, found in self.alone.findings.items() if np.any(found.ran)]
        return sorted(ran, key=lambda pair: DOUBT * pair[0].is_indirect - pair[1].log)

    @property
    def impossible(self) -> list[ImpossibleRow]:
        """The rows that a fair deal cannot give, where the verdict rests on them."""
        leads = self.is_decisive and self.ranked[0][0] is IMPOSSIBLE
        return IMPOSSIBLE.rows(self.tally) if leads else []


class Judgements(NamedTuple):
    """Each group is judged at its share of alpha."""

    overall: Judgement
    groups: dict[Group, Judgement]

    @classmethod
    def of(cls, study: Study) -> "Judgements":
        settings, rows = study.settings, study.tally.groups
        pooled = Scores(study.tally.pooled(), settings, settings.alpha)
        overall = Judgement(pooled, 0, pooled.factors[0])
        if len(rows) < 2:
            return cls(overall, dict.fromkeys(rows if settings.by else (), overall))
        apart = Scores(study.tally, settings, settings.alpha / len(rows))
        shared = len(rows) > _GROUPS_PLANNED and overall.bound is not None
        planned = _planned(pooled, 0, apart.alpha) if shared else None
        groups = {
            name: Judgement(apart, rows[name], apart.factors[rows[name]], planned=planned)
            for name in in_order(rows)
        }
        factors = mix(overall.factors, log_mean(apart.factors, axis=0))
        is_off = any(group.is_decisive for group in groups.values())
        return cls(replace(overall, factors=factors, a_group_is_off=is_off), groups)

    @property
    def any_is_decisive(self) -> bool:
        return self.overall.is_decisive or self.overall.a_group_is_off

    def unvouched(self) -> "Judgements":
        groups = {name: replace(group, may_accuse=False) for name, group in self.groups.items()}
        return Judgements(replace(self.overall, may_accuse=False), groups)


def _planned(scores: Scores, row: int, alpha: float) -> int:
    """The games after which a fair deal like this group's is usually called fair.

    The first stage that it shows takes the most.
    """
    stages = ([e for e in each.events if e.trials[row].any()] for each in scores.bounds.values())
    families = [(e.expected[row], e.trials[row]) for e in next(filter(None, stages))]
    chances = (np.round(fair[trials > 0] / trials[trials > 0], 2) for fair, trials in families)
    return _planned_games(tuple(map(tuple, chances)), alpha, scores.settings.tolerance)


@lru_cache(maxsize=256)
def _planned_games(chances: tuple[tuple[float, ...], ...], alpha: float, tolerance: float) -> int:
    """Roughly, and so that groups with the same decks share the work."""
    families = list(map(np.array, chances))
    return games_for_bound(families, alpha=alpha, tolerance=tolerance, studies=100)
