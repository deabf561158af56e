"""Sums and means of numbers that are kept as logarithms, without the start-up time of SciPy."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def log_sum(logs: Floats, axis: int = -1) -> Floats:
    top = np.max(logs, axis=axis, keepdims=True)
    top = np.where(np.isfinite(top), top, 0)
    with np.errstate(divide="ignore", over="ignore"):
        return np.log(np.exp(logs - top).sum(axis=axis)) + top.squeeze(axis)


def log_mean(logs: Floats, axis: int = -1) -> Floats:
    return log_sum(logs, axis) - np.log(logs.shape[axis])
