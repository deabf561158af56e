"""The numbers of cards that a list states, held against its cards."""

from collections.abc import Iterator
from itertools import takewhile

from ...errors import quoted
from ..options import ReadLog
from .entries import COMMANDER, DECK, Entry, cards_in
from .headings import POKEMON, TOTAL
from .lines import Line


def check_total(file: str, line: int, stated: int, entries: list[Entry], log: ReadLog) -> None:
    """A total may take in the commander or the sideboard, or be of the part just above it."""
    above = [entry for entry in entries if entry.line < line]
    sums = {cards_in(entries, DECK), cards_in(entries, DECK, COMMANDER), cards_in(entries)}
    if stated not in sums and not (above and stated == cards_in(above, above[-1].part)):
        _warn(file, line, f"a total of {stated:,}", cards_in(entries, DECK), log)


def check_headings(file: str, lines: list[Line], entries: list[Entry], log: ReadLog) -> None:
    by_line = {entry.line: entry for entry in entries}
    for at, line in enumerate(lines):
        if (heading := line.heading) is None or heading.size is None:
            continue
        runs = list(_runs(lines, at, by_line))
        if heading.meaning == TOTAL or (not heading.meaning and not runs[0]):
            if heading.size not in map(cards_in, runs):
                check_total(file, line.number, heading.size, entries, log)
            continue
        sums = set(map(cards_in, runs))
        if heading.section == DECK:
            sums |= {cards_in(entries, DECK), cards_in(entries, DECK, COMMANDER)}
        # Pokémon TCG Live counts the different cards under a heading, and not their copies.
        if heading.meaning in (POKEMON, None):
            sums |= {*range(len({entry.name for entry in runs[0]}), len(runs[0]) + 1)}
        if heading.size not in sums:
            _warn(file, line.number, quoted(line.text), cards_in(runs[0]), log)


def _runs(lines: list[Line], at: int, by_line: dict[int, Entry]) -> Iterator[list[Entry]]:
    """What a heading may be counting: the cards up to the next, its paragraph, or those above."""
    line = lines[at]
    is_section = bool(line.heading and line.heading.section)

    def is_within(other: Line) -> bool:
        return not other.heading or (is_section and not other.heading.section)

    below = list(takewhile(is_within, lines[at + 1 :]))
    above = takewhile(is_within, reversed(lines[:at]))
    beside = (run for run in (below, list(above)) if run)
    alike = ([other for other in run if other.paragraph == line.paragraph] for run in beside)
    for run in (below, takewhile(lambda other: not other.heading, below), *alike):
        yield [by_line[other.number] for other in run if other.number in by_line]


def _warn(file: str, line: int, stated: str, found: int, log: ReadLog) -> None:
    log.warn(
        "totals-differ",
        f"{file}, line {line}: the list says {stated}, but its cards come to {found:,}. The cards "
        "were used as listed. Look for a line that is missing or miscounted.",
    )
