"""How often each thing was seen, in each group of games. Every command counts into this."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .arrays import Integers, distinct, totals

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


class Tally:
    """Counts and sums under named views, with a row for each group. Tallies pickle, and merge.

    What is counted is usually an ``Observation``. Sums hold what has too many values to count,
    such as the log likelihoods of whole records.
    """

    def __init__(self, groups: dict[Group, int] | None = None) -> None:
        self.groups = {} if groups is None else groups  # several tallies may share their rows
        self._views: dict[Hashable, _View] = {}
        self._sums: dict[Hashable, NDArray[Any]] = {}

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

    @property
    def views(self) -> list[Any]:
        return [*self._views, *self._sums]

    def __getitem__(self, view: Hashable) -> Counts:
        if view in self._views:
            return self._views[view].counts(len(self.groups))
        return Counts((), _NONE, _NONE, _NONE, len(self.groups))

    def sums(self, view: Hashable) -> NDArray[Any]:
        """[group, ...]; a zero for each group where nothing was added."""
        sums = self._sums.get(view, np.zeros(0, np.int64))
        missing = np.zeros((len(self.groups) - len(sums), *sums.shape[1:]), sums.dtype)
        return np.concatenate([sums, missing]) if len(missing) else sums

    def merge(
        self,
        other: Self,
        into: Sequence[Group] | None = None,
        *,
        only: NDArray[np.bool_] | None = None,
        views: Iterable[Any] | None = None,
    ) -> None:
        """Add another tally, or ``only`` some of its groups.

        into: the group here for each of its groups, if not the one of the same name.
        views: those that are wanted, if not all.
        """
        rows = self.numbers(other.groups if into is None else into)
        only = np.ones(len(rows), bool) if only is None else only
        for view in other.views if views is None else views:
            if view in other._sums:
                self.add_sums(view, other.sums(view)[only], rows[only])
            elif counts := other[view]:
                chosen = only[counts.group]
                group = rows[counts.group[chosen]]
                self.add(view, counts.seen, counts.cell[chosen], counts.games[chosen], group)

    def of_group(self, group: Group) -> "Tally":
        """One group's games, at a cost that does not grow with the other groups."""
        row, own = self.groups[group], Tally()
        own.numbers([EVERYONE])
        for view in self._views:
            counts = self[view]
            entries = slice(*np.searchsorted(counts.group, [row, row + 1]))
            seen = [counts.seen[cell] for cell in counts.cell[entries].tolist()]
            own.add(view, seen, np.arange(len(seen)), counts.games[entries], 0)
        own._sums = {view: sums[row : row + 1] for view, sums in self._sums.items()}
        return own
