"""From a table's batches to rows of its kind. What all kinds share is done here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Coded
from ...core.games import Rows
from ...errors import InputError, quoted
from ...limits import MAX_TALLY_ROWS
from ..cells import NUMBER_WORDS, as_label, number_or_none, span_or_none
from ..options import ReadLog, ReadOptions
from . import games, hand_counts, outcomes, tallies, values
from .advice import count_needed
from .batch import TableBatch, is_blank
from .header import Header, Kind
from .roles import number_in
from .totals import Totals

_Reader = Callable[[TableBatch, Header, ReadOptions, ReadLog], Rows]
_READERS: dict[Kind, _Reader] = {
    Kind.COUNTS: outcomes.long_rows,
    Kind.POSITIONS: outcomes.position_rows,
    Kind.GAMES: games.card_rows,
    Kind.LAND_GAMES: games.lettered_draws,
    Kind.PLACES: tallies.place_rows,
    Kind.CARD_PLACES: tallies.card_place_rows,
    Kind.ORDERS: tallies.order_rows,
    Kind.CHANCES: tallies.chance_rows,
}
_READ_WHOLE = (Kind.PLACES, Kind.CARD_PLACES, Kind.ORDERS, Kind.CHANCES)
_GROUP_SIZES = ("size", "size_label", "0")  # the last column, as pandas' groupby leaves it
_MIGHT_COUNT = (*_GROUP_SIZES, "len", "weight", "games")
_SURELY_A_TALLY = 6  # rows that all differ


def rows_of(
    header: Header, tables: Iterator[TableBatch], options: ReadOptions, log: ReadLog
) -> Iterator[Rows]:
    options = replace(options, flags={**options.flags, **header.implied})
    labels, tables = header.labels(options), Totals(header, log).without(tables)
    if reading := header.reading():
        log.note_columns(reading)
    for doubt in header.doubts:
        log.warn(doubt.code, doubt.text)
    plain = {
        r: quoted(header.written[at])
        for r, at in header.roles.items()
        if header.headings[at] not in (r, "")
    }
    tables = (replace(table, headings=plain) for table in tables)
    if header.kind in _READ_WHOLE:
        tables = _as_one(tables)
        labels = labels if header.kind is Kind.ORDERS else {}
    if header.outcomes == ("hits",):
        tables = hand_counts.with_rejected_hands(tables, header, options)
    for table in tables:
        _check_columns(table, header, log)
        table = _without_unfilled(table, header, options, log)
        if not len(table):
            continue
        long, own = (
            _melted(table, header, options, log) if header.kind is Kind.WIDE else (table, header)
        )
        rows = _reader(long, own)(long, own, options, log)
        if labels and not np.array_equal(table.lines, rows.lines):
            table = table.take(np.searchsorted(table.lines, rows.lines))
        yield replace(
            rows,
            labels={label: table.columns[name].recoded(as_label) for label, name in labels.items()},
            ordered=rows.ordered and "count" not in own.roles,
            columns=tuple(filter(None, header.headings)),
        )


def tally_rows(
    name: str, tally: Sequence[int], options: ReadOptions, log: ReadLog
) -> Iterator[Rows]:
    """A tally is a wide table of one row."""
    stem = "lands" if options.speaks_of_lands and "in_deck" in options.flags else "repeats"
    names = tuple(f"{stem}_{value}" for value in range(len(tally)))
    columns = {name: Coded.repeated(str(n), 1) for name, n in zip(names, tally, strict=True)}
    table = TableBatch(name, np.array([1]), columns, Coded.of([""]), np.array([False]))
    header = Header(Kind.WIDE, names, {name: at for at, name in enumerate(names)}, names)
    return rows_of(header, iter([table]), options, log)


def _reader(table: TableBatch, header: Header) -> _Reader:
    if header.outcomes != ("hits",) or header.shows_draws:
        return _READERS[header.kind]
    spans = filter(None, map(span_or_none, table.columns["hits"].values))
    is_binned = header.kind is Kind.COUNTS and any(low != high for low, high in spans)
    return tallies.binned_rows if is_binned else hand_counts.counted_rows


def _as_one(tables: Iterator[TableBatch]) -> Iterator[TableBatch]:
    parts = []
    for table in tables:
        parts.append(table)
        if sum(map(len, parts)) > MAX_TALLY_ROWS:
            raise InputError(f"{table.file} has over {MAX_TALLY_ROWS:,} rows, a tally's limit.")
    yield from [TableBatch.join(parts)] if parts else ()


def _melted(
    table: TableBatch, header: Header, options: ReadOptions, log: ReadLog
) -> tuple[TableBatch, Header]:
    """A column for each count, as a row for each."""
    games = np.column_stack([table.parse(n, table.games_in, 0, np.int64) for n in header.outcomes])
    if "count" in table.columns:
        stated, single = table.counts(), games.sum(axis=1) == 1
        if (differs := (stated != games.sum(axis=1)) & ~single).any():
            row = np.argmax(differs)
            raise table.error(
                row,
                f"count is {stated[row]}, but the row's cells add up to {games[row].sum()} games. "
                "Correct one of them, or rename the count column.",
            )
        games = games * np.where(single, stated, 1)[:, None]
    outcome = "hits" if header.outcomes[0].startswith("lands_") else "repeats"
    written = (header.written[header.roles[name]] for name in header.outcomes)
    spans = [text if len(set(span_or_none(text) or ())) > 1 else "" for text in written]
    counts = [span or str(number_in(n)) for span, n in zip(spans, header.outcomes, strict=True)]
    rows, column = np.nonzero(games)
    long = table.take(rows)
    numbers, codes = np.unique(games[rows, column], return_inverse=True)
    cells = {outcome: Coded(counts, column), "count": Coded(numbers.tolist(), codes)}
    long = long.with_columns(**cells).take(np.arange(len(rows)))
    roles = {**header.roles, outcome: 0, "count": 0}
    own = replace(header, kind=Kind.COUNTS, roles=roles, outcomes=(outcome,))
    if outcome == "repeats" and len(rows):
        outcomes.check_listed(long, own, set(map(number_in, header.outcomes)), options, log)
    return long, own


def _check_columns(table: TableBatch, header: Header, log: ReadLog) -> None:
    """A tally read as single games, or row numbers read as counts, would pass every other check."""
    if "count" in header.roles:
        if values.numbers_rows(table.columns["count"].map(_number, np.int64)):
            log.warn(
                "maybe-row-numbers",
                f"In {table.file}, the column count runs like row numbers, but was read as how "
                "many games each row stands for. If it numbers the rows, name it game.",
            )
        return
    others = [at for at, name in enumerate(header.names) if name and name not in header.roles]
    others = [at for at in others if header.names[at] not in ("game", "notes")]
    if header.names[-1] in _GROUP_SIZES and header.kind is not Kind.CARD_PLACES and others:
        raise InputError(
            f"In {table.file}, the column {quoted(header.headings[-1])} may say how many games "
            "each row stands for. If so, name it count; if not, give it any other name."
        )
    might_count = (header.headings[at] for at in others if header.headings[at] in _MIGHT_COUNT)
    if sizes := [name for name in might_count if header.kind is Kind.COUNTS or name != "games"]:
        log.warn(
            "maybe-counted-rows",
            f"Each row of {table.file} was read as one game. If the column {quoted(sizes[0])} "
            "counts games, name it count.",
        )
    elif header.kind in (Kind.COUNTS, Kind.PLACES) and others:
        seen = table.columns[header.outcomes[0]]
        counted = seen.map(lambda cell: bool(span_or_none(cell)), bool)
        repeated = counted.sum() > len(seen.values)
        if repeated or not values.run_as_tally(seen.take(counted).map(as_label).tolist()):
            return
        said = f"{table.file} has one row for each value, as a tally does, but no count column"
        if len(table) >= _SURELY_A_TALLY and (header.kind is Kind.COUNTS or _runs_up(table)):
            raise count_needed(said, [header.written[at] for at in others])
        log.warn(
            "maybe-counted-rows",
            f"{said}, so each row was read as one game. If a column counts games, name it count.",
        )


def _runs_up(table: TableBatch) -> bool:
    return values.numbers_rows(table.columns["position"].map(_number, np.int64))


def _number(cell: object) -> int:
    return number_or_none(cell) or 0


def _without_unfilled(
    table: TableBatch, header: Header, options: ReadOptions, log: ReadLog
) -> TableBatch:
    """Rows with no result yet, as in a sheet that is partly filled in, are listed as skipped."""
    unfilled = np.logical_and.reduce([is_blank(table.columns[name]) for name in header.outcomes])
    if header.outcomes == ("hits",) and unfilled.any():
        not_logged = hand_counts.kept_only(table, options)
        if "count" in table.columns:
            not_logged = not_logged & ~is_blank(table.columns["count"])
        unfilled &= ~not_logged
    if not unfilled.any():
        return table
    if header.outcomes == ("repeats",) and _lost_its_nones(table.columns["repeats"]):
        raise table.error(
            np.argmax(unfilled),
            "repeats is empty, and other rows say One or Two but none says None. Write None or 0 "
            "for no repeats. (pandas needs keep_default_na=False to read None.)",
        )
    if "count" in table.columns:
        counts = table.columns["count"].map(_number, np.int64)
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


def _lost_its_nones(repeats: Coded[Any]) -> bool:
    words = {as_label(cell).casefold() for cell in repeats.values}
    numbers = {NUMBER_WORDS[word] for word in words & NUMBER_WORDS.keys()}
    return bool(numbers) and 0 not in numbers and "0" not in words
