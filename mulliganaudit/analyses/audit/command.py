"""The ``audit`` function: check the options, read the games, and judge them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ...errors import InputError
from ...models.catalog import RuleLike, find_mulligan
from ...readers import games as games_format
from ...readers.arguments import read_options
from ...readers.decklist import DeckLike
from ...readers.lands import LandsLike
from ...readers.logs import arena as arena_format
from ...readers.options import ReadOptions
from ...readers.programs import Program
from ...readers.reader import no_games, read, read_stream
from ...readers.sources import Data, Source, gather
from ...readers.streams import as_file, open_text
from ...readers.tallying import study_of
from ...report.provenance import recorded
from ..grouping import refuse_outcomes
from .early_stop import follow
from .result import Audit
from .settings import Settings
from .study import Study

_SOURCES_SNIFFED = 50
_MANY_SOURCES = 20


@recorded
def audit(
    data: "Data | None" = None,
    *,
    command: str | Sequence[str] | None = None,
    tally: Sequence[int] | None = None,
    dataset: str | None = None,
    alpha: float = 0.001,
    tolerance: float = 0.025,
    rules: RuleLike | None = None,
    deck: DeckLike | None = None,
    hand: int | None = None,
    lands: LandsLike | None = None,
    kept_only: bool = False,
    first_hands: bool = False,
    as_dealt: bool = False,
    error_rate: float = 0.0,
    column: Mapping[str, str] | None = None,
    where: Mapping[str, Any] | None = None,
    by: str | Iterable[str] = (),
    before_deal: bool = False,
    deck_size: int | None = None,
    in_deck: int | None = None,
    returned: int | None = None,
    top: int | None = None,
    copies: Sequence[int] | None = None,
    watch: str | None = None,
    restart: bool = False,
    timeout: float = 30,
    time_limit: float = 600,
    early_stop: bool = True,
    scheduler: str | None = None,
    seed: int = 0,
) -> Audit:
    """Say whether a shuffle is biased, fair or not yet settled, and name the likely fault.

    data: whole shuffles, hand counts, repeats, games or client logs: a path, a folder, "-" for
        standard input, a DataFrame, a 2-D array of shuffles, or a list of these.
    command: a program that prints deals, in place of ``data``. It runs without a shell.
    tally, dataset: games by number of repeats, or a shipped data set, in place of ``data``.
    alpha: the chance of ever calling a fair shuffle biased, however often you look.
    tolerance: the largest error in a chance per game that may still be called fair.
    rules: the mulligan that counts as fair. By default a game's own; for repeats, a full shuffle.
    deck: the order that whole shuffles start from, or the deck of games that list none.
    hand: cards in the opening hand; 7 unless the rules or the data say otherwise.
    lands: the cards whose count in the hand is bounded; by default the first 40% of the list.
    kept_only: rejected hands were not logged.
    first_hands: each hand is the first one dealt, even beside a mulligan.
    as_dealt: rows and draws stand as they were dealt. Nothing was sorted, or pasted twice.
    error_rate: the share of rows that may be typos, so that none can decide the verdict.
    column: the heading of the column for a role, such as ``{"hits": "Lands"}``.
    where, by: keep some rows, and judge groups apart, by columns that were fixed before the deal.
    before_deal: the columns of ``where`` and ``by`` were known before the deal.
    deck_size, in_deck, returned, top, copies, watch: what a table's columns leave out.
    restart: start ``command`` afresh for each deal.
    timeout: seconds to wait for the next deal from ``command``.
    time_limit: seconds after which ``command`` is stopped and its deals so far are judged.
    early_stop: stop reading a live stream once the verdict is settled.
    scheduler: the address of a Dask scheduler that reads the files.
    seed: fixes the simulations that name the suspect. The verdict does not depend on it.
    """
    if first_hands and kept_only:
        raise InputError("--first-hands and --kept-only say opposite things. Give one of them.")
    if error_rate and command is not None:
        raise InputError("A program makes no typos, so --error-rate does not go with --command.")
    model = None if rules is None else find_mulligan(rules)
    options = read_options(
        rule=model,
        deck=deck,
        lands=lands,
        column=column,
        where=where,
        labels=by or (),
        skip_impossible=bool(error_rate),
        hand=hand,
        kept_only=kept_only or None,
        deck_size=deck_size,
        in_deck=in_deck,
        returned=returned,
        top=top,
        copies=copies,
        watch=watch,
    )
    options = replace(options, blank_is_rejected=not first_hands, tallies=True)
    refuse_outcomes("--by", options.labels or (), before_deal)
    refuse_outcomes("--where", options.where, before_deal)
    settings = Settings(
        alpha=alpha,
        tolerance=tolerance,
        model=model,
        hand=hand,
        lands=options.lands,
        by=options.labels or (),
        where=tuple(options.where),
        seed=seed,
        first_hands=first_hands,
        as_dealt=as_dealt or command is not None,
        before_deal=before_deal,
        error_rate=error_rate,
        from_program=command is not None,
    )
    if command is not None:
        if not (data is None and tally is None and dataset is None):
            raise InputError("Give either --command or observations to read, not both.")
        program = Program(command, restart=restart, timeout=timeout, time_limit=time_limit)
        return Audit._of(_study_program(program, options, settings, early_stop))
    if restart:
        raise InputError("--restart starts a program afresh for each deal, so it needs --command.")
    sources = gather(data, tally=tally, dataset=dataset)
    return Audit._of(_study_sources(sources, options, settings, early_stop, scheduler))


def _study_sources(
    sources: list[Source],
    options: ReadOptions,
    settings: Settings,
    early_stop: bool,
    scheduler: str | None,
) -> Study:
    if not settings.by and any(map(_may_have_modes, sources[:_SOURCES_SNIFFED])):
        options = replace(options, labels=None)
    if len(sources) == 1 and sources[0].live:
        study = Study(settings)
        follow(
            read(sources[0], options, study.log), study, stop_early=early_stop, may_be_sorted=True
        )
        if not study.games:
            raise no_games(sources, options, study.log)
        return study
    # Of many sources, the ends alone are enough points for the chart of the evidence.
    new_study = partial(Study, settings, snapshots=len(sources) < _MANY_SOURCES)
    return study_of(sources, options, new_study, scheduler=scheduler)


def _study_program(
    program: Program, options: ReadOptions, settings: Settings, early_stop: bool
) -> Study:
    study = Study(settings)
    options = options if settings.by else replace(options, labels=None)
    with closing(program.output()) as output:
        rows = read_stream(program.name, as_file(output), options, study.log)
        follow(rows, study, stop_early=early_stop, may_be_sorted=not program.restart)
    if not study.games:
        raise InputError(f"No game came from {program.name}. {' '.join(study.log.warnings)}")
    return study


def _may_have_modes(source: Source) -> bool:
    """Game records are shown apart by mode. Other rows are spared the cost of their labels."""
    if source.frame is not None:
        return "hands" in getattr(source.frame, "columns", ())
    if source.path is None or not source.path.is_file():
        return True
    with suppress(InputError), open_text(source.path) as text:
        kinds = (games_format, arena_format)
        return any(kind.recognises(text.head, ReadOptions()) for kind in kinds)
    return False
