"""What to say of a sheet whose columns are not understood."""

import shlex
from collections.abc import Sequence
from typing import Any

from ...errors import FlagsNeeded, InputError, quoted
from ..cells import as_label, column_name
from ..options import ReadOptions
from ..shuffles.lines import are_shuffles
from . import values
from .candidates import Candidate
from .lines import is_number
from .roles import understood

WANTED = (
    "a column of lands in hand (hits), of repeats, of positions, of a hand's cards, or of counts "
    "beside their chances"
)

_MOST_COLUMNS = 40  # a wider table is taken for shuffles
_MOST_SHOWN = 15
_OF_A_DEAL = {"land", "spell", "deck", "hand", "mulligan", "repeat", "chance", "draw"}
_NOT_HITS = {
    "else",
    "spell",
    "deck",
    "mulligan",
    "games",
    "game",
    "bottom",
    "chance",
    "percent",
    "size",
}


def is_sheet(rows: Sequence[Sequence[Any]], options: ReadOptions) -> bool:
    """Whether rows that are no known table would be misread as shuffles."""
    if len(rows) < 2 or len(rows[0]) > _MOST_COLUMNS:
        return False
    headings, *below = ([text for text in map(as_label, row) if text] for row in rows)
    if all(len(row) == 1 and is_number(row[0]) for row in below[:20] if row):
        return True
    if len(below[0]) > 2 * len(headings) or set(headings) & {c for row in below for c in row}:
        return False
    said = list(map(understood, headings))
    worded = [heading for heading in said if heading.number is None]
    of_games = any(heading.ideas & {"game", "hand", "land"} for heading in said[1:])
    if (2 * len(worded) < len(said) and not of_games) or are_shuffles(below[:100]):
        return False
    has_lists = any(len(values.order_in(cell)) > 4 and " " in cell for cell in below[0][-1:])
    if has_lists and are_shuffles([values.order_in(row[-1]) for row in below[:100] if row]):
        return False
    has_numbers = any(is_number(cell) for row in below[:5] for cell in row)
    return has_numbers or any(heading.ideas & _OF_A_DEAL for heading in said)


def not_understood(name: str, rows: Sequence[Sequence[Any]], options: ReadOptions) -> InputError:
    """It shows the columns, and the flags that would read them if one can be what is wanted."""
    headed = not any(is_number(as_label(cell)) for cell in rows[0])
    table = Candidate(rows[0] if headed else [""] * len(rows[0]), rows[headed:], options)
    names = [text or str(at + 1) for at, text in enumerate(table.written)]
    shown = [
        f"{quoted(name)} ({', '.join(as_label(cell)[:20] for cell in table.filled(at)[:3])})"
        for at, name in enumerate(names[:_MOST_SHOWN])
        if table.written[at] or table.filled(at)
    ]
    columns = f"Its columns are {'; '.join(shown)}{'...' if names[_MOST_SHOWN:] else '.'}"
    for role, heading in options.columns.items():
        if column_name(heading) not in map(column_name, names):
            return InputError(f"{name} has no column {quoted(heading)} to be {role}. {columns}")
    problem = f"No column of {name} is known to hold what was dealt. {columns}"
    of_repeats = options.speaks_of_returns or (options.of_returns and not options.speaks_of_lands)
    fitting = [at for at in range(len(names)) if _may_count_cards(table, at, of_repeats)]
    role = "repeats" if of_repeats else "hits"
    what = "the returned cards that came back" if of_repeats else "the lands in each first hand"
    if len(fitting) != 1:
        return InputError(
            f"{problem} If one counts {what}, name it with --column {role}=HEADER. A table needs "
            f"{WANTED}; docs/sheets.md lists the layouts."
        )
    (at,) = fitting
    flags = ["--column", f"{role}={names[at]}"]
    if values.run_as_tally(table.filled(at)):
        others = [c for c in range(len(names)) if c != at and values.numbers(table.filled(c))]
        if len(others) != 1 or not _may_count_games(names[others[0]]):
            return InputError(
                f"{problem} If {quoted(names[at])} is {what}, and a column counts all the games "
                f"of each row, name the two with --column {role}=HEADER --column count=HEADER."
            )
        flags += ["--column", f"count={names[others[0]]}"]
        what += f", and {quoted(names[others[0]])} the games"
    if not (of_repeats or options.deck or table.has("in_deck")):
        for flag, value in (("deck_size", "CARDS"), ("in_deck", "LANDS")):
            flags += [f"--{flag.replace('_', '-')}", value] * (flag not in options.flags)
    if not headed and len(names) == 1 and len(flags) > 2:
        flags = flags[2:]
    return FlagsNeeded(
        f"{problem} If {quoted(names[at]) if headed else f'column {at + 1}'} counts {what}, add: "
        f"{shlex.join(flags)}",
        flags,
    )


def count_needed(problem: str, headings: list[str]) -> InputError:
    """Of a tally, given the headings that have no role."""
    if len(headings) > 1 or not _may_count_games(headings[0]):
        return InputError(
            f"{problem}. If one counts all the games of each row, in whole numbers, name it with "
            "--column count=HEADER."
        )
    flags = ["--column", f"count={headings[0]}"]
    return FlagsNeeded(
        f"{problem}. If {quoted(headings[0])} counts the games, add: {shlex.join(flags)}", flags
    )


def _may_count_games(heading: str) -> bool:
    return not understood(heading).ideas & {"else", "kept", "mulligan", "percent", "fair", "chance"}


def _may_count_cards(table: Candidate, column: int, of_repeats: bool) -> bool:
    """No advice may lead to a wrong verdict, so the column must look like what it would be."""
    cells, (ideas, number) = table.filled(column), table.said[column]
    of_the_game = ideas & {"land", "draw", "seen"} and "hand" not in ideas
    if ideas & _NOT_HITS or of_the_game or number is not None:
        return False
    found = values.numbers(cells)
    if of_repeats:
        return (
            bool(found)
            and values.within_hand(cells, table.options)
            and not values.numbers_rows(found)
        )
    return values.like_hands(cells, table.options) and (
        table.written[column] != "" or len(table.written) < 9
    )
