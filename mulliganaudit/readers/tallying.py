"""Tally many sources: each on its own, perhaps in parallel, with every game counted once.

A source is tallied whole, and reports only a few bytes that identify each game. Where those show
that another record of a game is fuller or earlier, the source is tallied again without it. So
games never travel between processes, and sources with nothing in common are read once.

A sheet's games have no ids. Beside a converted file, both are read once more, to match them up.

The logs of game clients are the exception. They hold one game in megabytes, and what one shows
bears on the games of another, so they are parsed first and their games are then tallied.
"""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np

from ..core.arrays import Integers
from ..core.games import Games, Rows
from ..errors import InputError
from ..files import modules_of, open_file
from ..parallel import Cluster, Processes, Workers, in_order
from ..progress import progress
from . import logs
from .arena.modes import warn_if_converted_best_of_one
from .editions.copies import Store, stored_copies
from .editions.traces import Tracer, is_given_id
from .folders import head_of
from .identity import IDENTITY, Identities, identities, is_our_id, lesser_copies
from .options import ReadLog, ReadOptions
from .played import Played
from .reader import no_games, read
from .sources import Source
from .streams import TextStream, as_text, unpacked

PARALLEL_BYTES = 2**27  # less text than this is read before further processes would have started
_GZIP_RATIO = 20
_BATCH_OBJECTS = 200_000
_CLIENTS = [each for each in modules_of(logs) if hasattr(each, "complete")]


class Study(Protocol):
    """What a question keeps of the rows: usually a ``Tally``, and what depends on their order."""

    def add(self, rows: Rows) -> None: ...

    def merge(self, other: Self) -> None: ...


_Study = TypeVar("_Study", bound=Study)


@dataclass
class Part(Generic[_Study]):
    """What one source gave."""

    tally: _Study
    log: ReadLog
    games: int = 0
    identities: Identities = field(default_factory=lambda: np.zeros(0, IDENTITY))
    unnamed: bool = False  # some games have no id of ours
    converted: bool = False  # some had none until they were converted
    tracer: Tracer | None = None  # of a source that can be read only once


@dataclass(frozen=True)
class _Job(Generic[_Study]):
    """alone: there is no other source. left_out: places among the source's identities."""

    source: Source
    options: ReadOptions
    new_tally: Callable[[], _Study]
    alone: bool
    left_out: Integers = field(default_factory=lambda: np.zeros(0, np.int64))

    def run(self, advance: Callable[[float], None] | None = None) -> Part[_Study]:
        try:
            with _seldom_collected():
                return self._tally(advance)
        except InputError as error:
            if not self.source.in_folder or self.alone:
                raise
            log = ReadLog()
            log.merge(self.source.log)
            log.warn("unread-file", f"{self.source.name} was left out. {error}")
            log.skip(self.source.name, 1, "the whole file was left out")
            return Part(self.new_tally(), log)

    def _tally(self, advance: Callable[[float], None] | None) -> Part[_Study]:
        part = Part(self.new_tally(), ReadLog())
        found, place = [part.identities], 0
        if not (self.alone or _can_be_reread(self.source)):
            part.tracer = Tracer()
        for rows in read(self.source, self.options, part.log):
            warn_if_converted_best_of_one(rows, part.log)
            # The keys within one 17lands file all differ, and may number many millions.
            if not (self.alone and isinstance(rows, Games) and rows.keys is not None):
                found.append(identities(rows))
            if isinstance(rows, Games) and rows.originals is not None and not self.alone:
                ids = {game.game_id for game in rows.originals}
                part.unnamed |= not all(map(is_our_id, ids))
                part.converted = part.converted or any(map(is_given_id, ids))
            if part.tracer:
                part.tracer.add(rows)
            if len(self.left_out):
                places = np.arange(place, place := place + len(rows))
                rows = rows.take(~np.isin(places, self.left_out))
            if len(rows):
                part.tally.add(rows)
                part.games += int(rows.counts.sum())
            if advance:
                advance(len(rows))
        if (every := np.concatenate(found))["key"].any():
            part.identities = every
        return part

    def traced(self) -> Tracer:
        tracer = Tracer()
        for rows in read(self.source, replace(self.options, labels=None), ReadLog()):
            tracer.add(rows)
        return tracer


