"""``read``: the games of any source, to work on in Python."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from ..core.arrays import Coded, Objects, objects
from ..core.game import Game
from ..core.games import Games
from ..core.statistic import Observation
from ..errors import InputError, at_line
from ..limits import MAX_HELD_GAMES
from ..models.catalog import RuleLike
from ..models.statistics.hand_count import HandCount, KeptCount
from ..readers.arguments import Columns, NumberOrEach, read_options
from ..readers.decklist import DeckLike
from ..readers.lands import LandsLike
from ..readers.options import ReadLog
from ..readers.sources import Data, gather
from ..readers.tallying import study_of
from ..report.words import counted


def read(
    data: "Data | None" = None,
    *,
    dataset: str | None = None,
    rules: RuleLike | None = None,
    deck: DeckLike | None = None,
    lands: LandsLike | None = None,
    column: Columns | None = None,
    where: Mapping[str, Any] | None = None,
    deck_size: NumberOrEach | None = None,
    in_deck: NumberOrEach | None = None,
    hand: NumberOrEach | None = None,
    returned: int | None = None,
    top: int | None = None,
    copies: int | Sequence[int] | None = None,
    watch: str | None = None,
    kept_only: bool = False,
) -> list[Game | Observation]:
    """Every game of whatever ``audit`` reads, once and in order, as ``Model.logpmf`` takes them.

    A record or a whole shuffle is a ``Game``. A row of repeats, positions or hand counts is an
    ``Observation``, as many times as it has games. The options are those of ``audit``, and its
    cautions and skipped rows come as Python warnings.
    """
    options = read_options(
        rule=rules,
        deck=deck,
        lands=lands,
        column=column,
        where=where,
        whole_games=True,
        deck_size=deck_size,
        in_deck=in_deck,
        hand=hand,
        returned=returned,
        top=top,
        copies=copies,
        watch=watch,
        kept_only=kept_only or None,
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
    if games.outcomes is not None:
        return objects(games.outcomes.values)[games.outcomes.codes]
    deals = zip(games.kept_only.tolist(), *games.counted_hands[0], strict=True)
    counts: Coded[Any] = Coded.of(deals)
    return counts.map(lambda deal: _observation(*map(int, deal)))


def _observation(kept_only: int, deck_size: int, in_deck: int, hand: int, hits: int) -> Observation:
    return Observation((KeptCount if kept_only else HandCount)(deck_size, in_deck, hand), hits)
