"""Counts against their exact laws, such as the lands in hands, for many groups at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..core.arrays import Floats, Integers, distinct, padded, totals
from ..core.statistic import HIDDEN
from ..core.tally import Counts
from .bounds import Events

_MOST_DENSE = 10**6
_FAR_TAIL = 9.0  # squared deviations are capped, or a wider law would be all tail


@dataclass(frozen=True)
class Histogram:
    """Entry i: ``games[i]`` games of ``group[i]`` had the count ``count[i]`` under law ``row[i]``.

    log_laws: [row, count], filled up with -inf beyond each law's ``lengths``.
    typos: the chance that a count was written down wrongly, in any way at all.
    A count is HIDDEN where it was not logged.
    """

    log_laws: Floats
    lengths: Integers
    group: Integers
    row: Integers
    count: Integers
    games: Floats
    groups: int
    typos: float = 0.0

    @classmethod
    def of(cls, counts: Counts, log_law: Callable[[Any], Floats], typos: float = 0.0) -> Self:
        """From counts of pairs: a setting, which ``log_law`` takes, and an outcome."""
        rows: dict[Any, int] = {}
        row = np.array([rows.setdefault(setting, len(rows)) for setting, _ in counts.seen])
        count = np.array([outcome for _, outcome in counts.seen])
        laws = list(map(log_law, rows))
        lengths, log_laws = np.array(list(map(len, laws))), padded(laws, float)[:, :-1]
        log_laws = np.where(np.arange(lengths.max()) < lengths[:, None], log_laws, -np.inf)
        entries = counts.group, row[counts.cell], count[counts.cell], counts.games.astype(float)
        return cls(log_laws, lengths, *entries, counts.groups, typos)

    @classmethod
    def of_table(cls, table: Any, log_laws: Floats, *, apart: bool = False) -> Self:
        """From games [row, count], or one such row. ``apart`` makes a group of each row."""
        table = np.atleast_2d(table)[:, : log_laws.shape[-1]]
        log_laws = np.broadcast_to(log_laws, (len(table), log_laws.shape[-1]))
        row, count = np.nonzero(table)
        lengths, groups = np.full(len(table), log_laws.shape[1]), len(table) if apart else 1
        return cls(log_laws, lengths, row * apart, row, count, 1.0 * table[row, count], groups)

    @cached_property
    def chances(self) -> Floats:
        return np.exp(self.log_laws)

    @cached_property
    def scores(self) -> Floats:
        """[row, count, score]: how high a count is, and how far from the mean, standardised."""
        level = self._standardised(np.arange(self.log_laws.shape[1], dtype=float))
        return np.stack([level, self._standardised(np.minimum(level**2, _FAR_TAIL))], axis=-1)

    @cached_property
    def rows(self) -> tuple[Integers, Integers, Floats]:
        """The entries added up over the counts: each one's group, row and games."""
        firsts, entry = distinct([self.group, self.row])
        return self.group[firsts], self.row[firsts], totals(entry, len(firsts), self.games)

    def over_rows(self, values: Any) -> Floats:
        """[group, ...]: the sum over its games of ``values[row]``."""
        return _summed(*self.rows, self.groups, values)

    def over_counts(self, values: Any) -> Floats:
        """[group, ...]: the sum of ``values[row, count]`` over its games that show a count."""
        cell = self.row * values.shape[1] + np.maximum(self.count, 0)
        games = self.games * (self.count != HIDDEN)
        return _summed(self.group, cell, games, self.groups, np.concatenate(values))

    @cached_property
    def events(self) -> Events:
        """[group, count]. A count that none of a group's laws has is no event of that group."""
        counts, shown = np.arange(self.log_laws.shape[1]), self.count != HIDDEN
        cells = (self.group * len(counts) + self.count)[shown]
        seen = totals(cells, self.groups * len(counts), self.games[shown])
        listed = self.over_rows(counts < self.lengths[:, None]) > 0
        trials = totals(self.group, self.groups, self.games)[:, None] * listed
        return Events(trials, seen.reshape(listed.shape), self.over_rows(self.chances))

    def shares(self) -> tuple[Floats, Floats]:
        """Of each count in all the games: as seen, and as is fair."""
        events, games = self.events, self.games.sum()
        return events.seen.sum(axis=0) / games, events.expected.sum(axis=0) / games

    def means(self) -> tuple[float, float]:
        """The average count in all the games, and the fair average."""
        seen, fair = np.array(self.shares()) @ np.arange(self.log_laws.shape[1])
        return float(seen), float(fair)

    def moments(self) -> Floats:
        """[score, (mean, variance)] in all the games; a fair deal gives 0 and 1."""
        scores = self.scores[self.row, self.count]
        mean, square = (self.games @ scores**power / self.games.sum() for power in (1, 2))
        return np.column_stack([mean, square - mean**2])

    def _standardised(self, values: Floats) -> Floats:
        """With mean 0 and variance 1 under each row's law; 0 where they cannot vary."""
        centred = values - (self.chances * values).sum(axis=-1, keepdims=True)
        spread = np.sqrt((self.chances * centred**2).sum(axis=-1, keepdims=True))
        return np.where(spread > 1e-9, centred / np.maximum(spread, 1e-9), 0)


def _summed(group: Integers, index: Integers, games: Floats, groups: int, values: Any) -> Floats:
    if groups * len(values) <= _MOST_DENSE:
        cells = group * len(values) + index
        weights = np.bincount(cells, games, groups * len(values)).reshape(groups, -1)
    else:
        from scipy.sparse import coo_array  # the usual case is spared its import

        weights = coo_array((games, (group, index)), shape=(groups, len(values)))
    return (weights @ values.reshape(len(values), -1)).reshape(groups, *values.shape[1:])
