"""Which files of a folder to read.

Subfolders often hold backups and old reports. So only files whose games have ids, by which a copy
counts once, are taken from them, unless there is nothing else to read.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ..encoding import decode
from ..errors import InputError
from .logs import arena, hearthstone, seventeen_lands
from .options import ReadLog
from .streams import open_text

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".log", ".gz", ".tgz")
DEEPEST = 5
MOST_ENTRIES = 100_000  # of subfolders; Arena's own installation holds tens of thousands
MOST_FILES = 5_000  # of subfolders, that are opened to see what they hold
_START_BYTES = 200
_CONVERTED = re.compile(r'\{.{0,40}"game_id": ?"(arena|hearthstone|17lands)-')


def files_in(folder: Path, log: ReadLog) -> list[Path]:
    if not os.access(folder, os.R_OK | os.X_OK):
        raise InputError(f"Cannot read the folder {folder}. Check its permissions.")
    own = _entries(folder)
    below = _below(folder, own)
    files, nested = (list(filter(_may_hold_games, paths)) for paths in (own, below))
    if nested[MOST_FILES:]:
        raise _too_many(folder)
    taken = [path for path in nested if _has_ids(head_of(path))]
    if not (files or taken) and (taken := nested):
        log.note(f"In {folder}, these were found in subfolders: {_listed(folder, taken)}.")
    files = sorted(files + taken) if taken else files
    files = [path for path in files if not _is_another_hearthstone_log(path)] or files
    if not files:
        raise InputError(f"{folder} holds no file that ends in {', '.join(SUFFIXES)}.")
    holding = {parent for path in set(taken).intersection(files) for parent in path.parents}
    others = own + [path for path in below if path.parent in holding]
    if others := sorted(set(others).difference(files, holding)):
        log.note(f"In {folder}, these were not read: {_listed(folder, others)}.")
    return files


def head_of(path: Path) -> str:
    """Empty for an unreadable file, whose error comes if it is read."""
    with suppress(InputError), open_text(path) as text:
        return text.head
    return ""


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):  # it is then listed as not read
        paths = (path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
        return sorted(paths, key=os.path.normcase)
    return []


def _below(folder: Path, level: list[Path]) -> list[Path]:
    """What its subfolders hold, nearest first."""
    found: list[Path] = []
    for _ in range(DEEPEST):
        level = list(islice(_one_deeper(level), MOST_ENTRIES - len(found)))
        found += level
    if len(found) == MOST_ENTRIES or any(_one_deeper(level)):
        raise _too_many(folder)
    return found


def _one_deeper(paths: list[Path]) -> Iterator[Path]:
    """Links are not followed, so none can lead in a circle."""
    for path in paths:
        if os.path.isdir(path) and not path.is_symlink():  # noqa: PTH112 - Path.is_dir may raise
            yield from _entries(path)


def _may_hold_games(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and os.path.isfile(path)  # noqa: PTH113 - never raises


def _has_ids(head: str) -> bool:
    is_log = arena.recognises(head) or hearthstone.is_power_log(head)
    return is_log or seventeen_lands.recognises(head) or bool(_CONVERTED.match(head))


def _is_another_hearthstone_log(path: Path) -> bool:
    """The client writes a dozen beside each Power.log."""
    if path.suffix.lower() != ".log" or "power" in path.name.lower():
        return False
    with suppress(OSError), path.open("rb") as file:
        is_hearthstone = hearthstone.recognises(decode(file.read(_START_BYTES)))
        return is_hearthstone and not hearthstone.is_power_log(head_of(path))
    return False


def _too_many(folder: Path) -> InputError:
    return InputError(
        f"{folder} has too many subfolders or files to search them all, so games could be missed. "
        "Name the folders or files that hold the games."
    )


def _listed(folder: Path, paths: list[Path]) -> str:
    more = f" and {len(paths) - 10:,} more" if len(paths) > 10 else ""
    return ", ".join(str(path.relative_to(folder)) for path in paths[:10]) + more
