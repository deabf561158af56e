"""A batch of a table's rows, held so that each distinct cell of a column is parsed only once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...core.arrays import Integers, Mask, objects
from ...errors import InputError, at_line
from ..cells import as_label, as_whole_number
from ..mulligan_marks import mulligans_in


@dataclass(frozen=True)
class Column:
    """Row ``i`` holds ``cells[codes[i]]``. An empty cell is ``""``."""

    cells: Sequence[Any]
    codes: Integers

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        codes = {cell: code for code, cell in enumerate(dict.fromkeys(values))}
        return cls(list(codes), np.fromiter(map(codes.__getitem__, values), np.int64, len(values)))

    def take(self, chosen: NDArray[Any]) -> Self:
        used, codes = np.unique(self.codes[chosen], return_inverse=True)
        return type(self)([self.cells[code] for code in used], codes)

    def joined(self, other: Self) -> Self:
        codes = np.append(self.codes, other.codes + len(self.cells))
        return type(self)([*self.cells, *other.cells], codes)

    def map(self, convert: Callable[[Any], Any], dtype: DTypeLike = object) -> NDArray[Any]:
        return np.fromiter(map(convert, self.cells), dtype, len(self.cells))[self.codes]

    def blank(self) -> Mask:
        return self.map(lambda cell: isinstance(cell, str) and not as_label(cell), bool)


@dataclass(frozen=True)
class TableBatch:
    """columns: those that the header's kind and the labels need, by name.
    captions: each row's first cell that is not empty, where the word "Total" would stand.
    indented: the rows whose first cell is empty.
    empty_above: the empty lines just above each row.
    headings: for errors, those of the columns that are not named after their roles.
    decimal_comma: the file may come from a country that writes one as 1,000.
    """

    file: str
    lines: Integers
    columns: Mapping[str, Column]
    captions: Column
    indented: Mask
    decimal_comma: bool = False
    empty_above: Any = 0
    headings: Mapping[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.lines)

    def without(self, rows: Mask) -> Self:
        return self.take(~rows) if rows.any() else self

    def take(self, rows: NDArray[Any]) -> Self:
        return replace(
            self,
            lines=self.lines[rows],
            columns={name: column.take(rows) for name, column in self.columns.items()},
            captions=self.captions.take(rows),
            indented=self.indented[rows],
            empty_above=np.broadcast_to(self.empty_above, len(self))[rows],
        )

    def joined(self, other: Self) -> Self:
        return replace(
            self,
            lines=np.append(self.lines, other.lines),
            columns={name: c.joined(other.columns[name]) for name, c in self.columns.items()},
            captions=self.captions.joined(other.captions),
            indented=np.append(self.indented, other.indented),
            empty_above=0,
        )

    def error(self, row: int | np.integer, problem: str) -> InputError:
        return at_line(self.file, int(self.lines[row]), problem)

    def parse(
        self, name: str, convert: Callable[[Any], Any], blank: Any = None, dtype: DTypeLike = object
    ) -> NDArray[Any]:
        """A column's values. ``blank`` stands for an empty cell, or for all if there is no column.

        An empty cell is an error in a column of numbers that has no ``blank``.
        """
        if name not in self.columns:
            return objects([blank]).astype(dtype).repeat(len(self))
        column, values = self.columns[name], []
        for code, cell in enumerate(column.cells):
            try:
                if not isinstance(cell, str) or as_label(cell):
                    values.append(convert(cell))
                elif blank is None and dtype is not object:
                    raise InputError("the cell is empty. Fill it in, or delete the row.")
                else:
                    values.append(blank)
            except InputError as error:
                first = np.argmax(column.codes == code)
                raise self.error(
                    first, f"in the column {self.headings.get(name, name)}, {error}"
                ) from error
        return np.fromiter(values, dtype, len(values))[column.codes]

    def mulligans(self, marks: Mapping[str, str]) -> Integers | None:
        columns = ((mark, self.columns[name]) for name, mark in marks.items())
        return mulligans_in([(mark, column.cells, column.codes) for mark, column in columns])

    def games_in(self, cell: object) -> int:
        return as_whole_number(cell, decimal_comma=self.decimal_comma)

    def counts(self) -> Integers:
        """How many games each row stands for."""
        return self.parse("count", self.games_in, None if "count" in self.columns else 1, np.int64)
