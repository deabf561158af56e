"""What every fit yields, and the quadrature that gives it where there is one dimension."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.special import logsumexp, ndtr, softmax

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

TAILS = (0.025, 0.975)
_NEGLIGIBLE = 18.0  # a log density this far below the peak adds nothing to an integral
_MOST_ZOOMS = 12
_FINE_POINTS = 2001
_FAR_KNOTS = 1000


@dataclass(frozen=True)
class Estimate:
    """A posterior mean, and the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def estimate_of(values: Floats, weights: Floats | None = None) -> Estimate:
    """From draws, or from the points of a grid and their masses."""
    values = np.ravel(values)
    masses = np.ones(len(values)) if weights is None else np.ravel(weights)
    order = np.argsort(values)
    values, masses = values[order], masses[order] / masses.sum()
    low, high = np.interp(TAILS, np.cumsum(masses) - masses / 2, values)
    return Estimate(float(values @ masses), float(low), float(high))


@dataclass(frozen=True)
class Evidence:
    """A Bayes factor in favour of the fitted model over a simpler rival."""

    log10: float
    rival: str
    method: str = "quadrature"
    standard_error: float | None = None  # of ``log10``, where that comes from sampling


@dataclass(frozen=True)
class Chains:
    """Draws [chain, draw] by name. ``labelled`` names the axis of those that have one more."""

    draws: Mapping[str, NDArray]
    statistics: Mapping[str, NDArray]
    labelled: Mapping[str, tuple[str, Sequence[str]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Grid:
    """Evenly spaced points that carry all the mass of a density in one dimension."""

    points: Floats
    log_masses: Floats

    @classmethod
    def over(
        cls, log_density: Callable[[Floats], Floats], low: float, high: float, nodes: int = 501
    ) -> Self:
        """Close in on the mass, since a billion games leave a very narrow peak."""
        for _ in range(_MOST_ZOOMS):
            points = np.linspace(low, high, nodes)
            heights = log_density(points)
            matter = np.flatnonzero(heights > heights.max() - _NEGLIGIBLE)
            first, last = max(matter[0] - 1, 0), min(matter[-1] + 1, nodes - 1)
            low, high = points[first], points[last]
            if last - first > nodes / 2:
                break
        fine, step = np.linspace(low, high, _FINE_POINTS, retstep=True)
        curve = CubicSpline(points[first : last + 1], heights[first : last + 1])
        return cls(fine, curve(fine) + np.log(step))

    @property
    def log_total(self) -> float:
        return float(logsumexp(self.log_masses))

    @property
    def masses(self) -> Floats:
        return softmax(self.log_masses)

    def from_normal(self) -> PchipInterpolator:
        """A rising curve that takes a standard normal to about this distribution."""
        normal = np.linspace(-4, 4, 17)
        knots = np.interp(ndtr(normal), np.cumsum(self.masses) - self.masses / 2, self.points)
        # It runs on straight, so that a sampler can reach what the grid might have missed.
        far = knots[[0, -1]] + _FAR_KNOTS * (knots[[0, -1]] - knots[[1, -2]])
        ends = normal[[0, -1]] + _FAR_KNOTS * (normal[[0, -1]] - normal[[1, -2]])
        return PchipInterpolator([ends[0], *normal, ends[1]], [far[0], *knots, far[1]])


def log_mean(logs: Floats) -> float:
    return float(logsumexp(logs) - np.log(len(logs)))
