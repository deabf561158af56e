"""The JSON messages among the other text of a log."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import Any

import orjson

from ...limits import MAX_LINE_BYTES
from ..streams import HEAD_BYTES, CutShort

Json = dict[str, Any]

HEADER = b"[UnityCrossThreadLogger]"
_NEEDED = (b"greToClientEvent", b"matchGameRoomStateChangedEvent", b"submitDeckResp", b"groupResp")
_FRAME = re.compile(rb"\[\d+\] ")  # before each entry of a UTC_Log file
_MARKS = re.compile(
    r"^(\[\d+\] )?"
    r'(\[UnityCrossThreadLogger\]|DETAILED LOGS: |Mono path.*MTGA|\{.{0,200}"greToClientEvent")',
    re.MULTILINE,
)
_FRAMED_PROSE = re.compile(r'\s*\[\d+\] [^\d"\s]')  # R prints numbers and quoted names so


class Notice(Enum):
    """What a log says, or shows, in place of a message."""

    DETAIL_OFF = auto()
    SUMMARIZED = auto()
    DAMAGED = auto()
    CUT_OFF = auto()


def is_arena_log(head: str) -> bool:
    """A UTC_Log file may fill the whole head with the engine's own chatter."""
    is_full = len(head) > HEAD_BYTES // 2
    return bool(_MARKS.search(head) or (_FRAMED_PROSE.match(head) and (is_full or "MTGA" in head)))


def messages(lines: Iterable[bytes]) -> Iterator[tuple[int, Json | Notice]]:
    """The messages that bear on games, each with its first line. Lines keep their endings."""
    body, start, number, line = bytearray(), 0, 0, b"\n"
    try:
        for number, entry in enumerate(lines, 1):
            frame = _FRAME.match(entry)
            line = entry[frame.end() :] if frame else entry
            if body and (line.startswith(HEADER) or len(body) > MAX_LINE_BYTES):
                yield from _parsed(start, body)
                body = bytearray()
            if body:
                body += line
                if line.startswith(b"}"):  # inner braces are indented
                    yield from _parsed(start, body)
                    body = bytearray()
            elif line.startswith((b"{", HEADER)) and (brace := line.find(b"{")) >= 0:
                if line.rstrip().endswith(b"}"):
                    yield from _parsed(number, line[brace:], ended=line.endswith(b"\n"))
                else:
                    body, start = bytearray(line[brace:]), number
            elif line.startswith(b"[Message summarized"):
                yield number, Notice.SUMMARIZED
            elif line.startswith(b"DETAILED LOGS: DISABLED"):
                yield number, Notice.DETAIL_OFF
    except CutShort:
        yield number + 1, Notice.CUT_OFF
    else:
        if body.startswith((b"{\r", b"{\n", b'{"', b'{ "')) or not line.endswith((b"\n", b"}")):
            yield number, Notice.CUT_OFF


def _parsed(
    line: int, text: bytes | bytearray, *, ended: bool = True
) -> Iterator[tuple[int, Json | Notice]]:
    if any(key in text for key in _NEEDED):
        try:
            yield line, orjson.loads(text)
        except orjson.JSONDecodeError:
            yield line, Notice.DAMAGED if ended else Notice.CUT_OFF
