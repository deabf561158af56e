"""The tally of whole shuffles of one deck, and its tests."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ...._errors import quoted
from ...._evidence.alternatives import SIZES, Floats, mix, one_cell, reshaped, shifted
from ...._evidence.log_scale import log_mean
from ...._jit import cores
from ...._models.shuffles import laws
from ...._models.shuffles.swaps import Decks
from ..finding import Finding, Test, any_of, shares
from ..histograms import Histogram, average_finding, share_finding
from ..marked_deck import Layout
from . import kernels
from .orders import Orders, Tables, count_laws, count_orders, list_drift, pick_chances
from .succession import LAG, Chain, Pairs, can_follow

_PIECE_CARDS = 100_000  # a thread's share of a batch, which then stays in its cache
_MOST_PICKS = 101  # a longer deck is judged on places spread evenly through it
_STANDS_OUT = 8  # standard deviations
_AVERAGES = {
    Test.IN_PLACE: "Places that still hold the card they started with",
    Test.NEIGHBOURS: "Cards still next to their neighbour in the list",
    Test.RUNS: "Cards followed by one from earlier in the list",
    Test.CLUMPS: "Changes between marked and other cards down the deck",
    Test.RISING: "Breaks between rising sequences",
    Test.CYCLES: "Cycles in the permutation",
}


@dataclass
class ShuffleTally:
    """chain, last: the rows in order, and the latest few, while a source is being read.
    all_pairs, unsorted_pairs: successive decks of every merged source, and of those that did not
        look sorted. ``unpaired`` counts the games that were not fully tested in pairs.
    """

    layout: Layout
    games: int = 0
    tables: Tables = field(default_factory=dict)
    all_pairs: Pairs = field(default_factory=Pairs)
    unsorted_pairs: Pairs = field(default_factory=Pairs)
    unpaired: int = 0
    chain: Chain = field(default_factory=Chain)
    last: Decks | None = None

    def add(self, decks: Decks) -> None:
        self.games += len(decks)
        # Each piece begins with the decks before it, so that no pair of neighbours is missed.
        earlier = decks[:0] if self.last is None else self.last
        pieces = []
        piece_games = max(_PIECE_CARDS // self.layout.size, 2 * self.layout.size)
        for piece in np.array_split(decks, len(decks) // piece_games + 1):
            pieces.append((earlier, piece))
            earlier = self.last = np.concatenate([earlier, piece[-LAG:]])[-LAG:]
        threads = min(cores(), len(pieces))
        with ThreadPoolExecutor(threads) as pool:
            for tables, chain in (pool.map if threads > 1 else map)(self._count, pieces):
                self._add_tables(tables)
                self.chain.extend(chain)

    def _count(self, piece: tuple[Decks, Decks]) -> tuple[Tables, Chain]:
        layout, (earlier, decks) = self.layout, piece
        orders = Orders.of(layout, np.concatenate(piece))
        tables = count_orders(layout, orders.after(len(earlier)))
        tables[Test.LIST_DRIFT] = list_drift(layout, decks)
        return tables, Chain.of(layout, orders, len(earlier)) if can_follow(layout) else Chain()

    def _add_tables(self, tables: Tables) -> None:
        for test, table in tables.items():
            self.tables[test] = self.tables.get(test, 0) + table

    def merge(self, other: Self) -> None:
        self.games += other.games
        self._add_tables(other.tables)
        self.all_pairs.merge(other.all_pairs)
        self.unsorted_pairs.merge(other.unsorted_pairs)
        self.unpaired += other.unpaired
        if other.last is not None:
            self.all_pairs.merge(other.chain.pairs)
            if other.chain.looks_sorted(self.layout):
                self.unpaired += other.games
            else:
                self.unsorted_pairs.merge(other.chain.pairs)

    def histograms(self) -> dict[Test, Histogram]:
        fair = count_laws(self.layout)
        return {test: Histogram.of(self.tables[test], law) for test, law in fair.items()}

    def findings(self) -> list[Finding]:
        found = [self._positions(), self._list_drift(), self._succession()]
        for test, histogram in self.histograms().items():
            if test == Test.PARITY:
                found.append(share_finding(test, histogram, "The permutation is odd"))
            else:
                found.append(average_finding(test, histogram, _AVERAGES[test]))
        return [*found, self._followers(), self._picks()] if self.layout.distinct else found

    @property
    def often_unshuffled(self) -> bool:
        """The starting order came out far more often than chance allows."""
        times = self.tables[Test.IN_PLACE][self.layout.size]
        return bool(times > 1 + 1_000 * self.games / laws.orders(self.layout.copies.tolist()))

    def position_scores(self) -> Floats:
        """[place, name]: standard deviations from fair."""
        return _deviations(self.tables[Test.POSITIONS], self.layout.copies / self.layout.size)

    def _positions(self) -> Finding:
        table, chances = self.tables[Test.POSITIONS], self.layout.copies / self.layout.size
        views = [log_mean(reshaped(table, chances)), one_cell(table, chances)]
        if self.layout.distinct:
            views.append(log_mean(reshaped(table.T, chances)))
        place, card = _farthest(table, chances)
        seen, fair = shares(table[place, card] / self.games, chances[card])
        effect = (
            f"Card {quoted(self.layout.names[card])} is in place {place + 1} from the top {seen} "
            f"of the time, where a fair shuffle gives {fair}."
        )
        # Each card shuns just one place: Sattolo's mark, even if the starting order is unknown.
        empty = table == 0
        shunned = np.all(empty.sum(axis=0) == 1) and np.all(empty.sum(axis=1) == 1)
        return Finding(Test.POSITIONS, mix(*views), effect, "sattolo" if shunned else None)

    def _list_drift(self) -> Finding:
        layout, table = self.layout, self.tables[Test.POSITIONS]
        in_hand = table[: layout.hand, layout.list_start].sum() / self.games
        fair = layout.hand * layout.in_deck(layout.list_start) / layout.size
        effect = (
            "Where a card ends up depends on its place in the list. A hand holds "
            f"{in_hand:.2f} cards from the first 40% of it, where a fair shuffle gives {fair:.2f}."
        )
        factor = log_mean(self.tables[Test.LIST_DRIFT])
        return Finding(Test.LIST_DRIFT, np.full(len(SIZES), factor), effect)

    def _followers(self) -> Finding:
        table, chance = self.tables[Test.FOLLOWERS], np.array(1 / self.layout.size)
        card, follower = _farthest(table, chance)
        seen, fair = shares(table[card, follower] / self.games, float(chance))
        first, second = (quoted(self.layout.names[name]) for name in (card, follower))
        event = "is last" if card == follower else f"is followed by {second}"
        effect = f"Card {first} {event} {seen} of the time, where a fair shuffle gives {fair}."
        factors = mix(log_mean(reshaped(table, chance)), one_cell(table, chance))
        return Finding(Test.FOLLOWERS, factors, effect)

    def _picks(self) -> Finding:
        """The picks of one deck are independent, so here alone the places' factors multiply."""
        places = slice(None, None, self.layout.size // _MOST_PICKS + 1)
        chances = pick_chances(self.layout.size)[places]
        with np.errstate(divide="ignore"):
            log_laws = np.log(chances)
        each_pick = SIZES / np.sqrt(len(chances))
        factors = [
            mix(reshaped(table, chances).sum(axis=1), shifted(table, log_laws, each_pick))
            for table in self.tables[Test.PICKS][:, places]
        ]
        code = int(np.argmax(np.max(factors, axis=1)))
        picks = self.tables[Test.PICKS][code, places]
        effect = (
            f"The random picks that would deal these decks by {kernels.PICK_CODES[code]} are "
            f"uneven: {_unevenness(picks, chances)}."
        )
        return Finding(Test.PICKS, mix(*factors), effect)

    def _succession(self) -> Finding:
        found = self.all_pairs.finding(self.layout)
        if self.unpaired:
            # Whether rows look sorted depends on the cards. The smaller factor holds either way.
            unsorted = self.unsorted_pairs.finding(self.layout)
            found = replace(unsorted, factors=np.minimum(found.factors, unsorted.factors))
        anyhow = self.all_pairs.reordered_finding(self.layout, self.games)
        return any_of(Test.SUCCESSION, [found, anyhow])


def _unevenness(picks: Floats, chances: Floats) -> str:
    """One step that stands out, as at the end of a loop that is off by one, or else all steps."""
    left = np.count_nonzero(chances, axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        deviations = np.nan_to_num(_deviations(picks, chances))
    step, card = np.unravel_index(np.argmax(deviations), picks.shape)
    if deviations[step, card] > _STANDS_OUT:
        seen, fair = shares(picks[step, card] / picks[step].sum(), chances[step, card])
        return (
            f"with {left[step, 0]} cards left, one of them is picked {seen} of the time, where "
            f"fair picks give {fair}"
        )
    low = np.arange(picks.shape[1]) < left // 2
    seen, fair = shares(picks[low].sum() / picks.sum(), chances[low].sum() / len(chances))
    return f"{seen} fall in the near half of their range, where fair picks give {fair}"


def _deviations(table: Floats, chances: Floats) -> Floats:
    expected = table.sum(axis=1, keepdims=True) * chances
    return (table - expected) / np.sqrt(expected * (1 - chances))


def _farthest(table: Floats, chances: Floats) -> tuple[int, int]:
    row, cell = np.unravel_index(np.argmax(np.abs(_deviations(table, chances))), table.shape)
    return int(row), int(cell)
