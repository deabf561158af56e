"""PyMC and ArviZ, made to act alike as PyMC 5 with ArviZ 0 and as PyMC 6 with ArviZ 1."""

import logging
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

# Both libraries make a folder under the home as they load, and fail in a container without one.
if not (Path.home().is_dir() and os.access(Path.home(), os.W_OK)):
    _scratch = tempfile.TemporaryDirectory(prefix="mulliganaudit-")
    os.environ.setdefault("XDG_CACHE_HOME", _scratch.name)
    os.environ.setdefault("PYTENSOR_FLAGS", f"base_compiledir={_scratch.name}")

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)  # ArviZ 0 announces ArviZ 1
    logging.getLogger("pytensor.configdefaults").setLevel(logging.ERROR)  # misses a compiler
    import arviz
    import pymc
    import pytensor
    import pytensor.tensor as pt

__all__ = ["DensityOp", "arviz", "from_groups", "pymc", "quiet_model"]

_ARVIZ_1 = int(arviz.__version__.split(".")[0]) >= 1


class DensityOp(pytensor.graph.Op):
    """From a point to a log density and its gradient, both computed by NumPy."""

    itypes = (pt.dvector,)
    otypes = (pt.dscalar, pt.dvector)

    def __init__(self, density: Callable) -> None:
        self.density = density

    def perform(self, node: object, inputs: list, outputs: list[list]) -> None:
        value, gradient = self.density(inputs[0])
        outputs[0][0], outputs[1][0] = np.asarray(value, dtype=float), gradient

    def pullback(self, inputs: list, outputs: list, cotangents: list) -> list:
        return [cotangents[0] * outputs[1]]

    if not hasattr(pytensor.graph.Op, "pullback"):
        L_op = pullback  # its name under PyMC 5


@contextmanager
def quiet_model() -> Iterator[None]:
    """A model that nothing compiles. What PyMC would log, the result says in its own words."""
    logger = logging.getLogger("pymc")
    level = logger.level
    logger.setLevel(logging.ERROR)
    uncompiled = pytensor.config.change_flags(cxx="", mode="FAST_COMPILE", floatX="float64")
    try:
        with uncompiled, warnings.catch_warnings(), pymc.Model(model=None):
            warnings.simplefilter("ignore", RuntimeWarning)  # overflow, in a step that is rejected
            warnings.filterwarnings("ignore", "More chains|Found chain dimension")  # SMC's stages
            yield
    finally:
        logger.setLevel(level)


def from_groups(groups: Mapping[str, Mapping[str, Any]], coords: dict, dims: dict) -> Any:
    """An ``InferenceData`` under ArviZ 0, and a ``DataTree`` under ArviZ 1."""
    if _ARVIZ_1:
        return arviz.from_dict(groups, coords=coords, dims=dims)
    return arviz.from_dict(**groups, coords=coords, dims=dims)
