"""The roles that a column can have. It takes one only if both its words and its values fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..options import ReadOptions
from . import values
from .headings import Heading

Fit = Callable[[Sequence[Any], ReadOptions], bool]


@dataclass(frozen=True)
class Role:
    """name: ends in an underscore if each of several columns has a number.
    needs: the ideas that its heading must have; a bar parts the ways to say it.
    may: those that it may have too, beside "count", "number" and "seven". N is a number.
    """

    name: str
    needs: str
    may: str
    fits: Fit

    def named_by(self, heading: Heading) -> str | None:
        """The name that a column with this heading would take."""
        ideas, number = heading
        allowed = {"count", "number", "seven", *self.may.split()}
        ways = (set(way.split()) for way in self.needs.split("|"))
        if not any(way <= ideas <= way | allowed for way in ways):
            return None
        if not self.name.endswith("_"):
            return self.name if number is None or "N" in allowed else None
        number = 1 if number is None and "first" in ideas else number
        return None if number is None else f"{self.name}{number}"


_OF_HAND = "hand card draw seen total game games"
# Of two columns that could take one role, the one that fits the earlier line takes it.
ROLES = (
    Role("repeats", "repeat", "card", values.small),
    Role("repeats", "again card|again returned", "card returned draw seen", values.small),
    Role("repeats_", "repeat", "card games", values.anything),
    Role("position_", "position", "card first later", values.small),
    Role("position", "position", "card deck top kept", values.small),
    Role("lands_", "land", "hand games span", values.anything),
    Role("hits", "land first hand|land first mulligan", f"{_OF_HAND} mulligan", values.hits),
    Role("hits", "land hand", _OF_HAND, values.hits),
    Role("hits", "land first card|land top", "card N", values.hits),
    Role("hits", "land first", "", values.within_hand),
    Role("hits", "land", "card", values.within_hand),
    Role("hits", "land total", "", values.like_hands),
    Role("hits", "land kept", f"{_OF_HAND} mulligan", values.within_hand),
    Role("hits", "", "hand first card other", values.says_lands),
    Role("hits", "hand", "first", values.of_lands),
    Role("hits_", "land hand", "later card", values.hits),
    Role("hits_", "hand", "later", values.of_lands),
    Role("lands_drawn", "land draw|land seen", "total game card", values.small),
    Role("cards_drawn", "draw|card seen", "card total game", values.counts_cards),
    Role("spells_drawn", "spell draw|spell seen", "total game card", values.small),
    Role("spells", "spell", "hand first kept", values.within_hand),
    Role("deck_size", "deck size|deck card", "total size", values.small),
    Role("in_deck", "land deck", "total card", values.small),
    Role("in_deck", "land", "total", values.beyond_hand),
    Role("deck_size", "size|card|deck", "total", values.whole_decks),
    Role("hand", "hand size|hand card", "size first", values.sizes),
    Role("hand", "hand", "", values.sizes),
    Role("returned", "returned", "card", values.small),
    Role("top", "top", "", values.small),
    Role("deck", "deck", "card", values.decks),
    Role("hand_", "hand|games", "first later card games", values.hands),
    Role("hands", "hand|games|card", "card games first", values.hands),
    Role("hands", "kept", "hand card", values.hands),
    Role("card_", "card", "first later hand", values.single_cards),
    Role("draws", "draw", "card order", values.cards),
    Role("draw_", "draw", "first later card", values.single_cards),
    Role("bottomed", "bottom", "card other", values.cards),
    Role("card", "card", "", values.anything),
    Role("order", "order|", "card deck", values.orders),
    Role("chance", "fair|chance", "chance percent games other", values.chances),
    Role("count", "observed", "games seen", values.counts),
    Role("count", "games|game count", "seen total hand", values.counts),
    Role("count", "count|number", "hand seen", values.amounts),
)
# These say too little, unless each outcome has one row, as in a tally.
MAY_COUNT = Role("count", "seen|total|size|observed", "other", values.counts)

MEANINGS = {
    "repeats": "the returned cards that came back",
    "repeats_": "the games with so many repeats",
    "position_": "where each returned card lay",
    "position": "where the card lay",
    "lands_": "the games with so many lands in hand",
    "hits": "the lands in the hand",
    "hits_": "the lands in each later hand",
    "lands_drawn": "the lands drawn",
    "cards_drawn": "the number of cards drawn",
    "spells_drawn": "the spells drawn",
    "spells": "the spells in the hand",
    "deck_size": "the cards in the deck",
    "in_deck": "the lands in the deck",
    "hand": "the number of cards looked at",
    "returned": "the cards returned",
    "top": "the cards looked at after the mulligan",
    "deck": "the deck's cards",
    "hand_": "the cards of each hand offered",
    "hands": "the hand's cards",
    "card_": "the hand's cards",
    "draws": "the cards drawn",
    "draw_": "the cards drawn",
    "bottomed": "the cards put on the bottom",
    "card": "which card it was",
    "order": "an order of the deck",
    "chance": "each outcome's fair chance",
    "count": "the games that each row stands for",
    "mulligans": "whether there was a mulligan",
}


def stem_of(name: str) -> str:
    """``repeats_`` of ``repeats_2``; any other name is its own."""
    stem, _, number = name.rpartition("_")
    return f"{stem}_" if number.isdecimal() and len(number) < 4 else name


def number_in(name: str) -> int:
    """The 2 of ``repeats_2``."""
    return int(name.rpartition("_")[2])
