"""Run PyTensor's graphs as plain NumPy calls, which needs no compiler and no cache.

PyTensor's own backends cost more than a whole fit. For the gradient of a model like that of
``sources``, Numba compiles for 40 to 70 s, and the Python backend takes 2 to 5 ms a call, against
0.4 ms here.
"""

import logging
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from operator import itemgetter
from typing import Any

import numpy as np
from scipy.special import expit

from .pymc_versions import pt, pytensor

# Those that PyTensor does not name a NumPy function for.
_ELEMENTWISE: dict[str, Callable] = {
    "Clip": lambda values, low, high: np.minimum(np.maximum(values, low), high),
    "Sigmoid": expit,
    "Softplus": partial(np.logaddexp, 0),
}


class NumPyLinker(pytensor.link.basic.JITLinker):
    def fgraph_convert(self, fgraph: Any, storage_map: dict, order: list, **_: Any) -> Callable:
        given = [variable for variable in storage_map if variable.owner is None]
        made = [output for node in order for output in node.outputs]
        place = {variable: index for index, variable in enumerate(given + made)}
        steps = [(*_in_numpy(node), _picker([place[v] for v in node.inputs])) for node in order]
        cells, results = [storage_map[v] for v in given], [place[v] for v in fgraph.outputs]

        def run() -> list:
            values = [cell[0] for cell in cells]
            for call, keep, pick in steps:
                keep(values, call(*pick(values)))
            return _arrays(values[index] for index in results)

        return run

    def create_thunk_inputs(self, storage_map: dict) -> list:
        return []

    def jit_compile(self, run: Callable) -> Callable:
        return run


def _in_numpy(node: Any) -> tuple[Callable, Callable]:
    """A function for the node, and the way to add what it returns to a list."""
    op = node.op
    if isinstance(op, pt.elemwise.DimShuffle) and list(op.shuffle) == [*range(op.input_ndim)]:
        axes = tuple(None if axis == "x" else slice(None) for axis in op.new_order)
        return itemgetter(axes), list.append
    scalar = getattr(op, "scalar_op", None)
    name, arguments, _ = getattr(scalar, "nfunc_spec", None) or ("", len(node.inputs), 1)
    function = getattr(np, name, None) or _ELEMENTWISE.get(type(scalar).__name__)
    if isinstance(op, pt.elemwise.CAReduce) and isinstance(function, np.ufunc):
        return partial(function.reduce, axis=op.axis), list.append
    if isinstance(op, pt.elemwise.Elemwise) and function:
        chained = len(node.inputs) != arguments  # such as a sum of three
        return (lambda *terms: reduce(function, terms)) if chained else function, list.append

    def perform(*inputs: Any) -> list:
        outputs: list[list] = [[None] for _ in node.outputs]
        op.perform(node, _arrays(inputs), outputs)
        return [cell[0] for cell in outputs]

    return perform, list.extend


def _picker(places: list[int]) -> Callable:
    """Picks a sequence, even of one."""
    return itemgetter(*places) if places[1:] else itemgetter(slice(places[0], places[0] + 1))


def _arrays(values: Iterable) -> list:
    """PyTensor expects arrays where NumPy gives scalars."""
    return [np.asarray(value) if isinstance(value, np.generic) else value for value in values]


@contextmanager
def quietly_in_numpy() -> Iterator[None]:
    """What PyMC would log or warn of, the result says in its own words."""
    logger = logging.getLogger("pymc")
    level = logger.level
    logger.setLevel(logging.ERROR)
    mode = pytensor.compile.Mode(NumPyLinker(), "fast_run").excluding(
        "fusion", "inplace", "BlasOpt", "cxx_only"
    )
    try:
        with pytensor.config.change_flags(cxx="", mode=mode), warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)  # overflow, in a step that is rejected
            warnings.filterwarnings("ignore", "More chains|Found chain dimension")  # SMC's stages
            yield
    finally:
        logger.setLevel(level)
