"""The columns of a 17lands file that describe a game, under the names that Arena's logs get."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Coded, Integers
from ..arena.modes import BEST_OF_ONE, BEST_OF_THREE, SMOOTHED_ON_PURPOSE
from ..cells import as_whole_label
from ..options import ReadLog, ReadOptions
from .blocks import Cells
from .layout import CardColumns

_ALIASES = {"mode": ("event_type",), "event": ("event_type",), "time": ("game_time", "draft_time")}
# What goes into a converted file: nothing that leads to a player, or that followed from the deal.
KEPT = ("mode", "event", "time", "expansion", "game_number", "rank", "on_play")
_BEST_OF_ONE_EVENTS = ("PremierDraft", "QuickDraft", "PickTwoDraft", "PickTwoQuickDraft", "Sealed")


class Labels:
    """names: those on offer. places: the columns that must be read for those asked for."""

    def __init__(self, layout: CardColumns, options: ReadOptions) -> None:
        asked = (*KEPT, *options.where) if options.labels is None else options.labels
        offered = dict(layout.others)
        self._spellings: dict[str, Callable[[str], str]] = {}
        for alias, columns in _ALIASES.items():
            column = next((column for column in columns if column in offered), None)
            if column and alias not in offered:
                offered[alias] = offered[column]
                self._spellings[alias] = _mode if alias == "mode" else str
        self.names = tuple(offered)
        self._mulligans = layout.mulligans
        self._event = layout.others.get("event_type")
        self._asked = {name: offered[name] for name in asked if name in offered}
        events = [] if self._event is None else [self._event]
        self.places = sorted({*self._asked.values(), *events} - {layout.mulligans})

    def of(self, cells: Cells, rows: Integers, log: ReadLog) -> dict[str, Coded[str]]:
        if self._event is not None:
            events = cells.texts[self._event].unique().to_pylist()
            if any(_mode(as_whole_label(event)) == BEST_OF_ONE for event in events):
                log.warn("arena-smoothing", SMOOTHED_ON_PURPOSE)
        return {name: self._values(cells, rows, name) for name in self._asked}

    def _values(self, cells: Cells, rows: Integers, name: str) -> Coded[str]:
        if self._asked[name] == self._mulligans:
            return Coded.of(map(str, cells.mulligans[rows].astype(np.int64).tolist()))
        coded = cells.texts[self._asked[name]].dictionary_encode()
        spell = self._spellings.get(name, str)
        column = Coded(coded.dictionary.to_pylist(), np.asarray(coded.indices, np.int64))
        return column.take(rows).recoded(lambda value: spell(as_whole_label(value)))


def _mode(event: str) -> str:
    if event.startswith(("Trad", "PickTwoTrad")):
        return BEST_OF_THREE
    return BEST_OF_ONE if event in _BEST_OF_ONE_EVENTS else "unknown"
