"""Tables as people save them: CSV with any separator, TSV, or pasted Markdown."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...core.arrays import Coded
from ...core.games import Rows
from ...errors import at_line, quoted
from ...limits import MAX_GAME_BYTES, MAX_GROUPS
from ..cells import as_label, column_name
from ..options import ReadLog, ReadOptions
from ..shuffle_lines import are_in_objects, is_array
from ..streams import TextStream, as_text
from .advice import is_sheet, not_understood
from .batch import TableBatch, is_blank
from .header import Header, Kind
from .kinds import rows_of
from .layout import Rewritten, TextLayout, find_layout, readings_of, table_cells, without_titles
from .roles import MEANINGS, stem_of
from .splitting import is_number, split_cells

NAME = "a table"

_BATCH_CELLS = 2**18
_NOT_A_ROW = re.compile(r"[-=:+_| ]+|```\w*|#|(?:#+|//) .*")  # rules and comments


def recognises(head: str, options: ReadOptions) -> bool:
    """Also a sheet that is not understood, lest its rows pass for broken shuffles."""
    if is_array(head) or are_in_objects(head):
        return False
    return is_readable(head, options) or bool(options.columns) or is_sheet(_body(head), options)


def is_readable(head: str, options: ReadOptions) -> bool:
    return find_layout(head, options) is not None


def read(text: TextStream, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    layout = find_layout(text.head, options)
    if isinstance(layout, Rewritten):
        log.note(f"{text.name} was read {layout.how}.")
        csv.writer(rewritten := io.StringIO()).writerows(layout.rows)
        text = as_text(f"{text.name} ({layout.how})", iter([rewritten.getvalue().encode()]))
        layout = find_layout(text.head, options)
    if not isinstance(layout, TextLayout):
        raise not_understood(text.name, _body(text.head), options)
    _report_layout(text.name, layout, log)
    tables = _tables(text, layout, options, log)
    return rows_of(layout.header, _spelled_alike(tables, layout.header, log), options, log)


def _body(head: str) -> list[list[str]]:
    bodies = {mark: without_titles(rows) for mark, rows in readings_of(head).items()}
    best = max(bodies, key=lambda mark: table_cells(bodies[mark], mark))
    return list(bodies[best].values()) or [[""]]


def _report_layout(file: str, layout: TextLayout, log: ReadLog) -> None:
    if not layout.headed:
        header = layout.header
        what = " and ".join(dict.fromkeys(MEANINGS.get(stem_of(r), r) for r in header.roles))
        if header.kind is Kind.POSITIONS:
            what = f"the positions of {len(header.outcomes)} returned cards"
        elif header.kind is Kind.CARD_PLACES:
            what = "a row a card and a column a place"
        log.note_columns(f"{file} has no header. It was read as {what}.")
    titles = {n: row for n, row in layout.titles.items() if row}
    if titles:
        log.note(f"{file}: passed over the title above line {max(titles) + 1}.")
    for line, row in titles.items():
        if any(is_number(cell.strip()) for cell in row):
            log.warn(
                "above-header",
                f"{file}, line {line}: {quoted(as_label(' '.join(row)))} stands above the header, "
                "so it was not read. Games go below it, and settings in columns or flags.",
            )
            break


def _tables(
    text: TextStream, layout: TextLayout, options: ReadOptions, log: ReadLog
) -> Iterator[TableBatch]:
    header = layout.header
    needed, width = header.needed(text.name, options), len(header.names)
    first = next(at for at, name in enumerate(header.names) if name)
    first_heading = header.headings[first] or None
    for batch in _batches(text, layout):
        lines, rows, captions, empty_lines = [], [], [], []
        odd: dict[str, bool] = {}  # by caption: whether its rows need a closer look
        for line, row in batch:
            if not (caption := next(filter(None, map(str.strip, row)), "")):
                empty_lines.append(line)
                continue
            if caption not in odd:
                odd[caption] = not caption.isdigit() and (
                    not as_label(caption)
                    or bool(_NOT_A_ROW.fullmatch(caption))
                    or column_name(caption[:200]) == first_heading
                )
            if odd[caption] and _is_no_game(text.name, line, row, layout, log):
                continue
            lines.append(line)
            rows.append(row if len(row) == width else _fitted(text.name, line, row, header))
            captions.append(caption)
        if rows:
            columns = list(zip(*rows, strict=True))
            yield TableBatch(
                text.name,
                np.array(lines),
                {name: Coded.of(columns[index]) for name, index in needed.items()},
                Coded.of(captions),
                is_blank(Coded.of(columns[first])),
                decimal_comma=layout.separator in ";\t",
                empty_lines=empty_lines,
            )


def _is_no_game(file: str, line: int, row: list[str], layout: TextLayout, log: ReadLog) -> bool:
    filled = [text for text in map(as_label, row) if text]
    if list(map(column_name, filled)) == list(filter(None, layout.header.headings)):
        log.note(f"{file}: passed over the header where it is repeated.")
        return True
    if len(filled) == 1 and filled[0].startswith(("#", "//")):
        log.note(f"{file}: passed over the lines that are comments.")
        return True
    # Elsewhere than under a Markdown header, a lone dash may stand for a result.
    shortest = 1 if layout.separator == "|" and line == layout.first_line else 3
    return all(len(text) >= shortest and _NOT_A_ROW.fullmatch(text) for text in filled)


def _fitted(file: str, line: int, row: list[str], header: Header) -> list[str]:
    width = len(header.names)
    extra = [text for text in map(as_label, row[width:]) if text]
    # A comma in a last column of notes does no harm. A number out there may have been pushed.
    if extra and header.kind is Kind.GAMES and header.names[-1] in ("hands", "hand_1"):
        return [*row[: width - 1], ", ".join(row[width - 1 :])]  # cards with no quotes round them
    harmless = header.names[-1] not in header.roles and not any(map(str.isdigit, extra))
    if extra and not harmless:
        raise at_line(
            file,
            line,
            f"the row has more cells than the table's {width} columns, such as {quoted(extra[0])}. "
            "Give that column a heading, or put quotes round a cell that holds the separator.",
        )
    return row[:width] + [""] * (width - len(row))


def _batches(text: TextStream, layout: TextLayout) -> Iterator[list[tuple[int, list[str]]]]:
    """Rows with their line numbers, handed on whenever the lines that have arrived run out."""
    line = last_arrived = layout.first_line - 1

    def arriving() -> Iterator[str]:
        nonlocal line, last_arrived
        for first, block in text.blocks(2**17):
            lines = block.decode().removesuffix("\n").split("\n")
            last_arrived = first + len(lines) - 1
            for content in lines[max(0, layout.first_line - first) :]:
                line += 1
                if len(content) > 8 * MAX_GAME_BYTES:
                    raise csv.Error("the line is too long")
                yield content + "\n"

    batch, start, width = [], layout.first_line, len(layout.header.names)
    try:
        for row in split_cells(arriving(), layout.separator):
            if line > start:
                _check_quotes(row, layout.separator, width)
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
            if len(parts) >= width - 1 and any(map(is_number, parts)):
                raise csv.Error("a cell takes in the rows below it")


def _spelled_alike(
    tables: Iterator[TableBatch], header: Header, log: ReadLog
) -> Iterator[TableBatch]:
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
            name: column.recoded(partial(respelled, name))
            for name, column in table.columns.items()
            if name not in header.roles
        }
        yield table.with_columns(**labels)
