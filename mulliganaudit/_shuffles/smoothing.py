"""Hand smoothing: deal several hands, and favour one whose lands are near the deck's share.

MTG Arena does this in best-of-one games and has not said how. The two weightings here are
players' fits to its output; each picks among three hands.
"""

from collections.abc import Callable
from itertools import combinations_with_replacement
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Weighting = Callable[[int, int, int], Floats]

CANDIDATE_HANDS = 3


def fair_hand_law(deck_size: int, in_deck: int, hand: int) -> Floats:
    """The hypergeometric chance of 0 to ``hand`` marked cards."""
    ways = [
        comb(in_deck, hits) * comb(deck_size - in_deck, hand - hits) for hits in range(hand + 1)
    ]
    hands = sum(ways)
    return np.array([way / hands for way in ways])


def power_weights(deck_size: int, in_deck: int, hand: int) -> Floats:
    """A hand's weight by its lands: 4 ** -(distance from the expected number ** 2.5)."""
    return 4.0 ** -(np.abs(np.arange(hand + 1) - hand * in_deck / deck_size) ** 2.5)


def gaussian_weights(deck_size: int, in_deck: int, hand: int, width: float = 0.015) -> Floats:
    """A hand's weight by its lands: exp(-(its land share - the deck's) ** 2 / width)."""
    return np.exp(-((np.arange(hand + 1) / hand - in_deck / deck_size) ** 2) / width)


def smoothed_law(fair: Floats, weights: Floats, candidates: int = CANDIDATE_HANDS) -> Floats:
    """The law of the lands in a hand picked, in proportion to its weight, from fair candidates."""
    weights = np.maximum(weights, np.finfo(float).tiny)
    law = np.zeros(len(fair))
    for offer in combinations_with_replacement(range(len(fair)), candidates):
        copies = np.bincount(offer, minlength=len(fair))
        orders = factorial(candidates) / np.prod([factorial(copy) for copy in copies])
        law += orders * np.prod(fair**copies) * copies * weights / (copies @ weights)
    return law
