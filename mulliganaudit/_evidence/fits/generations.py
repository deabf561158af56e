"""PyMC and ArviZ, and all that differs between PyMC 5 with ArviZ 0 and PyMC 6 with ArviZ 1."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # ArviZ 0 announces ArviZ 1
    import arviz
    import pymc
from pytensor.graph import Op

__all__ = ["DifferentiableOp", "arviz", "from_groups", "pymc"]

_ARVIZ_1 = int(arviz.__version__.split(".")[0]) >= 1


class DifferentiableOp(Op):
    """An operation whose second output is the gradient of its first."""

    def pullback(self, inputs: list, outputs: list, cotangents: list) -> list:
        return [cotangents[0] * outputs[1]]

    if not hasattr(Op, "pullback"):
        L_op: Callable = pullback


def from_groups(groups: Mapping[str, Mapping[str, Any]], coords: dict, dims: dict) -> Any:
    """An ``InferenceData`` under ArviZ 0, and a ``DataTree`` under ArviZ 1."""
    if _ARVIZ_1:
        return arviz.from_dict(groups, coords=coords, dims=dims)
    return arviz.from_dict(**groups, coords=coords, dims=dims)
