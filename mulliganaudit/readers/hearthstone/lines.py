"""The lines of a log that bear on games. A player's name is never kept, only that it is one."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from ..streams import CutShort

GAME, PLAYER = 1, 2  # the entities that are written by name. Either player is PLAYER

_ANY_LOG = re.compile(r"\s*[DIWE] \d\d:\d\d:\d\d\.\d{7} ")
_POWER_LOG = re.compile(
    r"^(?:[DIWE] [\d:.]+|\[Power\]) (?:GameState|PowerTaskList)\.\w+\(\) - ", re.MULTILINE
)
# PowerTaskList repeats every event as it is animated.
_LINE = re.compile(r"(?:[DIWE] ([\d:.]+)|\[Power\]) GameState\.DebugPrint(\w+)\(\) - +(.*)")
_ID = re.compile(r"[\[ ]id=(\d{1,9}) ")
_BANNER = re.compile(rb"===== (Begin Spectating|Start Spectator Game|End Spectator Mode)")


class Line(NamedTuple):
    """topic: "Power", "EntityChoices", "EntitiesChosen" or "Game", among others."""

    time: str
    topic: str
    text: str


class Notice(Enum):
    SPECTATING = auto()
    PLAYING = auto()
    FULL = auto()
    CUT_OFF = auto()


def is_power_log(head: str) -> bool:
    return "() - " in head and bool(_POWER_LOG.search(head))


def is_hearthstone_log(head: str) -> bool:
    """Any of the client's logs, whose lines no error may quote."""
    return bool(_ANY_LOG.match(head)) or is_power_log(head)


def lines_of(file: Iterable[bytes]) -> Iterator[tuple[int, Line | Notice]]:
    number = 0
    try:
        for number, line in enumerate(file, 1):
            if b"GameState.DebugPrint" in line and b"DebugPrintOptions" not in line:
                # Half a number or card id is another one.
                is_whole = line.endswith((b"\n", b"COMPLETE", b"COMPLETE "))
                if is_whole and (found := _LINE.search(line.decode(errors="replace"))):
                    yield number, Line(found[1] or "", found[2], found[3].rstrip())
            elif b"=====" in line and (banner := _BANNER.search(line)):
                yield number, Notice.PLAYING if banner[1].startswith(b"End") else Notice.SPECTATING
            elif b"Truncating log" in line:
                yield number, Notice.FULL
    except CutShort:
        yield number + 1, Notice.CUT_OFF


def entity_in(text: str) -> int:
    """Of a bracketed entity only the id is sound: the rest is as the screen last showed it."""
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if not text.startswith("["):
        return GAME if text == "GameEntity" else PLAYER
    if found := _ID.search(text):
        return int(found[1])
    raise ValueError("an entity has an id")
