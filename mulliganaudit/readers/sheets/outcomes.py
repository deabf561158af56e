"""Tables of a statistic, such as repeats, positions or hand counts, each row with its setting.

A setting comes from the row's columns, else from the flags, else from the rule's usual game.
"""

from collections.abc import Callable
from dataclasses import astuple, fields
from typing import Any

import numpy as np

from ...core.arrays import Coded, distinct
from ...core.games import Games
from ...core.marking import is_basic_land
from ...core.statistic import HIDDEN, Observation, Statistic
from ...errors import FlagsNeeded, InputError
from ...limits import MAX_DECK_SIZE
from ...models.card_games import usual_deck
from ...models.catalog import LONDON
from ...models.statistics.hand_count import HandCount, KeptCount
from ...models.statistics.positions import Positions
from ...models.statistics.repeats import Repeats
from ..cells import as_label, as_small_number, as_small_numbers, as_switch, span_or_none
from ..options import ReadLog, ReadOptions
from .batch import TableBatch
from .header import Header
from .roles import BY_COLUMN
from .values import LAND, NOT_LOGGED

_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "copies": as_small_numbers,
    "watch": lambda cell: as_label(cell).casefold(),
    "kept_only": as_switch,
}
_ASSUMPTIONS = {
    "deck_size": "a deck of {} (--deck-size)",
    "hand": "a hand of {} (--hand)",
    "returned": "{} returned (--returned)",
    "top": "the top {} looked at (--top)",
}
LANDS = frozenset([LAND])
_USUAL_SHARE = 0.35  # with fewer basics, a deck is sure to have other lands


