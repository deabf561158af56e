"""What readers yield: batches of rows of one kind, a column an array."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .deck import Deck

Integers = NDArray[np.int64]
Objects = NDArray[np.object_]

HIDDEN = -1  # the ``hits`` of a first hand that was rejected and not logged


@dataclass(frozen=True, kw_only=True)
class Rows:
    """Every array has one entry a row.

    counts: how many games each row stands for.
    labels: the other columns as text, by normalised name, for ``--where``, ``--by`` and ``--time``.
    ordered: the rows are single games in the order of the file, not counted or tallied.
    columns: every name that could be asked for as a label, to suggest after a misspelt one.
    """

    file: str
    lines: Integers
    counts: Integers
    labels: Mapping[str, Objects] = field(default_factory=dict)
    ordered: bool = True
    columns: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, chosen: NDArray[Any] | slice) -> Self:
        """The rows picked by a mask, by indices or by a slice."""
        columns = {column.name: getattr(self, column.name) for column in fields(self)}
        arrays: dict[str, Any] = {
            name: values[chosen]
            for name, values in columns.items()
            if isinstance(values, np.ndarray)
        }
        labels = {name: values[chosen] for name, values in self.labels.items()}
        return replace(self, labels=labels, **arrays)

    def groups(self, by: Sequence[str]) -> Iterator[tuple[str, Self]]:
        for name, rows in self.members(by).items():
            yield name, self.take(rows)

    def members(self, by: Sequence[str]) -> dict[str, Integers]:
        """The rows of each group by some label columns, whose values a slash joins to its name."""
        members: dict[tuple[str, ...], list[int]] = {}
        for row, values in enumerate(zip(*(self.labels[name] for name in by), strict=True)):
            members.setdefault(values, []).append(row)
        return {"/".join(values): np.array(rows) for values, rows in members.items()}


@dataclass(frozen=True, kw_only=True)
class Repeats(Rows):
    scenarios: Objects  # of Scenario
    repeats: Integers


@dataclass(frozen=True, kw_only=True)
class Positions(Rows):
    scenarios: Objects  # of Scenario
    positions: Objects  # of tuples: each returned card's place from the top, 0 if deeper


@dataclass(frozen=True, kw_only=True)
class HandCounts(Rows):
    """Of ``in_deck`` marked cards, ``hits`` were in the first hand."""

    deck_size: Integers
    in_deck: Integers
    hand: Integers
    hits: Integers  # HIDDEN only where kept_only
    kept_only: NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True)
class Shuffles(Rows):
    """Whole decks, top card first."""

    deck: Deck  # the starting order
    orders: NDArray[np.int16]  # each card as the index of its name in ``deck.counts``


@dataclass(frozen=True, kw_only=True)
class Games(Rows):
    games: Objects  # of Game


def objects(values: Sequence[object]) -> Objects:
    """A one-dimensional array, even of tuples, which ``np.array`` would spread into rows."""
    return np.fromiter(values, dtype=object, count=len(values))
