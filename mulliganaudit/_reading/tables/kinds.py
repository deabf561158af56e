"""From a table's batches to rows of its kind. What all kinds share is done here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..._core.rows import Rows
from ..._errors import InputError, quoted
from ..cells import NUMBER_WORDS, as_label, number_or_none
from ..options import ReadLog, ReadOptions
from . import games, outcomes
from .batch import Column, TableBatch
from .blank_hands import with_rejected_hands
from .header import Header, Kind
from .totals import Totals

_READERS: dict[Kind, Callable[[TableBatch, Header, ReadOptions, ReadLog], Rows]] = {
    "counts": outcomes.long_rows,
    "wide repeats": outcomes.wide_rows,
    "positions": outcomes.position_rows,
    "games": games.rows,
}
_GROUP_SIZES = ("size", "0")  # the last column, as pandas' groupby leaves it
_MIGHT_COUNT = (*_GROUP_SIZES, "n", "len", "weight")


def rows_of(
    header: Header, tables: Iterator[TableBatch], options: ReadOptions, log: ReadLog
) -> Iterator[Rows]:
    labels, tables = header.labels(options), Totals(header, log).without(tables)
    of_hands = options.blank_is_rejected and header.outcomes == ("hits",)
    marked = with_rejected_hands(tables) if of_hands else ((table, False) for table in tables)
    for table, blanks_are_games in marked:
        _check_columns(table, header, log)
        if not blanks_are_games:
            table = _without_unfilled(table, header, options, log)
        if not len(table):
            continue
        rows = _READERS[header.kind](table, header, options, log)
        origins = np.searchsorted(table.lines, rows.lines)
        yield replace(
            rows,
            labels={
                label: table.columns[name].map(as_label)[origins] for label, name in labels.items()
            },
            ordered=rows.ordered and "count" not in header.names,
            columns=tuple(filter(None, header.headings)),
        )


def tally_rows(
    name: str, tally: Sequence[int], options: ReadOptions, log: ReadLog
) -> Iterator[Rows]:
    """A tally is a wide table of one row."""
    names = tuple(f"repeats_{value}" for value in range(len(tally)))
    columns = {name: Column.of([str(games)]) for name, games in zip(names, tally, strict=True)}
    table = TableBatch(name, np.array([1]), columns, Column.of([""]), np.array([False]))
    return rows_of(Header("wide repeats", names, names, names), iter([table]), options, log)


def _check_columns(table: TableBatch, header: Header, log: ReadLog) -> None:
    """A tally read as single games, or row numbers read as sizes, would pass every other check."""
    headings = dict(zip(header.names, header.headings, strict=True))
    guessed = headings.get("count", "count") != "count"
    for name in ["count"] * guessed + ["hand"] * ("hand" in header.meaningful):
        if _numbers_rows(table.columns[name]):
            raise InputError(
                f"In {table.file}, the column {quoted(headings[name])} runs 1, 2, 3... Name it "
                "game if it numbers the rows, or count if it says how many games each stands for."
            )
    if guessed:
        log.note(f"{table.file}: the column {quoted(headings['count'])} counts each row's games.")
    elif "count" in headings:
        if _numbers_rows(table.columns["count"]):
            log.warn(
                "maybe-row-numbers",
                f"In {table.file}, the column count runs like row numbers, but was read as how "
                "many games each row stands for. If it numbers the rows, name it game.",
            )
    elif header.names[-1] in _GROUP_SIZES:
        raise InputError(
            f"In {table.file}, the column {quoted(header.names[-1])} may say how many games each "
            "row stands for. If so, name it count; if not, give it any other name."
        )
    elif sizes := [name for name in header.names if name in _MIGHT_COUNT]:
        log.warn(
            "maybe-counted-rows",
            f"Each row of {table.file} was read as one game. If the column {quoted(sizes[0])} "
            "counts games, name it count.",
        )
    elif _looks_tallied(table, header):
        log.warn(
            "maybe-counted-rows",
            f"{table.file} has one row for each value, as a tally does, but no count column, "
            "so each row was read as one game. If a column counts games, name it count.",
        )


def _numbers_rows(column: Column) -> bool:
    """It runs 1, 2, 3..., or at length up or down from anywhere, with a few rows deleted."""
    rows = len(column.codes)
    if rows < 5 or len(column.cells) < 0.8 * rows:
        return False
    numbers = column.map(lambda cell: number_or_none(cell) or 0, np.int64)
    steps = np.diff(numbers)
    steady = max(np.mean(steps == 1), np.mean(steps == -1))
    return bool(steady >= 0.8 if rows >= 10 else numbers[0] == 1 and (steps == 1).all())


def _looks_tallied(table: TableBatch, header: Header) -> bool:
    """Each value stands once, in order, beside a column that we do not know."""
    if header.kind != "counts" or not 2 < len(table) < 20:
        return False
    values = table.columns[header.outcomes[0]].map(number_or_none).tolist()
    in_order = list(range(len(table)))
    unknown = set(header.names) - {"", "game", "notes", *header.meaningful}
    return bool(unknown) and values in (in_order, in_order[::-1])


def _without_unfilled(
    table: TableBatch, header: Header, options: ReadOptions, log: ReadLog
) -> TableBatch:
    """Rows with no result yet, as in a sheet that is partly filled in, are listed as skipped."""
    unfilled = np.logical_and.reduce([table.columns[name].blank() for name in header.outcomes])
    if header.outcomes == ("hits",) and unfilled.any():
        unfilled &= ~outcomes.kept_only(table, options)  # a hand that was not logged
    if not unfilled.any():
        return table
    if header.outcomes == ("repeats",) and _lost_its_nones(table.columns["repeats"]):
        raise table.error(
            np.argmax(unfilled),
            "repeats is empty, and other rows say One or Two but none says None. Write None or 0 "
            "for no repeats. (pandas needs keep_default_na=False to read None.)",
        )
    if "count" in table.columns:
        counts = table.columns["count"].map(lambda cell: number_or_none(cell) or 0, np.int64)
        if (tallied := unfilled & (counts > 1)).any():
            row = np.argmax(tallied)
            raise table.error(
                row,
                f"the row counts {counts[row]:,} games, but {header.outcomes[0]} is empty. Fill it "
                "in, or write Total there if the row is a sum.",
            )
    first, *others = table.lines[unfilled].tolist()
    more = f", here or in {len(others):,} more down to line {others[-1]}" if others else ""
    log.skip(table.file, first, f"no result is filled in{more}", 1 + len(others))
    if (unfilled[:-1] & ~unfilled[1:]).any():
        log.warn(
            "blank-rows",
            f"{table.file} has rows with no result between rows with one. They were skipped: if "
            "an empty cell means none, write 0, or the answer will be wrong.",
        )
    return table.without(unfilled)


def _lost_its_nones(repeats: Column) -> bool:
    words = {as_label(cell).casefold() for cell in repeats.cells}
    numbers = {NUMBER_WORDS[word] for word in words & NUMBER_WORDS.keys()}
    return bool(numbers) and 0 not in numbers and "0" not in words
