"""Lines that may be cards or headings, such as "Mono Red" and "24 Lands"."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from .entries import DECK, SIDEBOARD
from .headings import Heading, meaning_of
from .lines import Line

_MOST_TITLE_LINES = 3
_SMALLEST_REAL_DECK = 30  # a smaller list is someone's example, and has no title


@dataclass(frozen=True)
class Doubt:
    """Lines that are headings all together or not at all. ``readings``: likeliest first."""

    numbers: frozenset[int]
    readings: tuple[bool, ...]


def doubts_in(lines: list[Line]) -> list[Doubt]:
    paragraphs = [list(run) for _, run in groupby(lines, lambda line: line.paragraph)]
    found = [*_counted_headings(paragraphs), *_titles(lines, paragraphs)]
    return [doubt for doubt in found if doubt.numbers]


def _doubt(lines: list[Line], *readings: bool) -> Doubt:
    return Doubt(frozenset(line.number for line in lines), readings)


def _titles(lines: list[Line], paragraphs: list[list[Line]]) -> Iterator[Doubt]:
    bare = [line for line in lines if line.is_bare]
    counted = [line for line in lines if line.is_counted]
    if counted and [line for line in lines if line.exported and not line.is_counted] == lines[:1]:
        yield _doubt(lines[:1], False, True)  # such as "Burn [Modern]"
    if 2 * sum(line.exported for line in counted) > len(counted):
        yield _doubt(bare, True)  # an export counts every card
        return
    top = list(takewhile(lambda line: not line.heading and not line.is_counted, lines))
    titles = [line for line in top if line.is_bare]
    if len(titles) > _MOST_TITLE_LINES:
        titles = []
    below = lines[len(top) :]
    if titles and below and below[0].heading and below[0].heading.section == DECK:
        yield _doubt(titles, True)
        bare, titles = [line for line in bare if line not in titles], []
    openers = [
        first
        for first, second, *_ in (run for run in paragraphs[1:] if len(run) > 1)
        if first.is_bare and second.is_counted
    ]
    titles = list(dict.fromkeys(titles + openers)) if counted or below else []
    if titles:
        is_real = sum(_cards(line) for line in counted) >= _SMALLEST_REAL_DECK
        are_likely = is_real and len(titles) == len(bare)
        yield _doubt(titles, are_likely, not are_likely)
    elif len(paragraphs) > 1 and len(paragraphs[0]) == 1 and lines[0].is_bare and lines[0] in bare:
        yield _doubt(lines[:1], False, True)


def _counted_headings(paragraphs: list[list[Line]]) -> Iterator[Doubt]:
    """A line such as "24 Lands" is a heading where the cards next to it add up to 24."""
    sections, known, own = [], [], []
    sums = 0
    for paragraph in paragraphs:
        for at, line in enumerate(paragraph):
            if not line.card or not line.is_counted or line.exported:
                continue
            meaning = meaning_of(line.card.name)
            if not meaning and any(above.is_counted for above in paragraph[:at]):
                continue
            below = _run(paragraph[at + 1 :])
            adds_up = line.card.copies == (below or _run(paragraph[:at][::-1]))
            if meaning == SIDEBOARD or (meaning == DECK and line.card.cards > 1):
                sections.append(line)
            elif meaning and (adds_up or (below and not Heading("", meaning).section)):
                known.append(line)
                sums += adds_up
            elif adds_up:
                own.append(line)
    yield _doubt(sections, True)
    if sums > 1:
        yield _doubt(known + own, True)
    elif sums or len(own) > 1:
        yield _doubt(known + own, False, True)


def _run(lines: list[Line]) -> int:
    """The counted cards up to the next line that is or may be a heading."""
    run = takewhile(lambda line: line.card and not meaning_of(line.card.name), lines)
    return sum(_cards(line) for line in run if line.is_counted)


def _cards(line: Line) -> int:
    return line.card.cards if line.card else 0
