"""MTGJSON's deck files, which hold every card's facts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .entries import COMMANDER, DECK, SIDEBOARD, TOKENS, Entry
from .headings import NO_DECK
from .json_values import entry, members, objects

_BOARDS = {"mainboard": DECK, "commander": COMMANDER, "sideboard": SIDEBOARD, "tokens": TOKENS}
_BOARDS |= {"planes": NO_DECK, "schemes": NO_DECK}


def read(file: str, document: object) -> list[Entry] | None:
    """None for other JSON."""
    deck = members(members(document).get("data", document))
    if not isinstance(deck.get("mainboard"), list):
        return None
    return [
        each
        for board, section in _BOARDS.items()
        for each in _entries(file, objects(file, board, deck.get(board)), section)
    ]


def _entries(file: str, cards: list[dict[str, Any]], section: str) -> Iterator[Entry]:
    faces = defaultdict(list)
    for card in cards:
        faces[str(card.get("name"))].append(card)
    for card in _fronts(cards):
        name, copies = card.get("name"), card.get("count", _usual(section))
        listed = entry(file, name, copies, section, _types(card))
        yield replace(listed, faces=tuple(faces[str(name)]))


def _usual(section: str) -> int | None:
    """Tokens may have no count. A card of the deck must have one."""
    return None if section == DECK else 1


def _fronts(cards: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each face has a record of its own, under the whole card's name."""
    backs = [str(card.get("side")).lower() not in ("a", "none") for card in cards]
    names = {str(card.get("name")) for card, back in zip(cards, backs, strict=True) if not back}
    return [
        card | {"types": None, "type": None} if back else card
        for card, back in zip(cards, backs, strict=True)
        if not back or str(card.get("name")) not in names
    ]


def _types(card: dict[str, Any]) -> object:
    types = card.get("types")
    return " ".join(map(str, types)) if isinstance(types, list) else card.get("type")
