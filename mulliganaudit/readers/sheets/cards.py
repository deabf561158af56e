"""The cards in a cell: names between any separator, or letters for land and spell."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ...core.deck import Deck
from ...limits import MAX_DECK_SIZE
from ...models.statistics.observed import LAND, SPELL
from ..cells import as_label

_SPELLS = ("s", "n", "nl", "spell", "nonland", "non-land", "non land", "other")
_KINDS = dict.fromkeys(("l", "land"), LAND) | dict.fromkeys(_SPELLS, SPELL)
_LETTERS = re.compile(r"[LSN]+", re.IGNORECASE)
_COPIES = re.compile(r"([0-9]{1,2}) ?[xX\u00d7]? ?(.+)|(.+?) ?(?:[xX\u00d7] ?|\()([0-9]{1,2})\)?")
_LONGEST_NAME = 8  # in pieces, as its commas or spaces cut it


def kind_of(name: str) -> str | None:
    """``LAND`` or ``SPELL``, for a letter or a word that stands for one."""
    return _KINDS.get(name.casefold())


def is_card(name: str, deck: Deck | None) -> bool:
    return bool(kind_of(name)) or name.casefold() in _names(deck)


def cards_in(cell: object, deck: Deck | None) -> list[str]:
    """A name may hold a separator itself, so pieces are joined again where the deck knows them."""
    text = as_label(cell.replace("\n", ";") if isinstance(cell, str) else cell).strip(" ,;.")
    if text in ("", "-") or is_card(text, deck):
        return [text] * (text not in ("", "-"))
    if _LETTERS.fullmatch(letters := re.sub(r"[ ,;/-]", "", text)) and " NL" not in text.upper():
        return list(letters)
    mark = next((mark for mark in (";", ",", " / ", " + ", "/") if mark in text), " ")
    pieces = text.split(mark, 2 * MAX_DECK_SIZE)
    cards = _joined(pieces, mark, deck)
    return cards if mark != " " or all(is_card(card, deck) for card in cards) else [text]


def _joined(pieces: Sequence[str], mark: str, deck: Deck | None) -> list[str]:
    cards: list[str] = []
    while pieces:
        for taken in range(min(len(pieces), _LONGEST_NAME), 0, -1):
            copies = _copies(mark.join(pieces[:taken]).strip(), deck)
            if taken == 1 or (copies and is_card(copies[0], deck)):
                break
        cards, pieces = cards + copies, pieces[taken:]
    return cards


def _copies(text: str, deck: Deck | None) -> list[str]:
    """Of ``2 Forest``, ``Forest x2`` or ``3L``."""
    if not is_card(text, deck) and (found := _COPIES.fullmatch(text)):
        name, copies = found[2] or found[3], int(found[1] or found[4])
        for spelling in (name, name[:-1] if name[-1] in "sS" else name):
            if is_card(spelling, deck):
                return [spelling] * copies
    return [text] * bool(text)


@lru_cache(maxsize=64)
def _names(deck: Deck | None) -> frozenset[str]:
    return frozenset(name.casefold() for name in deck.counts) if deck else frozenset()
