"""Neighbouring times counted as one, so that a log with a time for each game fits in memory.

Times are rounded to the finest grid, with a power of two for its step, on which they are few
enough. Such grids nest, so the spans depend neither on the order of the rows nor on their files.
"""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from ...core.arrays import Floats, Integers
from ...core.tally import Tally
from ...limits import MAX_FIT_TIMES
from .periods import places

_POWERS = range(-100, 1000)
_FEWEST_SPANS = 2_000  # however many groups share the limit: still several to a period


@dataclass
class Spans:
    """In a tally the time is each group's last label, and a span goes by its first time.

    ends: the first and the last time of each span that holds several.
    power: of the grid's step, once there is a grid.
    kept: the tally's groups when it was last thinned.
    """

    column: str
    ends: list[tuple[str, str]] = field(default_factory=list)
    power: int | None = None
    kept: int = 0

    def merge(self, other: Self) -> None:
        self.ends += other.ends
        self.power = max(
            (each for each in (self.power, other.power) if each is not None), default=None
        )

    def is_due(self, games: Tally) -> bool:
        return len(games.groups) > 2 * max(MAX_FIT_TIMES, self.kept)

    def thinned(self, games: Tally) -> Tally:
        """The same games, with each under the first time of its span."""
        times = sorted({group[-1] for group in games.groups} | {last for _, last in self.ends})
        most = max(_FEWEST_SPANS, MAX_FIT_TIMES // len({group[:-1] for group in games.groups}))
        if self.power is not None or len(times) > most:
            first_of = self._gather(times, most)
            before, games = games, Tally()
            games.merge(before, [(*group[:-1], first_of[group[-1]]) for group in before.groups])
        self.kept = len(games.groups)
        return games

    def _gather(self, times: list[str], most: int) -> dict[str, str]:
        line, place = places(self.column, times)
        order = np.lexsort((place, line))
        line, place, in_order = line[order], place[order], pd.Series(times, dtype=object)[order]
        powers = range(_POWERS.start if self.power is None else self.power, _POWERS.stop)
        fine = bisect_left(powers, True, key=lambda power: _spans(line, place, power)[-1] < most)
        self.power = powers[min(fine, len(powers) - 1)]
        spans = in_order.groupby(_spans(line, place, self.power))
        self.ends = [
            ends for ends in zip(spans.first(), spans.last(), strict=True) if len({*ends}) > 1
        ]
        return dict(zip(in_order, spans.transform("first"), strict=True))


def _spans(line: Integers, place: Floats, power: int) -> Integers:
    """Number times that are in order. One with no place equals no other, and so stays alone."""
    rounded = place - np.fmod(place, 2.0**power)
    return np.cumsum(np.append(False, (line[1:] != line[:-1]) | (rounded[1:] != rounded[:-1])))
