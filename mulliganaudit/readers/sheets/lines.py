"""Lines of text as cells."""

import csv
import re
from collections.abc import Iterable, Iterator

from ...limits import MAX_COLUMNS
from ..cells import number_or_none

Lines = dict[int, list[str]]  # the cells of each line, by its number

WHOLE_LINE = "\n"  # as a separator, it leaves each line one cell


def split_cells(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == WHOLE_LINE:
        return ([line.strip().strip('"')] for line in lines)
    if separator == "|":
        return map(_markdown_cells, lines)
    if separator == " ":
        return (line.split(maxsplit=MAX_COLUMNS) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def cells_of(line: str, separator: str) -> list[str]:
    """None, where the line cannot be a row."""
    try:
        cells = next(split_cells([line], separator), [])
    except csv.Error:
        return []
    return cells if len(cells) <= MAX_COLUMNS else []


def is_number(cell: str) -> bool:
    return (
        cell.strip()[:1].isdigit()
        and number_or_none(cell) is not None
        and cell.strip()[-1].isdigit()
    )


def is_title(row: list[str]) -> bool:
    return not row or sum(map(bool, map(str.strip, row))) == 1 or row[0].startswith("# ")


def _markdown_cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    cells = re.split(r"(?<!\\)\|", inner, maxsplit=MAX_COLUMNS)
    return [re.sub(r"\\([|_*])", r"\1", cell.strip().strip('*`"')) for cell in cells]
