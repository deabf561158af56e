"""Every test on every group at once, and the one Bayes factor that they come to.

Tests that look at the same cards are averaged. Those of successive stages are multiplied, since
each stage is scored given the ones before it. All weights depend on the kinds of rows alone.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.arrays import Floats, Mask
from ...evidence.alternatives import log_odds_steps
from ...evidence.factors import Evidence
from .clumps import pairs_finding
from .deals import blaming_the_seed
from .draws import copies_throughout, draw_findings, drawn_card, lands_throughout
from .finding import Departure, Finding, Sign, Stage, Test, all_of, found, no_data, strongest
from .mulligans import dealt_findings, mistakes_finding
from .seen import Seen
from .shared_seed import shared_seed_finding
from .stages import Bounds, bounds_of
from .streaks import streak_finding
from .tallied import tallied_findings
from .views import View
from .written_counts import written_findings

# Beside a weight of 1 for each other test in the same average.
_LAST_HAND = 1 / 4  # beside the one test of hand counts
_MISTAKES = 1 / 3
_THROUGHOUT = 1 / 4
_SHARED_SEED = 1 / 16


@dataclass(frozen=True)
class Battery:
    """``alpha`` is the false-alarm rate that each group is judged at."""

    seen: Seen
    alpha: float

    @cached_property
    def findings(self) -> list[Finding]:
        stages = [*self._of_hands, *self._dealt, *self._returned, *self._drawn]
        return stages + self._across_stages

    @cached_property
    def factors(self) -> Floats:
        """[group, size]"""
        hand, dealt, drawn = map(_average, (self._of_hands, self._dealt, self._drawn))
        # Where the returned cards went shows in the draws, so that is set beside their tests.
        later = replace(Evidence.successive("", [dealt, drawn]), weight=self._records)
        stages = Evidence.successive("", [hand, _average([later, *self._returned])])
        logs = _average([stages, *self._across_stages]).logs
        return np.where(self.decided_by_a_row[:, None], np.inf, logs)

    @cached_property
    def by_stage(self) -> dict[Stage, Floats]:
        """Each stage's own log factor, for each group."""
        seen, certain = self.seen, self.decided_by_a_row
        parts = {
            Stage.HAND: (self._of_hands, seen.misdeals | seen.broken),
            Stage.MULLIGAN: ([*self._dealt, *self._returned], seen.ruled_out),
            Stage.DRAWS: (self._drawn, {}),
        }
        return {
            stage: np.where(certain & seen.among(rows), np.inf, _average(findings).log)
            for stage, (findings, rows) in parts.items()
        }

    @cached_property
    def bounds(self) -> dict[Stage, Bounds]:
        return bounds_of(self.seen, self.alpha)

    @cached_property
    def decided_by_a_row(self) -> Mask:
        return (self.seen.tally.sums(View.IMPOSSIBLE) > 0) & (not self._typos)

    @cached_property
    def tests(self) -> list[dict[str, float]]:
        """For each group, the log10 factor of each test that had data."""
        tests: list[dict[str, float]] = [{} for _ in self.seen.tally.groups]
        for finding in self.findings:
            name, logs = str(finding.name), finding.log10.tolist()
            for row in np.flatnonzero(np.broadcast_to(finding.ran, len(tests))).tolist():
                tests[row][name] = logs[row]
        return tests

    @property
    def _typos(self) -> float:
        return self.seen.settings.error_rate

    @cached_property
    def _records(self) -> Mask:
        return self.seen.tally.sums(View.RECORDS) > 0

    @cached_property
    def _of_hands(self) -> list[Finding]:
        seen, tally, groups = self.seen, self.seen.tally, len(self.seen.tally.groups)
        known = tally[View.DECKS].by_group() > 0
        first = known | (tally[Test.HAND].by_group() > 0)
        findings = [
            *seen.hands.findings(),
            *self._of_whole_decks(),
            replace(pairs_finding(tally, self._typos), weight=known),
            replace(
                streak_finding(tally, self._typos), weight=np.maximum(known, first * _LAST_HAND)
            ),
            *written_findings(seen, Stage.HAND),
            *tallied_findings(tally, self._typos),
        ]
        if seen.shuffles:
            decks = seen.dealt_decks.finding(groups)
            findings += [
                replace(f, weight=seen.among(seen.shuffles))
                for f in (decks, drawn_card(Test.NEXT_CARDS, seen.hands, View.NEXT_CARDS))
            ]
        if self._records.any():
            rivals = [*findings, *self._dealt, *self._drawn]
            again = blaming_the_seed(seen.dealt_hands.finding(groups), rivals)
            findings.append(replace(again, weight=known & self._records))
        return findings

    @cached_property
    def _dealt(self) -> list[Finding]:
        return dealt_findings(self.seen.tally, self._typos)

    @cached_property
    def _returned(self) -> list[Finding]:
        mistakes = replace(mistakes_finding(self.seen.tally), weight=self._records * _MISTAKES)
        return [mistakes, *written_findings(self.seen, Stage.MULLIGAN)]

    @cached_property
    def _drawn(self) -> list[Finding]:
        findings = draw_findings(self.seen.hands)
        return [replace(each, weight=self._records) for each in findings]

    @cached_property
    def _across_stages(self) -> list[Finding]:
        seen = self.seen
        dealt = self._records | seen.among(seen.shuffles)
        return [
            replace(lands_throughout(seen.hands), weight=self._records * _THROUGHOUT),
            replace(copies_throughout(seen.hands), weight=self._records * _THROUGHOUT),
            replace(shared_seed_finding(seen.tally), weight=dealt * _SHARED_SEED),
            *([self._too_many_typos()] if self._typos else []),
        ]

    def _too_many_typos(self) -> Finding:
        """Rows that a fair deal cannot give come more often than typos may."""
        rows, games = (self.seen.tally.sums(v)[:, None] for v in (View.IMPOSSIBLE, View.GAMES))
        steps = log_odds_steps(np.array(self._typos))
        logs = steps * rows - games * np.log1p(self._typos * np.expm1(steps))
        departure = Departure(Sign.IMPOSSIBLE, rows.sum() / games.sum(), self._typos)
        return replace(found(Test.IMPOSSIBLE, logs, departure, rows[:, 0] > 0), weight=_THROUGHOUT)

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


def _average(parts: list) -> Evidence:
    return Evidence.average("", parts)
