"""What is counted in whole shuffled decks. Every entry adds up over games, in any order."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Floats, Integers
from ....core.marked_deck import MarkedDeck
from ....evidence.histogram import Histogram
from ....models.shuffles import laws
from ....models.shuffles.swaps import Decks, naive_swap_places
from ..finding import Test
from . import kernels
from .kernels import Columns, Weights, count_by_place, count_in_place, count_neighbours

Tables = dict[Test, NDArray]

_WEIGHT_TOTAL = 2**16 - 1  # whole weights add up exactly, and a deck's total fits in 16 bits
_VECTOR_WIDTH = 128  # games padded to a multiple of this need no slow remainder loop


@dataclass(frozen=True)
class Orders:
    """Decks, and the other ways to write them. Only distinct cards have picks."""

    decks: Columns
    places: Columns
    picks: list[Columns]  # one for each of kernels.PICK_CODES

    @classmethod
    def of(cls, marked: MarkedDeck, rows: Decks) -> "Orders":
        decks = np.ascontiguousarray(rows.T)
        if not marked.distinct:
            return cls(decks, kernels.places_of(kernels.number_copies(decks, marked.copies)), [])
        mirrored = marked.size - 1 - decks[::-1]
        picks = [kernels.swap_picks(decks), kernels.swap_picks(mirrored), kernels.list_picks(decks)]
        return cls(decks, kernels.places_of(decks), picks)


def count_orders(marked: MarkedDeck, orders: Orders, skipped: int = 0) -> Tables:
    """A histogram for each count that has a law in ``count_laws``, and the tables by place."""
    decks, size, new = orders.decks, marked.size, np.s_[..., skipped:]
    lands = kernels.are_marked(decks, marked.likely_lands)
    counts: Tables = {Test.IN_PLACE: count_in_place(decks, marked.start)}
    counts[Test.NEIGHBOURS], counts[Test.RUNS] = count_neighbours(decks, int(marked.distinct))
    counts[Test.CLUMPS] = size - 1 - count_neighbours(lands, 0)[0]
    tables: Tables = {Test.POSITIONS: count_by_place(decks[new], len(marked.names))}
    if marked.distinct:
        # Each pick that leaves its card in place closes one cycle.
        counts[Test.CYCLES] = count_in_place(orders.picks[0], 0 * marked.start)
        counts[Test.PARITY] = (size - counts[Test.CYCLES]) & 1
        counts[Test.RISING] = count_neighbours(orders.places, 1)[1]
        tables[Test.FOLLOWERS] = kernels.count_followers(decks[new])
        tables[Test.PICKS] = np.array([count_by_place(code[new], size) for code in orders.picks])
    return tables | histograms(counts, size, skipped)


def histograms(counts: Tables, most: int, skipped: int = 0) -> Tables:
    rows = count_by_place(np.array(list(counts.values()))[:, skipped:], most + 1)
    return dict(zip(counts, rows, strict=True))


def kinds_of_hand(marked: MarkedDeck, decks: Decks) -> Integers:
    """A number for each hand, whose digits are its cards of each marked set."""
    sets = np.concatenate(marked.marks.sets)
    digits = (marked.hand + 1) ** np.arange(len(sets), dtype=np.uint64) @ sets
    return kernels.add_up(decks, np.tile(digits, (marked.hand, 1))).view(np.int64)


def fingerprints(marked: MarkedDeck, decks: Decks, seed: int) -> NDArray[np.uint64]:
    """64 bits for each order, from random bits for each card in each place (Zobrist hashing)."""
    return kernels.add_up(decks, np.random.PCG64(seed).random_raw((marked.size, len(marked.names))))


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


def list_drift(marked: MarkedDeck, places: Columns, positions: NDArray) -> Floats:
    """Log likelihood ratios for the drift that a naive swap leaves, run from either end.

    Each dealer fills a place by the card's weight over that of all the cards left.
    """
    (weights, logs), games = _drift_weights(marked), places.shape[1]
    padded = np.zeros((weights.shape[2], games + -games % _VECTOR_WIDTH), np.int16)
    padded[: marked.size, :games] = places
    return logs @ positions.ravel() - kernels.log_weights_left(padded, games, weights)


@lru_cache(maxsize=64)
def _drift_weights(marked: MarkedDeck) -> tuple[Weights, Floats]:
    """[place, dealer, card]; and [dealer, place and name], as logs over the fair chance."""
    chances = np.zeros((len(marked.names), marked.size, 2))
    for dealer, from_top in enumerate((True, False)):
        places = naive_swap_places(marked.size, from_top=from_top)
        np.add.at(chances[:, :, dealer], marked.start, places)
    # A dealer going down the deck needs each card's chance here, given that it is not above.
    hazards = chances / np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
    weights = np.ceil(hazards / hazards.max(axis=0) * (_WEIGHT_TOTAL // marked.size))
    logs = np.log(weights.T * np.arange(marked.size, 0, -1)[:, None]).reshape(2, -1)
    each_card = np.repeat(weights.transpose(1, 2, 0), marked.copies, axis=2).astype(np.uint16)
    return np.pad(each_card, [(0, 0), (0, 0), (0, -marked.size % 4)]).copy(), logs
