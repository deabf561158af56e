"""The games that would count twice when converted files are read beside their sheets."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..options import ReadLog
from .additions import lines_of
from .matching import Edition, find_again
from .names import Claim, SheetNames
from .traces import Sheet


class Store(NamedTuple):
    """A converted file, or with no ``path`` a DataFrame or a pipe."""

    path: Path | None
    sheets: list[Sheet]


def stored_copies(
    stores: Sequence[Store], sheets: Sequence[Sheet], log: ReadLog
) -> list[list[int]]:
    """For each store, the places to leave out. A sheet is newer than its converted form."""
    copies: list[list[int]] = [[] for _ in stores]
    held: dict[Sheet, int] = {}  # with its store
    names = [SheetNames(store.path, (sheet.file for sheet in sheets)) for store in stores]

    def editions(sheet: Sheet) -> list[Edition]:
        claims: dict[Sheet, Claim] = {}
        for at, own in enumerate(names):
            claims |= own.claims(sheet, [old for old in held if held[old] == at])
        found = find_again(sheet, claims, log)
        pairs = (pair for edition in found for pair in edition.pairs)
        if changed := [new for old, new in pairs if old.cards != new.cards]:
            log.warn(
                "corrected-games",
                f"{sheet.file} differs from {found[0].stored.file} on its {lines_of(changed)}. "
                "These were taken for corrections, and each game counts once.",
            )
        return found

    for at, store in enumerate(stores):
        kept = []
        for sheet in store.sheets:
            again = {new.place for edition in editions(sheet) for _, new in edition.pairs}
            copies[at] += again
            kept.append(sheet.without(again))
        held |= dict.fromkeys(kept, at)
    for sheet in sheets:
        for edition in editions(sheet):
            again = {old.place for old, _ in edition.pairs}
            copies[held[edition.stored]] += again
            held = {old.without(again) if old is edition.stored else old: held[old] for old in held}
    return copies
