"""Sets of cards that are marked before the deal, as masks over the decklist."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

MARKED_SHARE = 0.4  # the usual share of lands


def named(cards: Sequence[str], names: Collection[str]) -> NDArray[np.bool_]:
    return np.array([card in names for card in cards])


def first_cards(cards: NDArray[np.integer]) -> NDArray[np.bool_]:
    """The first 40% of a list, as nearly as can be without telling copies apart."""
    names, first_places, copies = np.unique(cards, return_index=True, return_counts=True)
    in_list_order = np.argsort(first_places)
    misses = np.abs(np.cumsum(copies[in_list_order]) - MARKED_SHARE * len(cards))
    return np.isin(cards, names[in_list_order[: np.argmin(misses) + 1]])
