"""From a battery to verdicts, on all the games and on each group, in the reading that holds."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from math import log
from typing import Literal, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.tally import EVERYONE, Group
from ...evidence.alternatives import mix
from ...evidence.bounds import games_for_bound
from ...evidence.factors import log_mean
from ...readers.options import Skipped
from ..grouping import in_order
from .battery import Battery
from .finding import Finding, Stage, Test, strongest
from .readings import Reading
from .seen import Seen
from .study import Study
from .views import View

Verdict = Literal["biased", "fair", "inconclusive"]

HINT = log(20)  # evidence that is worth a word, though it settles nothing
_GROUPS_PLANNED = 100  # each on its own decks; more take the plan of all the games together


class Obstacle(Enum):
    """Why games may not be called fair, whatever their bound."""

    GROUP = auto()  # one is biased by itself
    READING = auto()  # taken literally, they would not pass


class StageResult(NamedTuple):
    """``bound`` is per game, over all the games. It is None where nothing was bounded."""

    games: int
    bound: float | None
    log_evidence: float
    blocked: bool


@dataclass(frozen=True)
class Judgement:
    """On one group of a battery.

    factors: the log Bayes factor against fair, for each size of effect.
    literal: the log factor in the literal reading, where this is the careful one.
    planned: the games that a fair deal takes to pass, if they are not worked out for it alone.
    """

    battery: Battery
    group: Group
    factors: Floats
    reading: Reading
    obstacle: Obstacle | None = None
    literal: float | None = None
    planned: int | None = None

    @cached_property
    def alone(self) -> Battery:
        """Its tests by themselves, whose departures are then its own."""
        seen = self.battery.seen
        if len(seen.tally.groups) == 1:
            return self.battery
        return replace(self.battery, seen=seen.of_group(self.group))

    @property
    def seen(self) -> Seen:
        return self.alone.seen

    @property
    def ran(self) -> list[Finding]:
        """The tests that had data."""
        return [finding for finding in self.alone.findings if np.any(finding.ran)]

    @property
    def impossible(self) -> list[Skipped]:
        """The rows that a fair deal cannot give, unless typos may account for them."""
        rows = self.seen.impossible
        excused = (
            rows and self.seen.settings.error_rate and strongest(self.ran).name != Test.IMPOSSIBLE
        )
        return [] if excused or self.verdict != "biased" else rows

    @property
    def alpha(self) -> float:
        return self.battery.alpha

    @property
    def tolerance(self) -> float:
        return self.battery.seen.settings.tolerance

    @property
    def games(self) -> int:
        return self.count(View.GAMES)

    def count(self, view: View) -> int:
        return int(self.battery.seen.tally.sums(view)[self._row])

    @property
    def tests(self) -> dict[str, float]:
        return self.battery.tests[self._row]

    @cached_property
    def log_evidence(self) -> float:
        return float(log_mean(self.factors))

    @property
    def log10_evidence(self) -> float:
        return self.log_evidence / log(10)

    @cached_property
    def stages(self) -> dict[Stage, StageResult]:
        """Those that the data holds."""
        row, logs = self._row, self.battery.by_stage
        return {
            stage: StageResult(
                int(bounds.games[row]),
                None if np.isnan(bounds.per_game[row]) else float(bounds.per_game[row]),
                float(logs[stage][row]),
                bool(bounds.blocked[row]),
            )
            for stage, bounds in self.battery.bounds.items()
            if bounds.games[row]
        }

    @cached_property
    def bound(self) -> float | None:
        """The largest of the stages'. A mulligan whose rules are unknown is passed over."""
        if any(stage.blocked for stage in self.stages.values()):
            return None
        return max((s.bound for s in self.stages.values() if s.bound is not None), default=None)

    @property
    def bound_given_mulligan(self) -> float | None:
        mulligan = self.stages.get(Stage.MULLIGAN)
        if mulligan is None or mulligan.bound is None:
            return None
        return min(mulligan.bound * self.games / mulligan.games, 1.0)

    @property
    def unjudged_draws(self) -> int:
        """The games whose draws could not be scored; 0 if they are too few to matter."""
        scored = self.count(View.GAMES_DRAWN)
        others = self.count(View.GAMES_WITH_DRAWS) - scored
        return others if others > self.tolerance * scored else 0

    @property
    def pooled(self) -> float:
        """Its log factor with no regard to any groups within it."""
        return float(log_mean(self.battery.factors[self._row]))

    @property
    def together(self) -> float:
        """The log factor of its strongest test that does not take the groups at their word.

        The bet on the last hand does, as it is made group by group.
        """
        return max((f.log_factor for f in self.ran if f.name != Test.LAST_HAND), default=0)

    @property
    def within_tolerance(self) -> bool:
        return (largest := self.bound) is not None and largest <= self.tolerance

    @property
    def biased(self) -> bool:
        return self.log_evidence >= -log(self.alpha)

    @property
    def verdict(self) -> Verdict:
        if self.biased:
            return "biased"
        return "fair" if not self.obstacle and self.within_tolerance else "inconclusive"

    @cached_property
    def games_needed(self) -> int | None:
        """About how many more games would settle a fair deal as fair; None if none would."""
        if (
            self.biased
            or self.obstacle is Obstacle.READING
            or self.bound is None
            or self.within_tolerance
        ):
            return None
        planned, games = self.planned or _planned(self.battery, self._row, self.alpha), self.games
        # Past the planned number, the bound shrinks as one over the root of the games.
        excess = min(self.bound / self.tolerance, 2)  # whose square could otherwise overflow
        more = max(planned - games, games * min(excess**2 - 1, 0.5))
        return int(float(f"{max(more, 10):.2g}"))

    @property
    def _row(self) -> int:
        return self.battery.seen.tally.groups[self.group]


