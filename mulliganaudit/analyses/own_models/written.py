"""Games as the counts that a simulated law can score, held until the laws are known."""

from collections import Counter
from dataclasses import dataclass, field, fields
from typing import Self

import numpy as np

from ...core.arrays import totals
from ...core.game import Game
from ...core.rows import Games, Outcomes, Rows
from ...core.statistic import Observation
from ...errors import InputError
from ...models.statistics.hand_count import HandCount
from ...models.statistics.repeats import repeats_in
from ...readers.options import ReadLog
from ..grouping import refuse_missing_hands

_AS_REPEATS = (
    "Whole games were scored by their repeats in the first three draws alone, as a simulated "
    "model has no chance for every card."
)


@dataclass
class Written:
    """of_hands: whole games count by their first hands, and not by their repeats."""

    of_hands: bool
    batches: list[Outcomes] = field(default_factory=list)
    log: ReadLog = field(default_factory=ReadLog)

    def add(self, rows: Rows) -> None:
        if isinstance(rows, Games):
            rows = self._counted(rows)
        if not isinstance(rows, Outcomes):
            raise InputError(
                f"{rows.file} holds whole shuffles. A simulated model is compared on repeats, "
                "positions or hand counts."
            )
        self.batches += [rows] * bool(len(rows))

    def merge(self, other: Self) -> None:
        self.batches += other.batches
        self.log.merge(other.log)

    @property
    def games(self) -> Counter[Observation]:
        games: Counter[Observation] = Counter()
        for rows in self.batches:
            counts = totals(rows.cell, len(rows.seen), rows.counts).tolist()
            games.update(dict(zip(rows.seen, counts, strict=True)))
        return games

    def _counted(self, rows: Games) -> Outcomes:
        refuse_missing_hands(rows, "no simulated model can be compared.")
        self.log.note(
            "Whole games were scored by their first hands." if self.of_hands else _AS_REPEATS
        )
        found = [(_first_hand if self.of_hands else _repeats)(game) for game in rows.games]
        shown = np.array([each is not None for each in found])
        lack = "which cards are marked" if self.of_hands else "draws after a swap of distinct cards"
        for row in np.flatnonzero(~shown).tolist():
            self.log.skip(
                rows.file, int(rows.lines[row]), f"it does not show {lack}", int(rows.counts[row])
            )
        places: dict[Observation, int] = {}
        cell = np.array([places.setdefault(each, len(places)) for each in found if each], np.int64)
        kept = rows.take(shown)
        shared = {each.name: getattr(kept, each.name) for each in fields(Rows)}
        return Outcomes(**shared, seen=list(places), cell=cell)


def _repeats(game: Game) -> Observation | None:
    return repeats_in(game) if game.returned else None


def _first_hand(game: Game) -> Observation | None:
    if not (lands := game._lands_beforehand):
        return None
    in_deck, hits = (
        sum(card in lands for card in cards) for cards in (game.deck.cards, game.hands[0])
    )
    return Observation(HandCount(len(game.deck), in_deck, len(game.hands[0])), hits)
