"""``read``: the games of any source, to work on in Python."""

import warnings
from dataclasses import dataclass, field
from typing import Any, Self, Unpack

from ..core.arrays import Objects, objects
from ..core.game import Game
from ..core.games import Games
from ..core.statistic import Observation
from ..errors import InputError, at_line
from ..keywords import spelled_out
from ..limits import MAX_HELD_GAMES
from ..models.catalog import RuleLike
from ..models.statistics.observed import written_down
from ..readers.arguments import Reading, read_options
from ..readers.options import ReadLog
from ..readers.sources import Data, gather
from ..readers.tallying import study_of
from ..report.words import counted


@spelled_out
def read(
    data: "Data | None" = None,
    *,
    dataset: str | None = None,
    rules: RuleLike | None = None,
    **reading: Unpack[Reading],
) -> list[Game | Observation]:
    """Every game of whatever ``audit`` reads, once and in order, as ``Model.logpmf`` takes them.

    A record or a whole shuffle is a ``Game``. A row of repeats, positions or hand counts is an
    ``Observation``, as many times as it has games. Cautions and skipped rows come as Python
    warnings.
    """
    options = read_options(
        rule=rules,
        whole_games=True,
        **reading,
    )
    listed = study_of(gather(data, dataset=dataset), options, _Listed)
    log = listed.log
    skips = [
        f"Skipped {counted(log.skipped, 'game')}, first at {row}." for row in log.skipped_rows[:1]
    ]
    for warning in (*log.warnings, *skips):
        warnings.warn(warning, stacklevel=2)
    return listed.games


@dataclass
class _Listed:
    games: list[Game | Observation] = field(default_factory=list)
    log: ReadLog = field(default_factory=ReadLog)

    def add(self, rows: Any) -> None:
        self._check_room(sum(rows.counts.tolist()))
        self.games += _each_row(rows).repeat(rows.counts).tolist()

    def merge(self, other: Self) -> None:
        self._check_room(len(other.games))
        self.games += other.games

    def _check_room(self, more: int) -> None:
        if len(self.games) + more > MAX_HELD_GAMES:
            raise InputError(
                f"read() lists at most {MAX_HELD_GAMES:,} games. Choose some with where=, or give "
                "the data to compare, audit or fit, which take any number."
            )


def _each_row(games: Games) -> Objects:
    if games.misdeals is not None:
        raise at_line(*games.place(0), f"{games.misdeals[0]}, so it is no shuffle.")
    if games.records is not None:
        return objects([games.game(row) for row in range(len(games))])
    observed = written_down(games)
    return objects(observed.values)[observed.codes]
