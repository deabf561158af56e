"""What is counted in whole shuffled decks. Every entry adds up over games, in any order."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...._core.arrays import Floats
from ...._core.marked_deck import MarkedDeck
from ...._evidence.histogram import Histogram
from ...._models.shuffles import laws
from ...._models.shuffles.swaps import Decks, naive_swap_places
from ..finding import Test
from . import kernels

Tables = dict[Test, NDArray]

_WEIGHT_TOTAL = 2**16 - 1  # whole weights add up exactly, and a deck's total fits in 16 bits
_VECTOR_WIDTH = 128  # rows padded to this length need no slow remainder loop


@dataclass(frozen=True)
class Orders:
    """Decks, and for distinct cards the other ways to write them."""

    decks: Decks
    places: Decks
    followers: Decks
    picks: list[Decks]  # one for each of kernels.PICK_CODES

    @classmethod
    def of(cls, marked: MarkedDeck, decks: Decks) -> "Orders":
        if not marked.distinct:
            return cls(decks, decks[:0], decks[:0], [])
        mirrored = marked.size - 1 - decks[:, ::-1]
        picks = [kernels.swap_picks(decks), kernels.swap_picks(mirrored), kernels.list_picks(decks)]
        return cls(decks, *kernels.places_and_followers(decks), picks)

    def after(self, skipped: int) -> "Orders":
        picks = [code[skipped:] for code in self.picks]
        return Orders(self.decks[skipped:], self.places[skipped:], self.followers[skipped:], picks)


def each_deck(found: NDArray[np.bool_]) -> NDArray[np.int16]:
    """How many entries of each row are true."""
    if found.shape[1] < 2**8:  # adding bytes this way is several times faster than sum()
        return np.einsum("ij->i", found.view(np.uint8))
    return found.sum(axis=1, dtype=np.int16)


def count_orders(marked: MarkedDeck, orders: Orders) -> Tables:
    """A histogram for each count that has a law in ``count_laws``, and the tables by place."""
    decks, size = orders.decks, marked.size
    above, below = decks[:, :-1], decks[:, 1:]
    counts: Tables = {
        Test.IN_PLACE: each_deck(decks == marked.start),
        Test.NEIGHBOURS: each_deck(below == (above + 1 if marked.distinct else above)),
        Test.RUNS: each_deck(below < above),
        Test.CLUMPS: kernels.count_changes(decks, marked.likely_lands),
    }
    tables: Tables = {Test.POSITIONS: kernels.count_by_place(decks, len(marked.names))}
    if marked.distinct:
        # Each pick that leaves its card in place closes one cycle.
        counts[Test.CYCLES] = each_deck(orders.picks[0] == 0)
        counts[Test.PARITY] = (size - counts[Test.CYCLES].astype(int)) % 2
        counts[Test.RISING] = each_deck(orders.places[:, 1:] < orders.places[:, :-1])
        tables[Test.FOLLOWERS] = kernels.count_by_place(orders.followers, size)
        tables[Test.PICKS] = np.array([kernels.count_by_place(code, size) for code in orders.picks])
    return tables | {test: np.bincount(count, minlength=size + 1) for test, count in counts.items()}


@lru_cache(maxsize=64)
def count_laws(marked: MarkedDeck) -> dict[Test, Floats]:
    copies, size = marked.copies.tolist(), marked.size
    found = {
        Test.IN_PLACE: laws.in_place(copies),
        Test.NEIGHBOURS: laws.kept_neighbours(size)
        if marked.distinct
        else laws.twin_neighbours(copies),
        Test.RUNS: laws.descents(copies),
        Test.CLUMPS: laws.changes(size, marked.in_deck(marked.likely_lands)),
    }
    if marked.distinct:
        found[Test.RISING] = found[Test.RUNS]
        found[Test.CYCLES] = laws.cycles(size)
        found[Test.PARITY] = laws.from_ways([1, 1])
    return found


def pick_chances(size: int) -> Floats:
    """[place, pick]: each place picks evenly among the cards that are left."""
    left = np.arange(size, 0, -1)[:, None]
    return (np.arange(size) < left) / left


def against(table: NDArray, chances: Floats, *, apart: bool = False) -> Histogram:
    with np.errstate(divide="ignore"):
        return Histogram.of_table(table, np.log(chances), apart=apart)


def list_drift(marked: MarkedDeck, decks: Decks) -> Floats:
    """Log likelihood ratios for the drift that a naive swap leaves, run from either end."""
    return np.array(kernels.log_ratios_to_fair(decks, _drift_weights(marked)))


@lru_cache(maxsize=64)
def _drift_weights(marked: MarkedDeck) -> NDArray[np.uint16]:
    chances = np.zeros((len(marked.names), marked.size, 2))
    for dealer, from_top in enumerate((True, False)):
        places = naive_swap_places(marked.size, from_top=from_top)
        np.add.at(chances[:, :, dealer], marked.start, places)
    # A dealer going down the deck needs each card's chance here, given that it is not above.
    hazards = chances / np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
    weights = np.ceil(hazards / hazards.max(axis=0) * (_WEIGHT_TOTAL // marked.size))
    padding = (0, 0), (0, -2 * marked.size % _VECTOR_WIDTH)
    return np.pad(weights.reshape(len(weights), -1), padding).astype(np.uint16)
