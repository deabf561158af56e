"""Where the table in a text begins, and what parts its cells, told from the first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from ..._limits import MAX_COLUMNS, MAX_TITLE_ROWS
from ..cells import number_or_none
from ..options import ReadOptions
from .header import Header
from .headerless import MOST_RETURNED, are_positions

_SEPARATORS = (",", ";", "\t", "|", " ")
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\r?', re.IGNORECASE)


@dataclass(frozen=True)
class TextLayout:
    separator: str
    header: Header
    first_line: int  # of the rows
    titles: dict[int, list[str]]  # what stands above the header, by line
    headed: bool = True
    unknown_header: str | None = None  # to be refused, lest its rows pass for broken shuffles


def find_layout(head: str, options: ReadOptions) -> TextLayout | None:
    numbered = ((n, line) for n, line in enumerate(head.split("\n"), 1) if line.strip(",; \t\r"))
    lines = dict(islice(numbered, MAX_TITLE_ROWS + 1))
    separators: tuple[str, ...] = _SEPARATORS
    if declared := _DECLARATION.fullmatch(lines.get(1, "")):
        separators = (declared[1],)
        del lines[1]
    readings = {mark: {n: _cells(line, mark) for n, line in lines.items()} for mark in separators}
    return _headed(readings) or _headerless(readings, options)


def _headed(readings: dict[str, dict[int, list[str]]]) -> TextLayout | None:
    """The first line that names known columns, unless it is a title above another that does."""
    found = None
    for number in next(iter(readings.values())):
        here = [
            TextLayout(mark, header, number + 1, {n: row for n, row in rows.items() if n < number})
            for mark, rows in readings.items()
            if (mark != " " or _heads_numbers(rows, number)) and (header := Header.of(rows[number]))
        ]
        if here:
            found = max(here, key=lambda layout: len(layout.header.meaningful))
        elif found:
            rows = readings[found.separator]
            may_be_title = _is_title(rows[found.first_line - 1]) and found.header.kind != "games"
            if not may_be_title or any(number_or_none(cell) is not None for cell in rows[number]):
                break
    return found


def _heads_numbers(rows: dict[int, list[str]], number: int) -> bool:
    """Any sentence splits at spaces, so such a header must have a row of its width under it."""
    below = next((row for n, row in rows.items() if n > number), [])
    return len(below) == len(rows[number]) and any(map(is_number, below))


def _headerless(
    readings: dict[str, dict[int, list[str]]], options: ReadOptions
) -> TextLayout | None:
    """Positions, if most lines hold them. A line with a typo is then refused by its number."""
    for mark, rows in readings.items():
        numbers = {n: found for n, row in rows.items() if (found := _numbers(row))}
        if not numbers:
            continue
        first = next(n for n, row in rows.items() if n in numbers or not _is_title(row))
        columns = Counter(map(tuple, numbers.values())).most_common(1)[0][0]
        usual = [list(found.values()) for found in numbers.values() if tuple(found) == columns]
        titles = {n: row for n, row in rows.items() if n < first}
        if (
            len(columns) > 1
            and 2 * len(numbers) >= len(rows) - len(titles)
            and are_positions(usual, options)
        ):
            header = Header.of_positions(columns[-1] + 1 - columns[0], indent=columns[0])
            words = None if any(map(is_number, rows[first])) else ", ".join(rows[first])
            return TextLayout(mark, header, first, titles, headed=False, unknown_header=words)
    return None


def _is_title(row: list[str]) -> bool:
    return not row or sum(map(bool, map(str.strip, row))) == 1 or row[0].startswith("# ")


def _numbers(row: list[str]) -> dict[int, int]:
    """By column, for a short row that holds nothing but numbers."""
    filled = {column: cell for column, cell in enumerate(row) if cell.strip()}
    if len(filled) > MOST_RETURNED or not all(map(is_number, filled.values())):
        return {}
    return {column: number_or_none(cell) or 0 for column, cell in filled.items()}


def is_number(cell: str) -> bool:
    return cell.strip()[:1].isdigit() and number_or_none(cell) is not None


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(split_cells([line], separator), [])
    except csv.Error:
        return []
    return cells if len(cells) <= MAX_COLUMNS else []


def split_cells(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == "|":
        return map(_markdown_cells, lines)
    if separator == " ":
        return (line.split(maxsplit=MAX_COLUMNS) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _markdown_cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    cells = re.split(r"(?<!\\)\|", inner, maxsplit=MAX_COLUMNS)
    return [re.sub(r"\\([|_*])", r"\1", cell.strip().strip('*`"')) for cell in cells]
