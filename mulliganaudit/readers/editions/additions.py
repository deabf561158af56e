"""What sheets change in a converted file: which games are new, and which are corrected."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ..identity import key_of
from ..options import ReadLog
from .matching import Edition, find_again, is_corrected
from .names import SheetNames
from .pairing import Pair
from .traces import Sheet, Trace, given_id

_LINES_NAMED = 10


@dataclass
class Additions:
    """By place among the games read. The places of those in the file count back from -1.

    found: those that are not to be written.
    ids: for those that are, and have none.
    revised: for each record that gives way, the one that it gives way to.
    corrected: the games whose cards or labels have changed.
    recounted: those gained where a row stands for several.
    """

    found: list[int] = field(default_factory=list)
    ids: dict[int, str] = field(default_factory=dict)
    revised: dict[int, int] = field(default_factory=dict)
    corrected: int = 0
    recounted: int = 0


def additions(
    path: Path, stored: list[Sheet], sheets: list[Sheet], known: set[int], log: ReadLog
) -> Additions:
    """Each sheet meets the file as those before it would have left it.

    known: the places of the games that were found by their ids.
    """
    result = Additions()
    names = SheetNames(path, (read.file for read in sheets))
    for read in sheets:
        sheet, place = read.without(known), names.place(read.file)
        editions = find_again(sheet, names.claims(sheet, stored), log)
        if read.own_ids:
            editions += [_by_id(old, read, known) for old in stored if old.own_ids]
        for edition in editions:
            _say_changes(sheet.file, edition, log)
        pairs = [pair for edition in editions for pair in edition.pairs]
        revised = _revise(result, pairs)
        found = {new.place for _, new in pairs}
        result.found += found
        key = _free_key(sheet, place, stored)
        number = sheet.number if sheet.has_ids else f"{key_of(str(key)) >> 32:08x}"
        first = Sheet(str(path), number=number, own_ids=sheet.own_ids)
        wholes = (each.stored for each in editions if each.whole and not each.stored.own_ids)
        earlier = next(wholes, first)
        added = []
        for row, game in enumerate(sheet.games):
            if game.place not in found and not game.key:
                result.ids[game.place] = given_id(key + row, earlier.number, place)
            if game.place not in found:
                added.append(game._replace(key=game.key or key + row, line=0))
        if earlier is first:
            stored.append(first)
        for at, old in enumerate(stored):
            if old is earlier or any(old is each.stored for each in editions):
                stored[at] = replace(old, games=[revised.get(g.place, g) for g in old.games])
            if old is earlier:
                stored[at].games += added
                stored[at].places |= sheet.places if sheet.number else {place}
    return result


def _free_key(sheet: Sheet, place: str, stored: list[Sheet]) -> int:
    """A short sheet may be just like an earlier one, and yet hold new games."""
    twins = (max(old.keys_from(sheet, place), default=0) for old in stored)
    return max(sheet.first_key(place), max(twins, default=0) + 1)


def _by_id(old: Sheet, new: Sheet, known: set[int]) -> Edition:
    """A record that shows fewer cards is a part of the stored one, and no correction."""
    held = {game.key: game for game in old.games}
    pairs = [(held[g.key], g) for g in new.games if g.place in known and g.key in held]
    return Edition(
        old, [(a, b) for a, b in pairs if (len(a.hands), a.later) == (len(b.hands), b.later)]
    )


def _revise(result: Additions, pairs: list[Pair]) -> dict[int, Trace]:
    """A label that was filled in later is stored too, but corrects nothing."""
    revised = {}
    for old, new in pairs:
        if is_corrected(old, new) or not set(old.labels).issuperset(new.labels):
            result.revised[old.place] = new.place
            result.corrected += is_corrected(old, new) * min(old.games, new.games)
            result.recounted += new.games - old.games
            revised[old.place] = new._replace(place=old.place, line=old.line, key=old.key)
    return revised


def _say_changes(file: str, edition: Edition, log: ReadLog) -> None:
    store = edition.stored.file
    if corrected := [new for old, new in edition.pairs if is_corrected(old, new)]:
        log.warn(
            "corrected-games",
            f"{file} has changed on {lines_of(corrected)}. These were taken for corrections, and "
            f"replace the games' earlier records in {store}.",
        )
    gone = edition.stored.without({old.place for old, _ in edition.pairs}).games
    if edition.whole and (gone := [game for game in gone if game.line]):
        log.warn(
            "games-not-in-sheet",
            f"{store} keeps games that were not read from {file} this time, on its "
            f"{lines_of(gone)}. If they were mistakes, delete them there too.",
        )


def lines_of(games: list[Trace]) -> str:
    lines = sorted(game.line for game in games)
    more = f" and {len(lines) - _LINES_NAMED:,} more" if len(lines) > _LINES_NAMED else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LINES_NAMED]))}{more}"
