"""Scryfall's export of a deck as JSON."""

from dataclasses import replace

from ...errors import InputError, quoted
from ..cells import as_label
from .entries import DECK, Entry
from .headings import NO_DECK, section_named
from .json_values import entry, members, objects


def read(file: str, document: object) -> list[Entry] | None:
    """None for other JSON."""
    deck = members(document)
    if not (sections := members(deck.get("entries"))):
        return None
    secondary = members(deck.get("sections")).get("secondary")
    aside = [str(name).lower() for name in secondary] if isinstance(secondary, list) else []
    entries = []
    for name, rows in sections.items():
        section = section_named(name)
        if section == DECK and name in aside:
            section = NO_DECK
        for row in objects(file, name, rows):
            if card := members(row.get("card_digest")):
                copies, type_line = row.get("count"), card.get("type_line")
                listed = entry(file, card.get("name"), copies, section, type_line)
                cells = {key: as_label(card.get(key)) for key in ("mana_cost", "type_line")}
                entries.append(replace(listed, cells=cells))
            elif row.get("raw_text") and section == DECK:  # the editor's empty rows have none
                raise InputError(
                    f"{file}: Scryfall found no card for {quoted(row['raw_text'])}. Correct that "
                    "line there, and export the deck again."
                )
    return entries