def long_rows(table: TableBatch, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    """A game a row, or as many as its count says."""
    (column,) = header.outcomes
    counts = table.parse(column, as_small_number, dtype=np.int64)
    statistics = settings_of(table, BY_COLUMN[column], options, log)
    firsts, cell = distinct([statistics.codes, counts])
    seen = Coded([Observation(statistics[row], int(counts[row])) for row in firsts], cell)
    return possible(Games(**table.origins(), outcomes=seen), seen.recoded(_problem), options, log)


def check_listed(
    table: TableBatch, header: Header, listed: set[int], options: ReadOptions, log: ReadLog
) -> None:
    """That a tally with a column for each number of repeats has them all."""
    if unlisted := set(settings_of(table, Repeats, options, log)[0].outcomes) - listed:
        log.warn(
            "outcome-not-given",
            f"No number of games with {min(unlisted)} repeats is given in {table.file}, so it was "
            "taken to be 0. If they could not happen, correct --returned or --top.",
        )


def position_rows(table: TableBatch, header: Header, options: ReadOptions, log: ReadLog) -> Games:
    places = np.column_stack(
        [table.parse(name, as_small_number, HIDDEN, np.int64) for name in header.outcomes]
    )
    statistics = settings_of(table, Positions, options, log, returned=places.shape[1])
    returned = statistics.map(lambda statistic: statistic.returned, np.int64)
    expected = np.arange(places.shape[1]) < returned[:, None]
    if (wrong := ((places != HIDDEN) != expected).any(axis=1) | (returned > places.shape[1])).any():
        row = np.argmax(wrong)
        raise table.error(
            row,
            f"{returned[row]} cards were returned, but the row has "
            f"{np.sum(places[row] != HIDDEN)} positions. Write one for each card, 0 if it was "
            "deeper; or set --returned, or a returned column.",
        )
    firsts, cell = distinct([statistics.codes, *places.T])
    seen = [
        Observation(statistics[row], tuple(places[row, : returned[row]].tolist())) for row in firsts
    ]
    outcomes = Coded(seen, cell)
    games = Games(**table.origins(), outcomes=outcomes)
    return possible(games, outcomes.recoded(_problem), options, log)


def _problem(seen: Observation) -> str:
    return seen.statistic._impossibility(seen.outcome)


def possible(games: Games, problems: Coded[str], options: ReadOptions, log: ReadLog) -> Games:
    """The rows that stand for any games. One with a problem is an error, or is skipped."""
    impossible, happened = problems.map(bool, bool), games.counts > 0
    for row in np.flatnonzero(impossible & happened).tolist():
        options.impossible(log, *games.place(row), problems[row], int(games.counts[row]))
    return games.take(happened & ~impossible)


def hits_in(cell: object) -> int:
    if as_label(cell).casefold() in NOT_LOGGED:
        return HIDDEN
    return span[0] if (span := span_or_none(cell)) else as_small_number(cell)


def settings_of(
    table: TableBatch, kind: Any, options: ReadOptions, log: ReadLog, **given: Any
) -> Coded[Any]:
    """Each row's statistic of this kind."""
    settings = [each.name for each in fields(kind)] + ["kept_only"] * (kind is HandCount)
    given |= listed_setting(options) | dict(options.flags)
    given = {name: value for name, value in given.items() if name in settings}
    if "spells" in table.columns and "hand" not in table.columns:
        table = _with_sizes(table)
    try:
        columns = {
            name: table.parse(name, _CONVERTERS.get(name, as_small_number))
            for name in settings
            if name in table.columns
        }
    except InputError as error:
        raise InputError(f"{error} If the column holds something else, rename it.") from error
    codes = [table.columns[name].codes for name in columns]
    firsts, which = distinct(codes or [np.broadcast_to(np.int64(0), len(table))])
    statistics = {}
    for row in np.sort(firsts):
        own = {name: values[row] for name, values in columns.items() if values[row] is not None}
        try:
            statistics[which[row]] = _statistic(table.file, kind, given | own, options, log)
        except InputError as error:
            of_a_row = columns and not (isinstance(error, FlagsNeeded) and len(firsts) == 1)
            raise (table.error(row, str(error)) if of_a_row else error) from None
    return Coded([statistics[at] for at in range(len(firsts))], which)


def _with_sizes(table: TableBatch) -> TableBatch:
    """A hand is its lands and its spells."""
    hits, spells = (table.parse(name, hits_in, HIDDEN, np.int64) for name in ("hits", "spells"))
    sizes = np.where((hits == HIDDEN) | (spells == HIDDEN), HIDDEN, hits + spells)
    firsts, codes = distinct([sizes])
    cells = ["" if size == HIDDEN else size for size in sizes[firsts].tolist()]
    return table.with_columns(hand=Coded(cells, codes))


def _statistic(
    file: str, kind: Any, setting: dict, options: ReadOptions, log: ReadLog
) -> Statistic:
    if kind is HandCount:
        return _hand_count(file, setting, options, log)
    statistic = kind._usual(options.rule, **setting)
    log.copies_assumed |= kind is Repeats and "copies" not in setting
    known = {*setting, *(["returned"] if "copies" in setting else [])}
    if assumed := [
        _ASSUMPTIONS.get(field.name, f"{field.name} {{}}").format(value)
        for field, value in zip(fields(statistic), astuple(statistic), strict=True)
        if field.name not in (*known, "copies", "watch")
    ]:
        log.warn(
            "assumed-setting",
            f"Assumed, since no flag or column says: {', '.join(assumed)}. "
            "One card more or less can change the answer.",
        )
    return statistic


def _hand_count(file: str, setting: dict, options: ReadOptions, log: ReadLog) -> HandCount:
    """No deck is usual enough to assume its lands."""
    rule, assumed = options.rule, []
    if rule.guarantee != "none" and "in_deck" not in setting:
        raise FlagsNeeded(
            f"{file} holds hand counts. Say how many {rule.marked} the deck has, in a column "
            "in_deck or with --in-deck.",
            ["--in-deck", "NUMBER"],
        )
    if rule.guarantee != "none" and rule.game and "deck_size" not in setting:
        setting["deck_size"] = usual_deck(rule).deck_size
        assumed.append(f"a deck of {setting['deck_size']} (--deck-size)")
    if "deck_size" not in setting:
        flags = ["--deck-size", "CARDS"] + ["--in-deck", "LANDS"] * ("in_deck" not in setting)
        raise FlagsNeeded(
            f"{file} holds hand counts, but no deck_size. Say how many cards the deck has and "
            "how many are lands, in columns or with --deck-size and --in-deck.",
            flags,
        )
    if "in_deck" not in setting:
        setting["in_deck"] = basic_lands(file, options, log)
    if "hand" not in setting:
        # The Gwent models are only the default for repeats; those who count lands play Magic.
        setting["hand"] = (LONDON if rule == ReadOptions.rule else rule).hand
        assumed.append(f"a hand of {setting['hand']} (--hand)")
    if assumed:
        log.warn("assumed-setting", f"Assumed, since no flag or column says: {', '.join(assumed)}.")
    size, in_deck, hand = (setting[name] for name in ("deck_size", "in_deck", "hand"))
    if not (in_deck <= size <= MAX_DECK_SIZE and 1 <= hand <= size):
        raise InputError(
            f"a hand of {hand} from a deck of {size} with {in_deck} marked cannot be. A deck has "
            f"up to {MAX_DECK_SIZE:,} cards, and includes both. Correct deck_size, in_deck or hand."
        )
    return (KeptCount if setting.get("kept_only") else HandCount)(size, in_deck, hand)


def listed_setting(options: ReadOptions) -> dict[str, Any]:
    """As far as the decklist is sure to give it."""
    if options.deck is None:
        return {}
    lands = options.lands or options.deck_lands
    in_deck = {} if lands is None else {"in_deck": sum(c in lands for c in options.deck.cards)}
    return {"deck_size": len(options.deck), **in_deck}


def basic_lands(file: str, options: ReadOptions, log: ReadLog) -> int:
    """The lands of a deck that nothing else gives the number of."""
    cards = options.deck.cards if options.deck else ()
    basics = sum(map(is_basic_land, cards))
    if not cards or basics < _USUAL_SHARE * len(cards):
        known = f" The decklist shows only {basics} to be lands, the basic ones." * bool(cards)
        raise FlagsNeeded(
            f"{file} holds hand counts, but no in_deck: the lands in the deck.{known} Add a "
            "column of that name, fill in its cells, or give --in-deck.",
            ["--in-deck", "LANDS"],
        )
    log.warn(
        "basics-only",
        f"The deck was taken to have {basics} lands, its basic ones. If it has others, these "
        "figures are wrong: give their whole number with --in-deck.",
    )
    return basics
