"""Sheets with several games in a row, or whose rows differ in their deck or their hand."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Coded, Mask
from ...errors import InputError, Question, quoted
from ..cells import as_label, is_empty, plain_name
from ..options import FURTHER_GAMES, ReadOptions
from .batch import TableBatch, is_blank
from .candidates import Candidate
from .header import Header

_DECK_NAMES = "deck names"  # with a space, as no heading's name has
_HEADINGS = "headings of hits"


def side_columns(table: Candidate, header: Header) -> dict[str, int]:
    """The columns that have no role, and yet say which deck, seat or further games a row has."""
    found = {role: at for at, role in table.chosen.items() if role.startswith(FURTHER_GAMES)}
    free = [
        at
        for at, said in enumerate(table.said)
        if at not in (*header.roles.values(), *table.chosen) and "opponent" not in said.ideas
    ]
    for setting, numbers in table.options.by_value.items():
        names = {at: set(map(plain_name, table.filled(at))) for at in free}
        holding = [at for at in free if names[at] & numbers.keys()]
        holding = [at for at in holding if names[at] <= numbers.keys()] or holding
        if len(holding) == 1:
            found[f"{setting} names"] = holding[0]
    decks = [at for at in free if "deck" in table.said[at].ideas]
    varied = [at for at in decks if len(set(map(plain_name, table.filled(at)))) > 1]
    return found | ({_DECK_NAMES: (varied or decks)[0]} if decks else {})


def a_game_a_row(table: TableBatch, header: Header) -> TableBatch:
    """From several columns of hits, row by row. An empty cell is a game that was not played."""
    further = {name: at for name, at in header.beside.items() if name.startswith(FURTHER_GAMES)}
    if not further:
        return table
    columns = {"hits": header.roles["hits"], **further}
    hits: Coded[object] = Coded.join([table.columns[name] for name in columns])
    row, column = np.nonzero(~is_blank(hits).reshape(len(columns), -1).T)
    headings = [header.written[at] or str(at + 1) for at in columns.values()]
    cells: dict[str, Coded[Any]] = {
        "hits": hits.take(column * len(table) + row),
        _HEADINGS: Coded(headings, column),
    }
    named = {**table.headings, "hits": " or ".join(map(quoted, headings))}
    return replace(table.take(row).with_columns(**cells), headings=named)


def with_numbers(table: TableBatch, header: Header, options: ReadOptions) -> TableBatch:
    """With a column for each setting that was given by value, as in ``Burn=19,Ramp=28``."""
    for setting, numbers in options.by_value.items():
        flag = f"--{setting.replace('_', '-')}"
        names = table.columns.get(f"{setting} names", table.columns.get(_HEADINGS))
        if setting in header.roles:
            raise InputError(f"{table.file} has a column for {setting}. Leave out {flag}.")
        if names is None:
            raise InputError(
                f"{flag} gives a number for {quoted(list(numbers))}, but no one column of "
                f"{table.file} holds those values. Check their spelling. If several columns hold "
                "them, set the wrong one aside with --column label=HEADER."
            )
        found = _looked_up(names, numbers)
        unknown = is_blank(found) & ~is_blank(table.columns[header.outcomes[0]])
        for row in np.flatnonzero(unknown & _wanted(table, header, options))[:1]:
            raise table.error(row, f"{flag} gives no number for {quoted(names[row])}. Add one.")
        table = table.with_columns(**{setting: found})
    return table


def which_lands(
    table: TableBatch, header: Header, options: ReadOptions, seen: dict[str, str]
) -> Iterator[Question]:
    """One land count for several decks would be wrong for some. ``seen`` has those so far."""
    if _DECK_NAMES not in table.columns or "in_deck" in table.columns:
        return
    names = table.columns[_DECK_NAMES].take(_wanted(table, header, options))
    seen |= {plain_name(name): as_label(name) for name in names.values if not is_empty(name)}
    if len(seen) > 1:
        each = ",".join(f"{name}=NUMBER" for name in seen.values())
        text = (
            f"{table.file} names {len(seen):,} decks. How many lands, or whatever you counted, has "
            "each? One number for all would make a fair shuffle look biased where they differ. "
            f"Give --in-deck {quoted(each)}, even if the numbers are the same."
        )
        yield Question("in_deck", text, placeholder=each)


def _looked_up(names: Coded[object], numbers: Mapping[str, int]) -> Coded[object]:
    return names.recoded(lambda name: numbers.get(plain_name(name), ""))


def _wanted(table: TableBatch, header: Header, options: ReadOptions) -> Mask:
    """The rows that ``where`` will keep."""
    wanted = np.ones(len(table), bool)
    for label, name in header.labels(options).items():
        if values := {value.casefold() for value in options.where.get(label, ())}:
            cells = table.columns[name].recoded(lambda cell: as_label(cell).casefold())
            wanted &= cells.map(values.__contains__, bool)
    return wanted
