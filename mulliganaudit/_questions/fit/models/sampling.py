"""PyMC's samplers on a density that NumPy computes.

Compiling even a small PyTensor graph takes many times as long as these fits do, and running one
uncompiled is as slow. So a model is one operation, and needs no compiler. Each model gives its
density in coordinates where the posterior is close to a standard normal. The sampler then meets no
funnel and no separate modes, whether there are ten games or a billion. There, Hamiltonian Monte
Carlo with a fixed path gives several times the effective draws that NUTS does, and needs no mass
matrix.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import PPoly

from ...._core.arrays import Integers
from ...._progress import progress
from .estimates import Floats, Grid, log_mean

Density = Callable[[Floats], tuple[float, Floats]]  # a logarithm and its gradient
Branches = Callable[[Floats], tuple[Floats, Floats]]  # those at each value of a discrete unknown

CHAINS = 4
_TUNING_STEPS = 100
_HAMILTONIAN = {
    "path_length": 2.2,  # after about a quarter orbit of a normal, a draw has forgotten the last
    "step_scale": 0.8,
    "target_accept": 0.85,
    "max_steps": 64,
}
_DIFFERENCE_STEPS = np.array([-1e-3, 0, 1e-3])
_SMC_RUNS, _SMC_PARTICLES = 10, 400


class _Interrupted(Exception):
    pass


@dataclass(frozen=True)
class Sampler:
    draws: int  # in each chain
    random: np.random.Generator

    def sample(self, density: Density, dimensions: int) -> tuple[Floats, dict[str, NDArray]]:
        """Points [chain, draw, dimension], and the sampler's statistics."""
        from .generations import DensityOp, pymc, quiet_model  # takes seconds

        steps, taken = _TUNING_STEPS + self.draws, 0

        def count(trace: object, draw: Any) -> None:
            nonlocal taken
            if draw.draw_idx != taken % steps:
                raise _Interrupted  # PyMC takes Ctrl-C as a reason to start the next chain
            taken += 1
            advance(1)

        with suppress(_Interrupted), quiet_model(), progress("Sampling", CHAINS * steps) as advance:
            point = pymc.Flat("point", shape=dimensions)
            pymc.Potential("density", DensityOp(density)(point)[0])
            trace = pymc.sample(
                self.draws,
                tune=_TUNING_STEPS,
                chains=CHAINS,
                step=pymc.HamiltonianMC(scaling=np.ones(dimensions), **_HAMILTONIAN),
                callback=count,
                **self._settings(),
            )
        if taken < CHAINS * steps:
            raise KeyboardInterrupt
        statistics = {name: values.values for name, values in trace.sample_stats.items()}
        return trace.posterior["point"].values, statistics

    def sample_over(
        self, branches: Branches, dimensions: int
    ) -> tuple[Floats, Integers, dict[str, NDArray]]:
        """Sample with a discrete unknown summed out, then draw it given each point."""
        points, statistics = self.sample(summed(branches), dimensions)
        logs = np.apply_along_axis(lambda point: branches(point)[0], -1, points)
        chosen = np.argmax(logs + self.random.gumbel(size=logs.shape), axis=-1)
        return points, chosen, statistics

    def sample_along(
        self, log_densities: Callable[[Floats], Floats], grids: Sequence[Grid]
    ) -> tuple[Floats, Integers, dict[str, NDArray]]:
        """Sample one number, which has a grid for each value of a discrete unknown.

        The grids only give coordinates, so the draws remain a check on them.
        ``log_densities`` takes and gives [grid, place].
        """
        curves = [grid.from_normal() for grid in grids]
        line = PPoly(np.stack([curve.c for curve in curves], axis=-1), curves[0].x)

        def branches(point: Floats) -> tuple[Floats, Floats]:
            near = point + _DIFFERENCE_STEPS
            below, here, above = log_densities(line(near).T).T + np.log(line(near, 1))
            return here, ((above - below) / np.ptp(_DIFFERENCE_STEPS))[:, None]

        points, chosen, statistics = self.sample_over(branches, 1)
        return (
            np.take_along_axis(line(points[..., 0]), chosen[..., None], -1)[..., 0],
            chosen,
            statistics,
        )

    def log_integral(self, density: Density, dimensions: int) -> tuple[float, float]:
        """By sequential Monte Carlo, with the standard error that independent runs give."""
        from .generations import DensityOp, pymc, quiet_model

        with quiet_model():
            # The start needs heavier tails than the target has.
            point = pymc.Logistic("point", shape=dimensions)
            start = pymc.logp(pymc.Logistic.dist(), point).sum()
            pymc.Potential("density", DensityOp(density)(point)[0] - start)
            trace = pymc.sample_smc(_SMC_PARTICLES, chains=_SMC_RUNS, **self._settings())
        # Each run lists its stages, and only the last stage has a value.
        stages = trace.sample_stats["log_marginal_likelihood"].values.ravel()
        values = np.hstack(list(stages)).astype(float)
        runs = values[~np.isnan(values)]
        return log_mean(runs), float(runs.std(ddof=1) / np.sqrt(len(runs)))

    def _settings(self) -> dict[str, Any]:
        return {
            "cores": 1,  # starting processes would take longer than the sampling
            "progressbar": False,
            "compute_convergence_checks": False,
            "random_seed": int(self.random.integers(2**31)),
        }


def summed(branches: Branches) -> Density:
    def density(point: Floats) -> tuple[float, Floats]:
        logs, gradients = branches(point)
        shares = np.exp(logs - logs.max())
        return logs.max() + np.log(shares.sum()), shares @ gradients / shares.sum()

    return density
