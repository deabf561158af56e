"""Bulk files, indexed once in the cache folder. Any trouble with the cache costs only time.

SQLite does not notice a changed letter, so an index's name ends in the checksum of its bytes.
"""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from time import time_ns

import orjson

from ...errors import InputError
from ...files import PathLike, cache_folder, is_file, replacing
from .card_files import read_card_file
from .facts import Face, Facts
from .rows import Row

Shelf = Mapping[str, Facts | Row]  # by key

_PREFIX = "cards-2-"  # a new number whenever the stored facts, or their keys, change
_MOST_INDEXES = 4


class Index(Mapping[str, Facts]):
    """A copy in memory, which no other run can remove or replace."""

    def __init__(self, content: bytes) -> None:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(content)
            self.file, self.stamp = database.execute("SELECT file, stamp FROM origin").fetchone()
            self._stored = dict(database.execute("SELECT key, facts FROM cards"))

    def __getitem__(self, key: str) -> Facts:
        stored = orjson.loads(self._stored[key])
        return Facts(**stored | {"faces": tuple(Face(**face) for face in stored["faces"])})

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


def shelf_of(path: PathLike) -> Shelf:
    """The cards of a file. A bulk file becomes the first that is remembered."""
    stem = _PREFIX + hashlib.sha256(os.fsencode(Path(path).resolve())).hexdigest()[:16]
    stamp = _stamp(path)
    for kept in _kept(stem):
        if (index := _opened(kept)) and index.stamp == stamp:
            with suppress(OSError):
                _mark_as_latest(kept)
            return index
    read = read_card_file(path)
    if read.is_bulk:
        with suppress(OSError, InputError, sqlite3.Error, UnicodeError):
            _keep(stem, _database(str(Path(path).resolve()), stamp, read.cards))
    return read.cards


def remembered() -> Iterator[tuple[str, Shelf]]:
    """Each file's name and cards, the latest first. A file may be gone; if changed, it is read."""
    for index in filter(None, map(_opened, _kept(_PREFIX))):
        is_changed = is_file(index.file) and _stamp(index.file) != index.stamp
        with suppress(InputError):
            yield Path(index.file).name, shelf_of(index.file) if is_changed else index


def _stamp(path: PathLike) -> str:
    with suppress(OSError):  # reading the file will say what is wrong
        status = Path(path).stat()
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return ""


def _kept(stem: str) -> list[Path]:
    with suppress(OSError):
        return sorted(cache_folder().glob(f"{stem}*.sqlite"), key=os.path.getmtime, reverse=True)
    return []


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def _opened(path: Path) -> Index | None:
    with suppress(OSError, sqlite3.Error):
        content = path.read_bytes()
        if content and path.stem.endswith(_checksum(content)):
            return Index(content)
    return None


def _mark_as_latest(path: Path) -> None:
    os.utime(path, ns=(time_ns(), time_ns()))  # the file system's own clock ticks too slowly


def _database(file: str, stamp: str, cards: Shelf) -> bytes:
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE origin AS SELECT ? AS file, ? AS stamp", (file, stamp))
        database.execute("CREATE TABLE cards (key TEXT PRIMARY KEY, facts BLOB)")
        rows = ((key, orjson.dumps(facts)) for key, facts in cards.items())
        database.executemany("INSERT INTO cards VALUES (?, ?)", rows)
        database.commit()
        return database.serialize()


def _keep(stem: str, content: bytes) -> None:
    cache_folder().mkdir(parents=True, exist_ok=True)
    path = cache_folder() / f"{stem}-{_checksum(content)}.sqlite"
    with replacing(path) as draft:
        draft.write_bytes(content)
    _mark_as_latest(path)
    for outdated in set(_kept(stem)) - {path}:
        outdated.unlink()
    # However many single sets are given later, the fullest file stays.
    kept = _kept(_PREFIX)
    for old in set(kept[_MOST_INDEXES:]) - {max(kept, key=os.path.getsize, default=path)}:
        old.unlink()
