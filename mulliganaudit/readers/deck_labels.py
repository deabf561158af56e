"""Names for decks that their rows do not name, so that ``--by deck`` works on any source."""

from zlib import crc32

from ..core.arrays import Objects, objects
from ..core.deck import Deck
from ..core.marking import is_basic_land
from ..core.rows import Games, Outcomes, Rows, Shuffles
from ..models.statistics.hand_count import HandCount
from .sheets.cards import LAND, SPELL


def deck_labels(rows: Rows) -> Objects | None:
    if isinstance(rows, Games):
        listed = objects([_label(deck) for deck, _ in rows.records.decks])[rows.records.deck]
        listed[[game.entities is not None for game in rows.games]] = "unlisted"
        return listed
    if isinstance(rows, Shuffles):
        return objects([_label(rows.deck)] * len(rows))
    if isinstance(rows, Outcomes):
        counts = [each for each, _ in rows.seen if isinstance(each, HandCount)]
        labels = [f"{each.in_deck} lands in {each.deck_size}" for each in counts]
        return objects(labels)[rows.cell] if labels else None
    return None


def _label(deck: Deck) -> str:
    """The same for the same cards in any order, in any file."""
    if deck.counts.keys() <= {LAND, SPELL}:
        return f"{deck.counts.get(LAND, 0)} lands in {len(deck)}"
    mark = crc32("|".join(sorted(deck.cards)).encode(errors="replace")) % 2**24
    spells = sorted(name for name in deck.counts if not (name.isdigit() or is_basic_land(name)))
    known_by = f" with {max(spells, key=deck.counts.__getitem__)}" if spells else ""
    return f"{len(deck)} cards{known_by} ({mark:06x})"
