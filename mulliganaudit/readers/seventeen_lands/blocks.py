"""The needed columns of a 17lands file or DataFrame, a block of rows at a time.

pyarrow parses each block, on threads. Its own streaming reader is not used: it reads far ahead,
which costs memory, and it neither numbers lines nor goes on after a bad cell.
"""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from ...core.arrays import Integers
from ...errors import InputError
from ...parallel import on_threads
from ..cells import as_label
from ..streams import TextStream, line_ends
from .layout import CardColumns, lines_above_header

_Summary = TypeVar("_Summary")
Numbers = NDArray[np.float32]

BLOCK_BYTES = 2**23  # smaller blocks spend their time on setting up hundreds of columns
_FRAME_ROWS = 4096
_MOST_THREADS = 4  # each holds some 50 MB, and one thread can unpack for no more
_MOST_BROKEN = 1_000  # in one block; with more, the header is not that of these rows


@dataclass(frozen=True)
class Cells:
    """A block's rows. A cell that is no number is NaN.

    line_count: the lines in the block; ``lines`` and ``broken`` count from 0 within it.
    in_hand, in_deck: copies, by card and row.
    texts: the columns that were asked for as text, by place.
    broken: the lines with the wrong number of columns.
    """

    line_count: int
    lines: Integers
    in_hand: Numbers
    in_deck: Numbers
    mulligans: Numbers
    texts: dict[int, pa.Array]
    broken: Sequence[int] = ()

    @classmethod
    def of(cls, layout: CardColumns, numbers: Numbers, texts: dict[int, pa.Array]) -> Self:
        """A block with a row on every line, from its ``layout.numbers`` by column and row."""
        rows = numbers.shape[1]
        in_hand, in_deck = np.split(numbers[:-1], [len(layout.in_hand)])
        return cls(rows, np.arange(rows), in_hand, in_deck, numbers[-1], texts)


class CsvTable:
    def __init__(self, text: TextStream) -> None:
        above = lines_above_header(text.head) or 0
        header = [text.binary.readline().decode() for _ in range(above + 1)][-1]
        self._delimiter = max(",;\t", key=header.count)
        self._file = text.binary
        self.name = text.name
        self.layout = CardColumns.of(text.name, self._split(header))
        self.first_line = above + 2
        self.first_row = "".join(text.head.splitlines()[above : above + 2])

    def map_blocks(
        self, summarise: Callable[[Cells], _Summary], texts: list[int]
    ) -> Iterator[_Summary]:
        """``summarise`` each block, in order, with few blocks in memory at once."""
        types = dict.fromkeys(map(str, self.layout.numbers), pa.float32())
        types |= dict.fromkeys(map(str, texts), pa.string())
        names = list(map(str, range(self.layout.width)))
        settings = (
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**30),
            pa.csv.ParseOptions(delimiter=self._delimiter),
            pa.csv.ConvertOptions(include_columns=list(types), column_types=types, null_values=[]),
        )

        def work(block: bytes) -> _Summary:
            block += b"" if block.endswith(b"\n") else b"\n"
            return summarise(self._parse(block, texts, settings) or self._by_line(block, texts))

        blocks = iter(lambda: self._file.read(BLOCK_BYTES) + self._file.readline(), b"")
        jobs = (partial(work, block) for block in blocks)
        return on_threads(jobs, min(pa.cpu_count(), _MOST_THREADS))

    def _parse(self, block: bytes, texts: list[int], settings: tuple[Any, ...]) -> Cells | None:
        """None unless every line is a row of numbers: a stray quote, say, would join two."""
        try:
            table = pa.csv.read_csv(pa.py_buffer(block), *settings)
        except pa.ArrowInvalid:
            return None
        if len(table) != line_ends(block):
            return None
        (batch,) = table.combine_chunks().to_batches()
        numbers = batch.select(range(batch.num_columns - len(texts))).to_tensor(row_major=False)
        return Cells.of(self.layout, numbers.to_numpy().T, {at: batch[str(at)] for at in texts})

    def _by_line(self, block: bytes, texts: list[int]) -> Cells:
        """The slow way, by which one bad line costs that line only."""
        places = self.layout.numbers
        lines, broken, numbers, words = [], [], [], []
        for line, text in enumerate(block.decode().split("\n")):
            if not text.strip(f"{self._delimiter} \t\r\x1a"):
                continue
            if len(cells := self._split(text)) != self.layout.width:
                broken.append(line)
                if len(broken) > _MOST_BROKEN:
                    raise InputError(
                        f"{self.name} has over {_MOST_BROKEN:,} rows without the header's "
                        f"{self.layout.width:,} columns. Download it again, and keep each set in "
                        "a file of its own."
                    )
                continue
            lines.append(line)
            numbers.append(_as_numbers([cells[place] for place in places]))
            words.append({place: cells[place] for place in texts})
        cells_read = Cells.of(
            self.layout,
            np.array(numbers, np.float32).reshape(len(lines), len(places)).T,
            {place: _as_texts([row[place] for row in words]) for place in texts},
        )
        return replace(
            cells_read, line_count=block.count(b"\n"), lines=np.array(lines, int), broken=broken
        )

    def _split(self, line: str) -> list[str]:
        try:
            return next(csv.reader([line.rstrip("\r\n")], delimiter=self._delimiter), [])
        except csv.Error:
            return []


class FrameTable:
    first_line = 1

    def __init__(self, name: str, frame: Any) -> None:
        self._frame = frame
        self.name = name
        self.layout = CardColumns.of(name, frame.columns)
        self.first_row = frame.iloc[:1].to_csv()

    def map_blocks(
        self, summarise: Callable[[Cells], _Summary], texts: list[int]
    ) -> Iterator[_Summary]:
        for start in range(0, len(self._frame), _FRAME_ROWS):
            block = self._frame.iloc[start : start + _FRAME_ROWS]
            counts = block.iloc[:, self.layout.numbers]
            try:
                numbers = counts.to_numpy(np.float32, na_value=np.nan)
            except (TypeError, ValueError):
                numbers = np.array([_as_numbers(list(map(str, row))) for row in counts.to_numpy()])
            words = {place: _as_texts(block.iloc[:, place].tolist()) for place in texts}
            yield summarise(Cells.of(self.layout, numbers.T, words))


def _as_texts(cells: list[Any]) -> pa.Array:
    return pa.array([as_label(cell).encode(errors="replace") for cell in cells], pa.string())


def _as_numbers(cells: list[str]) -> Numbers:
    values = {cell: _as_number(cell) for cell in set(cells)}
    return np.array([values[cell] for cell in cells], np.float32)


def _as_number(cell: str) -> float:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return np.nan
    return number if abs(number) < 2**24 else np.nan
