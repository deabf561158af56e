"""Dependence between successive shuffles: the one test that needs the order of the rows.

Sorting a file makes neighbouring rows alike. No reordering of n rows can raise a Bayes factor
more than n! times, so a factor divided by n! is safe whatever was done to the file; counted seeds
are far stronger than that. Fainter dependence is judged only in rows that do not look sorted, and
only by bets on effects larger than the likeness that an unnoticed sort spreads over a deck.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import lgamma
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Floats
from ....core.marked_deck import MarkedDeck
from ....evidence.alternatives import SIZES, mix, one_cell, reshaped, shifted
from ....evidence.factors import log_mean
from ....evidence.histogram import Histogram
from ....models.shuffles import laws
from ..finding import Departure, Finding, Sign, Test, any_of, found, no_data
from . import kernels
from .kernels import Columns
from .orders import Orders, against, count_laws, histograms, list_drift, pick_chances

Counts = NDArray[np.int64] | int  # 0 until there is something to count

_STRONG = np.maximum(SIZES, 0.25)
_FEWEST_ORDERS = 5_000  # with fewer, even dropping duplicate rows is a strong effect
_SORTED_SHARE = 0.9
# A pick is mostly a function of one random number, so a few at each end tell as much as all.
_PICKS_WATCHED = 12
LAG = 13  # rows this far apart are alike in a sorted file, but not under a short memory
_ALIKE = 4.0  # standard deviations
_ROWS_COMPARED = 256  # of each run of rows, which is plenty to see which way they go


@lru_cache(maxsize=64)
def can_follow(marked: MarkedDeck) -> bool:
    return laws.orders(marked.copies.tolist()) >= _FEWEST_ORDERS


def _turns(marked: MarkedDeck, decks: Columns) -> NDArray[np.int64]:
    """Rows may be compared from the top or from the bottom."""
    ranks = _collations(marked)
    return np.hstack([kernels.count_turns(end, ranks) for end in (decks, decks[::-1])])


@lru_cache(maxsize=64)
def _collations(marked: MarkedDeck) -> NDArray[np.int64]:
    """Each name's rank in list order, as text, as text of any case, and as a whole number."""
    keys: tuple[Callable, ...] = (
        marked.deck._numbers.get,
        str,
        str.casefold,
        lambda name: (len(name), name),
    )
    orders = [
        [marked.deck._numbers[name] for name in sorted(marked.names, key=key)] for key in keys
    ]
    return np.argsort(orders, axis=1)


@dataclass
class Pairs:
    """Counts over pairs of successive decks.

    carried: histograms of the cards in place, and of the neighbours, relative to the old order.
    steps: for distinct cards, [code and place, change in the pick]; with copies,
        [end of the deck and old name, new name].
    drift: ``list_drift`` from the old order, as when each output is shuffled again.
    """

    carried: dict[Test, NDArray[np.int64]] = field(default_factory=dict)
    steps: Counts = 0
    drift: Floats = field(default_factory=lambda: np.zeros(2))

    def merge(self, other: Self) -> None:
        self.steps, self.drift = self.steps + other.steps, self.drift + other.drift
        for test, counts in other.carried.items():
            self.carried[test] = self.carried.get(test, 0) + counts

    def finding(self, marked: MarkedDeck) -> Finding:
        if isinstance(self.steps, int):
            return no_data(Test.SUCCESSION)
        views = [self._carried_finding(marked, test) for test in self.carried]
        drift = Departure(Sign.DRIFT_FROM_LAST, suspect="naive-swap")
        views.append(
            found(Test.SUCCESSION, log_mean(self.drift), drift)
            if marked.distinct
            else no_data(Test.SUCCESSION)
        )
        return any_of(Test.SUCCESSION, [_step_finding(marked, self.steps), *views])

    def however_reordered(self, finding: Finding, marked: MarkedDeck, games: int) -> Finding:
        """Evidence that holds whatever was done to the order of the rows."""
        factors = [finding.logs]
        if marked.distinct and not isinstance(self.steps, int):
            chances = pick_chances(marked.size)[:_PICKS_WATCHED]
            by_code = np.split(self.steps, kernels.PICK_CODES)
            factors += [reshaped(against(steps, chances)) for steps in by_code]
        return replace(finding, logs=mix(*factors) - lgamma(games + 1))

    def _carried_finding(self, marked: MarkedDeck, test: Test) -> Finding:
        histogram = Histogram.of_table(self.carried[test], count_laws(marked)[test])
        seen, fair = histogram.means()
        suspect = "partial-shuffle" if seen > fair else None
        if self.carried[Test.IN_PLACE][0] == histogram.games.sum():
            suspect = "sattolo"  # run on its own last output
        departure = Departure(Sign.CARRIED_OVER, seen, fair, {"what": test}, suspect)
        return found(test, shifted(histogram, _STRONG), departure)


