"""A distribution over the outcomes of a statistic, with SciPy's names for its methods."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError, quoted
from .arrays import Floats, objects

Seed = int | np.random.Generator | None


@dataclass(frozen=True, eq=False, repr=False)
class Law:
    """What a model expects of a statistic. ``Model.law`` gives one.

    outcomes: 0, 1, 2... for a count, and tuples of places for ``Positions``.
    probabilities: of each outcome, as an array that cannot be changed.
    """

    outcomes: Sequence[Any]
    probabilities: Floats
    _fractions: tuple[Fraction, ...] | None = None
    _simulated_games: int = 0
    _trust: float = math.inf  # of a predictive law: the games that its Dirichlet is worth

    def __post_init__(self) -> None:
        self.probabilities.setflags(write=False)  # laws are remembered, and so shared

    @classmethod
    def _of_fractions(cls, chances: Sequence[Fraction]) -> Self:
        return cls(range(len(chances)), np.array(chances, float), tuple(chances))

    @property
    def exact(self) -> bool:
        """False if the probabilities are the frequencies in simulated games."""
        return not self._simulated_games

    def pmf(self, outcome: Any) -> Any:
        """The chance of an outcome, or of each in an array or a list."""
        return np.append(self.probabilities, 0.0)[self._places(outcome)]

    def logpmf(self, outcome: Any) -> Any:
        """The natural logarithm of ``pmf``, which stays exact where that is too small a float."""
        return np.append(self._logs, -np.inf)[self._places(outcome)]

    def cdf(self, count: ArrayLike) -> Any:
        """The chance of at most so many."""
        return np.minimum((self._counts <= _numbers(count)[..., None]) @ self.probabilities, 1)

    def sf(self, count: ArrayLike) -> Any:
        """The chance of more than so many."""
        return np.minimum((self._counts > _numbers(count)[..., None]) @ self.probabilities, 1)

    def mean(self) -> float:
        return float(self._counts @ self.probabilities)

    def std(self) -> float:
        return math.sqrt((self._counts - self.mean()) ** 2 @ self.probabilities)

    def support(self) -> tuple[int, int]:
        """The least and the greatest count that can happen, or that a simulation saw."""
        possible = self._counts[self._logs > -np.inf]
        return int(possible[0]), int(possible[-1])

    def rvs(self, size: int | tuple[int, ...] | None = None, *, rng: Seed = None) -> Any:
        """Random outcomes. ``rng`` is a seed or a NumPy generator."""
        outcomes = self._counts if self._is_count else objects(self.outcomes)
        return np.random.default_rng(rng).choice(outcomes, size, p=self.probabilities)

    def __repr__(self) -> str:
        how = "exact" if self.exact else f"from {self._simulated_games:,} simulated games"
        chances = zip(self.outcomes[:12], self.probabilities, strict=False)
        shown = [f"{outcome}: {chance:.6g}" for outcome, chance in chances]
        return f"<Law, {how}: {', '.join(shown + ['...'] * (len(self.outcomes) > 12))}>"

    @cached_property
    def _logs(self) -> Floats:
        with np.errstate(divide="ignore"):
            logs = np.log(self.probabilities)
        for place, chance in enumerate(self._fractions or ()):
            if logs[place] < -700 and chance:
                logs[place] = math.log(chance.numerator) - math.log(chance.denominator)
        return logs

    @property
    def _standard_errors(self) -> Floats:
        """An outcome that never came up is given the error of one that came up once, not none."""
        games, chances = self._simulated_games or math.inf, self.probabilities
        return np.sqrt(np.maximum(chances * (1 - chances), 1 / games) / games)

    @property
    def _is_count(self) -> bool:
        return isinstance(self.outcomes, range)

    @property
    def _counts(self) -> Any:
        if not self._is_count:
            raise InputError("These outcomes are not numbers, so they have no order and no mean.")
        return np.arange(len(self.outcomes))

    @cached_property
    def _place_of(self) -> dict[Any, int]:
        return {outcome: place for place, outcome in enumerate(self.outcomes)}

    def _places(self, outcome: Any) -> Any:
        """Among the outcomes; -1 for what is none of them."""
        if self._is_count:
            return np.where(np.isin(_numbers(outcome), self._counts), outcome, -1).astype(int)
        places = _numbers(outcome.tolist() if isinstance(outcome, np.ndarray) else outcome)
        if not places.ndim:
            raise InputError(f"An outcome here is a tuple of places, not {quoted(outcome)}.")
        return np.apply_along_axis(lambda each: self._place_of.get(tuple(each), -1), -1, places)


def _numbers(values: Any) -> Any:
    array = np.asarray(values)
    if array.dtype.kind not in "iuf" or np.isnan(array).any():
        raise InputError(f"The outcomes are numbers, not {quoted(values)}.")
    return array
