"""Lower bounds on the mean kill turn of very many decks at once.

Score every game that is not won before a horizon as won on that turn. No game scores worse for
it, so neither does the best mulligan policy: the result is a lower bound. An opening's cost is then
a short polynomial in the deck's counts, with a term for each multiset of cards that wins in time.
The mulligan decisions are taken on these costs, anew for each deck.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from ..._jit import cores, kernel
from ..._limits import MAX_KILL_TURN_MOVES
from .._format import OutOfReach
from .._multisets import count_up_to, listing, numbers, orders
from .automaton import FIRST_RUNNING, Automaton
from .deals import Deal, Floats
from .policy import DRAW
from .unfolding import Situations, unfold

Decks = NDArray[np.uint8]  # counts, by deck and card
DealsFor = Callable[[NDArray[np.int64]], list[Deal]]  # given the most copies of each card

_EXTRA_CARDS = 3  # drawn or found beyond one a turn; a game that takes more counts as won at once
_LANES = 32  # decks evaluated side by side: few enough for their chances to stay in the cache
_BATCH_COSTS = 400_000  # rows times decks in one piece of work


class _DependsOnCount(Exception):
    """A search succeeds only while a copy is left, which no one polynomial can express."""

    def __init__(self, card: int) -> None:
        self.card = card


@dataclass(frozen=True)
class Sieve:
    automaton: Automaton
    deals_for: DealsFor

    def bounds(self, decks: Decks, horizon: int, advance: Callable[[float], None]) -> Floats:
        try:
            costs = _Costs(self, decks, horizon)
        except _DependsOnCount as search:
            bounds, counts = np.empty(len(decks)), decks[:, search.card]
            for count in np.unique(counts):
                bounds[counts == count] = self.bounds(decks[counts == count], horizon, advance)
            return bounds
        size = _LANES * max(1, _BATCH_COSTS // (_LANES * costs.terms.shape[0]))
        batches = [decks[start : start + size] for start in range(0, len(decks), size)]
        found = []
        with ThreadPoolExecutor(cores()) as pool:
            for batch in pool.map(costs.best, batches):
                found.append(batch)
                advance(len(batch))
        return horizon + np.concatenate(found)


class _Costs:
    """For each deal, a row of terms for each opening's cost and one for each hand's chance.

    A cost is counted from the horizon, so that the many games that do not beat it need no term.
    """

    def __init__(self, sieve: Sieve, decks: Decks, horizon: int) -> None:
        self._automaton, self._horizon = sieve.automaton, horizon
        self._copies, self._size = decks.max(axis=0).astype(np.int64), int(decks[0].sum())
        self._varying = np.flatnonzero(decks.min(axis=0) < self._copies)
        self.deals = sieve.deals_for(self._copies)
        most_seen = int(self.deals[0].hands[0].sum()) + 1 + horizon + _EXTRA_CARDS
        self._width = count_up_to(len(self._copies), most_seen)
        if self._width > MAX_KILL_TURN_MOVES // 4:
            raise OutOfReach(_too_many(horizon))
        rows = [part for deal in self.deals for part in self._rows_of(deal)]
        self._ends = np.cumsum([part.shape[0] for part in rows])[:-1]
        terms = vstack(rows, format="csr")
        used, columns = np.unique(terms.indices, return_inverse=True)
        self._seen = listing(len(self._copies), most_seen)[used]
        draws = np.cumprod([1.0, *np.maximum(self._size - np.arange(most_seen), 1)])
        coefficients = terms.data / draws[self._seen.sum(axis=1)][columns]
        self.terms = csr_array((coefficients, columns, terms.indptr), (terms.shape[0], len(used)))
        self._starts, self._columns = (a.astype(np.uint32) for a in (terms.indptr, columns))

    def best(self, decks: Decks) -> Floats:
        """The cost of each deck under its best decisions."""
        values = _values(decks, self._seen, self._starts, self._columns, self.terms.data)
        parts = np.split(values, self._ends)
        cost = np.zeros(len(decks))
        for deal, costs, chances in zip(self.deals[::-1], parts[-2::-2], parts[::-2], strict=True):
            cost = deal.cost(deal.keep_costs(costs), chances * cost)
        return cost

    def _rows_of(self, deal: Deal) -> Sequence[csr_array]:
        situations, hand_orders = deal.openings(self._automaton)
        is_possible = (situations.seen <= self._copies).all(axis=1)
        count = len(situations)
        reach = _one_a_row(hand_orders * is_possible, np.arange(count), count)
        costs = csr_array((count, self._width))
        for cards_left in range(self._horizon + _EXTRA_CARDS, -1, -1):
            gains = self._horizon - self._automaton.table.turns[situations.states].astype(int)
            matters = is_possible & (gains > 0)
            is_played = matters & (situations.states >= FIRST_RUNNING) & (cards_left > 0)
            ended, played = np.flatnonzero(matters & ~is_played), np.flatnonzero(is_played)
            seen = numbers(situations[ended].seen)
            costs += reach[:, ended] @ _one_a_row(-gains[ended], seen, self._width)
            if not len(played):
                break
            onward, situations = self._unfold(situations[played], reach.nnz)
            reach, is_possible = reach[:, played] @ onward, np.ones(len(situations), bool)
        return costs, _one_a_row(orders(deal.hands), numbers(deal.hands), self._width)

    def _unfold(self, situations: Situations, paths: int) -> tuple[csr_array, Situations]:
        wants = self._automaton.table.wants[situations.states]
        for card in np.intersect1d(wants[wants != DRAW], self._varying):
            raise _DependsOnCount(card)
        if paths * len(self._copies) > MAX_KILL_TURN_MOVES:
            raise OutOfReach(_too_many(self._horizon))
        return unfold(self._automaton, situations, self._copies, self._size, count_orders=True)


def _too_many(horizon: int) -> str:
    return f"There are too many ways to play the first {horizon - 1} turns for a proof."


def _one_a_row(values: NDArray, columns: NDArray, width: int) -> csr_array:
    starts = np.arange(len(values) + 1)
    return csr_array((values.astype(float), columns, starts), (len(values), width))


@kernel
def _values(
    decks: Decks,
    seen: NDArray[np.int8],
    starts: NDArray[np.uint32],
    columns: NDArray[np.uint32],
    coefficients: Floats,
) -> Floats:
    """Each row's value for each deck. A term is its coefficient times the falling factorials."""
    values = np.empty((len(starts) - 1, len(decks)))
    falling = np.ones((decks.shape[1], 1 + (seen.max() if len(seen) else 0), _LANES))
    products, total = np.empty((len(seen), _LANES)), np.empty(_LANES)
    for first in range(0, len(decks), _LANES):
        lanes = min(_LANES, len(decks) - first)
        for card in range(decks.shape[1]):
            for copies in range(1, falling.shape[1]):
                for lane in range(lanes):
                    left = max(np.int64(decks[first + lane, card]) - copies + 1, 0)
                    falling[card, copies, lane] = falling[card, copies - 1, lane] * left
        for term in range(len(seen)):
            for lane in range(_LANES):
                products[term, lane] = 1.0
            for card in range(decks.shape[1]):
                copies = np.uint8(seen[term, card])
                for lane in range(_LANES):
                    products[term, lane] *= falling[card, copies, lane]
        for row in range(len(values)):
            for lane in range(_LANES):
                total[lane] = 0.0
            for place in range(starts[row], starts[row + 1]):
                coefficient, term = coefficients[place], columns[place]
                for lane in range(_LANES):
                    total[lane] += coefficient * products[term, lane]
            for lane in range(lanes):
                values[row, first + lane] = total[lane]
    return values
