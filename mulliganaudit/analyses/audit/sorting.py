"""Whether the draws, or the rows, were put in some order after the deal.

These only choose a reading, so they need not be exact. To take games for sorted costs power, and
can never raise an alarm.
"""

from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, pairwise
from math import comb, factorial
from typing import Any, Self

import numpy as np

from ...core.arrays import Floats, Integers, Mask
from ...core.records import NO_CARD, Records

_NAMES_WATCHED = 64
_GAMES_WATCHED, _THEN_ONE_IN = 400, 10
_TELLING_ORDER = 3  # fewer draws come again by chance
_SLIPS = 0.03  # of neighbours that a person leaves out of order
_SURE = np.log(1_000)
_REPEATS_TOGETHER = 12
_LAGS = np.arange(1, 7)
_ALIKE, _CLEARLY = 2.5, 3.3  # standard errors
_FEWEST_TURNS = 6
_NEARLY_ALL = 0.9


@dataclass
class DrawOrder:
    """Under a fair shuffle, all orders of a game's draws are equally likely.

    pairs: [name, the name drawn next], by place in the list. This finds a sort by any key.
    keys: [key, (up, down)], by spelling, by the list and by lands, which also hold across decks.
    tidy: [way, (games, those that are tidy, their chances)]: wholly in order of spelling or of the
        list, or with all lands side by side. This finds a share of games that were sorted.
    repeats: the copies that stand with an earlier one, and those that stand apart.
    """

    pairs: Floats = field(default_factory=partial(np.zeros, (_NAMES_WATCHED, _NAMES_WATCHED)))
    keys: Floats = field(default_factory=partial(np.zeros, (3, 2)))
    tidy: Floats = field(default_factory=partial(np.zeros, (2, 3)))
    repeats: Floats = field(default_factory=partial(np.zeros, 2))
    one_source_is_sorted: bool = False
    only_counted: bool = False  # some source never gave an order
    _games: int = 0
    _orders: set[tuple] = field(default_factory=set)  # one that comes again is no further sign

    def add(self, records: Records, lands: Mask) -> None:
        """``lands`` is [deck, name]."""
        rows = np.flatnonzero((records.draws[:, 1:2] != NO_CARD).any(axis=1))
        number, self._games = self._games + np.arange(len(rows)), self._games + len(rows)
        rows = rows[(number < _GAMES_WATCHED) | (number % _THEN_ONE_IN == 0)]
        for row, cards in zip(rows.tolist(), records.draws[rows].tolist(), strict=True):
            order = tuple(card for card in cards if card != NO_CARD)
            if order not in self._orders or len(order) < _TELLING_ORDER:
                is_land = lands[records.deck[row]].tolist()
                self._add(order, records.games[row].draws, [is_land[card] for card in order])
            if len(self._orders) < _GAMES_WATCHED:
                self._orders.add(order)

    def _add(self, order: Any, spelled: Any, is_land: Any) -> None:
        for card, after in pairwise(order):
            if max(card, after) < _NAMES_WATCHED:
                self.pairs[card, after] += 1
        steps = [
            (sum(a < b for a, b in pairwise(key)), sum(a > b for a, b in pairwise(key)))
            for key in (spelled, order, is_land)
        ]
        self.keys += steps
        names, runs, lands = len(set(order)), sum(steps[1]) + 1, sum(is_land)
        if names > 2:
            self.repeats += len(order) - runs, runs - names
        if names > 4:  # the chance is as high as it would be if copies came together
            self.tidy[0] += 1, 0 in (*steps[0], *steps[1]), 4 / factorial(min(names, 20))
        if 1 < lands < len(order) - 1:
            side_by_side = sum(land for land, _ in groupby(is_land)) == 1
            self.tidy[1] += 1, side_by_side, (len(order) - lands + 1) / comb(len(order), lands)

    def merge(self, other: Self) -> None:
        self.one_source_is_sorted |= other.one_source_is_sorted or other._evidence > 2 * _SURE
        self.only_counted |= other.only_counted
        for name in ("pairs", "keys", "tidy", "repeats"):
            setattr(self, name, getattr(self, name) + getattr(other, name))

    @property
    def looks_sorted(self) -> bool:
        (together, apart), (games, tidy, chance) = self.repeats, self.tidy.T
        grouped = together >= _REPEATS_TOGETHER and apart <= _SLIPS * together
        many = (tidy > chance + 5 * np.sqrt(chance) + 3) & (
            tidy > [2 * chance[0], _NEARLY_ALL * games[1]]
        )
        return bool(self.one_source_is_sorted or grouped or many.any() or self._evidence > _SURE)

    @property
    def _evidence(self) -> float:
        met = np.nonzero(np.triu(self.pairs + self.pairs.T, 1))
        by_pair = _one_way(self.pairs[met], self.pairs.T[met])
        by_any_key = np.sum(np.logaddexp(by_pair, 0) - np.log(2))  # two names may tie
        return float(max(by_any_key, _one_way(*self.keys.T).max()))


