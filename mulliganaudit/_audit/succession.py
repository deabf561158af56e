"""Dependence between successive shuffles: the one test that needs the order of the rows.

Sorting a file makes neighbouring rows alike, so two things protect it. Rows that look sorted are
left out. And it bets only on strong dependence, so that a sort by anything unforeseen, which
spreads a faint likeness over the whole deck, earns nothing.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .._evidence.alternatives import SIZES, one_cell, shifted
from .._shuffles import laws
from .._shuffles.swaps import Decks
from . import kernels
from .finding import Finding, Test, any_of, shares
from .histograms import Histogram
from .layout import Layout
from .orders import Orders, count_laws, each_deck, pick_chances

_STRONG = np.maximum(SIZES, 0.25)
_FEWEST_ORDERS = 5_000  # with fewer, even dropping duplicate rows is a strong effect
_SORTED_SHARE = 0.9
_CARRIED_OVER = {
    Test.IN_PLACE: "Cards in the same place as in the game before",
    Test.NEIGHBOURS: "Neighbours kept from the game before",
    Test.CYCLES: "Cycles that lead from one game's order to the next",
}
# A pick is mostly a function of one random number, so a few at each end tell as much as all.
_PICKS_WATCHED = 12


def can_follow(layout: Layout) -> bool:
    return laws.orders(layout.copies.tolist()) >= _FEWEST_ORDERS


def directions(layout: Layout, decks: Decks) -> NDArray[np.int64]:
    """[collation, pair]: 1 where a row would sort after the one before, -1 where before it."""
    pairs = np.arange(len(decks) - 1)
    differ_at = np.argmax(decks[1:] != decks[:-1], axis=1)
    ranks = _collations(layout)
    return np.sign(ranks[:, decks[pairs + 1, differ_at]] - ranks[:, decks[pairs, differ_at]])


@lru_cache(maxsize=64)
def _collations(layout: Layout) -> NDArray[np.int64]:
    """Each name's rank in list order, as text, as text of any case, and as a whole number."""
    keys = (layout.numbers.get, str, str.casefold, lambda name: (len(name), name))
    orders = [[layout.numbers[name] for name in sorted(layout.names, key=key)] for key in keys]
    return np.argsort(orders, axis=1)


@dataclass
class Pairs:
    """Counts over pairs of successive decks.

    carried: for each of ``_CARRIED_OVER``, a histogram of the new order relative to the old one.
    steps: for distinct cards, [code and place, change in the pick]; with copies,
        [end of the deck and old name, new name].
    """

    carried: dict[Test, NDArray[np.int64]] = field(default_factory=dict)
    steps: NDArray[np.int64] | int = 0

    def merge(self, other: Self) -> None:
        self.steps = self.steps + other.steps
        for test, counts in other.carried.items():
            self.carried[test] = self.carried.get(test, 0) + counts

    def finding(self, layout: Layout) -> Finding:
        if isinstance(self.steps, int):
            return Finding(Test.SUCCESSION)
        views = [self._carried_finding(layout, test) for test in self.carried]
        return any_of(Test.SUCCESSION, [_step_finding(layout, self.steps), *views])

    def _carried_finding(self, layout: Layout, test: Test) -> Finding:
        histogram = Histogram.of(self.carried[test], count_laws(layout)[test])
        seen, fair = histogram.means()
        effect = f"{_CARRIED_OVER[test]} average {seen:.2f}, where a fair shuffle gives {fair:.2f}."
        suspect = "partial-shuffle" if seen > fair else None
        if Test.CYCLES in self.carried and self.carried[Test.CYCLES][1] == histogram.games:
            suspect = "sattolo"  # run on its own last output
        return Finding(
            test, shifted(histogram.counts, histogram.log_laws, _STRONG), effect, suspect
        )


def _step_finding(layout: Layout, steps: NDArray[np.int64]) -> Finding:
    if layout.distinct:
        chances = np.tile(pick_chances(layout.size)[:_PICKS_WATCHED], (len(kernels.PICK_CODES), 1))
    else:
        chances = np.tile(layout.copies / layout.size, (len(steps), 1))
    pairs = steps.sum(axis=1, keepdims=True)
    cell = np.unravel_index(
        np.argmax((steps - pairs * chances) / np.sqrt(pairs * chances + 1)), steps.shape
    )
    seen, fair = shares(steps[cell] / max(pairs[cell[0], 0], 1), chances[cell])
    effect = (
        f"One game predicts a card of the next: a guess that should be right {fair} of the time "
        f"is right {seen} of the time."
    )
    return Finding(Test.SUCCESSION, one_cell(steps, chances, _STRONG), effect, "adjacent-seeds")


def count_pairs(layout: Layout, orders: Orders) -> Pairs:
    decks, size, names = orders.decks, layout.size, len(layout.names)
    counts = {Test.IN_PLACE: each_deck(decks[1:] == decks[:-1])}
    if layout.distinct:
        relative = kernels.look_up(orders.places[:-1], decks[1:])
        counts[Test.NEIGHBOURS] = each_deck(relative[:, 1:] == relative[:, :-1] + 1)
        counts[Test.CYCLES] = each_deck(kernels.swap_picks(relative) == 0)
        left = np.arange(size, 0, -1, dtype=np.int16)[:_PICKS_WATCHED]
        changes = [np.diff(picks[:, :_PICKS_WATCHED], axis=0) for picks in orders.picks]
        steps = [kernels.count_by_place(change + left * (change < 0), size) for change in changes]
    else:
        ends = (decks[:, end].astype(int) for end in (0, -1))
        steps = [np.bincount(end[:-1] * names + end[1:], minlength=names**2) for end in ends]
    carried = {test: np.bincount(count, minlength=size + 1) for test, count in counts.items()}
    return Pairs(carried, np.reshape(steps, (-1, names)))


@dataclass
class Chain:
    """The rows of one source in their order, while it is being read.

    changes: how often each place, and the number of lands in the hand, changed between rows.
    turns: for each collation, the rises less the falls, and both together.
    """

    last: Decks
    pairs: Pairs = field(default_factory=Pairs)
    changes: NDArray[np.int64] | int = 0
    turns: NDArray[np.int64] | int = 0

    def add(self, layout: Layout, orders: Orders) -> None:
        """``orders`` begins with the last deck of the batch before, if there was one."""
        decks = orders.decks
        self.last = decks[-1:].copy()
        if len(decks) < 2:
            return
        self.pairs.merge(count_pairs(layout, orders))
        if not np.all(self.changes >= _most_sorted_changes(layout)):
            lands = each_deck(layout.marked.take(decks[:, : layout.hand]))
            columns = np.column_stack([decks, lands]) if layout.marked.any() else decks
            self.changes = self.changes + (columns[1:] != columns[:-1]).sum(axis=0)
        signs = directions(layout, decks)
        self.turns = self.turns + np.array([signs.sum(axis=1), np.abs(signs).sum(axis=1)])

    def looks_sorted(self, layout: Layout) -> bool:
        """Some column never went back to a value, or nearly all rows go one way."""
        if isinstance(self.turns, int) or np.min(self.changes) < _most_sorted_changes(layout):
            return True
        net, moves = self.turns
        return bool(np.any(np.abs(net) >= (2 * _SORTED_SHARE - 1) * moves))


def _most_sorted_changes(layout: Layout) -> int:
    return max(len(layout.names), layout.hand + 1)
