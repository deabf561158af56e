"""Tables of repeat counts and of positions, each row with its own scenario."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.rows import Integers, Objects, Positions, Repeats, objects
from ..._errors import InputError
from ..._statistics.repeats import Scenario
from ..cells import as_label, as_small_number, as_small_numbers
from ..options import ReadLog, ReadOptions
from .header import SCENARIO_COLUMNS, Header, number_in
from .table import Table, possible

_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "copies": as_small_numbers,
    "watch": lambda cell: as_label(cell).casefold(),
}
_ASSUMPTIONS = {
    "deck_size": "a deck of {} (--deck-size)",
    "hand": "a hand of {} (--hand)",
    "returned": "{} returned (--returned)",
    "top": "the top {} looked at (--top)",
}
_EMPTY = -1


def long_rows(table: Table, header: Header, options: ReadOptions, log: ReadLog) -> Repeats:
    repeats = table.parse("repeats", as_small_number, dtype=np.int64)
    return _repeats(table, np.arange(len(table)), repeats, table.counts(), options, log, True)


def wide_rows(table: Table, header: Header, options: ReadOptions, log: ReadLog) -> Repeats:
    games = np.column_stack(
        [table.parse(name, table.games_in, 0, np.int64) for name in header.outcomes]
    )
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
    origins, columns = np.nonzero(games)
    values = np.array([number_in(name) for name in header.outcomes])
    rows = _repeats(table, origins, values[columns], games[origins, columns], options, log, False)
    if len(rows) and (unlisted := set(range(rows.scenarios[0].most_repeats + 1)) - set(values)):
        log.warn(
            f"No number of games with {min(unlisted)} repeats is given in {table.file}, so it was "
            "taken to be 0. If they could not happen, correct --returned or --top."
        )
    return rows


def _repeats(
    table: Table,
    origins: Integers,
    repeats: Integers,
    counts: Integers,
    options: ReadOptions,
    log: ReadLog,
    ordered: bool,
) -> Repeats:
    """``origins`` says which row of the table each number of repeats came from."""
    scenarios, which = _scenarios(table, options, log)
    most = np.array([scenario.most_repeats for scenario in scenarios])[which[origins]]
    rows = Repeats(
        file=table.file,
        lines=table.lines[origins],
        counts=counts,
        ordered=ordered,
        scenarios=scenarios[which[origins]],
        repeats=repeats,
    )

    def problem(row: int) -> str:
        scenario = rows.scenarios[row]
        return (
            f"{repeats[row]} repeats cannot happen with {scenario.returned} returned and the top "
            f"{scenario.top} looked at: the most is {most[row]}. Correct the value, or set "
            "--returned, --top or --copies."
        )

    return possible(rows, repeats > most, problem, options, log)


def position_rows(table: Table, header: Header, options: ReadOptions, log: ReadLog) -> Positions:
    places = np.column_stack(
        [table.parse(name, as_small_number, _EMPTY, np.int64) for name in header.outcomes]
    )
    scenarios, which = _scenarios(table, options, log, returned=len(header.outcomes))
    for index, scenario in enumerate(scenarios):
        if any(scenario.copies):
            raise table.error(
                np.argmax(which == index),
                "a position does not say which copy of a card was seen. For a deck with copies, "
                "record the number of repeats, or whole games.",
            )
    returned = np.array([scenario.returned for scenario in scenarios])[which]
    top = np.array([scenario.top for scenario in scenarios])[which]
    expected = np.arange(places.shape[1]) < returned[:, None]
    if (wrong := ((places != _EMPTY) != expected).any(axis=1) | (returned > places.shape[1])).any():
        row = np.argmax(wrong)
        raise table.error(
            row,
            f"{returned[row]} cards were returned, but the row has "
            f"{np.sum(places[row] != _EMPTY)} positions. Write one for each card, 0 if it was "
            "deeper; or set --returned, or a returned column.",
        )
    patterns, pattern_of = _distinct(places.T)
    positions = objects([tuple(places[row, : returned[row]].tolist()) for row in patterns])
    clashes = np.array([len(set(found) - {0}) + found.count(0) < len(found) for found in positions])
    rows = Positions(
        file=table.file,
        lines=table.lines,
        counts=table.counts(),
        scenarios=scenarios[which],
        positions=positions[pattern_of],
    )

    def problem(row: int) -> str:
        shown = ", ".join(map(str, rows.positions[row]))
        if places[row].max() > top[row]:
            return (
                f"the positions {shown} go beyond the top {top[row]}. Write 0 for a deeper card, "
                "or set --top. If these are not positions, give the file a header."
            )
        return f"the positions {shown} put two cards in one place. Correct one."

    return possible(rows, clashes[pattern_of] | (places.max(axis=1) > top), problem, options, log)


def _scenarios(
    table: Table, options: ReadOptions, log: ReadLog, **defaults: int
) -> tuple[Objects, Integers]:
    """The distinct scenarios, and which of them each row has."""
    if options.deck is not None:
        defaults["deck_size"] = len(options.deck)
    given = defaults | {key: options.flags[key] for key in options.flags.keys() & SCENARIO_COLUMNS}
    try:
        columns = {
            name: table.parse(name, _CONVERTERS.get(name, as_small_number))
            for name in SCENARIO_COLUMNS
            if name in table.columns
        }
    except InputError as error:
        raise InputError(f"{error} If the column holds something else, rename it.") from error
    codes = [table.columns[name].codes for name in columns]
    firsts, which = _distinct(codes or [np.zeros(len(table), np.int64)])
    scenarios = []
    for row in firsts:
        own = {name: values[row] for name, values in columns.items() if values[row] is not None}
        try:
            scenarios.append(_scenario(given | own, options, log))
        except InputError as error:
            raise (table.error(row, str(error)) if own else error) from None
    return objects(scenarios), which


def _scenario(settings: dict[str, Any], options: ReadOptions, log: ReadLog) -> Scenario:
    scenario = Scenario.of(options.rule, **settings)
    known = {*settings, *(["returned"] if "copies" in settings else [])}
    if assumed := [
        words.format(getattr(scenario, name))
        for name, words in _ASSUMPTIONS.items()
        if name not in known
    ]:
        log.warn(
            f"Assumed, since no flag or column says: {', '.join(assumed)}. "
            "One card more or less can change the answer."
        )
    return scenario


def _distinct(columns: Any) -> tuple[Integers, Integers]:
    """The first row of each distinct combination of values, and each row's combination."""
    which = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        _, firsts, which = np.unique(
            which * len(values) + codes, return_index=True, return_inverse=True
        )
    return firsts, which