def tally_sources(
    sources: Sequence[Source],
    options: ReadOptions,
    log: ReadLog,
    new_tally: Callable[[], _Study],
    *,
    scheduler: str | None = None,
    match_sheets: bool = True,
) -> _Study:
    """One tally of all the sources. ``new_tally`` and its tallies must survive pickling.

    An unreadable file is an error if it was named, and a warning if its folder was.
    Without ``match_sheets``, copies are found by their ids alone.
    """
    total = Part(new_tally(), log)
    with ExitStack() as stack:
        workers = _workers(sources, scheduler)
        if workers:
            stack.enter_context(closing(workers))
        if len(sources) > 1:
            sources = _with_logs_read(sources, options, workers)
        jobs = [_Job(source, options, new_tally, len(sources) == 1) for source in sources]
        held: list[tuple[_Job[_Study], Part[_Study]]] = []
        unnamed: list[tuple[_Job[_Study], Tracer | None]] = []
        for job, part in zip(jobs, _run(jobs, workers), strict=True):
            log.merge(part.log)
            if part.unnamed and not part.converted:
                unnamed.append((job, part.tracer))
            if len(part.identities) or held:  # the order of the sources is kept
                held.append((job, part))
            else:
                _add(total, part)
        if held:
            copies = lesser_copies([part.identities for _, part in held], log)
            if match_sheets:
                copies = _with_sheet_copies(held, copies, unnamed, log)
            for part in _without_copies(held, copies, workers, log):
                _add(total, part)
    if not total.games:
        raise no_games(list(sources), options, log)
    return total.tally


def study_of(
    sources: Sequence[Source],
    options: ReadOptions,
    new_study: Callable[[], _Study],
    *,
    scheduler: str | None = None,
) -> _Study:
    """The same for a study with a ``log`` of its own, which then begins with the reading's."""
    log = ReadLog()
    study: Any = tally_sources(sources, options, log, new_study, scheduler=scheduler)
    log.merge(study.log)
    study.log = log
    return study


def _with_logs_read(
    sources: Sequence[Source], options: ReadOptions, workers: Workers | None
) -> list[Source]:
    found = [(at, client) for at, source in enumerate(sources) if (client := _client_of(source))]
    jobs = [
        (sources[at].name, partial(_parsed, client.parse, _anywhere(sources[at])))
        for at, client in found
    ]
    if not jobs:
        return list(sources)
    by_client: dict[Any, dict[int, Played]] = {}
    with progress("Logs read", len(jobs)) as advance:
        done = in_order(workers, jobs, partial(advance, 0)) if workers else (j() for _, j in jobs)
        for (at, client), played in zip(found, done, strict=True):
            if played:
                by_client.setdefault(client, {})[at] = played
            advance(1)
    for client, parsed in by_client.items():
        client.complete(list(parsed.values()), options)
    every = {at: played for parsed in by_client.values() for at, played in parsed.items()}
    return [replace(source, played=every.get(at)) for at, source in enumerate(sources)]


def _client_of(source: Source) -> Any:
    head = head_of(source.path) if source.path and source.path.is_file() else ""
    return next((each for each in _CLIENTS if each.recognises(head, ReadOptions())), None)


def _parsed(parse: Callable[[TextStream], Played], source: Source) -> Played | None:
    """None for an unreadable file, whose error comes when it is tallied."""
    assert source.path is not None
    with suppress(InputError), _seldom_collected(), open_file(source.path) as file:
        return parse(as_text(source.name, unpacked(source.name, file)))
    return None


