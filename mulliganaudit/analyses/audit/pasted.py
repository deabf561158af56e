"""Rows that stand twice. They double the evidence, and look like a generator that started again."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Integers, Mask
from .deals import MIXER, Prints

_ROWS_WATCHED = 200_000
_WINDOWS = (3, 16)  # rows; deals seldom repeat by chance, and counts often do
_MOST_COPIES = 5
_MARGINS = (4.0, 16.0)  # against a match by chance, in natural logarithms: for deals, and counts
_FEWEST_DOUBLED = 20


class Pasted(NamedTuple):
    """So many ``rows`` stand again, the first of them at this file and line."""

    rows: int
    first: tuple[str, int]
    again: tuple[str, int]


@dataclass
class Trail:
    """A fingerprint for each of the first rows, over all sources."""

    batches: list[tuple[str, Integers, Prints]] = field(default_factory=list)
    rows: int = 0
    of_counts: bool = False

    def add(self, file: str, lines: Integers, prints: Prints) -> None:
        if (room := _ROWS_WATCHED - self.rows) > 0:
            self.batches.append((file, lines[:room].copy(), prints[:room].copy()))
            self.rows += min(room, len(lines))

    def merge(self, other: Self) -> None:
        self.of_counts |= other.of_counts
        for batch in other.batches:
            self.add(*batch)

    def pasted(self, *, sorted_rows: bool) -> Pasted | None:
        """Copies that stand side by side are a repeated seed, unless sorting put them there."""
        if not self.rows:
            return None
        prints = np.concatenate([prints for *_, prints in self.batches])
        earlier, times = _matches(prints)
        again = np.flatnonzero(earlier >= 0)
        if len(again) < _WINDOWS[0]:
            return None
        # Only a change of value tells: a sorted file is full of runs that match.
        surprise = np.log(len(prints) / times) * (prints != np.roll(prints, 1))
        for window in _WINDOWS:
            if block := self._block(prints, window, surprise, times <= _MOST_COPIES):
                return block
        doubled = np.sum(earlier < 0) >= _FEWEST_DOUBLED and np.mean(times % 2 == 0) > 0.95
        apart = sorted_rows or np.mean(again - earlier[again] > 1) > 0.5
        if doubled and apart and np.median(times) == 2:
            return Pasted(len(again), self._place(earlier[again[0]]), self._place(again[0]))
        return None

    def _block(
        self, prints: Prints, window: int, surprise: np.ndarray, rare: Mask
    ) -> Pasted | None:
        windows = np.zeros(max(len(prints) - window + 1, 0), np.uint64)
        for place in range(window):
            windows = (windows ^ windows >> np.uint64(32)) * MIXER + prints[place:][: len(windows)]
        earlier, times = _matches(windows)
        # Deals that go round and round are a generator's cycle. Counts cannot show one.
        copied = (earlier >= 0) & ((times <= _MOST_COPIES) | self.of_counts)
        back = np.where(copied, np.arange(len(windows)) - earlier, 0)
        edges = np.flatnonzero(np.diff(back, prepend=0, append=0))
        starts, ends = edges[:-1], edges[1:] + window - 1
        ends = np.minimum(ends, starts + back[starts])  # a short pattern tells only once
        total, common = (np.append(0, np.cumsum(values)) for values in (surprise, ~rare))
        margin = np.where(common[ends] > common[starts], *_MARGINS[::-1])
        # Of the pairs of places, one matches so unlikely a run by chance once in e**margin files.
        unlikely = total[ends] - total[starts] > np.log(len(prints) ** 2 / 2) + margin
        if not (blocks := np.flatnonzero(unlikely & (back[starts] >= window))).size:
            return None
        start, rows = int(starts[blocks[0]]), int(np.count_nonzero(back)) + window - 1
        return Pasted(
            min(rows, len(prints) - start), self._place(start - back[start]), self._place(start)
        )

    def _place(self, row: int) -> tuple[str, int]:
        for file, lines, _ in self.batches:
            if row < len(lines):
                return file, int(lines[row])
            row -= len(lines)
        raise IndexError(row)


def _matches(values: Prints) -> tuple[Integers, Integers]:
    """For each value: the first place that holds it, or -1 at that place; and how many do."""
    _, first, which, times = np.unique(values, True, True, True)
    return np.where(first[which] < np.arange(len(values)), first[which], -1), times[which]
