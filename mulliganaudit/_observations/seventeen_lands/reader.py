"""Read 17lands game data as land counts of first hands, or as whole games.

A row shows only the hand that was kept. So a game with a mulligan counts as a game whose first
hand is hidden, and the evidence asks only whether some hands are kept too often among all games.
"""

from collections.abc import Iterator
from typing import Any

from ..options import ReadLog, ReadOptions
from ..rows import Rows
from ..sources import Source
from ..streams import TextStream
from .layout import IN_DECK, IN_HAND, MULLIGANS


def recognises(head: str, options: ReadOptions) -> bool:
    header = head.partition("\n")[0]
    return not header.startswith(("{", "[")) and _has_card_columns(header)


def read(text: TextStream, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    from .blocks import CsvTable
    from .games import read_games

    return read_games(CsvTable(text), options, log)


def recognises_frame(frame: Any, options: ReadOptions) -> bool:
    return _has_card_columns(",".join(map(str, getattr(frame, "columns", ()))))


def read_frame(source: Source, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    from .blocks import FrameTable
    from .games import read_games

    return read_games(FrameTable(source.name, source.frame), options, log)


def _has_card_columns(header: str) -> bool:
    """A table of hand counts may well have ``opening_hand_size`` and ``deck_size``."""
    cards = header.count(IN_HAND) > 1 and header.count(IN_DECK) > 1
    return cards and (MULLIGANS in header or "drawn_" in header)
