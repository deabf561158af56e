"""Deals that come again: the mark of a generator that starts from the same seed."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..._evidence.alternatives import Floats, repeated
from .finding import Finding, Test

_FALSE_MATCH = 2.0**-64  # the chance that two different deals share a fingerprint
_SMALL_POOL = 1 / 50  # of all deals; a shuffler that makes more is biased in some other way
_CLEAR_LEAD = 3  # times the log Bayes factor of any other test


@dataclass
class Deals:
    """A fingerprint of each deal with its fair chance, and the games of each deck."""

    prints: list[NDArray[np.uint64]] = field(default_factory=list)
    chances: list[Floats] = field(default_factory=list)
    games: Counter[int] = field(default_factory=Counter)

    def add(self, prints: NDArray[np.uint64], chances: Floats | float, decks: Counter[int]) -> None:
        self.prints.append(prints)
        self.chances.append(np.broadcast_to(chances, len(prints)))
        self.games.update(decks)

    def merge(self, other: Self) -> None:
        self.prints += other.prints
        self.chances += other.chances
        self.games.update(other.games)

    def finding(self, what: str) -> Finding:
        if not self.prints:
            return Finding(Test.REPEATED)
        times, chances = self._repeats()
        factors = repeated(times, chances, np.array(list(self.games.values()), float))
        games = self.games.total()
        effect = f"{np.sum(times - 1):,.0f} of the {games:,} {what} are the same as an earlier one."
        from_pool = len(times) and np.mean(chances) * self.as_if_independent() < _SMALL_POOL
        return Finding(Test.REPEATED, factors, effect, "repeated-seed" if from_pool else None)

    def as_if_independent(self) -> float:
        """The number of independent games that these are worth (Kish's effective size)."""
        times, games = self._repeats()[0], self.games.total()
        return games**2 / (games + float(np.sum(times * (times - 1))))

    def _repeats(self) -> tuple[Floats, Floats]:
        """How often each repeated deal came, and its fair chance."""
        prints = np.concatenate(self.prints)
        in_order = np.sort(prints)
        if np.all(in_order[1:] != in_order[:-1]):
            return np.zeros(0), np.zeros(0)
        _, first, times = np.unique(prints, return_index=True, return_counts=True)
        chances = np.concatenate(self.chances)[first[times > 1]]
        return times[times > 1].astype(float), chances + _FALSE_MATCH


def blaming_the_seed(again: Finding, others: list[Finding]) -> Finding:
    """Hands are so few that even a small pool of seeds deals a good share of them.

    It shows instead by repeats that far outweigh all else: a biased deal fails other tests too.
    """
    rival = max((other.log_factor for other in others), default=0.0)
    leads = again.log_factor > _CLEAR_LEAD * max(rival, 1.0)
    return replace(again, suspect="repeated-seed") if leads else again
