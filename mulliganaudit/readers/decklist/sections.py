"""The headings of a plain list: the part that each card is in, and the totals that they state.

Some lines, such as "Mono Red" and "24 Lands", may be either cards or headings.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, takewhile

from ...errors import quoted
from .entries import COMMANDER, DECK, SIDEBOARD, Entry, cards_in
from .headings import ABOUT, LANDS, POKEMON, SHORT_SECTIONS, TOTAL, ListHeading, meaning_of
from .lines import ListLine

# Of the games that people play, and of a Commander deck with or without its commanders.
USUAL_SIZES = (30, 40, 50, 52, 60, 80, 98, 99, 100)
ABOVE_THE_DECK = "cards above the deck's heading"
AFTER_THE_DECK = "cards after the blank line, taken for a sideboard or commander"
_LARGEST_SIDEBOARD = 15
_SMALLEST_DECK = 40

_MOST_TITLE_LINES = 3
_SMALLEST_REAL_DECK = 30  # a smaller list is someone's example, and has no title


def entries_of(lines: list[ListLine], *, resuming: bool = False) -> list[Entry]:
    """resuming: a heading such as "Ramp" ends a sideboard or maybeboard, and does not divide it."""
    entries = _without_preamble(list(_under_headings(lines, resuming)), lines)
    return _with_last_cards_aside(entries, {line.number: line.paragraph for line in lines})


def _under_headings(lines: list[ListLine], resuming: bool) -> Iterator[Entry]:
    section, title, last = DECK, "", None
    group: tuple[str, ...] | None = ()
    has_cards, under = False, ""
    for line in lines:
        heading, card = line.heading, line.card
        is_apart = last is not None and last.paragraph < line.paragraph
        is_group = heading is not None and heading.meaning != TOTAL
        if heading and heading.section:
            section, title, group, has_cards = heading.section, heading.words, (), False
        elif has_cards and (
            (section in SHORT_SECTIONS and (is_apart or heading)) or (resuming and is_group)
        ):
            section = DECK
        if heading and is_group and not heading.section:
            title, group = heading.words, (heading.words,)
        elif group and last and last.card and (is_apart or not card):
            # What follows the lands with no heading may be more of them, or may not.
            is_named = is_apart and not card
            group = None if meaning_of(group[0]) == LANDS and not is_named else ()
        if heading and heading.meaning != TOTAL:
            under = "" if heading.meaning else line.text
        elif not heading and not card and is_apart:
            under = line.text
        last = line
        if card is None:
            continue
        has_cards = True
        # Archidekt repeats a card's first category as its heading, and the tag says more.
        is_tagged = bool(card.categories) and _same(title, (card.categories or ("",))[0])
        if section != ABOUT:
            yield replace(
                card,
                section=card.section if is_tagged or card.section != DECK else section,
                under=under,
                categories=group if group and meaning_of(group[0]) else card.categories or group,
            )


def _same(words: str, other: str) -> bool:
    return words.casefold() == other.strip().casefold()


def _without_preamble(entries: list[Entry], lines: list[ListLine]) -> list[Entry]:
    """A line or two above the heading of a whole deck: a commander, or a title with a number."""
    headed = (line.number for line in lines if line.heading and line.heading.section == DECK)
    start = next(headed, 0)
    above = [entry for entry in entries if entry.line < start and entry.section == DECK]
    if not 0 < len(above) <= 3 or cards_in(entries, DECK) - cards_in(above) < _SMALLEST_DECK:
        return entries
    return [
        replace(entry, section=ABOVE_THE_DECK) if entry in above else entry for entry in entries
    ]


def _with_last_cards_aside(entries: list[Entry], paragraph: dict[int, int]) -> list[Entry]:
    """MTGO and Arena end the deck with a blank line, and may give the sideboard no heading."""
    deck = [entry for entry in entries if entry.section == DECK]
    sizes: Counter[int] = Counter()
    for entry in deck:
        sizes[paragraph[entry.line]] += entry.cards
    if len(sizes) < 2 or any(entry.section == SIDEBOARD for entry in entries):
        return entries
    end = list(sizes)[_paragraphs_in_deck(list(sizes.values())) - 1]
    aside = {entry for entry in deck if paragraph[entry.line] > end}
    if any(meaning_of(category) for entry in aside for category in entry.categories or ()):
        return entries
    return [
        replace(entry, section=AFTER_THE_DECK) if entry in aside else entry for entry in entries
    ]


def _paragraphs_in_deck(sizes: list[int]) -> int:
    """A blank line may also just part spells from lands, so what is above must be a whole deck."""
    first, *others = sizes
    total = sum(sizes)
    if first >= 60 and total != 99 and max(others) <= _LARGEST_SIDEBOARD:
        return 1
    if total in (60, 99, 100):
        return len(sizes)
    if total - sizes[-1] in (60, 80) and sizes[-1] <= _LARGEST_SIDEBOARD:
        return len(sizes) - 1
    return 1 if first == _SMALLEST_DECK else len(sizes)


@dataclass(frozen=True)
class Doubt:
    """Lines that are headings all together or not at all. ``readings``: likeliest first."""

    numbers: frozenset[int]
    readings: tuple[bool, ...]


def doubts_in(lines: list[ListLine]) -> list[Doubt]:
    paragraphs = [list(run) for _, run in groupby(lines, lambda line: line.paragraph)]
    found = [*_counted_headings(paragraphs), *_titles(lines, paragraphs)]
    return [doubt for doubt in found if doubt.numbers]


def _doubt(lines: list[ListLine], *readings: bool) -> Doubt:
    return Doubt(frozenset(line.number for line in lines), readings)


def _titles(lines: list[ListLine], paragraphs: list[list[ListLine]]) -> Iterator[Doubt]:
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


def _counted_headings(paragraphs: list[list[ListLine]]) -> Iterator[Doubt]:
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
            elif meaning and (adds_up or (below and not ListHeading("", meaning).section)):
                known.append(line)
                sums += adds_up
            elif adds_up:
                own.append(line)
    yield _doubt(sections, True)
    if sums > 1:
        yield _doubt(known + own, True)
    elif sums or len(own) > 1:
        yield _doubt(known + own, False, True)


def _run(lines: list[ListLine]) -> int:
    """The counted cards up to the next line that is or may be a heading."""
    run = takewhile(lambda line: line.card and not meaning_of(line.card.name), lines)
    return sum(_cards(line) for line in run if line.is_counted)


def _cards(line: ListLine) -> int:
    return line.card.cards if line.card else 0


def total_doubts(line: int, stated: int, entries: list[Entry]) -> Iterator[str]:
    """A total may take in the commander or the sideboard, or be of the part just above it."""
    above = [entry for entry in entries if entry.line < line]
    sums = {cards_in(entries, DECK), cards_in(entries, DECK, COMMANDER), cards_in(entries)}
    if stated not in sums and not (above and stated == cards_in(above, above[-1].part)):
        yield _miscount(line, f"a total of {stated:,}", cards_in(entries, DECK))


def heading_doubts(lines: list[ListLine], entries: list[Entry]) -> Iterator[str]:
    by_line = {entry.line: entry for entry in entries}
    for at, line in enumerate(lines):
        if (heading := line.heading) is None or heading.size is None:
            continue
        runs = list(_runs(lines, at, by_line))
        if heading.meaning == TOTAL or (not heading.meaning and not runs[0]):
            if heading.size not in map(cards_in, runs):
                yield from total_doubts(line.number, heading.size, entries)
            continue
        sums = set(map(cards_in, runs))
        if heading.section == DECK:
            sums |= {cards_in(entries, DECK), cards_in(entries, DECK, COMMANDER)}
        # Pokémon TCG Live counts the different cards under a heading, and not their copies.
        if heading.meaning in (POKEMON, None):
            sums |= {*range(len({entry.name for entry in runs[0]}), len(runs[0]) + 1)}
        if heading.size not in sums:
            yield _miscount(line.number, quoted(line.text), cards_in(runs[0]))


def _runs(lines: list[ListLine], at: int, by_line: dict[int, Entry]) -> Iterator[list[Entry]]:
    """What a heading may be counting: the cards up to the next, its paragraph, or those above."""
    line = lines[at]
    is_section = bool(line.heading and line.heading.section)

    def is_within(other: ListLine) -> bool:
        return not other.heading or (is_section and not other.heading.section)

    below = list(takewhile(is_within, lines[at + 1 :]))
    above = takewhile(is_within, reversed(lines[:at]))
    beside = (run for run in (below, list(above)) if run)
    alike = ([other for other in run if other.paragraph == line.paragraph] for run in beside)
    for run in (below, takewhile(lambda other: not other.heading, below), *alike):
        yield [by_line[other.number] for other in run if other.number in by_line]


def _miscount(line: int, stated: str, found: int) -> str:
    return f"On line {line} it says {stated}, but the cards come to {found:,}."
