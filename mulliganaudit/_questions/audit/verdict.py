"""From what was seen to verdicts: one Bayes factor for the whole battery, and one bound.

All groups are judged at once, so ten thousand of them cost little more than one.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import log
from typing import Literal

import numpy as np

from ..._core.arrays import Floats, Mask
from ..._core.evidence import log_mean
from ..._core.tally import EVERYONE, Group
from ..._evidence.alternatives import mix
from ..._evidence.bounds import Events, bound, games_for_bound
from ..grouping import in_order
from .deals import blaming_the_seed
from .finding import Finding, all_of, no_data, strongest
from .later_cards import later_findings
from .seen import Seen
from .settings import Settings
from .study import Study
from .views import Draw, View
from .written_counts import histogram_under, kinds_in, written_finding

Verdict = Literal["biased", "fair", "inconclusive"]

_GROUPS_PLANNED = 100  # each on its own decks; more take the plan of all the games together


@dataclass(frozen=True)
class Battery:
    """Every test on every group. ``alpha`` is the false-alarm rate that each group is judged at."""

    seen: Seen
    settings: Settings
    alpha: float

    @cached_property
    def findings(self) -> list[Finding]:
        seen, tally = self.seen, self.seen.tally
        findings = [*seen.hands.findings(), *self._of_whole_decks()]
        if seen.shuffles:
            decks = seen.dealt_decks.finding(len(tally.groups))
            findings.append(replace(decks, weight=self._among(seen.shuffles)))
        records = tally.sums(View.RECORDS_WITH_FIRST_HANDS) + tally[Draw.LAND].by_group() > 0
        if records.any():
            later, again = later_findings(tally), seen.dealt_hands.finding(len(tally.groups))
            later = [blaming_the_seed(again, [*findings, *later]), *later]
            findings += [replace(each, weight=records, ran=each.ran & records) for each in later]
        fair, ruled_out = self.settings.fair_mulligan, self._among(seen.ruled_out)
        findings += [written_finding(tally[kind], fair, ruled_out) for kind in kinds_in(tally)]
        return findings

    @cached_property
    def factors(self) -> Floats:
        """[group, size]. The tests share games, so their factors must not be multiplied."""
        impossible = self._among(self.seen.misdeals) | self._among(self.seen.ruled_out)
        return np.where(impossible[:, None], np.inf, Finding.average("all", self.findings).logs)

    @cached_property
    def events(self) -> list[Events]:
        """The families of events that the bound covers; none where rejected hands are hidden."""
        tally, fair = self.seen.tally, self.settings.fair_mulligan
        written = [histogram_under(fair, tally[kind]).events for kind in kinds_in(tally)]
        shown = ~self.seen.hands.kept_only[:, None]
        return [replace(e, trials=e.trials * shown) for e in self.seen.hands.events() + written]

    @cached_property
    def bounds(self) -> Floats:
        nothing = np.full(len(self.seen.tally.groups), np.nan)
        return bound(self.events, self.alpha) if self.events else nothing

    @cached_property
    def tests(self) -> list[dict[str, float]]:
        """For each group, the log10 factor of each test that had data."""
        tests: list[dict[str, float]] = [{} for _ in self.seen.tally.groups]
        for finding in self.findings:
            name, logs = str(finding.name), finding.log10.tolist()
            for row in np.flatnonzero(np.broadcast_to(finding.ran, len(tests))).tolist():
                tests[row][name] = logs[row]
        return tests

    def planned_games(self, row: int) -> int:
        """After which a fair deal like this group's is usually called fair."""
        families = [(e.expected[row], e.trials[row]) for e in self.events if e.trials[row].any()]
        chances = (np.round(fair[trials > 0] / trials[trials > 0], 2) for fair, trials in families)
        return _planned_games(tuple(map(tuple, chances)), self.alpha, self.settings.tolerance)

    def _of_whole_decks(self) -> list[Finding]:
        """These are counted group by group, so their findings are put into their rows."""
        rows = self.seen.tally.groups
        parts: dict[str, dict[int, list[Finding]]] = defaultdict(lambda: defaultdict(list))
        for group, decks in self.seen.shuffles.items():
            for finding in (each for deck in decks.values() for each in deck.findings()):
                parts[finding.name][rows[group]].append(finding)
        findings = []
        for test, by_row in parts.items():
            own, whole = list(map(all_of, by_row.values())), no_data(test, len(rows))
            weight, ran = np.zeros((2, len(rows)), bool)
            for row, finding in zip(by_row, own, strict=True):
                whole.logs[row], weight[row], ran[row] = finding.logs, True, finding.ran
            findings.append(replace(strongest(own), logs=whole.logs, weight=weight, ran=ran))
        return findings

    def _among(self, groups: dict) -> Mask:
        return np.array([group in groups for group in self.seen.tally.groups])


