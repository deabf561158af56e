"""The "none of these" alternative: unknown probabilities, with a Dirichlet prior around a model."""

from math import lgamma, log

import numpy as np
from numpy.typing import ArrayLike, NDArray

# How many games' worth of trust the prior puts in the model: far from it, near it, very near it.
CONCENTRATIONS = (10, 100, 1000)


def log_dirichlet_factors(observed: ArrayLike, probabilities: ArrayLike) -> NDArray[np.float64]:
    """The natural log Bayes factor over the model, for each concentration.

    It is the ratio of the Dirichlet-multinomial to the multinomial, and infinite if an outcome
    was seen that the model forbids.
    """
    counts, chances = np.ravel(observed).astype(float), np.ravel(probabilities).astype(float)
    seen = list(zip(counts[counts > 0].tolist(), chances[counts > 0].tolist(), strict=True))
    if any(chance <= 0 for _, chance in seen):
        return np.full(len(CONCENTRATIONS), np.inf)
    return np.array(
        [
            lgamma(trust)
            - lgamma(trust + counts.sum())
            + sum(lgamma(trust * p + n) - lgamma(trust * p) - n * log(p) for n, p in seen)
            for trust in CONCENTRATIONS
        ]
    )
