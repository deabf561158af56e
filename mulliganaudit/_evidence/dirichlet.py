"""Unknown probabilities, with a Dirichlet prior around a model's, against the model's own."""

from typing import Any

import numpy as np
from scipy.special import gammaln

from .._core.arrays import Floats

# How many games' worth of trust the prior puts in the model: far from it, near it, very near it.
CONCENTRATIONS = (10, 100, 1000)


def log_rising(start: Any, steps: Any) -> Floats:
    """The logarithm of start * (start + 1) * ... over start ** steps.

    Summed over the outcomes, less that of their totals, it is the log ratio of the
    Dirichlet-multinomial to the multinomial.
    """
    return gammaln(start + steps) - gammaln(start) - steps * np.log(start)


def none_of_these(counts: Floats, chances: Floats) -> Floats:
    """The log factor over a model that allows every outcome, for each concentration."""
    trust = np.array(CONCENTRATIONS, float)
    gains = log_rising(np.outer(trust, chances), counts).sum(axis=1)
    return gains - log_rising(trust, counts.sum())
