"""A Bayes factor, kept as a logarithm, with the factors that it is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..core.arrays import Floats


def log_mean(logs: Floats | Sequence[Any], axis: int = -1) -> Any:
    # The count is summed in the same way, so that the mean of factors of 1 is exactly 1.
    return np.logaddexp.reduce(logs, axis) - np.logaddexp.reduce(np.zeros(np.shape(logs)[axis]))


def log_sum(logs: Floats, axis: int | tuple[int, ...], weights: Any = 1.0) -> Floats:
    """As SciPy's ``logsumexp``, whose import would add a third to the time of a small audit."""
    highest = np.nan_to_num(np.where(weights, logs, -np.inf).max(axis, keepdims=True), neginf=0)
    with np.errstate(divide="ignore"):
        sums = np.log((weights * np.exp(np.minimum(logs - highest, 0))).sum(axis))
    return sums + highest.reshape(sums.shape)


@dataclass(frozen=True, eq=False)
class Evidence:
    """logs: natural logarithms [..., prior], under priors that are equally likely. Leading axes
        hold separate games, such as those of each group.
    weight: its share of an average, which may differ along the leading axes.
    """

    name: str
    logs: Floats
    parts: tuple[Self, ...] = ()
    weight: Any = 1.0

    @property
    def log(self) -> Any:
        return log_mean(self.logs)

    @property
    def log10(self) -> Any:
        return self.log / np.log(10)

    @classmethod
    def average(cls, name: str, parts: Sequence[Self]) -> Self:
        """Of tests that look at the same cards. Where no part has weight, the factor is 1."""
        logs = np.array([part.logs for part in parts])
        weights = np.array([np.broadcast_to(part.weight, logs.shape[1:-1]) for part in parts])
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = np.log(weights, dtype=float)[..., None]
            mixed = np.logaddexp.reduce(logs + shares) - np.logaddexp.reduce(shares)
        return cls(name, np.where(np.isfinite(shares).any(axis=0), mixed, 0.0), tuple(parts))

    @classmethod
    def product(cls, name: str, parts: Sequence[Self]) -> Self:
        """Of separate games, under one prior at a time."""
        return cls(name, np.sum([part.logs for part in parts], axis=0), tuple(parts))

    @classmethod
    def successive(cls, name: str, parts: Sequence[Self]) -> Self:
        """Of stages, each scored given those before it and each with a prior of its own.

        Each entry gives one prior to the strongest stage alone, so their mean is the product.
        """
        totals = np.array([part.log for part in parts])[..., None]
        shapes = np.array([part.logs for part in parts]) - totals
        strongest = np.take_along_axis(shapes, totals.argmax(axis=0)[None], axis=0)[0]
        return cls(name, totals.sum(axis=0) + strongest, tuple(parts))