Judgements = tuple[Judgement, dict[Group, Judgement]]


def judge_study(study: Study) -> Judgements:
    """The verdict on all the games, and on each group at its share of alpha."""
    careful, groups = _judged(study, Reading.CAREFUL)
    if careful.battery.seen.in_doubt:
        literal, literal_groups = _judged(study, Reading.LITERAL)
        chosen = {name: _chosen(part, literal_groups[name]) for name, part in groups.items()}
        overall = _chosen(careful, literal)
        careful, groups = (
            overall,
            {g: overall if len(chosen) < 2 else part for g, part in chosen.items()},
        )
    if any(group.biased for group in groups.values()):
        careful = careful if careful.biased else replace(careful, obstacle=Obstacle.GROUP)
    return careful, groups


def _chosen(careful: Judgement, literal: Judgement) -> Judgement:
    """The literal reading, unless it points to a bias. Then only the careful one may speak."""
    quiet = max(careful.log_evidence, literal.log_evidence) < HINT and not literal.obstacle
    if not (careful.biased or literal.biased) and (quiet or literal.verdict == "fair"):
        return literal
    return replace(careful, obstacle=Obstacle.READING, literal=literal.log_evidence)


def _judged(study: Study, reading: Reading) -> Judgements:
    settings, names = study.settings, in_order(study.seen.tally.groups)
    pooled = Battery(Seen.of(study.seen, reading, pooled=True), settings.alpha)
    overall = Judgement(pooled, EVERYONE, pooled.factors[0], reading)
    if len(names) < 2:
        return overall, dict.fromkeys(names if settings.by else (), overall)
    apart = Battery(Seen.of(study.seen, reading), settings.alpha / len(names))
    shared = len(names) > _GROUPS_PLANNED and overall.bound is not None
    planned = _planned(pooled, 0, apart.alpha) if shared else None
    rows = apart.seen.tally.groups
    groups = {
        name: Judgement(apart, name, apart.factors[rows[name]], reading, planned=planned)
        for name in names
    }
    obstacle = Obstacle.GROUP if any(group.biased for group in groups.values()) else None
    factors = mix(overall.factors, log_mean(apart.factors, axis=0))
    return replace(overall, factors=factors, obstacle=obstacle), groups


def _planned(battery: Battery, row: int, alpha: float) -> int:
    """The games after which a fair deal like this group's is usually called fair.

    The first stage that it holds takes the most.
    """
    stages = ([e for e in b.events if e.trials[row].any()] for b in battery.bounds.values())
    families = [(e.expected[row], e.trials[row]) for e in next(filter(None, stages))]
    chances = (np.round(fair[trials > 0] / trials[trials > 0], 2) for fair, trials in families)
    return _planned_games(tuple(map(tuple, chances)), alpha, battery.seen.settings.tolerance)


@lru_cache(maxsize=256)
def _planned_games(chances: tuple[tuple[float, ...], ...], alpha: float, tolerance: float) -> int:
    """Roughly, and so that groups with the same decks share the work."""
    families = list(map(np.array, chances))
    return games_for_bound(families, alpha=alpha, tolerance=tolerance, studies=100)
