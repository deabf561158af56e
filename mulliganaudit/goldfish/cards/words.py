"""How a real deck's cards were read, for the reports that rest on them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ...core.cards import Card, CardList, Land
from ...report.document import Block, Heading, Paragraph, Table
from .facts import letters_of


def reading_blocks(cards: CardList) -> list[Block]:
    copies = _with_commanders(cards)
    lands = _alike((card.reading, card) for card in copies if card.land)
    sources = _alike((card.reading, card) for card in copies if card.source and not card.land)
    left_out = _alike((phrase, card) for card in copies for phrase in card.unmodelled)
    blocks: list[Block] = [Heading("How the cards were read")]
    for title, groups in (("Lands", lands), ("Other mana sources", sources)):
        if groups:
            rows = [
                (list_of_cards(alike, copies), words, str(sum(copies[card] for card in alike)))
                for words, alike in groups.items()
            ]
            blocks.append(Table((title, "Read as", "Copies"), rows, text_columns=2))
    if left_out:
        doubts = [(list_of_cards(alike, {}), phrase) for phrase, alike in left_out.items()]
        blocks.append(Table(("Cards", "Not modelled"), doubts, text_columns=2))
    remedy = (
        "To correct a card, give --overrides FILE: a table with the column name, and any of "
        "mana_cost, type, produces and tapped."
    )
    return [*blocks, Paragraph(remedy)]


def reading_keys(cards: CardList) -> dict[str, Any]:
    """Each land and mana source, and each other card with something left out."""
    return {
        "readings": {
            card.name: {
                "copies": copies,
                "reading": card.reading,
                "land": card.land and _land_keys(card.land),
                "source": card.source and {"mana": card.source.mana, "waits": card.source.waits},
                "unmodelled": list(card.unmodelled),
            }
            for card, copies in _with_commanders(cards).items()
            if card.land or card.source or card.unmodelled
        }
    }


def _with_commanders(cards: CardList) -> Counter[Card]:
    return Counter(cards.commanders) + Counter(cards.copies)


def _alike(described: Iterable[tuple[str, Card]]) -> dict[str, list[Card]]:
    groups: dict[str, list[Card]] = {}
    for words, card in described:
        groups.setdefault(words, []).append(card)
    return groups


def list_of_cards(cards: Iterable[Card], copies: dict[Card, int]) -> str:
    """Semicolons part them, since names hold commas."""
    return "; ".join(f"{copies[c]} {c.name}" if copies.get(c, 1) > 1 else c.name for c in cards)


def some_names(names: list[str], most: int) -> str:
    more = len(names) - most
    return "; ".join(names[:most]) + (f"; and {more} more" if more > 0 else "")


def _land_keys(land: Land) -> dict[str, Any]:
    fetch = land.fetch
    return {
        "makes": letters_of(land.makes),
        "tapped": land.tapped,
        "fetch": fetch and {"types": sorted(fetch.types), "basic_only": fetch.basic_only},
    }
