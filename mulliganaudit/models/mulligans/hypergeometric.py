"""What a deal from a well-shuffled pile holds."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError

_MAX_OUTCOMES = 5_000_000


def hits_law(cards: int, marked: int, dealt: int) -> dict[int, Fraction]:
    """The chance of each possible number of marked cards among those dealt."""
    deals = comb(cards, dealt)
    possible = range(max(0, dealt - (cards - marked)), min(marked, dealt) + 1)
    return {
        hits: Fraction(comb(marked, hits) * comb(cards - marked, dealt - hits), deals)
        for hits in possible
    }


def joint_law(copies: Sequence[int], dealt: int) -> tuple[NDArray[np.int16], NDArray[Any]]:
    """Every possible deal as a row of counts by card type, and the number of ways to get it.

    The ways are exact integers that sum to ``comb(sum(copies), dealt)``.
    """
    # No partial product exceeds the total, so machine integers do whenever the total fits.
    whole = np.int64 if comb(sum(copies), dealt) < 2**63 else object
    ways = np.ones(1, whole)
    missing = np.array([dealt])
    later = sum(copies)
    columns: list[tuple[NDArray[np.int16], NDArray[np.int64]]] = []
    for available in copies:
        later -= available
        fewest = np.maximum(missing - later, 0)
        choices = np.minimum(missing, available) - fewest + 1
        if choices.sum() > _MAX_OUTCOMES:
            raise InputError(f"There are over {_MAX_OUTCOMES:,} such hands. Name fewer card types.")
        firsts = np.cumsum(choices) - choices
        taken = np.arange(choices.sum()) - np.repeat(firsts - fewest, choices)
        lowest = int(fewest.min())
        binomials = np.array([comb(available, n) for n in range(lowest, taken.max() + 1)], whole)
        ways = np.repeat(ways, choices) * binomials[taken - lowest]
        missing = np.repeat(missing, choices) - taken
        columns.append((taken.astype(np.int16), firsts))

    # A partial deal's count is shared by all the complete deals that grew from it.
    hands = np.empty((len(copies), len(ways)), np.int16)
    descendants = np.ones(len(ways), np.int64)
    for card_type, (taken, firsts) in reversed(list(enumerate(columns))):
        hands[card_type] = np.repeat(taken, descendants)
        descendants = np.add.reduceat(descendants, firsts)
    return hands.T, ways
