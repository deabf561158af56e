"""Tables of whole games: the keys of the games format as columns, with | between cards."""

from typing import Any

from ..games import games_of, uncollected
from ..options import ReadLog, ReadOptions
from ..records import CARD_KEYS, OPTIONAL_KEYS, as_cards, as_hands
from ..rows import Games
from .header import Header
from .table import Table


def rows(table: Table, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    with uncollected():
        columns: dict[str, Any] = {
            key: table.parse(key, as_cards if key in CARD_KEYS else _same)
            for key in (*CARD_KEYS, *OPTIONAL_KEYS)
            if key in table.columns and key != "hands"
        }
        columns["hands"] = _hands(table, header)
        if "count" in table.columns:
            columns["count"] = table.counts().tolist()
        records = (
            dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
        )
        numbered = zip(table.lines.tolist(), records, strict=True)
        return games_of(table.file, numbered, options, log)[0]


def _hands(table: Table, header: Header) -> Any:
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
