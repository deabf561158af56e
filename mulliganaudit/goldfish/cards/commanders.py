"""The commanders of a list that gives them no heading."""

from collections.abc import Callable
from dataclasses import replace

from ...readers.decklist.entries import COMMANDER, DECK, SIDEBOARD, Entry, cards_in
from ...readers.decklist.reader import Listing
from ...readers.decklist.sections import ABOVE_THE_DECK, AFTER_THE_DECK
from ...readers.options import ReadLog

MOST_COMMANDERS = 2
_WITH_COMMANDERS = 100


def with_commanders(
    listing: Listing, can_command: Callable[[Entry], bool], log: ReadLog
) -> Listing:
    """One or two cards that stand apart, and that make the deck up to 100, are its commanders."""
    entries = listing.entries
    if not entries or cards_in(entries, COMMANDER):
        return listing
    groups = {group for group in _apart(entries) if _completes(group, entries)}
    likely = [group for group in groups if all(map(can_command, group))]
    if len(likely) != 1:
        return listing
    log.note(
        f"Taken for the {'commanders' if likely[0][1:] else 'commander'}, by the place in the "
        f"list: {'; '.join(entry.name for entry in likely[0])}."
    )
    marked = [replace(each, section=COMMANDER) if each in likely[0] else each for each in entries]
    return replace(listing, entries=marked)


def _apart(entries: list[Entry]) -> list[tuple[Entry, ...]]:
    """The first and last paragraphs, and what is set aside. MTGO uses the sideboard."""
    listed = [e for e in entries if e.part in (DECK, SIDEBOARD, ABOVE_THE_DECK, AFTER_THE_DECK)]
    ends = [
        tuple(each for each in listed if each.paragraph == end.paragraph)
        for end in listed[:1] + listed[-1:]
    ]
    unfiled = [group for group in ends if not any(each.categories for each in group)]
    return [*unfiled, tuple(each for each in listed if each.part != DECK)]


def _completes(group: tuple[Entry, ...], entries: list[Entry]) -> bool:
    size = cards_in(entries, DECK) - cards_in(group, DECK) + len(group)
    are_single = all(each.cards == 1 for each in group)
    return 0 < len(group) <= MOST_COMMANDERS and are_single and size == _WITH_COMMANDERS
