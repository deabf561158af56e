"""Add games to a file of the games format, with no game twice and nothing in it lost."""

import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import orjson

from ..core.arrays import Integers, totals
from ..core.game import Game
from ..core.games import Games, Rows
from ..errors import InputError, unknown
from ..files import open_file
from . import games
from .editions.additions import Additions, additions
from .editions.traces import Sheet, Tracer
from .identity import IDENTITY, Identities, identities, is_from_arena, lesser_copies
from .logs import arena
from .logs.arena import CardTypes, sightings_in
from .options import ReadLog, ReadOptions
from .records import CORRECTED_FROM, LOG_KEYS, PLAIN_KEYS, VERSION
from .streams import TextStream, as_file, line_runs, open_text, unpacked

_OF_THE_DEAL = ("count", "mulligans")
_SEEN = ("hands", "returned", "replacements", "bottomed", "draws")


class Spool:
    """A tally that writes games to scratch files, so that memory holds only their identities.

    Arena's games are few, and are held too, for what they show of each other's lands.
    """

    def __init__(self, folder: Path, by: tuple[str, ...]) -> None:
        self.identities = [np.zeros(0, IDENTITY)]
        self.counts = [np.zeros(0, np.int64)]
        self.tracers = [Tracer()]  # one a source
        self.groups: Counter[str] = Counter()
        self.arena: list[tuple[str, Game]] = []
        self._folder = folder
        self._files: list[Path] = []
        self._by = by

    def add(self, rows: Rows) -> None:
        if not isinstance(rows, Games) or rows.originals is None:
            raise InputError(
                f"{rows.file} does not hold whole games, so it cannot be converted. The other "
                "commands read it as it is."
            )
        names = [name for name in rows.labels if name not in (*PLAIN_KEYS, "count", "file")]
        self._files = self._files or [self._folder / secrets.token_hex(8)]
        with self._files[0].open("ab") as file:
            counts = rows.counts.tolist()
            for row, (game, count) in enumerate(zip(rows.originals, counts, strict=True)):
                labels: dict[str, Any] = {name: rows.labels[name][row] or None for name in names}
                labels["count"] = count if count > 1 else None
                file.write(games.json_line(game, labels))
        self.identities.append(identities(rows))
        self.counts.append(rows.counts)
        self.tracers[-1].add(rows)
        self.arena += _arena_games(rows)
        if missing := [name for name in self._by if name not in rows.labels]:
            raise unknown(f"column in {rows.file}:", missing[0], rows.labels)
        if self._by:
            groups = rows.groups(self._by)
            read = totals(groups.codes, len(groups.values), rows.counts).tolist()
            self.groups.update(dict(zip(map("/".join, groups.values), read, strict=True)))

    def merge(self, other: Self) -> None:
        self.identities += other.identities
        self.counts += other.counts
        self.tracers += other.tracers
        self.groups += other.groups
        self.arena += other.arena
        self._files += other._files

    def sheets(self) -> Iterator[Sheet]:
        """Their games' places are those among all the lines."""
        start = 0
        for tracer in self.tracers:
            yield from tracer.sheets(start=start)
            start += tracer.rows

    def lines(self) -> Iterator[bytes]:
        for path in self._files:
            with path.open("rb") as file:
                yield from file


@dataclass(frozen=True)
class Changes:
    """games: in the file now. completed: those whose record gave way to a fuller one.
    corrected: those whose record gave way to a sheet's new one.
    """

    games: int
    added: int
    completed: int
    corrected: int
    known: int


