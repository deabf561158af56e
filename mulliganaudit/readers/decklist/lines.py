"""Each line of a plain list on its own: a card without its printing, a heading, or nothing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..cells import COLOUR_CODE, as_label
from .entries import COMMANDER, DECK, SIDEBOARD, TOKENS, Entry
from .headings import (
    POKEMON,
    TOTAL,
    ListHeading,
    heading_in,
    is_header,
    meaning_of,
    section_named,
    section_of_category,
)

_LONGEST_LINE = 1_000
_COUNT_FIRST = re.compile(r"(?P<copies>-?[0-9]+)(?: ?[xX\u00d7] |[xX]?[,;] ?| (?!of ))(?P<name>.+)")
# What XMage and Eternal say about the deck, and the heading of a column of names.
_ABOUT = re.compile(r"(?i)(?:name|author|format|layout \w+):.+|(?:card )?name$")
_CARD_CODE = re.compile(r"(?i)^([0-9]+)x(?=[a-z]+[0-9]*-[0-9]+)")  # One Piece's 4xOP01-016
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?: [xX\u00d7] ?| ?[=,;] ?)(?P<copies>-?[0-9]+)")
# A comma within a name has a space after it, or stands in a number such as 10,000.
_ROW = re.compile(r'([0-9]+)[xX]?([,;])("[^"]+"|[^"0-9].*?)\2(?! |000\b)(.+)')
_SET = r"\((?:[A-Z0-9_]{2,6}\)|[a-z0-9]{3,5}\)(?= \S)|(?:\w{2,6})?\)(?= \S*[0-9]))"
_PRINTING = re.compile(
    rf"^\[[\w#]*(?::[^\]]*)?\] |^\([0-9]+\) | \((?i:set)[0-9]+ #[0-9]+\)"
    rf"| {_SET}(?: [\w\u2605\u2020/-]+)?(?= [*\[^#(]|$)"
    r"| \*\w+\*| \[[^\[\]]*\]| \^[^^]*\^| <[^<>]*>| #[ !A-Za-z].*| \([FEfe]\)$"
)
# Flesh and Blood tells different cards of one name apart by their colour.
_SMALL_SET = re.compile(r" \((?!red|blue)[a-z0-9]{3,4}\)$")
# Pokémon TCG Live also has a set called Energy, so that the word may come twice.
_POKEMON_SET = re.compile(
    r"(.*energ.*(?= energy )|.*energy(?= [0-9]+(?: ph)?$)|.+?)"
    r"(?: energy| [a-z0-9]{2,5}(?:-[a-z]+)?)? [a-z]{0,4}[0-9]+[a-z]?(?: ph)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ListLine:
    """A comment has neither ``card`` nor ``heading``.

    paragraph: how many blank lines stand above it.
    exported: it carries a printing or tags, as no heading does.
    """

    number: int
    text: str
    paragraph: int
    card: Entry | None = None
    heading: ListHeading | None = None
    exported: bool = False

    @property
    def is_counted(self) -> bool:
        return self.card is not None and self.card.copies is not None

    @property
    def is_bare(self) -> bool:
        return self.card is not None and self.card.copies is None and not self.exported

    def as_heading(self) -> "ListLine":
        words, size = (self.card.name, self.card.copies) if self.card else (self.text, None)
        return replace(self, card=None, heading=ListHeading(words, meaning_of(words), size))


def read_lines(texts: Iterable[str]) -> list[ListLine]:
    lines = list(_lines(texts))
    if not any(line.is_counted for line in lines):
        return list(_among_bare_names(lines))
    return _without_set_codes([_among_counts(line) for line in lines])


def _lines(texts: Iterable[str]) -> Iterator[ListLine]:
    paragraph = 0
    for number, raw in enumerate(texts, 1):
        text = _unpadded(COLOUR_CODE.sub("", raw[:_LONGEST_LINE])) if raw else ""
        if not text:
            paragraph += 1
        elif _ABOUT.match(text):
            continue
        elif heading := heading_in(text):
            yield ListLine(number, text, paragraph, heading=heading)
        elif text.startswith(("#", "//")):
            yield ListLine(number, text, paragraph)
        elif not is_header(text) and not re.fullmatch(r"[-=_*`:; ]{3,}|(?i:sep=.?)", text):
            yield _card(ListLine(number, text, paragraph))


def _unpadded(raw: str) -> str:
    """Without what a spreadsheet adds: empty cells and quotes. Cells end in semicolons."""
    text = re.sub(r'(?<![^,;\t])""(?![^,;\t])', "", raw).strip(",;|\t ")
    if re.match(r'"?[0-9.]+[xX]?"? *[\t|]', text) or re.search(r'[\t|] *"?[0-9.]+"?$', text):
        cells = [cell.strip() for cell in re.split(r"[\t|]", text)]
        # A tab may also stand for any one space of "4 Name (SET) 1".
        text = (" " if re.search(r"\(\w+\)\s+\S+$", text) else ";").join(cells)
    text = re.sub(r'(?<![^,;])("?)([0-9]+)(?:\.0+)?\1(?![^,;])', r"\2", as_label(text))
    return _unquoted(text)


def _unquoted(text: str) -> str:
    whole = re.fullmatch(r'"((?:[^"]|"")+)"', text)
    return whole[1].replace('""', '"').strip() if whole else text


def _card(line: ListLine) -> ListLine:
    text, section = re.sub(r"^[-*\u2022] ", "", line.text), DECK
    text = _CARD_CODE.sub(r"\1 ", text)
    prefix, _, rest = text.partition(":")
    categories: list[str] = []
    if rest and (prefix.upper() == "SB" or section_named(prefix) != DECK):
        text, section = rest.strip(), SIDEBOARD if prefix.upper() == "SB" else section_named(prefix)
    elif text.endswith(" [token]"):
        section = TOKENS
    elif re.search(r"(?i)\*CMDR\*|#!Commander", text):
        section = COMMANDER
    elif tags := re.search(r"(?<!^[0-9])(?<!^[0-9]{2}) \[([^\[\]]+)\]", text):
        categories = [tag.strip() for tag in re.split("[,;]", tags[1])]
        section = section_of_category(categories[0])
    elif row := _ROW.fullmatch(text):
        text = f"{row[1]} {row[3]}"
        sections = (section_of_category(cell.strip('"[] ')) for cell in row[4].split(row[2]))
        section = next((each for each in sections if each != DECK), DECK)
    counted = (
        _COUNT_FIRST.fullmatch(text)
        or _COUNT_LAST.fullmatch(text)
        or _COUNT_LAST.fullmatch(_PRINTING.sub("", text))
    )
    whole = _unquoted(counted["name"] if counted else text)
    name = _PRINTING.sub("", whole)
    copies = int(counted["copies"]) if counted else None
    if meaning_of(name) == TOTAL and counted:
        return replace(line, heading=ListHeading(name, TOTAL, copies))
    filed = tuple(category.partition("{")[0] for category in categories)
    card = Entry(line.number, _unquoted(name), copies, section, filed, paragraph=line.paragraph)
    return replace(line, card=card, exported=name != whole or section != DECK)


def _among_bare_names(lines: list[ListLine]) -> Iterator[ListLine]:
    """Here "Land" and "Land 2" are cards. So is "Leader", unless it opens a paragraph."""
    for at, line in enumerate(lines):
        if (heading := line.heading) and heading.words == re.sub(
            r"(?<=\w) ?[0-9]{1,9}$", "", line.text
        ):
            opens = not at or lines[at - 1].paragraph < line.paragraph
            if not (heading.section in (DECK, SIDEBOARD) or (heading.section and opens)):
                line = _card(replace(line, heading=None))
        yield line


def _among_counts(line: ListLine) -> ListLine:
    """Here "Anything: 12" is a heading, in whatever language."""
    if line.is_bare and (sized := re.fullmatch(r"([^:]+?) ?: ?([0-9]{1,3})", line.text)):
        return replace(line, card=None, heading=ListHeading(sized[1], None, int(sized[2])))
    return line


def _without_set_codes(lines: list[ListLine]) -> list[ListLine]:
    """Those that only the rest of the list shows to be no part of a name."""
    names = [line.card.name for line in lines if line.card and line.is_counted]
    is_pokemon = any(line.heading and line.heading.meaning == POKEMON for line in lines) or (
        all(map(_POKEMON_SET.fullmatch, names)) and any("energ" in name.lower() for name in names)
    )
    coded = [_SMALL_SET.sub("", name) for name in names if _SMALL_SET.search(name)]
    are_small = 2 * len(coded) > len(names) and len(set(coded)) > 1

    def shortened(line: ListLine) -> ListLine:
        if line.card is None or not line.is_counted:
            return line
        name = _SMALL_SET.sub("", line.card.name) if are_small else line.card.name
        if is_pokemon and (printed := _POKEMON_SET.fullmatch(name)):
            name = printed[1]
        exported = line.exported or name != line.card.name
        return replace(line, card=replace(line.card, name=name), exported=exported)

    return list(map(shortened, lines))