@contextmanager
def _seldom_collected() -> Iterator[None]:
    """The garbage collector would spend a sixth of the time searching each batch for cycles."""
    usual = gc.get_threshold()
    gc.set_threshold(_BATCH_OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _add(total: Part[_Study], part: Part[_Study]) -> None:
    if part.games:
        total.tally.merge(part.tally)
    total.games += part.games


def _with_sheet_copies(
    held: list[tuple[_Job[_Study], Part[_Study]]],
    copies: list[Integers],
    unnamed: list[tuple[_Job[_Study], Tracer | None]],
    log: ReadLog,
) -> list[Integers]:
    """Also the converted games that a sheet, or an earlier converted file, holds as well."""
    converted = {at: (job, part.tracer) for at, (job, part) in enumerate(held) if part.converted}
    if not converted or len(converted) + len(unnamed) < 2:
        return copies
    stores = [
        Store(job.source.path, (tracer or job.traced()).sheets(without=copies[at].tolist()))
        for at, (job, tracer) in converted.items()
    ]
    sheets = [sheet for job, tracer in unnamed for sheet in (tracer or job.traced()).sheets()]
    found = dict(zip(converted, stored_copies(stores, sheets, log), strict=True))
    return [np.union1d(own, np.array(found.get(at, ()), np.int64)) for at, own in enumerate(copies)]


def _can_be_reread(source: Source) -> bool:
    return source.frame is not None or bool(_text_bytes(source))


def _without_copies(
    held: list[tuple[_Job[_Study], Part[_Study]]],
    by_source: list[Integers],
    workers: Workers | None,
    log: ReadLog,
) -> list[Part[_Study]]:
    parts = [part for _, part in held]
    again = {}
    for index, copies in enumerate(by_source):
        job = held[index][0]
        if len(copies) and not _can_be_reread(job.source):
            log.warn(
                "copied-games",
                f"{job.source.name} repeats {len(copies):,} games, which count twice and overstate "
                "the evidence. Save it as a file, and each game will count once.",
            )
        elif len(copies):
            again[index] = replace(job, left_out=copies)
    if again:
        copies_found = sum(len(job.left_out) for job in again.values())
        log.note(f"Each game counts once. Further records of games, left out: {copies_found:,}.")
        for index, part in zip(again, _run(list(again.values()), workers), strict=True):
            log.merge(ReadLog(cautions=part.log.cautions))
            parts[index] = part
    return parts


def _workers(sources: Sequence[Source], scheduler: str | None) -> Workers | None:
    if scheduler is not None:
        return Cluster(scheduler)
    sizes = sorted(map(_text_bytes, sources))
    # The largest file takes as long either way.
    worth_it = sum(sizes[:-1]) > PARALLEL_BYTES and (os.cpu_count() or 1) > 1
    return Processes(len(sources)) if worth_it else None


def _text_bytes(source: Source) -> int:
    """Roughly; and 0 for what only this process can read."""
    if source.path is None or not source.path.is_file():
        return 0
    packed = source.path.suffix.lower() in (".gz", ".tgz")
    return source.path.stat().st_size * (_GZIP_RATIO if packed else 1)


def _run(jobs: list[_Job[_Study]], workers: Workers | None) -> Iterator[Part[_Study]]:
    if workers is None:
        with progress("Games read") as advance:
            yield from (job.run(advance) for job in jobs)
        return
    sizes = [_text_bytes(job.source) for job in jobs]
    sent = [
        (job.source.name, replace(job, source=_anywhere(job.source)).run)
        for job, size in zip(jobs, sizes, strict=True)
        if size
    ]
    with progress("Reading", sum(sizes)) as advance:
        returned = in_order(workers, sent, partial(advance, 0))
        for job, size in zip(jobs, sizes, strict=True):
            yield next(returned) if size else job.run()
            advance(size)


def _anywhere(source: Source) -> Source:
    """A worker has a working folder of its own."""
    assert source.path is not None
    return replace(source, path=source.path.resolve())