class RecordFile:
    """The file as it is, which may be empty or not there yet."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._exists = path.is_file() and path.stat().st_size > 0
        self._identities: Identities = np.zeros(0, IDENTITY)
        self._lines: Integers = np.zeros(0, np.int64)
        self._counts: Integers = np.zeros(0, np.int64)
        self._tracer = Tracer()
        self._arena: list[tuple[str, Game]] = []
        if self._exists:
            self._index()

    def _index(self) -> None:
        options = ReadOptions(skip_impossible=True, whole_games=True, labels=None)
        with stored_games(self._path) as text:
            parts = [(self._identities, self._lines, self._counts)]
            for rows in games.read(text, options, ReadLog()):
                parts.append((identities(rows), rows.lines, rows.counts))
                self._tracer.add(rows)
                self._arena += _arena_games(rows)
        self._identities, self._lines, self._counts = map(np.concatenate, zip(*parts, strict=True))

    def add(self, spool: Spool, log: ReadLog) -> Changes:
        new, counts = np.concatenate(spool.identities), np.concatenate(spool.counts)
        beaten, known = lesser_copies([self._identities, new], log)
        stored = self._tracer.sheets(start=-len(self._lines), without=beaten - len(self._lines))
        sheets = additions(self._path, stored, list(spool.sheets()), set(known.tolist()), log)
        is_written = np.ones(len(new), np.bool_)
        is_written[known] = is_written[sheets.found] = False
        outdone = beaten[np.isin(self._identities["key"][beaten], new["key"][is_written])]
        lands = _Lands([*self._arena, *spool.arena])
        lines = self._merged(set(self._lines[outdone]), spool, is_written, sheets, lands)
        games.write_lines(self._path, lines)
        if lands.completed:
            log.note(f"Games whose lands are now better known: {lands.completed:,}.")
        written, completed = int(counts[is_written].sum()), int(self._counts[outdone].sum())
        written += sheets.recounted
        return Changes(
            games=int(self._counts.sum()) + written - completed,
            added=max(written - completed, 0),
            completed=completed,
            corrected=sheets.corrected,
            known=int(counts[~is_written].sum()) - sheets.corrected - max(sheets.recounted, 0),
        )

    def _merged(
        self, outdone: set[int], spool: Spool, is_written: Any, sheets: Additions, lands: "_Lands"
    ) -> Iterator[bytes]:
        """The old lines as they are, then the new. A user's own keys pass to a fuller record."""
        replaced = {}
        wanted = set(sheets.revised.values())
        newer = {
            at: line for at, line in enumerate(spool.lines() if wanted else ()) if at in wanted
        }
        revised = {self._lines[at]: newer[by] for at, by in sheets.revised.items() if at < 0}
        if self._exists:
            name = str(self._path)
            with open_text(name) as text, open_file(name) as file:
                # Lines keep their own bytes, which a wrong guess at their code page would spoil.
                as_saved = as_file(line_runs(name, unpacked(name, file)))
                for number, (line, utf8) in enumerate(zip(as_saved, text.binary, strict=True), 1):
                    if number in outdone:
                        record = orjson.loads(utf8)
                        replaced[str(record["game_id"])] = _less_what_its_log_gave(record)
                    elif number in revised:
                        yield _revised(utf8, revised[number])
                    elif better := lands.completing(utf8):
                        yield better
                    else:
                        yield line if line.endswith(b"\n") else line + b"\n"
        for at, (line, written) in enumerate(zip(spool.lines(), is_written, strict=True)):
            if at in sheets.ids:
                line = _with_id(line, sheets.ids[at])
            if at in sheets.revised:
                line = _revised(line, newer[sheets.revised[at]])
            if written and replaced:
                record = orjson.loads(line)
                line = orjson.dumps(replaced.get(record["game_id"], {}) | record) + b"\n"
            if written:
                yield lands.completing(line) or line


@contextmanager
def stored_games(path: Path) -> Iterator[TextStream]:
    """The text of a file that games may be added to."""
    try:
        with open_text(path) as text:
            is_games = games.recognises(text.head, ReadOptions()) or not text.head.strip()
            if not is_games or arena.recognises(text.head, ReadOptions()):
                raise InputError("It holds something other than games. Give another --output.")
            yield text
    except InputError as error:
        raise InputError(f"Nothing was added to {path}. {error}") from error


def _with_id(line: bytes, game_id: str) -> bytes:
    record = {"version": VERSION, "game_id": None} | orjson.loads(line) | {"game_id": game_id}
    return orjson.dumps(record) + b"\n"


def _revised(line: bytes, newer: bytes) -> bytes:
    """The record keeps its id, or its lack of one, its user's own keys, and the cards it had."""
    old, new = orjson.loads(line.decode().strip()), orjson.loads(newer)
    new.pop("game_id", None)
    kept = {key: value for key, value in old.items() if key in new or key not in _OF_THE_DEAL}
    if was := {key: old[key] for key in _SEEN if old.get(key) and old[key] != new.get(key)}:
        kept[CORRECTED_FROM] = [*old.get(CORRECTED_FROM, ()), was]
    return orjson.dumps(kept | new) + b"\n"


class _Lands:
    """What the Arena games of the file and of the new logs show of each other's lands."""

    def __init__(self, timed: list[tuple[str, Game]]) -> None:
        self.completed = 0
        self._games = {game.game_id: game for _, game in timed}
        self._types = CardTypes(sightings_in(timed))

    def completing(self, line: bytes) -> bytes | None:
        """The line with more of its lands known, if there are any."""
        if not (self._games and b'"arena-' in line and line.lstrip().startswith(b"{")):
            return None
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:  # it is set in odd spaces
            return None
        game, rest = self._games.get(str(record.get("game_id"))), _less_what_its_log_gave(record)
        if game is None or "lands" in rest:
            return None
        better = rest | games.land_keys(self._types.marked(game))
        if better == record or "lands" not in better:
            return None
        self.completed += 1
        return orjson.dumps(better) + b"\n"


def _arena_games(rows: Games) -> list[tuple[str, Game]]:
    """With their times. Without one, nothing says which of two logs came first."""
    if "time" not in rows.labels or rows.originals is None:
        return []
    timed = zip(rows.labels["time"].map(str), rows.originals, strict=True)
    return [(time, game) for time, game in timed if time and is_from_arena(game)]


def _less_what_its_log_gave(record: dict[str, Any]) -> dict[str, Any]:
    """Lands that were known only in part go with the keys that say so."""
    keys = {key for key in LOG_KEYS if isinstance(record.get(key), list)}
    keys |= {"lands"} if keys - {"entities"} else set()
    return {key: value for key, value in record.items() if key not in keys}
