"""Unknown probabilities, with a Dirichlet prior around a model's, against the model's own."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Floats

# How many games' worth of trust the prior puts in the model: far from it, near it, very near it.
CONCENTRATIONS = (10, 100, 1000)
# For so few terms. Importing SciPy's would add half to the time of a small comparison.
_GAMMALN = np.vectorize(math.lgamma, [float])


def log_rising(start: Any, steps: Any, gammaln: Callable[[Any], Any]) -> Floats:
    """The logarithm of start * (start + 1) * ... over start ** steps.

    Summed over the outcomes, less that of their totals, it is the log ratio of the
    Dirichlet-multinomial to the multinomial.
    """
    return gammaln(start + steps) - gammaln(start) - steps * np.log(start)


def predictive_gain(counts: Floats, chances: Floats, trust: float) -> float:
    """The log ratio of the Dirichlet-multinomial worth ``trust`` games to the multinomial."""
    if math.isinf(trust):
        return 0.0
    gains = log_rising(trust * chances, counts, _GAMMALN).sum()
    return float(gains - log_rising(trust, counts.sum(), _GAMMALN))


def none_of_these(counts: Floats, chances: Floats, trust: float = math.inf) -> Floats:
    """The log factor over a model that allows every outcome, for each concentration.

    trust: the simulated games behind the chances, whose noise both sides then allow for.
    """
    rivals = [predictive_gain(counts, chances, 1 / (1 / c + 1 / trust)) for c in CONCENTRATIONS]
    return np.array(rivals) - predictive_gain(counts, chances, trust)
