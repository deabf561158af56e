"""The games of one log of a game client, held whole until its other logs have been parsed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from ..core.arrays import objects
from ..core.game import Game
from ..core.records import Records
from ..core.rows import Games
from .options import ReadLog, ReadOptions

_Clue = TypeVar("_Clue")


@dataclass
class Played(Generic[_Clue]):
    """clues: what else the log showed that bears on the games of other logs."""

    file: str
    games: list[Game] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    labels: dict[str, list[str]] = field(default_factory=dict)
    clues: list[_Clue] = field(default_factory=list)
    log: ReadLog = field(default_factory=ReadLog)

    def add(self, line: int, game: Game, labels: dict[str, str]) -> None:
        self.games.append(game)
        self.lines.append(line)
        for name, value in labels.items():
            self.labels.setdefault(name, []).append(value)

    def rows(self, options: ReadOptions, log: ReadLog) -> Iterator[Games]:
        log.merge(self.log)
        if games := self.games if options.whole_games else [g._physical() for g in self.games]:
            yield Games(
                file=self.file,
                lines=np.array(self.lines),
                counts=np.ones(len(games), np.int64),
                labels={
                    name: objects(values)
                    for name, values in self.labels.items()
                    if options.labels is None or name in options.labels
                },
                columns=tuple(self.labels),
                records=Records.of(games),
            )
