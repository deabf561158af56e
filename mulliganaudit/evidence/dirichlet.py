"""Unknown probabilities, with a Dirichlet prior around a model's, against the model's own."""

import math
from typing import Any

import numpy as np

from ..core.arrays import Floats

# How many games' worth of trust the prior puts in the model: far from it, near it, very near it.
CONCENTRATIONS = (10, 100, 1000)
_FEW_TERMS = 2_000  # for these, importing SciPy would take far longer than the work


def log_gamma(values: Any) -> Floats:
    """Of positive numbers."""
    if np.size(values) < _FEW_TERMS:
        flat = map(math.lgamma, np.ravel(values).tolist())
        return np.fromiter(flat, float, np.size(values)).reshape(np.shape(values))
    from scipy.special import gammaln

    return gammaln(values)


def log_rising(start: Any, steps: Any) -> Floats:
    """The logarithm of start * (start + 1) * ... over start ** steps.

    Summed over the outcomes, less that of their totals, it is the log ratio of the
    Dirichlet-multinomial to the multinomial.
    """
    return log_gamma(start + steps) - log_gamma(start) - steps * np.log(start)


def predictive_gain(counts: Floats, chances: Floats, trust: float) -> float:
    """The log ratio of the Dirichlet-multinomial worth ``trust`` games to the multinomial."""
    if math.isinf(trust):
        return 0.0
    gains = log_rising(trust * chances, counts).sum()
    return float(gains - log_rising(trust, counts.sum()))


def none_of_these(counts: Floats, chances: Floats, trust: float = math.inf) -> Floats:
    """The log factor over a model that allows every outcome, for each concentration.

    trust: the simulated games behind the chances, whose noise both sides then allow for.
    """
    rivals = [predictive_gain(counts, chances, 1 / (1 / c + 1 / trust)) for c in CONCENTRATIONS]
    return np.array(rivals) - predictive_gain(counts, chances, trust)
