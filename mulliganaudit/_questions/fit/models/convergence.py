"""A fit as an ArviZ object, and whether its chains can be trusted."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ...._version import __version__
from .estimates import Chains
from .predictive import PredictiveCheck

# The thresholds of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).
MOST_R_HAT = 1.01
FEWEST_EFFECTIVE_DRAWS = 400
_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Convergence:
    """The worst values over the parameters. ``ess`` is the lesser of bulk and tail."""

    r_hat: float
    ess: float
    divergences: int

    @classmethod
    def of(cls, chains: Chains) -> Self:
        from .generations import arviz, from_groups

        columns = [
            column.astype(float)
            for values in chains.draws.values()
            for column in np.moveaxis(np.atleast_3d(values), -1, 0)
        ]
        # A discrete unknown that the data has settled has no variance to judge by.
        moving = [column for column in columns if np.ptp(column) > 0]
        divergences = int(chains.statistics["diverging"].sum())
        if not moving:
            return cls(np.nan, 0.0, divergences)
        draws = from_groups({"posterior": {"all": np.stack(moving, axis=-1)}}, {}, {})
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # a tail that is all one value
            r_hat = arviz.rhat(draws)["all"].values
            sizes = [arviz.ess(draws, method=method)["all"].values for method in ("bulk", "tail")]
        return cls(float(np.nanmax(r_hat)), float(np.nanmin(sizes)), divergences)

    @property
    def reached(self) -> bool:
        return (
            self.r_hat <= MOST_R_HAT and self.ess >= FEWEST_EFFECTIVE_DRAWS and not self.divergences
        )


def inference_data(chains: Chains, check: PredictiveCheck, outcomes: list[str]) -> Any:
    from .generations import from_groups

    groups = {
        "posterior": chains.draws,
        "sample_stats": chains.statistics,
        "observed_data": {"games": check.observed},
        "posterior_predictive": {"games": check.replicates},
    }
    axes = {**chains.labelled, "games": ("outcome", outcomes)}
    data = from_groups(
        groups,
        coords={axis: list(labels) for axis, labels in axes.values()},
        dims={name: [axis] for name, (axis, _) in axes.items()},
    )
    data.posterior.attrs.update(mulliganaudit=__version__, format_version=_FORMAT_VERSION)
    return data
