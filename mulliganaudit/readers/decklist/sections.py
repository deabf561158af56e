"""Which part of a plain list each card is in, by the headings and the blank lines above it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from .entries import DECK, SIDEBOARD, Entry, cards_in
from .headings import ABOUT, LANDS, SHORT_SECTIONS, TOTAL, meaning_of
from .lines import Line

# Of the games that people play, and of a Commander deck with or without its commanders.
USUAL_SIZES = (30, 40, 50, 52, 60, 80, 98, 99, 100)
ABOVE_THE_DECK = "cards above the deck's heading"
AFTER_THE_DECK = "cards after the blank line, taken for a sideboard or commander"
_LARGEST_SIDEBOARD = 15
_SMALLEST_DECK = 40


def entries_of(lines: list[Line], *, resuming: bool = False) -> list[Entry]:
    """resuming: a heading such as "Ramp" ends a sideboard or maybeboard, and does not divide it."""
    entries = _without_preamble(list(_under_headings(lines, resuming)), lines)
    return _with_last_cards_aside(entries, {line.number: line.paragraph for line in lines})


def _under_headings(lines: list[Line], resuming: bool) -> Iterator[Entry]:
    section, title, last = DECK, "", None
    group: tuple[str, ...] | None = ()
    has_cards = False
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
                categories=group if group and meaning_of(group[0]) else card.categories or group,
            )


def _same(words: str, other: str) -> bool:
    return words.casefold() == other.strip().casefold()


def _without_preamble(entries: list[Entry], lines: list[Line]) -> list[Entry]:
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
