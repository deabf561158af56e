"""The names of sheets as a converted file remembers them, and how far a name can be trusted.

They are hashed, as they may name a person.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import inf, log
from pathlib import Path
from typing import NamedTuple

from ..identity import key_of
from .traces import Sheet

_LIKELY = 3.0  # in natural logarithms: chance does as much once in 20 times


class Claim(NamedTuple):
    """What the names say for a stored sheet being an earlier edition of a new one.

    elsewhere: it is known to have had another name.
    is_latest: no later sheet has had this name. is_only: nor has an earlier one.
    is_unchanged: the new sheet has been converted just as it is.
    needed: the evidence that is then enough, short of being sure.
    """

    elsewhere: bool
    is_latest: bool = False
    is_only: bool = False
    is_unchanged: bool = False
    needed: float = inf


class SheetNames:
    """store: the converted file, or None if it was not read from one. read: the sheets at hand."""

    def __init__(self, store: Path | None, read: Iterable[str]) -> None:
        self._store = (store or Path("-")).resolve()
        self._read = set(map(self.place, read))
        self._listed: dict[Path, set[str]] = {}

    def place(self, file: str) -> str:
        """Relative to the converted file where it can be, so that the two may move together."""
        path, folder = _path(file), self._store.parent
        name = path.relative_to(folder) if path.is_relative_to(folder) else path
        return f"{key_of(name.as_posix()) >> 32:08x}"

    def claims(self, new: Sheet, stored: Sequence[Sheet]) -> dict[Sheet, Claim]:
        """A name may serve for new games every day, and short sheets often agree by chance.

        To lose those would bias the record. So a name is trusted only until it has held two
        different sheets, and the more sheets there are, the more a renamed one must show.
        """
        place = self.place(new.file)
        named = [old for old in stored if place in old.places]
        named = named or [old for old in stored if not old.places]
        claims = {}
        for old in stored:
            elsewhere = bool(old.places) and place not in old.places
            if new.has_ids:
                claims[old] = Claim(elsewhere)
            elif old in named and (old is named[-1] or not old.places):
                is_only = len(named) == 1
                is_same = bool(old.keys_from(new, place))
                is_same &= is_only or not self._is_saved_since(new.file)
                needed = 0.0 if is_only or not old.places else _LIKELY
                claims[old] = Claim(elsewhere, old is named[-1], is_only, is_same, needed)
            else:
                is_there = elsewhere and self._has_any(old.places, beside=new.file)
                needed = _LIKELY * (1 + is_there / 2) + 2 * log(len(stored))
                claims[old] = Claim(elsewhere, needed=needed)
        return claims

    def _has_any(self, places: frozenset[str], beside: str) -> bool:
        """Whether such a sheet is still there, so that it has not been renamed."""
        if (folder := _path(beside).parent) not in self._listed:
            self._listed[folder] = set()
            with suppress(OSError):
                self._listed[folder] = {self.place(str(path)) for path in folder.iterdir()}
        return not (places.isdisjoint(self._read) and places.isdisjoint(self._listed[folder]))

    def _is_saved_since(self, file: str) -> bool:
        with suppress(OSError):
            return _path(file).stat().st_mtime_ns >= self._store.stat().st_mtime_ns
        return True  # a pipe or a DataFrame


def _path(file: str) -> Path:
    return (Path(file).expanduser() if file.startswith("~/") else Path(file)).resolve()
