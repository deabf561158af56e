"""Tables as people save them: CSV with any separator, TSV, or pasted Markdown."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..._encoding import decode
from ..._errors import at_line, quoted
from ..._limits import MAX_COLUMNS, MAX_GAME_BYTES, MAX_GROUPS, MAX_TITLE_ROWS
from ..cells import as_label, column_name
from ..options import ReadLog, ReadOptions
from ..rows import Rows
from ..streams import TextStream
from .header import Header
from .headerless import are_positions
from .kinds import rows_of
from .table import Column, Table

_SEPARATORS = (",", ";", "\t", "|", " ")
_BATCH_CELLS = 2**18
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\r?', re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]{1,4}(?:[.,]0+)?")
_NOT_A_ROW = re.compile(r"[-=:+_| ]{3,}|:?-+:|:-+|```\w*|#|(?:#+|//) .*")  # rules and comments


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: Header
    first_line: int  # of the rows
    titles: dict[int, list[str]]  # what stands above the header, by line
    headed: bool = True


def recognises(head: str, options: ReadOptions) -> bool:
    return _layout(head, options) is not None


def read(text: TextStream, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    layout = _layout(text.head, options)
    assert layout is not None
    _report_layout(text.name, layout, log)
    tables = _tables(text, layout, options, log)
    return rows_of(layout.header, _spelled_alike(tables, layout.header, log), options, log)


def _layout(head: str, options: ReadOptions) -> _Layout | None:
    numbered = ((n, line) for n, line in enumerate(head.split("\n"), 1) if line.strip(",; \t\r"))
    lines = dict(islice(numbered, MAX_TITLE_ROWS + 1))
    separators: tuple[str, ...] = _SEPARATORS
    if declared := _DECLARATION.fullmatch(lines.get(1, "")):
        separators = (declared[1],)
        del lines[1]
    readings = {mark: {n: _cells(line, mark) for n, line in lines.items()} for mark in separators}
    return _headed(readings) or (_headerless(readings) if options.deck is None else None)


def _headed(readings: dict[str, dict[int, list[str]]]) -> _Layout | None:
    """The first line that names known columns, unless it is a title above another that does."""
    found = None
    for number in next(iter(readings.values())):
        here = [
            _Layout(mark, header, number + 1, {n: row for n, row in rows.items() if n < number})
            for mark, rows in readings.items()
            if (mark != " " or _heads_numbers(rows, number)) and (header := Header.of(rows[number]))
        ]
        if here:
            found = max(here, key=lambda layout: len(layout.header.meaningful))
        elif found:
            row = readings[found.separator][number]
            if not _is_prose(row):
                break
    return found


def _heads_numbers(rows: dict[int, list[str]], number: int) -> bool:
    """Any sentence splits at spaces, so such a header must have a row of its width under it."""
    below = next((row for n, row in rows.items() if n > number), [])
    return len(below) == len(rows[number]) and any(map(_NUMBER.fullmatch, below))


def _is_prose(row: list[str]) -> bool:
    filled = [as_label(cell) for cell in row if cell.strip()]
    return len(filled) == 1 and bool(re.search(r"[^\W\d]\S* +\S", filled[0]))


def _headerless(readings: dict[str, dict[int, list[str]]]) -> _Layout | None:
    for mark, rows in readings.items():
        numbers = {n: found for n, row in rows.items() if (found := _numbers(row))}
        first = min(numbers, default=0)
        titles = {n: row for n, row in rows.items() if n < first}
        if (
            len(numbers.get(first, ())) > 1
            and 2 * len(numbers) >= len(rows) - len(titles)
            and all(_is_prose(row) or row[0].startswith("#") for row in titles.values() if row)
            and are_positions(list(numbers.values()))
        ):
            return _Layout(mark, Header.of_positions(len(numbers[first])), first, titles, False)
    return None


def _numbers(row: list[str]) -> list[int]:
    cells = [cell.strip() for cell in row if cell.strip()]
    if not all(map(_NUMBER.fullmatch, cells)):
        return []
    return [int(re.split("[.,]", cell)[0]) for cell in cells]


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(_split([line], separator), [])
    except csv.Error:
        return []
    return cells if len(cells) <= MAX_COLUMNS else []


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == "|":
        return map(_markdown_cells, lines)
    if separator == " ":
        return (line.split(maxsplit=MAX_COLUMNS) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _markdown_cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    cells = re.split(r"(?<!\\)\|", inner, maxsplit=MAX_COLUMNS)
    return [re.sub(r"\\([|_*])", r"\1", cell.strip().strip('*`"')) for cell in cells]


def _report_layout(file: str, layout: _Layout, log: ReadLog) -> None:
    if not layout.headed:
        log.note(
            f"{file} has no header. It was read as the positions of "
            f"{len(layout.header.names)} returned cards."
        )
    titles = {n: row for n, row in layout.titles.items() if row}
    if titles:
        log.note(f"{file}: passed over the title above line {max(titles) + 1}.")
    for line, row in titles.items():
        if any(_NUMBER.fullmatch(cell.strip()) for cell in row):
            log.warn(
                f"{file}, line {line}: {quoted(as_label(' '.join(row)))} stands above the header, "
                "so it was not read. Games go below it, and settings in columns or flags."
            )
            break


def _tables(
    text: TextStream, layout: _Layout, options: ReadOptions, log: ReadLog
) -> Iterator[Table]:
    header = layout.header
    needed, width = header.needed(text.name, options), len(header.names)
    first_heading = next(filter(None, header.headings))
    for batch in _batches(text, layout):
        lines, rows, captions = [], [], []
        odd: dict[str, bool] = {}  # by caption: whether its rows need a closer look
        for line, row in batch:
            caption = row[0].strip() or next(filter(None, map(str.strip, row)), "")
            if caption not in odd:
                odd[caption] = not caption.isdigit() and (
                    not as_label(caption)
                    or bool(_NOT_A_ROW.fullmatch(caption))
                    or column_name(caption[:200]) == first_heading
                )
            if odd[caption] and _is_no_game(text.name, line, row, header, log):
                continue
            lines.append(line)
            rows.append(row if len(row) == width else _fitted(text.name, line, row, header))
            captions.append(caption)
        if rows:
            columns = list(zip(*rows, strict=True))
            yield Table(
                text.name,
                np.array(lines),
                {name: Column.of(columns[index]) for name, index in needed.items()},
                Column.of(captions),
                Column.of(columns[header.headings.index(first_heading)]).blank(),
                decimal_comma=layout.separator in ";\t",
            )


def _is_no_game(file: str, line: int, row: list[str], header: Header, log: ReadLog) -> bool:
    filled = [text for text in map(as_label, row) if text]
    if list(map(column_name, filled)) == list(filter(None, header.headings)):
        log.note(f"{file}: passed over the header where it is repeated.")
        return True
    if len(filled) == 1 and filled[0].startswith(("#", "//")):
        log.note(f"{file}: passed over the lines that are comments.")
        return True
    return all(re.fullmatch(r"[-=:+_| ]+|```\w*", text) for text in filled)


def _fitted(file: str, line: int, row: list[str], header: Header) -> list[str]:
    width = len(header.names)
    extra = [text for text in map(as_label, row[width:]) if text]
    # A comma in a last column of notes does no harm. A number out there may have been pushed.
    harmless = header.names[-1] not in header.meaningful and not any(map(str.isdigit, extra))
    if extra and not harmless:
        raise at_line(
            file,
            line,
            f"the row has more cells than the table's {width} columns, such as {quoted(extra[0])}. "
            "Give that column a heading, or put quotes round a cell that holds the separator.",
        )
    return row[:width] + [""] * (width - len(row))


def _batches(text: TextStream, layout: _Layout) -> Iterator[list[tuple[int, list[str]]]]:
    """Rows with their line numbers, handed on whenever the lines that have arrived run out."""
    line = last_arrived = layout.first_line - 1

    def arriving() -> Iterator[str]:
        nonlocal line, last_arrived
        for first, block in text.blocks(2**17):
            lines = decode(block).removesuffix("\n").split("\n")
            last_arrived = first + len(lines) - 1
            for content in lines[max(0, layout.first_line - first) :]:
                line += 1
                if len(content) > 8 * MAX_GAME_BYTES:
                    raise csv.Error("the line is too long")
                yield content + "\n"

    batch, start, width = [], layout.first_line, len(layout.header.names)
    try:
        for row in _split(arriving(), layout.separator):
            if line > start:
                _check_quotes(row, layout.separator, width)
            if row:
                batch.append((start, row))
            start = line + 1
            if line == last_arrived or len(batch) * width > _BATCH_CELLS:
                yield batch
                batch = []
    except csv.Error as error:
        raise at_line(
            text.name,
            start,
            f"the row cannot be split into cells ({str(error).partition(' - ')[0]}). Look for a "
            "quotation mark that is not closed, or save the file again as CSV.",
        ) from error
    yield batch


def _check_quotes(row: list[str], separator: str, width: int) -> None:
    """A note may run over several lines, but a stray quotation mark swallows the rows below."""
    for cell in row:
        for line in cell.split("\n")[1:]:
            parts = [part.strip() for part in line.split(separator)]
            if len(parts) >= width - 1 and any(map(_NUMBER.fullmatch, parts)):
                raise csv.Error("a cell takes in the rows below it")


def _spelled_alike(tables: Iterator[Table], header: Header, log: ReadLog) -> Iterator[Table]:
    """Labels that differ only in letter case take the spelling that came first."""
    spellings: dict[tuple[str, str], str] = {}

    def respelled(name: str, cell: str) -> str:
        label = as_label(cell)
        remember = spellings.setdefault if len(spellings) < MAX_GROUPS else spellings.get
        first = remember((name, label.casefold()), label)
        if first != label:
            log.note(f"In the column {name}, values that differ only in letter case are one.")
        return first

    for table in tables:
        labels = {
            name: Column([respelled(name, cell) for cell in column.cells], column.codes)
            for name, column in table.columns.items()
            if name not in header.meaningful
        }
        yield replace(table, columns={**table.columns, **labels})
