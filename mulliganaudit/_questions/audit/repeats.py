"""Counts of the cards that come back after a mulligan, against the exact law of the rules."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Self

import numpy as np

from ..._core.rows import Positions, Repeats
from ..._errors import InputError, at_line
from ..._evidence.alternatives import SIZES, Floats, mix
from ..._evidence.log_scale import log_mean
from ..._models.catalog import RULES, mistakes_of
from ..._models.mulligans.rules import Rule
from ..._reading.options import Skipped
from ..._statistics.repeat_law import repeat_law
from ..._statistics.repeats import Scenario
from .finding import Finding, Test
from .histograms import Histogram, Strata, count_finding

FULL_SHUFFLE = RULES["gwent-m3"]  # the fair law of repeats where no rules are named
_POOR_FIT = np.log(100)  # a mistake with this much evidence against it is not named


@lru_cache(maxsize=2**12)
def _log_law(rule: Rule, scenario: Scenario) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(np.array(repeat_law(rule, scenario), float))


@dataclass
class RepeatTally:
    """games: by scenario and number of repeats.
    ruled_out: rows that the rule cannot deal and a mistake can.
    """

    rule: Rule
    games: Counter[tuple[Scenario, int]] = field(default_factory=Counter)
    ruled_out: list[Skipped] = field(default_factory=list)

    def add(self, rows: Repeats | Positions) -> None:
        if isinstance(rows, Repeats):
            repeats = rows.repeats.tolist()
        else:
            repeats = [len(places) - places.count(0) for places in rows.positions]
        seen = zip(rows.scenarios, repeats, rows.counts.tolist(), rows.lines.tolist(), strict=True)
        for scenario, number, count, line in seen:
            if count and (scenario, number) not in self.games:
                self._check(rows, line, scenario, number)
            if count:
                self.games[scenario, number] += count

    def _check(
        self, rows: Repeats | Positions, line: int, scenario: Scenario, repeats: int
    ) -> None:
        if isinstance(rows, Positions) and any(scenario.copies):
            raise at_line(rows.file, line, "positions need distinct cards. Count repeats instead.")
        if np.isfinite(_log_law(self.rule, scenario)[repeats]):
            return
        problem = f"{self.rule.name} cannot bring back {repeats} of the cards"
        for mistake in mistakes_of(self.rule):
            with suppress(InputError):
                if np.isfinite(_log_law(mistake, scenario)[repeats]):
                    self.ruled_out.append(Skipped(rows.file, line, problem))
                    return
        raise at_line(
            rows.file, line, f"{problem}, nor can its mistakes. Check the row and --rules."
        )

    def merge(self, other: Self) -> None:
        self.games.update(other.games)
        self.ruled_out += other.ruled_out

    def histogram(self, rule: Rule | None = None) -> Histogram:
        return Strata(partial(_log_law, rule or self.rule), self.games).histogram()

    def finding(self) -> Finding:
        fair = self.histogram()
        found = count_finding(Test.REPEATS, fair, "returned cards or their copies", "games")
        rivals = {}
        for mistake in mistakes_of(self.rule):
            with suppress(InputError):  # this mistake cannot be played in some scenario
                rivals[mistake.name] = self.histogram(mistake)
        if not rivals:
            return replace(found, suspect=None)
        scores = {name: _log_likelihood(rival) for name, rival in rivals.items()}
        best = max(scores, key=scores.__getitem__)
        fits = scores[best] > _log_likelihood(fair) and log_mean(rivals[best].factors()) < _POOR_FIT
        factors = found.factors
        if not self.ruled_out:
            ratio = log_mean(np.array(list(scores.values()))) - _log_likelihood(fair)
            factors = mix(factors, np.full(len(SIZES), ratio))
        return Finding(Test.REPEATS, factors, found.effect, best if fits else None)


def _log_likelihood(histogram: Histogram) -> float:
    seen = histogram.counts > 0
    return float(histogram.counts[seen] @ histogram.log_laws[seen])
