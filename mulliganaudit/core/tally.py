"""How often each thing was seen, in each group of games. Every command counts into this."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .arrays import Integers, distinct, joined, spread, totals

Group = tuple[str, ...]  # its value in each column that the games are grouped by
EVERYONE: Group = ()

_CELL_BITS = 32
_LOOSE_ENTRIES = 2**14
_NONE = np.zeros(0, np.int64)


@dataclass(frozen=True)
class Counts:
    """One view of a tally. Entry i: ``games[i]`` games of ``group[i]`` showed ``seen[cell[i]]``.

    The entries are distinct and in order of group, and everything in ``seen`` has some.
    """

    seen: Sequence[Any]
    group: Integers
    cell: Integers
    games: Integers
    groups: int

    def __bool__(self) -> bool:
        return len(self.games) > 0

    def pooled(self) -> dict[Any, int]:
        """The games that showed each thing, over all groups."""
        games = totals(self.cell, len(self.seen), self.games)
        return dict(zip(self.seen, games.tolist(), strict=True))

    def by_group(self, values: Any = None) -> NDArray[Any]:
        """Each group's games, or its sum over them of a value for each thing seen."""
        each = self.games if values is None else self.games * np.array(values, float)[self.cell]
        return totals(self.group, self.groups, each)


class _View:
    """Entries are kept loose, and sorted into the rest once they are as many."""

    def __init__(self) -> None:
        self.cells: dict[Hashable, int] = {}
        self._keys: list[Integers] = []  # the group, then the cell, in one number
        self._games: list[Integers] = []
        self._loose = 0
        self._counts: Counts | None = None

    def add(self, seen: Sequence[Hashable], cell: Integers, games: Any, group: Any) -> None:
        own = np.array([self.cells.setdefault(each, len(self.cells)) for each in seen], np.int64)
        cell, games, group = np.broadcast_arrays(cell, games, group)
        firsts, entry = distinct([group, cell])
        self._keys.append(group[firsts] << _CELL_BITS | own[cell[firsts]])
        self._games.append(totals(entry, len(firsts), games))
        self._loose, self._counts = self._loose + len(firsts), None
        if self._loose > max(_LOOSE_ENTRIES, 2 * len(self._keys[0])):
            self._sort()

    def counts(self, groups: int) -> Counts:
        if self._counts is None or self._counts.groups != groups:
            self._sort()
            group, cell = np.divmod(self._keys[0], 2**_CELL_BITS)
            self._counts = _used(list(self.cells), group, cell, self._games[0], groups)
        return self._counts

    def _sort(self) -> None:
        keys, entry = np.unique(np.concatenate([_NONE, *self._keys]), return_inverse=True)
        games = totals(entry, len(keys), np.concatenate([_NONE, *self._games]))
        self._keys, self._games, self._loose = [keys[games > 0]], [games[games > 0]], 0


def _used(seen: Sequence[Any], group: Any, cell: Integers, games: Integers, groups: int) -> Counts:
    used = np.bincount(cell, minlength=len(seen)) > 0
    kept = [seen[place] for place in np.flatnonzero(used).tolist()]
    return Counts(kept, group, (np.cumsum(used) - 1)[cell], games, groups)


class _List:
    """Batches of columns, of which the first is the group. They are joined when they are read."""

    def __init__(self) -> None:
        self._batches: list[Sequence[NDArray[Any]]] = []
        self._by_group: tuple[Integers, Integers] | None = None

    def add(self, columns: Sequence[NDArray[Any]]) -> None:
        self._batches.append(columns)
        self._by_group = None

    @property
    def columns(self) -> Sequence[NDArray[Any]]:
        if len(self._batches) > 1:
            self._batches = [list(map(joined, zip(*self._batches, strict=True)))]
        return self._batches[0]

    def group(self, row: int) -> list[NDArray[Any]]:
        if self._by_group is None:
            order = np.argsort(self.columns[0], kind="stable")
            self._by_group = order, self.columns[0][order]
        order, groups = self._by_group
        own = order[slice(*np.searchsorted(groups, [row, row + 1]))]
        return [column[own] for column in self.columns]


