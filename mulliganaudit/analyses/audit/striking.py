"""The few rows that are least likely under a fair deal, in case they decide a verdict."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Floats
from ...core.rows import Rows

HANDFUL = 5
_RARE = np.log(1_000)


class Striking(NamedTuple):
    """``surprise``: the log of the most that each of its games could multiply a factor by."""

    surprise: float
    games: int
    file: str
    line: int


@dataclass
class StrikingRows:
    rows: list[Striking] = field(default_factory=list)

    def add(self, rows: Rows, surprise: Floats) -> None:
        rare = np.flatnonzero((surprise > _RARE) & np.isfinite(surprise))
        found = [
            Striking(surprise[at], int(rows.counts[at]), rows.file, int(rows.lines[at]))
            for at in rare[np.argsort(-surprise[rare], kind="stable")[:HANDFUL]]
        ]
        self.merge(type(self)(found))

    def merge(self, other: Self) -> None:
        self.rows = sorted([*self.rows, *other.rows], key=lambda row: -row.surprise)[:HANDFUL]

    def deciding(self, log_evidence: float, games: int) -> list[Striking]:
        """The fewest that account for the evidence, if a handful of games do.

        Among n games, one whose chance is p gives a factor of about 1 / (n p) at the most.
        """
        found: list[Striking] = []
        for row in self.rows:
            found.append(row)
            log_evidence -= row.games * max(row.surprise - np.log(games), 0)
            if log_evidence < np.log(10):
                return found if sum(row.games for row in found) <= HANDFUL else []
        return []