def _one_way(ups: Floats, downs: Floats) -> Floats:
    """The log Bayes factor of nearly always one way, over either way alike."""
    usual, slip = np.log(2 - 2 * _SLIPS), np.log(2 * _SLIPS)
    return np.logaddexp(ups * usual + downs * slip, downs * usual + ups * slip) - np.log(2)


@dataclass
class RowOrder:
    """A hand that depends on the last is like it or unlike it, and that fades with each row.

    Sorting leaves other marks: rows further apart are alike too, or the hands rise and start again.

    alike: [lag, richness, richness so many rows later]
    turns: [spelling, (up, down)], from one deck's row to another's, as text.
    """

    alike: Floats = field(default_factory=partial(np.zeros, (len(_LAGS), 3, 3)))
    turns: Floats = field(default_factory=partial(np.zeros, (2, 2)))
    _recent: Integers = field(default_factory=lambda: np.zeros(0, np.int8))

    def add(self, richness: Integers) -> None:
        """Each hand's is -1, 0 or 1."""
        rows = np.concatenate([self._recent, richness.astype(np.int8) + 1])
        for table, lag in zip(self.alike, _LAGS, strict=True):
            pairs = (3 * rows[:-lag] + rows[lag:])[max(len(self._recent) - lag, 0) :]
            table += np.bincount(pairs, minlength=9).reshape(3, 3)
        self._recent = rows[-_LAGS[-1] :]

    def add_turn(self, cards: list[str], later: list[str]) -> None:
        self.turns += [(a < b, a > b) for a, b in ((cards, later), (sorted(cards), sorted(later)))]

    def merge(self, other: Self) -> None:
        self.alike, self.turns = self.alike + other.alike, self.turns + other.turns

    @property
    def streaky(self) -> bool:
        """Neighbours are alike. Rows that were sorted loosely look so, as streaks do."""
        level, extremes = self._correlations[0] * np.sqrt(self.alike[0].sum())
        return bool(max(level, extremes) > _ALIKE and level > -_ALIKE)

    @property
    def looks_sorted(self) -> bool:
        (near, *far), pairs = self._correlations, self.alike.sum(axis=(1, 2))
        noise = 1 / np.sqrt(np.maximum(pairs, 1))
        lasting = far > np.maximum(
            _CLEARLY * noise[1:, None], np.minimum(near**2 + abs(near) / 2, 0.5)
        )
        steps = self.alike[0] - self.alike[0].T
        rising = abs(steps[0, 1] + steps[1, 2] + steps[2, 0]) / max(pairs[0], 1)
        turns = self.turns.sum(axis=1)
        one_way = (turns >= _FEWEST_TURNS) & (self.turns.max(axis=1) >= _NEARLY_ALL * turns)
        return bool(
            lasting.any() or one_way.any() or rising > max(_CLEARLY * noise[0], abs(near).max() / 2)
        )

    @property
    def _correlations(self) -> Floats:
        """[lag, (of richness, of being extreme)]"""
        tables = self.alike / np.maximum(self.alike.sum(axis=(1, 2), keepdims=True), 1)
        shares, values = (
            (tables.sum(axis=1) + tables.sum(axis=2)) / 2,
            np.array([[-1, 0, 1], [1, 0, 1]]),
        )
        centred = values - (shares @ values.T)[..., None]
        variances = np.einsum("lva,la->lv", centred**2, shares)
        return np.einsum("lva,lab,lvb->lv", centred, tables, centred) / np.maximum(variances, 1e-9)
