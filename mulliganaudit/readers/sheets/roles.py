"""What a heading says, however it is spelled, and the roles that a column can have.

A column takes a role only if both its words and its values fit.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ...core.statistic import Statistic
from ...files import modules_of
from ...models import statistics as _statistics
from ..cells import NUMBER_WORDS
from ..options import ReadOptions
from . import values

# Each idea, with the words for it. Any other word is the idea "other", which few roles allow.
# None allows "opponent" or "else".
_WORDS = {
    "land": "land lands hit hits marked",
    "spell": "spell spells nonland nonlands",
    "hand": "hand opener opening open initial original starting start begin beginning dealt",
    "first": "before pre",
    "kept": "kept keep final after post",
    "mulligan": "mulligan mulligans mulliganing mull mulls",
    "deck": "deck decks decklist list run running",
    "card": "card cards",
    "size": "size",
    "draw": "draw draws drawn drew",
    "seen": "seen see saw",
    "bottom": "bottom bottomed",
    "repeat": "repeat repeats repeated",
    "again": "again redrawn",
    "returned": "returned mulliganed swapped",
    "position": "position positions pos place slot",
    "top": "top",
    "order": "order orders ordering permutation perm arrangement sequence",
    "game": "game match",
    "games": "games hands openers matches times shuffles played occurrences occurences "
    "often frequency freq tally observations",
    "observed": "observed actual",
    "count": "count counts amount qty quantity many",
    "number": "number num no nr n #",
    "total": "total",
    "chance": "chance chances probability prob",
    "fair": "fair theoretical theory expected exp",
    "opponent": "opponent opponents opp their enemy vs versus against",
    "basic": "plains island islands swamp swamps mountain mountains forest forests",
    "else": "turn turns round rounds play won win wins loss "
    "losses creature creatures basic basics nonbasic nonbasics end left tapped life library "
    "rating score mana",
    "percent": "% percent percentage pct",
    "": "in of at to the my our your you i a an any this that it how what which were was is are "
    "did do does have had has with per there get got put contain contains result results happened",
}
_IDEAS = {word: idea for idea, words in _WORDS.items() for word in words.split()}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
_JOINED = re.compile(
    "|".join(sorted((w for w, i in _IDEAS.items() if i and len(w) > 2), key=len, reverse=True))
    + "|first|in|of|n"
)
_ASIDES = re.compile(
    r"\(0 ?(?:-|to) ?[0-9]\)|, 0 to [0-9]|out of (?:7|seven)|\(?\b(?:y/n|yes/no|l/s|l/n)\b\)?"
)
_SPAN = re.compile(r"[0-9] ?(?:\+|- ?[0-9]|to [0-9]|or )|[<>\u2264\u2265]")
_LONGEST = 200
Fit = Callable[[Sequence[Any], ReadOptions], bool]
BY_COLUMN: dict[str, type[Statistic]] = {
    kind._column: kind
    for module in modules_of(_statistics)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Statistic) and kind._column
}


class Heading(NamedTuple):
    """number: the 2 of "2 lands" or "second hand". An ordinal adds the idea "first" or "later"."""

    ideas: frozenset[str]
    number: int | None = None


@lru_cache(maxsize=2**12)
def understood(heading: str) -> Heading:
    if len(heading) > _LONGEST:
        return Heading(frozenset(["other"]))
    text = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading)).casefold()
    text = re.sub(r"non[- ]?(?=land)", "non", _ASIDES.sub(" ", text))
    text = re.sub(r"c[ao]me[ _]back", "again", text)
    text = re.sub(r"\bno(?=[ _](?:lands?|hits?|repeats?)$)", "0", text)
    ideas, numbers = set(), []
    if _SPAN.search(text):
        ideas.add("span")
        text = re.sub(r"\b(?:or|more|fewer|less)\b", " ", text)
    for token in re.findall(r"[0-9]{1,9}(?:st|nd|rd|th)\b|[0-9]{1,9}|[#%]|[^\W\d_]+", text):
        for word in _parts(token):
            if word in _IDEAS:
                ideas.add(_IDEAS[word])
            elif word.isdecimal() or word in NUMBER_WORDS:
                numbers.append(NUMBER_WORDS[word] if word in NUMBER_WORDS else int(word))
            elif word in _ORDINALS or word[0].isdecimal():
                place = _ORDINALS.index(word) + 1 if word in _ORDINALS else int(word[:-2])
                ideas.add("first" if place == 1 else "later")
                numbers += [place] * (place != 1)
            else:
                ideas.add("other")
    if numbers == [7] and re.search(r"(?:first|opening|starting|initial|in)[ _]?(?:7|seven)", text):
        ideas, numbers = ideas - {"card"} | {"hand", "seven"}, []
    if len(numbers) > 1 and "span" not in ideas:
        ideas.add("other")
    return Heading(frozenset(ideas - {""}), numbers[0] if numbers else None)


def _parts(token: str) -> list[str]:
    """Words that were run together, as in decksize."""
    parts = [] if token in _IDEAS else _JOINED.findall(token)
    return parts if len(parts) > 1 and "".join(parts) == token else [token]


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
    Role("hits", "land kept", f"{_OF_HAND} mulligan", values.within_hand),
    Role("hits", "", "hand first card other", values.says_lands),
    Role("hits_", "land hand", "later card", values.hits),
    Role("lands_drawn", "land draw|land seen", "total game card", values.small),
    Role("cards_drawn", "draw|card seen", "card total game", values.counts_cards),
    Role("spells_drawn", "spell draw|spell seen", "total game card", values.small),
    Role("spells", "spell", "hand first kept", values.within_hand),
    Role("deck_size", "deck size|deck card", "total size", values.small),
    Role("in_deck", "land deck", "total card", values.small),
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
    "any": "whether the hand held any marked card",
    "label": "a label",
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
