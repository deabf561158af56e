"""A table's cells by column, held so that each distinct cell is parsed only once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...core.arrays import Coded, Integers, Mask, spread, take
from ...errors import InputError, at_line
from ..cells import as_whole_number, is_empty
from ..mulligan_marks import mulligans_in


def is_blank(column: Coded[Any]) -> Mask:
    return column.map(lambda cell: isinstance(cell, str) and is_empty(cell), bool)


@dataclass(frozen=True)
class TableBatch:
    """columns: those that the header's kind and the labels need, by name. An empty cell is "".
    captions: each row's first cell that is not empty, where the word "Total" would stand.
    indented: the rows whose first cell is empty.
    empty_lines: the numbers of the lines that hold nothing.
    headings: for errors, those of the columns that are not named after their roles.
    decimal_comma: the file may come from a country that writes one as 1,000.
    """

    file: str
    lines: Integers
    columns: Mapping[str, Coded[Any]]
    captions: Coded[Any]
    indented: Mask
    decimal_comma: bool = False
    empty_lines: Sequence[int] = ()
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
            indented=take(self.indented, rows),
        )

    def with_columns(self, **columns: Coded[Any]) -> Self:
        return replace(self, columns={**self.columns, **columns})

    @classmethod
    def join(cls, tables: Sequence[Self]) -> Self:
        """Parts of one table, with the rows in the order of their lines."""
        if len(tables) == 1:
            return tables[0]
        whole = replace(
            tables[0],
            lines=np.concatenate([table.lines for table in tables]),
            columns={n: _joined([table.columns[n] for table in tables]) for n in tables[0].columns},
            captions=_joined([table.captions for table in tables]),
            indented=np.concatenate([table.indented for table in tables]),
            empty_lines=[line for table in tables for line in table.empty_lines],
        )
        in_order = (whole.lines[1:] > whole.lines[:-1]).all()
        return whole if in_order else whole.take(np.argsort(whole.lines, kind="stable"))

    def error(self, row: int | np.integer, problem: str) -> InputError:
        return at_line(self.file, int(self.lines[row]), problem)

    def parse(
        self, name: str, convert: Callable[[Any], Any], blank: Any = None, dtype: DTypeLike = object
    ) -> NDArray[Any]:
        """A column's values. ``blank`` stands for an empty cell, or for all if there is no column.

        An empty cell is an error in a column of numbers that has no ``blank``.
        """
        if name not in self.columns:
            return np.broadcast_to(np.fromiter([blank], dtype), len(self))
        column, values = self.columns[name], []
        for code, cell in enumerate(column.values):
            try:
                if not isinstance(cell, str) or not is_empty(cell):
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
        return spread(np.fromiter(values, dtype, len(values)), column.codes)

    def mulligans(self, marks: Mapping[str, str]) -> Integers:
        return mulligans_in([(mark, self.columns[name]) for name, mark in marks.items()], len(self))

    def games_in(self, cell: object) -> int:
        return as_whole_number(cell, decimal_comma=self.decimal_comma)

    def counts(self) -> Integers:
        """How many games each row stands for."""
        return self.parse("count", self.games_in, None if "count" in self.columns else 1, np.int64)

    def origins(self) -> dict[str, Any]:
        """The fields of ``Rows`` that say where these came from."""
        files = Coded.repeated(self.file, len(self))
        return {"files": files, "lines": self.lines, "counts": self.counts()}


def _joined(columns: Sequence[Coded[Any]]) -> Coded[Any]:
    whole: Coded[Any] = Coded.join(columns)
    return Coded.repeated(whole.values[0], len(whole)) if len(whole.values) == 1 else whole
