"""The kinds of array that every layer passes around, and two ways to fold their rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]


def objects(values: Sequence[object]) -> Objects:
    """A one-dimensional array, even of tuples, which ``np.array`` would spread into rows."""
    return np.fromiter(values, dtype=object, count=len(values))


def distinct(columns: Sequence[NDArray[Any]] | NDArray[Any]) -> tuple[Integers, Integers]:
    """The first row of each combination of small whole numbers, and each row's combination."""
    keys, size = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        lowest = int(column.min(initial=0))
        span = int(column.max(initial=0)) - lowest + 1
        if size * span >= 2**63:
            keys, size = np.unique(keys, return_inverse=True)[1], len(keys)
        keys, size = keys * span + column - lowest, size * span
    if size > 8 * len(keys):
        return np.unique(keys, return_index=True, return_inverse=True)[1:]
    firsts = np.full(size, len(keys))  # with so few combinations, nothing need be sorted
    np.minimum.at(firsts, keys, np.arange(len(keys)))
    occurs = firsts < len(keys)
    return firsts[occurs], (np.cumsum(occurs) - 1)[keys]


def totals(groups: Integers, size: int, values: NDArray[Any]) -> NDArray[Any]:
    """The rows of ``values`` added up by their group. Whole numbers stay whole."""
    sums = np.zeros((size, *values.shape[1:]), np.promote_types(values.dtype, np.int64))
    if size == 1:  # the usual case, and several times quicker
        return sums + values.sum(axis=0, dtype=sums.dtype)
    np.add.at(sums, groups, values.astype(sums.dtype, copy=False))
    return sums
