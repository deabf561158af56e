"""Counts with an exact law, such as the lands in a hand, and the tests on them."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..._core.rows import HIDDEN
from ..._evidence.alternatives import (
    Floats,
    level_and_spread,
    log_odds_steps,
    mix,
    reshaped,
    shifted,
)
from ..._evidence.bounds import Events
from ..._models.shuffles import laws
from .finding import Finding, Test, shares


@dataclass(frozen=True)
class Histogram:
    """How often each count (column) was seen under each fair law (row).

    hidden: the games of each row whose count was not logged.
    """

    counts: Floats
    log_laws: Floats
    hidden: Floats | float = 0.0

    @classmethod
    def of(cls, counts: NDArray, log_law: Floats) -> Self:
        return cls(counts[None, : len(log_law)].astype(float), log_law[None])

    @cached_property
    def chances(self) -> Floats:
        return np.exp(self.log_laws)

    @cached_property
    def games_by_row(self) -> Floats:
        return self.counts.sum(axis=1) + self.hidden

    @property
    def games(self) -> float:
        return float(self.games_by_row.sum())

    @property
    def events(self) -> Events:
        seen = self.counts.sum(axis=0)
        return Events(np.full(len(seen), self.games), seen, self.games_by_row @ self.chances)

    def means(self) -> tuple[float, float]:
        """The average count, and the fair average."""
        events, values = self.events, np.arange(self.counts.shape[1])
        return float(events.seen @ values) / self.games, float(
            events.expected @ values
        ) / self.games

    def moments(self) -> Floats:
        """[score, (mean, variance)] of the level and the spread; a fair deal gives 0 and 1."""
        scores = np.array(level_and_spread(self.chances))
        mean, square = ((self.counts * scores**k).sum(axis=(1, 2)) / self.games for k in (1, 2))
        return np.column_stack([mean, square - mean**2])

    def factors(self) -> Floats:
        anything = reshaped(self.counts, self.chances).sum(axis=1)
        return mix(shifted(self.counts, self.log_laws), anything)


@dataclass
class Strata:
    """Games by their law and count. A key is the arguments of ``log_law``, then the count."""

    log_law: Callable[..., Floats] = laws.hits
    games: Counter[tuple] = field(default_factory=Counter)

    def merge(self, other: Self) -> None:
        self.games.update(other.games)

    def __bool__(self) -> bool:
        return bool(self.games)

    def histogram(self) -> Histogram:
        rows: dict[Sequence[Hashable], int] = {}
        places = [rows.setdefault(key[:-1], len(rows)) for key in self.games]
        row_laws = [self.log_law(*arguments) for arguments in rows]
        log_laws = np.full((len(rows), max(map(len, row_laws))), -np.inf)
        for row, law in enumerate(row_laws):
            log_laws[row, : len(law)] = law
        counts = np.zeros((len(rows), log_laws.shape[1] + 1))  # HIDDEN indexes the extra column
        counts[places, [int(key[-1]) for key in self.games]] = list(self.games.values())
        return Histogram(counts[:, :HIDDEN], log_laws, counts[:, HIDDEN])


def average_finding(test: Test, histogram: Histogram, what: str) -> Finding:
    """For counts whose average says the most, such as the cards left in place."""
    seen, fair = histogram.means()
    effect = f"{what} average {seen:,.2f}, where a fair shuffle gives {fair:,.2f}."
    level, spread = histogram.moments()[:, 0]
    if abs(spread) > 2 * abs(level):
        effect += f" They vary {'more' if spread > 0 else 'less'} than they should."
    return Finding(test, histogram.factors(), effect)


def share_finding(test: Test, histogram: Histogram, what: str) -> Finding:
    """For counts that are 0 or 1."""
    seen, fair = shares(*histogram.means())
    effect = f"{what} {seen} of the time, where a fair shuffle gives {fair}."
    return Finding(test, histogram.factors(), effect)


def count_finding(test: Test, histogram: Histogram, what: str, where: str = "hands") -> Finding:
    """For counts that a player sees one by one, such as the lands in a hand."""
    events, (mean, fair_mean) = histogram.events, histogram.means()
    count = int(np.argmax(np.abs(events.seen - events.expected)))
    seen, fair = shares(
        events.seen[count] / histogram.games, events.expected[count] / histogram.games
    )
    effect = (
        f"{seen} of {where} hold exactly {count} of the {what}, where a fair deal gives {fair}; "
        f"the average is {mean:.2f} against {fair_mean:.2f}."
    )
    level, spread = histogram.moments()[:, 0]
    # A smoother narrows the counts and leaves their mean; a bias by position moves the mean.
    narrowed = spread < -2 * abs(level) and spread * histogram.games**0.5 < -3
    return Finding(test, histogram.factors(), effect, "hand-smoothing" if narrowed else None)


def kept_finding(histogram: Histogram, what: str) -> Finding:
    """Evidence that holds for every keep policy: no count can be kept more often than it is dealt.

    Each alternative raises the odds of a set of counts and scores a hidden hand as a miss, so a
    mulligan can only lower a factor.
    """
    values = np.arange(histogram.counts.shape[1])
    offsets = values - (histogram.chances @ values)[:, None]
    central = [np.abs(offsets) <= reach for reach in (0.5, 1, 1.5)]
    outer = [side * offsets > beyond for side in (1, -1) for beyond in (0, 1, 2)]
    factors = []
    for chosen in (*central, *outer):
        chances = np.minimum((histogram.chances * chosen).sum(axis=1), 1)
        steps = log_odds_steps(chances)
        seen = (histogram.counts * chosen).sum(axis=1)
        factors.append(steps @ seen - np.log1p(chances * np.expm1(steps)) @ histogram.games_by_row)
    events = histogram.events
    count = int(np.argmax(events.seen - events.expected))
    kept, fair = shares(
        events.seen[count] / histogram.games, events.expected[count] / histogram.games
    )
    effect = (
        f"In {kept} of all games the first hand was kept with exactly {count} of the {what}, "
        f"and a fair shuffle deals that only {fair} of the time."
    )
    smoothed = np.argmax(np.max(factors, axis=1)) < len(central)
    return Finding(Test.KEPT_HANDS, mix(*factors), effect, "hand-smoothing" if smoothed else None)
