"""The files of MTGJSON and Scryfall, streamed, and tables of facts."""

import bz2
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import ijson

from ...encoding import decode, from_unicode
from ...errors import InputError
from ...files import PathLike, open_file
from ...limits import MAX_CARD_SET_BYTES, MAX_LINE_BYTES
from ...progress import progress
from ...readers.decklist.json_values import members
from ...readers.streams import Chunks, as_file, chunks_of, peek, unpacked
from .facts import Facts, Record, gathered
from .names import by_key
from .rows import Row, read_rows

WHERE_TO_GET = (
    "Download AtomicCards.json from mtgjson.com, or Oracle Cards from "
    "scryfall.com/docs/api/bulk-data, and give it once as --cards FILE."
)

_HEAD_BYTES = 4_096
_BOARDS = ("commander", "mainboard", "sideboard")
_DAMAGE = (
    ijson.JSONError,
    EOFError,
    OSError,
    UnicodeError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    RuntimeError,  # a zip file that seems locked, or JSON nested without end
)


@dataclass(frozen=True)
class CardFile:
    """cards: by key. is_bulk: it is neither one deck nor a table, and so worth remembering."""

    cards: dict[str, Facts] | dict[str, Row]
    is_bulk: bool = False


def read_card_file(path: PathLike) -> CardFile:
    name = str(path)
    with open_file(path) as file:
        if not file.seekable():
            raise InputError(f"{name} is a pipe. Give the card file itself, packed or not.")
        try:
            with progress("Indexing the cards", os.fstat(file.fileno()).st_size) as advance:
                return _read(name, file, _counted(_content(name, file), file, advance))
        except _DAMAGE as error:
            raise _damaged(name) from error


def _read(name: str, file: IO[bytes], chunks: Chunks) -> CardFile:
    start, chunks = peek(chunks, _HEAD_BYTES)
    head, chunks = peek(from_unicode(start, chunks), _HEAD_BYTES)
    if not re.match(rb'\s*(\[\s*)?(\{\s*"|[{\]]\s*\}?\s*$)', head):
        return CardFile(by_key(read_rows(name, _table(name, chunks))))
    _check_end(name, file, head)
    keys: set[str] = set()
    cards = gathered(_records(_parts(name, chunks, head.lstrip()), keys))
    if not cards:
        raise _unknown_form(name)
    return CardFile(by_key(cards), is_bulk="mainboard" not in keys)


def _table(name: str, chunks: Chunks) -> str:
    content = as_file(chunks).read(MAX_LINE_BYTES + 1)
    if len(content) > MAX_LINE_BYTES or b"\0" in content:  # such as MTGJSON's CSV or SQLite
        raise _unknown_form(name)
    return decode(content)


def _unknown_form(name: str) -> InputError:
    return InputError(f"{name} holds no cards in a form that is known. {WHERE_TO_GET}")


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or cut short. Copy or download it again.")


def _content(name: str, file: IO[bytes]) -> Chunks:
    suffix = Path(name).suffix.lower()
    if suffix == ".zip":
        archive = zipfile.ZipFile(file)
        if len(inside := archive.namelist()) != 1:
            raise InputError(f"{name} does not hold exactly one file. Unpack it first.")
        return chunks_of(archive.open(inside[0]))
    if suffix in (".xz", ".bz2"):
        return chunks_of(lzma.LZMAFile(file) if suffix == ".xz" else bz2.BZ2File(file))
    return unpacked(name, file)


def _counted(chunks: Chunks, file: IO[bytes], advance: Callable[[float], None]) -> Chunks:
    done = 0
    for chunk in chunks:
        advance(file.tell() - done)
        done = file.tell()
        yield chunk


def _check_end(name: str, file: IO[bytes], head: bytes) -> None:
    """Most cut downloads show at their last byte, without a wait for all that comes before."""
    place = file.tell()
    file.seek(0)
    is_plain = file.read(1) == head[:1]
    file.seek(max(0, file.seek(0, os.SEEK_END) - _HEAD_BYTES))
    if is_plain and file.read().rstrip()[-1:] not in b"]}":
        raise _damaged(name)
    file.seek(place)


def _parts(name: str, chunks: Chunks, head: bytes) -> Iterator[tuple[str, object]]:
    """A card, a set or a board at a time, with its key. Only one is held, and none may be huge."""
    unparsed = 0

    def bounded() -> Chunks:
        nonlocal unparsed
        for chunk in chunks:
            if (unparsed := unparsed + len(chunk)) > MAX_CARD_SET_BYTES:
                raise _unknown_form(name)
            yield chunk

    text = as_file(bounded())
    if re.match(rb'\{\s*"(meta|data)"', head):  # MTGJSON
        parts = ijson.kvitems(text, "data", use_float=True)
    else:
        prefix = "item" if head.startswith(b"[") else ""
        items = ijson.items(text, prefix, multiple_values=True, use_float=True)
        parts = (("", item) for item in items)
    for part in parts:
        unparsed = 0
        yield part


def _records(parts: Iterator[tuple[str, object]], keys: set[str]) -> Iterator[Record]:
    """Adds to ``keys`` those of the lists that the records were in."""
    for key, value in parts:
        for inner, records in _lists(key.lower(), value):
            keys.add(inner)
            yield from map(members, records) if inner != "tokens" else ()


def _lists(key: str, value: object) -> list[tuple[str, list[Any]]]:
    """The lists of records in a part: itself, or a set's cards, or a deck's boards."""
    if isinstance(value, list):
        return [(key, value)]
    part = members(value)
    inner = [(k, part[k]) for k in ("cards", "data", *_BOARDS) if isinstance(part.get(k), list)]
    return inner or [(key, [value])]
