"""Read a ``Player.log``, and say what was left out of it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..._core.arrays import objects
from ..._core.game import Game
from ..._core.records import Records
from ..._core.rows import Games
from ..arena.matches import LoggedGame, Matches
from ..arena.messages import Notice, messages
from ..arena.modes import BEST_OF_ONE, SMOOTHED_ON_PURPOSE
from ..identity import cards_shown
from ..options import ReadLog, ReadOptions
from ..streams import TextStream

NAME = "an MTG Arena log"

_MARKS = re.compile(
    r'^(\[UnityCrossThreadLogger\]|DETAILED LOGS: |Mono path.*MTGA|\{.{0,200}"greToClientEvent")',
    re.MULTILINE,
)
_LABELS = ("mode", "event", "time")
# What a message of an unexpected shape raises as it is taken apart.
_MISSHAPEN = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def recognises(head: str, options: ReadOptions) -> bool:
    return bool(_MARKS.search(head))


def read(text: TextStream, options: ReadOptions, log: ReadLog) -> Iterator[Games]:
    found = _usable(text.name, _logged_games(text, log), log)
    if any(logged.labels["mode"] == BEST_OF_ONE for logged, _ in found):
        log.warn("arena-smoothing", SMOOTHED_ON_PURPOSE)
    if found and options.lands and not any(options.lands & set(g.deck.cards) for _, g in found):
        log.warn(
            "no-lands",
            "No card of the Arena decks is among the lands given. Arena logs know cards by "
            "number, so give a list of those numbers, or 17lands' cards.csv.",
        )
    if found:
        yield Games(
            file=text.name,
            lines=np.array([logged.line for logged, _ in found]),
            counts=np.ones(len(found), np.int64),
            labels={
                name: objects([logged.labels[name] for logged, _ in found])
                for name in _LABELS
                if options.labels is None or name in options.labels
            },
            columns=_LABELS,
            records=Records.of([replace(game, lands=options.lands) for _, game in found]),
        )


def _logged_games(text: TextStream, log: ReadLog) -> list[LoggedGame]:
    matches = Matches()
    first_line: dict[Notice, int] = {}
    for line, message in messages(text.binary):
        if not isinstance(message, Notice):
            try:
                matches.see(line, message)
                continue
            except _MISSHAPEN:
                message = Notice.DAMAGED
        matches.lose_message()
        first_line.setdefault(message, line)

    games = matches.games
    unfinished = bool(games) and not games[-1].over
    if Notice.DETAIL_OFF in first_line:
        log.warn(
            "no-detailed-logs",
            f"{text.name} was written with detailed logs switched off, so it holds no games. To "
            "switch them on in Arena, open Options, then Account, enable Detailed Logs (Plugin "
            "Support) and restart Arena. Games are logged from then on.",
        )
    elif not games:
        log.warn("empty-log", f"{text.name} is an Arena log in which no game was played.")
    if Notice.DAMAGED in first_line:
        log.warn(
            "damaged-log",
            f"{text.name} is damaged, first at line {first_line[Notice.DAMAGED]}. A game with a "
            "damaged message is read only up to it.",
        )
    if Notice.CUT_OFF in first_line:
        log.warn(
            "cut-off-log",
            f"{text.name} is cut off at line {first_line[Notice.CUT_OFF]}, so only the games that "
            "ended before it count.",
        )
        if unfinished:
            games[-1].cut_off = True
    elif unfinished:
        # Players quit over bad hands, so to drop this game would flatter the shuffler.
        log.warn(
            "cut-off-log",
            f"{text.name} is cut off during its last game, which is read as far as it goes.",
        )
    return games


def _usable(file: str, games: list[LoggedGame], log: ReadLog) -> list[tuple[LoggedGame, Game]]:
    """The fullest record of each game. One appears again when the player rejoins it."""
    stretches: dict[str, list[LoggedGame]] = {}
    for logged in games:
        stretches.setdefault(logged.game_id, []).append(logged)
    found = []
    for of_one_game in stretches.values():
        records = [(logged, logged.record()) for logged in of_one_game]
        if usable := [(logged, game) for logged, game in records if isinstance(game, Game)]:
            found.append(max(usable, key=lambda record: cards_shown(record[1])))
        else:
            log.skip(file, of_one_game[0].line, str(records[0][1]))
    return found
