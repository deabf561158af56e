"""The words that name a part of a list, a kind of card or a column, in the exports' languages."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from ..cells import column_name
from .entries import COMMANDER, DECK, NO_DECK, SIDEBOARD, TOKENS

ABOUT = "about"  # Arena puts the deck's name here
LANDS = "lands"
SPELLS = "spells"
POKEMON = "pokemon"
TOTAL = "total"
# Unlike a sideboard, these few lines may be followed by the deck with no new heading.
SHORT_SECTIONS = (ABOUT, COMMANDER, "companion", "leader", "legend", "champion", "base")

_SECTIONS = {
    DECK: "deck|deck ?list|main|main ?deck|main ?board|mazo|mazzo|baralho|колода|デッキ|"
    "メインデッキ|덱|套牌|牌库|牌庫",
    SIDEBOARD: "side|side ?board(?: cards)?|side ?deck|banquillo|reserva|réserve|riserva|резерв|"
    "сайдборд|サイドボード|사이드보드|备牌|備牌",
    COMMANDER: "commanders?|comandante|commandant|kommandeur|командир|統率者|사령관|커맨더|"
    "指挥官|指揮官",
    "companion": "companions?|compañero|compagnon|gefährte|compagno|companheiro|компаньон|"
    "相棒|단짝|동료|行侣|伙伴|夥伴",
    ABOUT: "about",
    "maybeboard": "maybe ?board|considering",
    TOKENS: "tokens?|tokens (?:and|&) extras",
    "extra deck": "extra|extra ?deck|(?:magic )?stone deck",
    "leader": "leader|rulers?",
    "base": "base",
    "legend": "legend",
    "champion": "(?:chosen )?champion",
    "battlefields": "battlefields?",
    "runes": "runes|rune (?:deck|pool)",
    "market": "market",
    NO_DECK: "outside|outside the game|attractions|stickers|contraptions|planes|schemes|"
    "(?:attraction|contraption|planar|scheme) ?deck|display ?commanders?",
}
_SPELL = (
    r"(?:creature|(?:other |non-?creature )?spell|instant|artifact|enchantment|planeswalker|battle|"
    r"other|non-?land|resonator|chant|addition|monster|trap)s?(?: cards)?|sorcery|sorceries|sorc\.?"
)
_GROUPS = {
    LANDS: "(?:(?:basic|non-?basic|utility|dual|fetch|shock|snow|other) ?)?lands?|basics|"
    "mana ?base|tierras|terrains|länder|terre|terrenos|земли|土地",
    SPELLS: f"(?:{_SPELL})(?: ?(?:and|[&/+]) ?(?:{_SPELL}))*",
    POKEMON: "pokémon|(?:trainers?|energy)(?: cards)?|entrenador|dresseur|allenatore|treinador|"
    "energía|énergie",
    TOTAL: "(?:grand |deck |nombre )?totale?(?: cards| de cart[ae]s| carte)?|"
    "cards(?: (?:in )?total)?|deck size|cartas totales|carte totali|karten (?:ins)?gesamt",
}
_MARKS = "#/*=-_[]! "
_SIZE_LAST = re.compile(
    r"(?P<words>.+?)(?P<mark> ?(?::[,;]?|-)? ?[(\[]?)(?<![0-9])(?P<size>[0-9]{1,9})"
    r"(?: cards?)?[)\]]?",
    re.IGNORECASE,
)
_SIZE_FIRST = re.compile(r"(?P<size>[0-9]{1,9}) (?P<words>.+)")

# Each role's headings, the most telling first.
_ROLES = {
    "name": ("card_name", "cardname", "name", "card"),
    "copies": ("quantity", "count", "qty", "copies", "amount", "quantityx"),
    "section": ("section", "board", "zone"),
    "sideboarded": ("sideboarded", "sideboard"),
    "category": ("category", "categories"),
    "more_categories": ("secondary_categories",),
    "type_line": ("type_line", "types", "type", "card_type"),
}
_TWO_COLUMNS = re.compile(
    "(?:{0})_(?:{1})|(?:{1})_(?:{0})".format(*("|".join(_ROLES[r]) for r in ("name", "copies")))
)


@dataclass(frozen=True)
class ListHeading:
    """meaning: a section, a kind of card or ``TOTAL``; None for a heading of the writer's own.
    size: the number of cards that it states.
    """

    words: str
    meaning: str | None = None
    size: int | None = None

    @property
    def section(self) -> str | None:
        return self.meaning if self.meaning in _SECTIONS else None


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


_MEANINGS = {name: re.compile(_unaccented(words)) for name, words in (_SECTIONS | _GROUPS).items()}


@lru_cache(maxsize=1024)
def meaning_of(words: str) -> str | None:
    plain = _unaccented(words)
    return next((name for name, known in _MEANINGS.items() if known.fullmatch(plain)), None)


def section_named(words: str) -> str:
    return ListHeading(words, meaning_of(words)).section or DECK


def section_of_category(category: str) -> str:
    """Of a card's first category in Archidekt, which alone says where the card is."""
    name, _, flags = category.partition("{")
    section = section_named(name.strip())
    if "nodeck" in flags.casefold():
        return NO_DECK if section == DECK else section
    # Players file the spells that make tokens under "Tokens", and name other categories freely.
    is_own = section not in (SIDEBOARD, COMMANDER, "maybeboard", "companion")
    return DECK if is_own and not (section == TOKENS and " " in name.strip()) else section


def heading_in(text: str) -> ListHeading | None:
    """A line that is known words or is marked as a heading. ``24 Lands`` may be cards instead."""
    inner = text.strip(_MARKS).removesuffix(":").removesuffix("\uff1a").strip(_MARKS)
    if meaning := meaning_of(inner):
        return ListHeading(inner, meaning)
    if sized := _SIZE_LAST.fullmatch(inner):
        words, mark = sized["words"], sized["mark"].strip()
        meaning = meaning_of(words)
        # "Deck 2" is a title, and states nothing.
        size = None if meaning == DECK and not mark else int(sized["size"])
        if meaning or (mark.endswith("(") and not _SIZE_FIRST.match(words)):
            return ListHeading(words, meaning, size)
    if (sized := _SIZE_FIRST.fullmatch(inner)) and (meaning := meaning_of(sized["words"])):
        is_marked = not text[0].isdigit() or text.endswith(":")
        if meaning == TOTAL or (is_marked and not re.match("[-*] ", text)):
            return ListHeading(sized["words"], meaning, int(sized["size"]))
    is_marked = bool(re.fullmatch(r".*:|\[[^\[\]]+\]|([-=*])\1+[^-=*]+\1{2,}", text))
    return ListHeading(inner) if is_marked else None


def is_header(text: str) -> bool:
    """Of a count and a name alone. Its rows are a plain list, whose names need no quotes."""
    return bool(_TWO_COLUMNS.fullmatch(column_name(text)))


def columns_of(header: list[str]) -> dict[str, int]:
    """The place of each role that has a column."""
    return {
        role: header.index(found)
        for role, words in _ROLES.items()
        if (found := next((word for word in words if word in header), None))
    }
