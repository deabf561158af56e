"""Read 17lands game data as land counts of first hands, or as whole games.

A row shows only the hand that was kept. So a game with a mulligan counts as a game whose first
hand is hidden, and the evidence asks only whether some hands are kept too often among all games.
Replay data shows every hand, and is read as whole games.
"""

from collections.abc import Iterator
from typing import Any

from ...core.games import Rows
from ..options import ReadLog, ReadOptions
from ..seventeen_lands.layout import is_header, lines_above_header
from ..sources import Source
from ..streams import TextStream

NAME = "17lands game or replay data"


def recognises(head: str, options: ReadOptions) -> bool:
    return lines_above_header(head) is not None


def read(text: TextStream, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    from ..seventeen_lands.blocks import CsvTable

    return _rows(CsvTable(text), options, log)


def recognises_frame(frame: Any, options: ReadOptions) -> bool:
    return is_header(",".join(map(str, getattr(frame, "columns", ()))))


def read_frame(source: Source, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    from ..seventeen_lands.blocks import FrameTable

    return _rows(FrameTable(source.name, source.frame), options, log)


def _rows(table: Any, options: ReadOptions, log: ReadLog) -> Iterator[Rows]:
    from ..seventeen_lands.games import read_games
    from ..seventeen_lands.replays import read_replays

    return (read_replays if table.layout.candidates else read_games)(table, options, log)