@dataclass(frozen=True)
class Judgement:
    """On one group of a battery.

    factors: the log Bayes factor against fair, for each size of effect.
    may_pass: no part of these games is biased by itself.
    planned: the games that a fair deal takes to pass, if they are not worked out for it alone.
    """

    battery: Battery
    group: Group
    factors: Floats
    may_pass: bool = True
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
    def alpha(self) -> float:
        return self.battery.alpha

    @property
    def tolerance(self) -> float:
        return self.battery.settings.tolerance

    @property
    def games(self) -> int:
        return int(self.battery.seen.tally.sums(View.GAMES)[self._row])

    @property
    def tests(self) -> dict[str, float]:
        return self.battery.tests[self._row]

    @cached_property
    def log_evidence(self) -> float:
        return float(log_mean(self.factors))

    @property
    def log10_evidence(self) -> float:
        return self.log_evidence / log(10)

    @property
    def bound(self) -> float | None:
        largest = float(self.battery.bounds[self._row])
        return None if np.isnan(largest) else largest

    @property
    def within_tolerance(self) -> bool:
        return (largest := self.bound) is not None and largest <= self.tolerance

    @property
    def verdict(self) -> Verdict:
        if self.log_evidence >= -log(self.alpha):
            return "biased"
        return "fair" if self.may_pass and self.within_tolerance else "inconclusive"

    @cached_property
    def games_needed(self) -> int | None:
        """About how many more games would settle a fair deal as fair; None if none would."""
        if self.bound is None or self.verdict != "inconclusive" or self.within_tolerance:
            return None
        planned, games = self.planned or self.battery.planned_games(self._row), self.games
        # Past the planned number, the bound shrinks as one over the root of the games.
        more = max(planned - games, games * min((self.bound / self.tolerance) ** 2 - 1, 0.5))
        return int(float(f"{max(more, 10):.2g}"))

    @property
    def _row(self) -> int:
        return self.battery.seen.tally.groups[self.group]


@lru_cache(maxsize=256)
def _planned_games(chances: tuple[tuple[float, ...], ...], alpha: float, tolerance: float) -> int:
    """Roughly, and so that groups with the same decks share the work."""
    families = list(map(np.array, chances))
    return games_for_bound(families, alpha=alpha, tolerance=tolerance, studies=100)


def judge_study(study: Study) -> tuple[Judgement, dict[Group, Judgement]]:
    """The verdict on all the games, and on each group at its share of alpha."""
    settings, names = study.settings, in_order(study.seen.tally.groups)
    pooled = Battery(Seen.of(study.seen, pooled=True), settings, settings.alpha)
    overall = Judgement(pooled, EVERYONE, pooled.factors[0])
    if len(names) < 2:
        return overall, dict.fromkeys(names if settings.by else (), overall)
    apart = Battery(Seen.of(study.seen), settings, settings.alpha / len(names))
    shared = len(names) > _GROUPS_PLANNED and overall.bound is not None
    planned = replace(pooled, alpha=apart.alpha).planned_games(0) if shared else None
    rows = apart.seen.tally.groups
    groups = {
        name: Judgement(apart, name, apart.factors[rows[name]], planned=planned) for name in names
    }
    may_pass = all(group.verdict != "biased" for group in groups.values())
    factors = mix(overall.factors, log_mean(apart.factors, axis=0))
    return replace(overall, factors=factors, may_pass=may_pass), groups
