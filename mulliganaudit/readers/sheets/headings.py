"""What a heading says, whatever its spelling and the order of its words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ..cells import NUMBER_WORDS

# Each idea, with the words for it. Any other word is the idea "other", which few roles allow.
# None allows "else".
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
    "else": "opponent opponents opp their enemy turn turns round rounds play won win wins loss "
    "losses creature creatures basic basics nonbasic nonbasics end left tapped life library "
    "plains islands swamps mountains forests rating score mana",
    "percent": "% percent percentage pct",
    "": "in of at to the my our your you i a an this that it how what which were was is are "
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
