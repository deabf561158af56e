"""Tables of whole games: the keys of the games format as columns, with | between cards."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.rows import Games
from ..._errors import InputError, quoted
from ..games import games_of
from ..options import ReadLog, ReadOptions
from ..records import CARD_KEYS, OPTIONAL_KEYS, as_cards, as_hands
from .batch import TableBatch
from .header import Header, number_in

_NAMES_CARDS = re.compile(
    r"\w+_hand|hand_after\w*|(?:\w+_)?(?:bottom(?:ed)?|drawn|draws|replacements?)(?:_\w+)?|"
    r"(?:draw|mulligan)_?[0-9]+|first_draw"
)


def rows(table: TableBatch, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    _check_columns(table.file, header, options, log)
    columns: dict[str, Any] = {
        key: table.parse(
            key, as_cards if key in CARD_KEYS else _same, [] if key == "bottomed" else None
        )
        for key in (*CARD_KEYS, *OPTIONAL_KEYS)
        if key in table.columns and key != "hands"
    }
    columns["hands"] = _hands(table, header)
    if "count" in table.columns:
        columns["count"] = table.counts().tolist()
    records = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    numbered = zip(table.lines.tolist(), records, strict=True)
    games = games_of(table.file, numbered, options, log)[0]
    if (marks := table.mulligans(header.mulligans)) is None:
        return games
    return replace(games, mulligans=marks[np.searchsorted(table.lines, games.lines)])


def _check_columns(file: str, header: Header, options: ReadOptions, log: ReadLog) -> None:
    """Cards under a heading that we do not know would be missing from every game."""
    if header.outcomes[0].startswith("hand_"):
        for number, name in enumerate(header.outcomes, min(1, number_in(header.outcomes[0]))):
            if number_in(name) != number:
                raise InputError(
                    f"{file} has a column {name} but no hand_{number}. Name the hands hand_1, "
                    "hand_2... in the order that they were offered."
                )
    used = {*header.meaningful, *(options.labels or ())}
    if unread := [n for n in header.names if n not in used and _NAMES_CARDS.fullmatch(n)]:
        log.warn(
            "unread-cards",
            f"{file}: no cards were read from {', '.join(map(quoted, unread))}. Columns of cards "
            "are named hand_1, hand_2..., returned, replacements, bottomed and draws.",
        )


def _hands(table: TableBatch, header: Header) -> Any:
    """From one column, or from ``hand_1``, ``hand_2``..."""
    if len(header.outcomes) == 1:
        return table.parse(header.outcomes[0], as_hands)
    offered = zip(*(table.parse(name, as_cards, []) for name in header.outcomes), strict=True)
    hands = [list(row) for row in offered]
    for row in hands:
        while row and not row[-1]:
            row.pop()
    return hands


def _same(cell: object) -> object:
    return cell
