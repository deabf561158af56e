"""What is counted in whole shuffles. Every table adds up over games."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...models.shuffles.swaps import Decks, naive_swap_places
from . import kernels
from .chunk import DealtDeck
from .kernels import Columns, Weights, count_by_place, count_in_place, count_neighbours

Tables = dict[str, NDArray]
_PIECE_CARDS = 100_000  # counted at a time, so that they stay in the processor's cache
_WEIGHT_TOTAL = 2**16 - 1  # whole weights add up exactly, and a deck's total fits in 16 bits
_VECTOR_WIDTH = 128  # games padded to a multiple of this need no slow remainder loop


@dataclass(frozen=True)
class _Orders:
    """Decks, and the other ways to write them. Only distinct cards have picks."""

    decks: Columns
    places: Columns
    picks: list[Columns]  # one for each of kernels.PICK_CODES

    @classmethod
    def of(cls, deck: DealtDeck, rows: Decks) -> "_Orders":
        decks = np.ascontiguousarray(rows.T)
        if not deck.distinct:
            return cls(decks, kernels.places_of(kernels.number_copies(decks, deck.copies)), [])
        mirrored = deck.size - 1 - decks[::-1]
        picks = [kernels.swap_picks(decks), kernels.swap_picks(mirrored), kernels.list_picks(decks)]
        return cls(decks, kernels.places_of(decks), picks)


def count_shuffles(deck: DealtDeck, rows: Decks, last: Decks | None, picks_watched: int) -> Tables:
    """Each shuffle, and each beside the one before unless ``picks_watched`` is 0.

    last: the shuffle before the first, as a table of one row.
    """
    totals: Tables = {}
    for piece in np.array_split(
        rows, len(rows) // max(_PIECE_CARDS // deck.size, 2 * deck.size) + 1
    ):
        orders = _Orders.of(deck, piece if last is None else np.concatenate([last, piece]))
        tables = _each_shuffle(deck, orders, skipped=0 if last is None else 1)
        if picks_watched and orders.decks.shape[1] > 1:
            tables |= _each_pair(deck, orders, picks_watched)
        totals |= {name: totals.get(name, 0) + table for name, table in tables.items()}
        last = piece[-1:]
    return totals


def _each_shuffle(deck: DealtDeck, orders: _Orders, skipped: int) -> Tables:
    decks, size, new = orders.decks, deck.size, np.s_[..., skipped:]
    counts: Tables = {"in place": count_in_place(decks, deck.start)}
    counts["neighbours"], counts["runs"] = count_neighbours(decks, int(deck.distinct))
    counts["clumps"] = (
        size - 1 - count_neighbours(kernels.are_marked(decks, deck.likely_lands), 0)[0]
    )
    tables: Tables = {"positions": count_by_place(decks[new], len(deck.names))}
    tables["drift"] = _list_drift(deck, orders.places[new], tables["positions"])
    if deck.distinct:
        # Each pick that leaves its card in place closes one cycle.
        counts["cycles"] = count_in_place(orders.picks[0], np.zeros_like(deck.start))
        counts["parity"] = (size - counts["cycles"]) & 1
        counts["rising"] = count_neighbours(orders.places, 1)[1]
        tables["followers"] = kernels.count_followers(decks[new])
        tables["picks"] = np.array([count_by_place(code[new], size) for code in orders.picks])
    return tables | _histograms({name: each[skipped:] for name, each in counts.items()}, size)


def _each_pair(deck: DealtDeck, orders: _Orders, picks_watched: int) -> Tables:
    """Each shuffle as if it had started from the one before.

    steps: for distinct cards, [code and place, change in the pick]; with copies, [end of the deck
        and old name, new name].
    """
    decks, size, names = orders.decks, deck.size, len(deck.names)
    counts, tables = {"in place since": kernels.count_unmoved(decks)}, {}
    if deck.distinct:
        moved = kernels.look_up(orders.places[:, 1:], decks[:, :-1])  # from each place
        tables["drift since"] = _list_drift(deck, moved, count_by_place(moved, size).T)
        counts["neighbours since"] = count_neighbours(moved, 1)[0]
        steps = [kernels.count_steps(code[:picks_watched], size) for code in orders.picks]
    else:
        ends = (decks[end].astype(int) for end in (0, -1))
        steps = [np.bincount(end[:-1] * names + end[1:], minlength=names**2) for end in ends]
    return tables | _histograms(counts, size) | {"steps": np.reshape(steps, (-1, names))}


def _histograms(counts: Tables, most: int) -> Tables:
    return dict(zip(counts, count_by_place(np.array(list(counts.values())), most + 1), strict=True))


def _list_drift(deck: DealtDeck, places: Columns, positions: NDArray) -> Floats:
    """Log likelihood ratios for the drift that a naive swap leaves, run from either end.

    Each dealer fills a place by the card's weight over that of all the cards left.
    """
    (weights, logs), games = _drift_weights(deck), places.shape[1]
    padded = np.zeros((weights.shape[2], games + -games % _VECTOR_WIDTH), np.int16)
    padded[: deck.size, :games] = places
    return logs @ positions.ravel() - kernels.log_weights_left(padded, games, weights)


@lru_cache(maxsize=64)
def _drift_weights(deck: DealtDeck) -> tuple[Weights, Floats]:
    """[place, dealer, card]; and [dealer, place and name], as logs over the fair chance."""
    chances = np.zeros((len(deck.names), deck.size, 2))
    for dealer, from_top in enumerate((True, False)):
        places = naive_swap_places(deck.size, from_top=from_top)
        np.add.at(chances[:, :, dealer], deck.start, places)
    # A dealer going down the deck needs each card's chance here, given that it is not above.
    hazards = chances / np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
    weights = np.ceil(hazards / hazards.max(axis=0) * (_WEIGHT_TOTAL // deck.size))
    logs = np.log(weights.T * np.arange(deck.size, 0, -1)[:, None]).reshape(2, -1)
    each_card = np.repeat(weights.transpose(1, 2, 0), deck.copies, axis=2).astype(np.uint16)
    return np.pad(each_card, [(0, 0), (0, 0), (0, -deck.size % 4)]).copy(), logs
