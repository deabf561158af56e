"""The games of one log of a game client, held whole until its other logs have been parsed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from ..core.arrays import Coded
from ..core.game import Game
from ..core.games import Games
from .lands import with_given_lands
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
        games = self.games
        if not options.whole_games:
            games = [with_given_lands(game, options.lands)._physical() for game in games]
        if games:
            yield Games.of(
                games,
                files=Coded.repeated(self.file, len(games)),
                lines=np.array(self.lines),
                counts=np.ones(len(games), np.int64),
                labels={
                    name: Coded.of(values)
                    for name, values in self.labels.items()
                    if options.carries(name)
                },
                columns=tuple(self.labels),
            )