def _step_finding(marked: MarkedDeck, steps: NDArray[np.int64]) -> Finding:
    if marked.distinct:
        chances = np.tile(pick_chances(marked.size)[:_PICKS_WATCHED], (kernels.PICK_CODES, 1))
    else:
        chances = np.tile(marked.copies / marked.size, (len(steps), 1))
    pairs = steps.sum(axis=1, keepdims=True)
    cell = np.unravel_index(
        np.argmax((steps - pairs * chances) / np.sqrt(pairs * chances + 1)), steps.shape
    )
    shares = steps[cell] / max(pairs[cell[0], 0], 1), chances[cell]
    departure = Departure(Sign.PREDICTED, *shares, suspect="adjacent-seeds")
    return found(Test.SUCCESSION, one_cell(steps.astype(float), chances, _STRONG), departure)


def count_pairs(marked: MarkedDeck, orders: Orders, first: int = 0) -> Pairs:
    decks, size, names = orders.decks[:, first:], marked.size, len(marked.names)
    counts, drift = {Test.IN_PLACE: kernels.count_returns(orders.decks, first, 1)[1]}, np.zeros(2)
    if marked.distinct:
        moved = kernels.look_up(orders.places[:, first + 1 :], decks[:, :-1])  # from each place
        drift = list_drift(marked, moved, kernels.count_by_place(moved, size).T)
        counts[Test.NEIGHBOURS] = kernels.count_neighbours(moved, 1)[0]
        steps = [kernels.count_steps(code[:_PICKS_WATCHED, first:], size) for code in orders.picks]
    else:
        ends = (decks[end].astype(int) for end in (0, -1))
        steps = [np.bincount(end[:-1] * names + end[1:], minlength=names**2) for end in ends]
    return Pairs(histograms(counts, size), np.reshape(steps, (-1, names)), drift)


@dataclass
class Chain:
    """A run of rows in their order, with the signs by which a sorted file is known.

    changes: how often each place, and the number of lands in the hand, changed between rows.
    echoes: how often each place held the same card as ``LAG`` rows before; then the trials.
    turns: for each collation, the rises less the falls, and both together.
    """

    pairs: Pairs = field(default_factory=Pairs)
    changes: Counts = 0
    echoes: Counts = 0
    turns: Counts = 0

    @classmethod
    def of(cls, marked: MarkedDeck, orders: Orders, earlier: int) -> Self:
        """The first ``earlier`` decks were counted before, and only link the run to its past."""
        first, games = max(earlier - 1, 0), orders.decks.shape[1]
        if games - first < 2:
            return cls()
        changes = games - first - 1 - kernels.count_returns(orders.decks, first, 1)[0]
        if 0 < marked.in_deck(marked.likely_lands) < marked.size:
            lands = kernels.are_marked(orders.decks[: marked.hand], marked.likely_lands).sum(axis=0)
            changes = np.append(changes, np.count_nonzero(np.diff(lands[first:])))
        turns = _turns(marked, orders.decks[:, first : first + _ROWS_COMPARED])
        echoes = np.append(kernels.count_returns(orders.decks, 0, LAG)[0], max(games - LAG, 0))
        return cls(count_pairs(marked, orders, first), changes, echoes, turns)

    def extend(self, later: Self) -> None:
        self.pairs.merge(later.pairs)
        self.changes = self.changes + later.changes
        self.echoes = self.echoes + later.echoes
        self.turns = self.turns + later.turns

    def looks_sorted(self, marked: MarkedDeck) -> bool:
        if isinstance(self.turns, int) or isinstance(self.echoes, int):
            return True
        (net, moves), chance = self.turns, np.sum((marked.copies / marked.size) ** 2)
        expected = self.echoes[-1] * chance
        return bool(
            # A sorted column never goes back to a value, in whatever order its values come.
            np.min(self.changes) < max(len(marked.names), marked.hand + 1)
            or np.any(np.abs(net) >= (2 * _SORTED_SHARE - 1) * moves)
            or self.echoes[:-1].max() > expected + _ALIKE * (np.sqrt(expected * (1 - chance)) + 1)
        )
