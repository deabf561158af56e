"""What readers yield: batches of rows of one kind, a column an array."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .arrays import Integers, Objects, objects
from .deck import Deck
from .records import Records
from .statistic import Observation
from .tally import Group

# A count of cards kept or bottomed does not show a free mulligan.
NONE_PAID, NO_MULLIGAN, MULLIGANED = range(3)


@dataclass(frozen=True, kw_only=True)
class Rows:
    """Every array has one entry a row.

    counts: how many games each row stands for.
    labels: the other columns as text, by normalised name, for ``--where``, ``--by`` and ``--time``.
    ordered: the rows are single games in the order of the file, not counted or tallied.
    columns: every name that could be asked for as a label, to suggest after a misspelt one.
    keys: where the rows sum up games that have ids, the keys in those ids.
    mulligans: what other columns say of a mulligan beside each hand, if there are any.
    """

    file: str
    lines: Integers
    counts: Integers
    labels: Mapping[str, Objects] = field(default_factory=dict)
    ordered: bool = True
    columns: tuple[str, ...] = ()
    keys: NDArray[np.uint64] | None = None
    mulligans: Integers | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def has_modes(self) -> bool:
        """Whether they are records from a client, which may deal differently in each mode."""
        return False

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

    def groups(self, by: Sequence[str]) -> tuple[list[Group], Integers]:
        """The groups by some label columns, and which of them each row is in."""
        if not by:
            return [()], np.zeros(len(self), np.int64)
        found: dict[Group, int] = {}
        values = zip(*(self.labels[name] for name in by), strict=True)
        which = np.array([found.setdefault(group, len(found)) for group in values], np.int64)
        return list(found), which


@dataclass(frozen=True, kw_only=True)
class Outcomes(Rows):
    """Games of which one kind of statistic was written down. Row i showed ``seen[cell[i]]``."""

    seen: Sequence[Observation]
    cell: Integers

    @property
    def observations(self) -> Objects:
        return objects(self.seen)[self.cell]

    def take(self, chosen: NDArray[Any] | slice) -> Self:
        rows = super().take(chosen)
        used, cell = np.unique(rows.cell, return_inverse=True)
        return replace(rows, seen=[self.seen[place] for place in used.tolist()], cell=cell)


@dataclass(frozen=True, kw_only=True)
class Shuffles(Rows):
    """Whole decks, top card first."""

    deck: Deck  # the starting order
    orders: NDArray[np.int16]  # each card as the index of its name in ``deck.counts``


@dataclass(frozen=True, kw_only=True)
class Games(Rows):
    records: Records
    draws_in_order: bool = True  # or else they were only counted

    @property
    def games(self) -> Objects:
        return self.records.games

    def take(self, chosen: NDArray[Any] | slice) -> Self:
        return replace(super().take(chosen), records=self.records.take(chosen))

    @property
    def has_modes(self) -> bool:
        return "mode" in self.labels


@dataclass(frozen=True)
class Listing:
    """The outcomes of a published tally, each with the least and the most that is fair.

    cards: where the outcomes are places in a deck, the cards whose places were tallied.
    """

    names: tuple[str, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]
    cards: tuple[str, ...] = ()

    @classmethod
    def of_places(cls, deck_size: int, cards: tuple[str, ...], top: int | None = None) -> Self:
        top = top or deck_size
        deeper = top < deck_size
        names = [f"place {place + 1}" for place in range(top)] + ["a deeper place"] * deeper
        chances = (1 / deck_size,) * top + (1 - top / deck_size,) * deeper
        return cls(tuple(names), chances, chances, cards)


@dataclass(frozen=True, kw_only=True)
class Tallies(Rows):
    """A row is a whole table [card, outcome], whose cards all come from the same games."""

    listing: Listing
    tables: Integers


@dataclass(frozen=True, kw_only=True)
class Misdeals(Rows):
    """Shuffles that lost, doubled or changed a card."""

    problems: Objects  # of str
