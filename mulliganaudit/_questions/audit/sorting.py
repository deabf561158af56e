"""Whether a source's draws, or its rows, were put in some order after the deal.

These only choose a reading, so they need not be exact. To take a source for sorted costs power,
and can never raise an alarm.
"""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..._core.arrays import Integers, Mask
from ..._core.records import NO_CARD, Records, each_card

_NAMES_WATCHED = 64
_GAMES_WATCHED = 2_000
_TELLING_ORDER = 3  # fewer draws come again by chance
_SLIPS = 0.03  # of neighbours that a person leaves out of order
_SURE = np.log(1_000)
_REPEATS_TOGETHER = 12
_FAR = 5  # rows
_ALIKE = 2.5  # standard errors
_ONE_WAY = 0.9


@dataclass
class DrawOrder:
    """Under a fair shuffle, two cards are drawn as often in one order as in the other.

    pairs: [name, the name drawn next], by place in the list. This finds a sort by any key.
    keys: [key, (up, down)], by spelling, by the list and by lands, which also hold across decks.
    repeats: the copies that stand with an earlier one, and those that stand apart.
    """

    games: int = 0
    orders: set[tuple] = field(default_factory=set)  # one that comes again is no further sign
    pairs: Integers = field(default_factory=lambda: np.zeros((_NAMES_WATCHED,) * 2, np.int64))
    keys: Integers = field(default_factory=lambda: np.zeros((3, 2), np.int64))
    repeats: Integers = field(default_factory=lambda: np.zeros(2, np.int64))

    def add(self, records: Records, lands: Mask) -> None:
        """``lands`` is [deck, name]."""
        if self.games >= _GAMES_WATCHED:
            return
        telling = np.flatnonzero((records.draws[:, 1:2] != NO_CARD).any(axis=1))
        telling, new = telling[: _GAMES_WATCHED - self.games], []
        for row, cards in zip(telling, records.draws[telling].tolist(), strict=True):
            order = tuple(card for card in cards if card != NO_CARD)
            if order not in self.orders or len(order) < _TELLING_ORDER:
                new.append(row)
            self.orders.add(order)
        self.games, records = self.games + len(telling), records.take(np.array(new, np.int64))
        draws, is_land = records.draws, 1 * each_card(lands[records.deck], records.draws)
        both = draws[:, 1:] != NO_CARD
        names = np.array([draws[:, :-1][both], draws[:, 1:][both]])
        np.add.at(self.pairs, tuple(names[:, names.max(axis=0, initial=0) < _NAMES_WATCHED]), 1)
        spelled = [(a < b) - (a > b) for game in records.games for a, b in pairwise(game.draws)]
        for key, steps in enumerate(
            [np.array(spelled), np.diff(names, axis=0), np.diff(is_land)[both]]
        ):
            self.keys[key] += np.sum(steps > 0), np.sum(steps < 0)
        for game in records.games:
            if len(set(game.draws)) > 2:
                runs = 1 + sum(a != b for a, b in pairwise(game.draws))
                self.repeats += len(game.draws) - runs, runs - len(set(game.draws))

    @property
    def looks_sorted(self) -> bool:
        upper = np.triu_indices(_NAMES_WATCHED, 1)
        by_pair = _one_way(self.pairs[upper], self.pairs.T[upper])
        by_any_key = np.sum(np.logaddexp(by_pair, 0) - np.log(2))  # two names may tie
        together, apart = self.repeats
        grouped = together >= _REPEATS_TOGETHER and apart <= _SLIPS * together
        return bool(grouped or max(by_any_key, _one_way(*self.keys.T).max()) > _SURE)


def _one_way(ups: Integers, downs: Integers) -> np.ndarray:
    """The log Bayes factor of nearly always one way, over either way alike."""
    usual, slip = np.log(2 - 2 * _SLIPS), np.log(2 * _SLIPS)
    return np.logaddexp(ups * usual + downs * slip, downs * usual + ups * slip) - np.log(2)


@dataclass
class RowOrder:
    """Sorting by anything that goes with the hand makes neighbouring hands alike, never unlike.

    alike: [lag, richness, richness so many rows later], for the next row and for one further on.
    turns: [spelling, (up, down)], from one deck's row to another's, as text.
    """

    recent: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    alike: Integers = field(default_factory=lambda: np.zeros((2, 3, 3), np.int64))
    turns: Integers = field(default_factory=lambda: np.zeros((2, 2), np.int64))

    def add(self, richness: Integers) -> None:
        """Each hand's is -1, 0 or 1."""
        rows = np.concatenate([self.recent, richness + 1])
        for table, lag in zip(self.alike, (1, _FAR), strict=True):
            pairs = (3 * rows[:-lag] + rows[lag:])[max(len(self.recent) - lag, 0) :]
            table += np.bincount(pairs, minlength=9).reshape(3, 3)
        self.recent = rows[-_FAR:]

    def add_turn(self, cards: list[str], later: list[str]) -> None:
        for turns, (a, b) in zip(
            self.turns, [(cards, later), map(sorted, (cards, later))], strict=True
        ):
            turns += a < b, a > b

    @property
    def streaky(self) -> bool:
        """Neighbours are alike. Rows that were sorted a few at a time look so, as streaks do."""
        level, extremes = self._likeness(0)
        return bool(max(level, extremes) > _ALIKE and level > -_ALIKE)

    @property
    def looks_sorted(self) -> bool:
        near, far = self._likeness(0), self._likeness(1)
        steps = self.turns.sum(axis=1)
        one_way = (steps > _FAR) & (self.turns.max(axis=1) >= _ONE_WAY * steps)
        return bool(one_way.any() or (self.streaky and np.any((far > _ALIKE) & (far > near / 2))))

    def _likeness(self, lag: int) -> np.ndarray:
        """The correlations of richness and of being extreme, in standard errors."""
        table, values = self.alike[lag], np.array([[-1.0, 0, 1], [1, 0, 1]])
        pairs = max(table.sum(), 1)
        shares = (table.sum(axis=0) + table.sum(axis=1)) / (2 * pairs)
        values -= (values @ shares)[:, None]
        covariances = np.einsum("va,ab,vb->v", values, table, values) / pairs
        return covariances / np.maximum(values**2 @ shares, 1e-9) * np.sqrt(pairs)
