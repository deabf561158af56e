"""Names for decks that their rows do not name, so that ``--by deck`` works on any source."""

from zlib import crc32

import numpy as np

from ..core.arrays import Coded
from ..core.deck import Deck
from ..core.games import Games, Rows
from ..core.marking import is_basic_land
from .sheets.cards import LAND, SPELL


def deck_labels(rows: Rows) -> Coded[str] | None:
    if not isinstance(rows, Games):
        return None
    if rows.records is not None:
        names = [*(_label(listed.deck) for listed in rows.records.decks.lists), "unlisted"]
        decks: Coded[int] = Coded.of(np.where(rows.unlisted, -1, rows.records.deck).tolist())
        return decks.recoded(names.__getitem__)
    if rows.counted_hands:
        return rows.counted_hands[0].coded().recoded(lambda deal: f"{deal[1]} lands in {deal[0]}")
    return None


def _label(deck: Deck) -> str:
    """The same for the same cards in any order, in any file."""
    if deck.counts.keys() <= {LAND, SPELL}:
        return f"{deck.counts.get(LAND, 0)} lands in {len(deck)}"
    mark = crc32("|".join(sorted(deck.cards)).encode(errors="replace")) % 2**24
    spells = sorted(name for name in deck.counts if not (name.isdigit() or is_basic_land(name)))
    known_by = f" with {max(spells, key=deck.counts.__getitem__)}" if spells else ""
    return f"{len(deck)} cards{known_by} ({mark:06x})"
