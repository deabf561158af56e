"""The tally of whole shuffles of one deck, and its tests."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from ....core.arrays import Floats, Integers
from ....core.marked_deck import MarkedDeck
from ....evidence.alternatives import SIZES, mix, one_cell, reshaped, shifted
from ....evidence.factors import log_mean
from ....evidence.histogram import Histogram
from ....models.shuffles import laws
from ....models.shuffles.swaps import Decks
from ..finding import Departure, Finding, Sign, Test, any_of, found, of_counts
from .orders import Orders, Tables, against, count_laws, count_orders, list_drift, pick_chances
from .succession import LAG, Chain, Pairs, can_follow

_PIECE_CARDS = 100_000  # counted at a time, so that they stay in the processor's cache
_MOST_PICKS = 101  # a longer deck is judged on places spread evenly through it
_STANDS_OUT = 8  # standard deviations


@dataclass
class WholeDecks:
    """chain, last: the rows in order, and the latest few, while a source is being read.
    all_pairs, unsorted_pairs: successive decks of every merged source, and of those that did not
        look sorted. ``unpaired`` counts the games that were not fully tested in pairs.
    """

    marked: MarkedDeck
    games: int = 0
    tables: Tables = field(default_factory=dict)
    all_pairs: Pairs = field(default_factory=Pairs)
    unsorted_pairs: Pairs = field(default_factory=Pairs)
    unpaired: int = 0
    chain: Chain = field(default_factory=Chain)
    last: Decks | None = None

    def add(self, decks: Decks) -> Integers:
        """Returns the table [place, name] of these decks alone."""
        self.games += len(decks)
        piece_games = max(_PIECE_CARDS // self.marked.size, 2 * self.marked.size)
        pieces = np.array_split(decks, len(decks) // piece_games + 1)
        return np.sum([self._count(piece)[Test.POSITIONS] for piece in pieces], axis=0)

    def _count(self, piece: Decks) -> Tables:
        # Each piece begins with the decks before it, so that no pair of neighbours is missed.
        decks = piece if self.last is None else np.concatenate([self.last, piece])
        marked, earlier, self.last = self.marked, len(decks) - len(piece), decks[-LAG:].copy()
        orders = Orders.of(marked, decks)
        tables = count_orders(marked, orders, earlier)
        tables[Test.LIST_DRIFT] = list_drift(
            marked, orders.places[:, earlier:], tables[Test.POSITIONS]
        )
        self._add_tables(tables)
        if can_follow(marked):
            self.chain.extend(Chain.of(marked, orders, earlier))
        return tables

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
            if other.chain.looks_sorted(self.marked):
                self.unpaired += other.games
            else:
                self.unsorted_pairs.merge(other.chain.pairs)

    def histograms(self) -> dict[Test, Histogram]:
        fair = count_laws(self.marked)
        return {test: Histogram.of_table(self.tables[test], law) for test, law in fair.items()}

    def findings(self) -> list[Finding]:
        findings = [self._positions(), self._list_drift(), self._succession()]
        for test, histogram in self.histograms().items():
            sign = Sign.SHARE if test == Test.PARITY else Sign.AVERAGE
            findings.append(of_counts(test, histogram, sign, test))
        return [*findings, self._followers(), self._picks()] if self.marked.distinct else findings

    @property
    def often_unshuffled(self) -> bool:
        """The starting order came out far more often than chance allows."""
        times = self.tables[Test.IN_PLACE][self.marked.size]
        return bool(times > 1 + 1_000 * self.games / laws.orders(self.marked.copies.tolist()))

    def position_scores(self) -> Floats:
        """[place, name]: standard deviations from fair."""
        return _deviations(self.tables[Test.POSITIONS], self.marked.copies / self.marked.size)

    def _positions(self) -> Finding:
        table, chances = self.tables[Test.POSITIONS], self.marked.copies / self.marked.size
        views = [_some_row(table, chances), one_cell(table, chances)]
        if self.marked.distinct:
            views.append(_some_row(table.T, chances))
        place, card = _farthest(table, chances)
        # Each card shuns just one place: Sattolo's mark, even if the starting order is unknown.
        empty = table == 0
        shunned = np.all(empty.sum(axis=0) == 1) and np.all(empty.sum(axis=1) == 1)
        shares = table[place, card] / self.games, chances[card]
        about = {"card": self.marked.names[card], "place": place + 1}
        departure = Departure(Sign.CARD_IN_PLACE, *shares, about, "sattolo" if shunned else None)
        return found(Test.POSITIONS, mix(*views), departure)

    def _list_drift(self) -> Finding:
        marked, table = self.marked, self.tables[Test.POSITIONS]
        in_hand = table[: marked.hand, marked.list_start].sum() / self.games
        fair = marked.hand * marked.in_deck(marked.list_start) / marked.size
        departure = Departure(Sign.LIST_DRIFT, in_hand, fair)
        return found(Test.LIST_DRIFT, log_mean(self.tables[Test.LIST_DRIFT]), departure)

    def _followers(self) -> Finding:
        table, chances = self.tables[Test.FOLLOWERS], self.marked.copies / self.marked.size
        card, follower = _farthest(table, chances)
        about = {"card": self.marked.names[card], "follower": self.marked.names[follower]}
        departure = Departure(Sign.FOLLOWER, table[card, follower] / self.games, chances[0], about)
        factors = mix(_some_row(table, chances), one_cell(table, chances))
        return found(Test.FOLLOWERS, factors, departure)

    def _picks(self) -> Finding:
        """The picks of one deck are independent, so here alone the places' factors multiply."""
        places = slice(None, None, self.marked.size // _MOST_PICKS + 1)
        tables, chances = self.tables[Test.PICKS][:, places], pick_chances(self.marked.size)[places]
        each_pick = SIZES / np.sqrt(len(chances))
        histograms = (against(table, chances) for table in tables)
        factors = [mix(reshaped(picks), shifted(picks, each_pick)) for picks in histograms]
        code = int(np.argmax(np.max(factors, axis=(1, 2))))
        return found(Test.PICKS, mix(*factors), _unevenness(tables[code], chances, code))

    def _succession(self) -> Finding:
        finding = self.all_pairs.finding(self.marked)
        anyhow = self.all_pairs.however_reordered(finding, self.marked, self.games)
        if self.unpaired:
            # Whether rows look sorted depends on the cards. The smaller factor holds either way.
            unsorted = self.unsorted_pairs.finding(self.marked)
            finding = replace(unsorted, logs=np.minimum(finding.logs, unsorted.logs))
        return any_of(Test.SUCCESSION, [finding, anyhow])


def _some_row(table: Floats, chances: Floats) -> Floats:
    """The rows share their decks, so their factors are averaged."""
    return log_mean(reshaped(against(table, chances, apart=True)), axis=0)


def _unevenness(picks: Floats, chances: Floats, code: int) -> Departure:
    """One step that stands out, as at the end of a loop that is off by one, or else all steps."""
    left = np.count_nonzero(chances, axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        deviations = np.nan_to_num(_deviations(picks, chances))
    step, card = np.unravel_index(np.argmax(deviations), picks.shape)
    if deviations[step, card] > _STANDS_OUT:
        shares = picks[step, card] / picks[step].sum(), chances[step, card]
        return Departure(Sign.ONE_PICK, *shares, {"code": code, "left": left[step, 0]})
    low = np.arange(picks.shape[1]) < left // 2
    shares = picks[low].sum() / picks.sum(), chances[low].sum() / len(chances)
    return Departure(Sign.LOW_PICKS, *shares, {"code": code})


def _deviations(table: Floats, chances: Floats) -> Floats:
    expected = table.sum(axis=1, keepdims=True) * chances
    return (table - expected) / np.sqrt(expected * (1 - chances))


def _farthest(table: Floats, chances: Floats) -> tuple[int, int]:
    row, cell = np.unravel_index(np.argmax(np.abs(_deviations(table, chances))), table.shape)
    return int(row), int(cell)