class Tally:
    """All that is kept of some games, under named views, with a row for each group.

    Everything in it adds up, so that tables, files and workers combine by ``merge``. There are:
    counts of things seen, such as observations; sums, of what has too many values to count;
    tables, which are sums that only a few groups have; and lists, with an entry for each game.
    """

    def __init__(self) -> None:
        self.groups: dict[Group, int] = {}
        self._views: dict[Hashable, _View] = {}
        self._sums: dict[Hashable, NDArray[Any]] = {}
        self._tables: dict[Hashable, dict[int, NDArray[Any]]] = {}
        self._lists: dict[Hashable, _List] = {}

    def numbers(self, groups: Iterable[Group]) -> Integers:
        """Each group's row, which a new one is given."""
        known = self.groups
        return np.array([known.setdefault(group, len(known)) for group in groups], np.int64)

    def add(
        self, view: Hashable, seen: Sequence[Hashable], cell: Integers, games: Any, group: Any
    ) -> None:
        """For each i, ``games[i]`` more games of row ``group[i]`` showed ``seen[cell[i]]``."""
        if len(cell):
            self._views.setdefault(view, _View()).add(seen, cell, games, group)

    def add_sums(self, view: Hashable, values: NDArray[Any], group: Integers) -> None:
        """For each i, add ``values[i]`` to the row ``group[i]``. Longer values widen the rows."""
        parts = [totals(group, len(self.groups), values)]
        parts += [self._sums[view]] if view in self._sums else []
        self._sums[view] = np.zeros(np.max([part.shape for part in parts], axis=0), parts[0].dtype)
        for part in parts:
            self._sums[view][tuple(map(slice, part.shape))] += part

    def add_table(self, view: Hashable, table: NDArray[Any], group: int) -> None:
        tables = self._tables.setdefault(view, {})
        tables[group] = tables.get(group, 0) + table

    def add_to_list(self, view: Hashable, columns: Sequence[Any], group: Integers) -> None:
        """A column may be one value for all the games."""
        if len(group):
            self._lists.setdefault(view, _List()).add(np.broadcast_arrays(group, *columns))

    @property
    def views(self) -> list[Any]:
        return [*self._views, *self._sums, *self._tables]

    def __getitem__(self, view: Hashable) -> Counts:
        if view in self._views:
            return self._views[view].counts(len(self.groups))
        return Counts((), _NONE, _NONE, _NONE, len(self.groups))

    def sums(self, view: Hashable) -> NDArray[Any]:
        """[group, ...]; a zero for each group where nothing was added."""
        sums = self._sums.get(view, np.zeros(0, np.int64))
        missing = np.zeros((len(self.groups) - len(sums), *sums.shape[1:]), sums.dtype)
        return np.concatenate([sums, missing]) if len(missing) else sums

    def total(self, view: Hashable) -> int:
        """Of a sum of games, over all groups."""
        return sum(self.sums(view).tolist())

    def tables(self, view: Hashable) -> dict[int, NDArray[Any]]:
        """By the row of each group that has one."""
        return self._tables.get(view, {})

    def listed(self, view: Hashable) -> Sequence[NDArray[Any]]:
        """Each entry's group and then its columns, in the order of the games; or else nothing."""
        return self._lists[view].columns if view in self._lists else ()

    def merge(self, other: Self, into: Sequence[Group] | None = None) -> None:
        """``into`` is the group here for each of the other's, if not the one of the same name."""
        rows = self.numbers(other.groups if into is None else into)
        for view in other._views:
            counts = other[view]
            self.add(view, counts.seen, counts.cell, counts.games, rows[counts.group])
        for view in other._sums:
            self.add_sums(view, other.sums(view), rows)
        for view, tables in other._tables.items():
            for row, table in tables.items():
                self.add_table(view, table, int(rows[row]))
        for view in other._lists:
            group, *columns = other.listed(view)
            self.add_to_list(view, columns, spread(rows, group))

    def pooled(self) -> "Tally":
        """All the games as one group. Nothing may be added to the result."""
        if len(self.groups) == 1:
            return self
        pooled = Tally()
        pooled.merge(self, [EVERYONE] * len(self.groups))
        return pooled

    def of_group(self, group: Group) -> "Tally":
        """One group's games, at a cost that does not grow with the other groups."""
        row, own = self.groups[group], Tally()
        own.numbers([EVERYONE])
        for view in self._views:
            counts = self[view]
            entries = slice(*np.searchsorted(counts.group, [row, row + 1]))
            seen = [counts.seen[cell] for cell in counts.cell[entries].tolist()]
            own.add(view, seen, np.arange(len(seen)), counts.games[entries], 0)
        own._sums = {view: self.sums(view)[row : row + 1] for view in self._sums}
        own._tables = {view: {0: t[row]} for view, t in self._tables.items() if row in t}
        for view, entries_of in self._lists.items():
            groups, *columns = entries_of.group(row)
            own.add_to_list(view, columns, np.zeros_like(groups))
        return own
