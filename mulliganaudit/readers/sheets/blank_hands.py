"""Blank rows among hand counts, which may stand for hands that were rejected.

To pass over them would leave only kept hands. Sorting may have put them at the foot of the sheet.
Only rows whose numbers run on from the last game are sure not to have been played yet.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Integers
from ...limits import MAX_HANDS
from ..cells import number_or_none
from .batch import Column, TableBatch

_STRAY_LINES = 2  # so many empty lines mean nothing


def with_rejected_hands(tables: Iterator[TableBatch]) -> Iterator[tuple[TableBatch, bool]]:
    """The tables in pieces, each with whether its blank rows are games."""
    foot: list[TableBatch] = []
    empty_lines, last = _EmptyLines(), np.zeros(0, np.int64)
    for table in filter(len, tables):
        blank = table.columns["hits"].blank()
        if "count" in table.columns:
            yield table.without(blank & table.columns["count"].blank()), True
            yield table.without(~blank | ~table.columns["count"].blank()), False
            continue
        at_foot = np.logical_and.accumulate(blank[::-1])[::-1]
        if not at_foot.all():
            yield from ((earlier, True) for earlier in foot)
            yield empty_lines.filled_in(table.without(at_foot)), True
            foot = []
            last = _numbers(table.take(np.flatnonzero(~at_foot)[-1:]))
        if at_foot.any():
            foot.append(table.take(at_foot))
            empty_lines.last = int(table.lines[-1])
    numbers = np.concatenate([last, *map(_numbers, foot)])
    yield from ((piece, bool(len(last) and any(np.diff(numbers) != 1))) for piece in foot)


def _numbers(table: TableBatch) -> Integers:
    return table.captions.map(lambda cell: number_or_none(cell) or 0, np.int64)


class _EmptyLines:
    """Each becomes a blank row with the setting of the next, unless all rows are spaced apart."""

    def __init__(self) -> None:
        self.last, self.gaps, self.has_neighbours = 0, 0, False

    def filled_in(self, table: TableBatch) -> TableBatch:
        steps = np.diff(table.lines, prepend=self.last or table.lines[0])
        missing = np.minimum(table.empty_above, np.maximum(steps - 1, 0)).clip(0, MAX_HANDS)
        self.last, self.gaps = int(table.lines[-1]), self.gaps + int(np.sum(missing > 0))
        self.has_neighbours |= bool((steps == 1).any())
        if self.gaps <= _STRAY_LINES or not self.has_neighbours or not missing.any():
            return table
        rows = np.repeat(np.arange(len(table)), missing + 1)
        above = np.cumsum(missing + 1)[rows] - 1 - np.arange(len(rows))
        longer = table.take(rows)
        hits = longer.columns["hits"]
        blanked = Column([*hits.cells, ""], np.where(above, len(hits.cells), hits.codes))
        return replace(
            longer, lines=longer.lines - above, columns={**longer.columns, "hits": blanked}
        )
