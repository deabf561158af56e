"""The posterior of the tilts, for each of several ways to split the games into parts.

Each part's tilt is ``level + scale * offset``. The level and the offsets are standard normal, and
a scale of 0 says that the parts are alike.
"""

from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import numpy as np
from scipy.special import logsumexp

from ...._core.arrays import Integers
from .estimates import Floats
from .tilts import FEATURES, Likelihood, Tilts

_IDENTITY = np.eye(FEATURES)
_NEWTON_STEPS, _HALVINGS = 100, 30


@dataclass(frozen=True)
class Splits:
    """Several splits, each with a normal approximation to its posterior as its coordinates.

    At a point (u, v), level = ``level_mode + level_scale @ u``, and for each part
    offset = ``offset_base + offset_slope @ level + offset_scale @ v``.
    """

    likelihood: Likelihood
    scales: Floats  # [split, 1, feature]
    level_mode: Floats  # [split, 1, feature]
    level_scale: Floats
    offset_base: Floats  # [split, part, feature]
    offset_slope: Floats
    offset_scale: Floats

    @classmethod
    def of(cls, usual: Tilts, games: Floats, sums: Floats, scales: Floats | float) -> "Splits":
        """Find each mode by Newton's method, which the concave log posterior lets converge."""
        likelihood = Likelihood(usual, games, sums)
        scales = np.broadcast_to(scales, (len(games), FEATURES))[:, None]
        level, offsets = np.zeros_like(sums[:, :1]), np.zeros_like(sums)
        for _ in range(_NEWTON_STEPS):
            splits = cls._around(likelihood, scales, level + scales * offsets)
            height = splits._heights(level, offsets)[0]
            to_level = splits.level_mode - level
            to_offsets = splits._offsets(splits.level_mode, np.zeros(FEATURES)) - offsets
            steps = np.ones((len(games), 1, 1))
            for _ in range(_HALVINGS):
                gains = splits._heights(level + steps * to_level, offsets + steps * to_offsets)[0]
                gains -= height
                if not (overshot := gains < -1e-3).any():
                    break
                steps[overshot] /= 2
            level, offsets = level + steps * to_level, offsets + steps * to_offsets
            if gains.max() < 1e-3 and steps.min() == 1:
                break
        return cls._around(likelihood, scales, level + scales * offsets)

    @classmethod
    def _around(cls, likelihood: Likelihood, scales: Floats, tilts: Floats) -> Self:
        """The posterior if each log likelihood were the quadratic that it is near ``tilts``."""
        laws = likelihood(tilts)[1]
        information = likelihood.information(laws)
        pull = likelihood.gradient(laws) + _times(information, tilts)
        across, down = scales[..., None, :], scales[..., None]  # scale a matrix's columns, or rows
        shrink = np.linalg.inv(_IDENTITY + information * across**2).astype(float)
        of_offsets = np.linalg.inv(_IDENTITY + down * information * across).astype(float)
        precision = _IDENTITY + (shrink @ information).sum(axis=1, keepdims=True)
        of_level = np.linalg.inv(precision).astype(float)
        return cls(
            likelihood,
            scales,
            level_mode=_times(of_level, _times(shrink, pull).sum(axis=1, keepdims=True)),
            level_scale=np.linalg.cholesky(of_level).astype(float),
            offset_base=_times(of_offsets, scales * pull),
            offset_slope=-of_offsets @ (down * information),
            offset_scale=np.linalg.cholesky(of_offsets).astype(float),
        )

    @property
    def dimensions(self) -> int:
        return FEATURES * (1 + self.offset_base.shape[1])

    def log_marginals(self) -> Floats:
        """Adaptive Gauss-Hermite quadrature. Given the level, the parts integrate one by one."""
        levels = []
        for u, level_weight in _gauss_hermite(3):
            level = self.level_mode + _times(self.level_scale, u)
            parts = []
            for v, weight in _gauss_hermite(5):
                offsets = self._offsets(level, v)
                likelihoods = self.likelihood(level + self.scales * offsets)[0]
                parts.append(weight + likelihoods + _log_normal(offsets))
            whole = logsumexp(parts, axis=0).sum(axis=1)
            levels.append(level_weight + whole + _log_normal(level)[:, 0])
        return logsumexp(levels, axis=0) + self.log_jacobians()

    def log_jacobians(self) -> Floats:
        scales = np.concatenate([self.level_scale, self.offset_scale], axis=1)
        return np.log(np.diagonal(scales, axis1=-2, axis2=-1)).sum(axis=(1, 2))

    def densities(self, point: Floats) -> tuple[Floats, Floats]:
        """Each split's log density at a point, less its log Jacobian; and the gradients."""
        level, offsets = self._at(point.reshape(1, -1, FEATURES))
        heights, laws = self._heights(level, offsets)
        of_tilts = self.likelihood.gradient(laws)
        of_offsets = self.scales * of_tilts - offsets
        of_level = (of_tilts + _before(of_offsets, self.offset_slope)).sum(axis=1, keepdims=True)
        gradients = [
            _before(of_level - level, self.level_scale),
            _before(of_offsets, self.offset_scale),
        ]
        return heights, np.concatenate(gradients, axis=1).reshape(len(heights), -1)

    def tilts(self, points: Floats, chosen: Integers) -> tuple[Floats, Floats]:
        """Levels [..., feature] and tilts [..., part, feature], each point in its chosen split."""
        arrays = {name: value[chosen] for name, value in vars(self).items() if name != "likelihood"}
        drawn = replace(self, **arrays)
        level, offsets = drawn._at(points.reshape(*chosen.shape, -1, FEATURES))
        return level[..., 0, :], level + drawn.scales * offsets

    def _at(self, points: Floats) -> tuple[Floats, Floats]:
        level = self.level_mode + _times(self.level_scale, points[..., :1, :])
        return level, self._offsets(level, points[..., 1:, :])

    def _offsets(self, level: Floats, v: Floats) -> Floats:
        return self.offset_base + _times(self.offset_slope, level) + _times(self.offset_scale, v)

    def _heights(self, level: Floats, offsets: Floats) -> tuple[Floats, Floats]:
        likelihoods, laws = self.likelihood(level + self.scales * offsets)
        return (likelihoods + _log_normal(offsets)).sum(axis=1) + _log_normal(level)[:, 0], laws


def _gauss_hermite(order: int) -> list[tuple[Floats, float]]:
    """Nodes in the plane, and log weights for integrating a function that is near a normal."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(order)
    line = list(zip(nodes, np.log(weights) + nodes**2 / 2, strict=True))
    return [(np.array([x, y]), a + b) for (x, a), (y, b) in product(line, line)]


def _log_normal(values: Floats) -> Floats:
    return -(values[..., 0] ** 2 + values[..., 1] ** 2) / 2 - np.log(2 * np.pi)


def _times(matrices: Floats, vectors: Floats) -> Floats:
    # Spelled out, because matmul is slow on stacks of 2 by 2 matrices.
    return matrices[..., 0] * vectors[..., :1] + matrices[..., 1] * vectors[..., 1:]


def _before(vectors: Floats, matrices: Floats) -> Floats:
    return _times(matrices.swapaxes(-1, -2), vectors)
