"""What a table's header says: the kind of table, and which column holds what."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal, Self

from ..._errors import InputError, quoted
from ..cells import NUMBER_WORDS, as_label, column_name
from ..mulligan_marks import is_mark
from ..options import ReadOptions
from ..records import CARD_KEYS, OPTIONAL_KEYS
from .statistics import BY_COLUMN

Kind = Literal["counts", "wide repeats", "positions", "games"]

WANTED = (
    "a header that names repeats (or repeats_0, repeats_1...), or position_1, position_2..., "
    "or hits, or deck and hands"
)

# This rules most rows out quickly.
_KEY_WORDS = re.compile(
    "|".join(["repeat", "two", "pos", "hand", *(c.split("_")[0] for c in BY_COLUMN)]), re.IGNORECASE
)
_NUMBER_OF = "(?:(?:number|num|no|nr|n)_(?:of_)?|of_)"
_SPELLINGS = {
    "repeats": f"{_NUMBER_OF}?(?:repeats?|repeated_cards)(?:_0_(?:to_)?[2-9])?|repeat_count",
    r"repeats_\g<1>\g<2>": "repeats?_?([0-9]{1,3})|([0-9]{1,3})_repeats?",
    r"position_\g<1>": "pos(?:ition)?_?([0-9]{1,3})",
    "position_1": "position",
    r"hand_\g<1>": "hands?_?([0-9]{1,2})",
    "hits": f"{_NUMBER_OF}?hits|(?:lands|hits)_in_(?:opening_|first_)?hand|"
    "first_hand_(?:lands|hits)",
    "in_deck": "(?:lands|marked)_?in_?deck|indeck",
    "deck_size": "decksize|cards_in_deck",
    "hand": "hand_?size|cards_in_hand",
    "returned": f"(?:{_NUMBER_OF}|{_NUMBER_OF}?cards_)(?:returned|mulliganed|swapped)",
}
_ORDINAL_HANDS = {
    f"{ordinal}_hand": f"hand_{number}"
    for number, ordinals in enumerate(["opening first 1st", "second 2nd", "third 3rd"], 1)
    for ordinal in ordinals.split()
}
_COUNT_SPELLINGS = re.compile(
    f"counts|observed(?:_\\w+)?|(?:{_NUMBER_OF}|total_)?(?:games|hands)(?:_observed|_seen)?|"
    "game_count|freq|frequency|occurrences|tally"
)


@dataclass(frozen=True)
class Header:
    """names: each column's name in its usual spelling; "" where it has none.
    headings: the same as the user wrote them, by which ``--by`` and ``--where`` also know them.
    outcomes: the columns that hold what was seen, in order.
    """

    kind: Kind
    names: tuple[str, ...]
    headings: tuple[str, ...]
    outcomes: tuple[str, ...]

    @classmethod
    def of(cls, cells: Sequence[object]) -> Self | None:
        """The header that a row would be, if it names the columns of a known kind."""
        if not _KEY_WORDS.search(" ".join(map(str, cells))):
            return None
        headings = tuple(column_name(cell) if len(as_label(cell)) < 200 else "" for cell in cells)
        names = _with_ordinals(_with_number_words(list(map(_usual_spelling, headings))))
        if found := _kind(names):
            kind, outcomes = found
            if kind not in ("wide repeats", "games") and "count" not in names:
                names = ["count" if _COUNT_SPELLINGS.fullmatch(name) else name for name in names]
            return cls(kind, tuple(names), headings, outcomes)
        return None

    @classmethod
    def of_positions(cls, width: int, indent: int = 0) -> Self:
        outcomes = tuple(f"position_{card}" for card in range(1, width + 1))
        names = ("",) * indent + outcomes
        return cls("positions", names, names, outcomes)

    @property
    def settings(self) -> tuple[str, ...]:
        """The columns that this kind of table may have beside its outcomes."""
        if self.kind == "games":
            return *CARD_KEYS, *OPTIONAL_KEYS
        column = self.outcomes[0] if self.kind == "counts" else "repeats"
        return tuple(each.name for each in fields(BY_COLUMN[column])) + ("kept_only",) * (
            column == "hits"
        )

    @property
    def meaningful(self) -> list[str]:
        """The columns that are more than labels."""
        known = {*self.outcomes, *self.settings, "count"}
        return [name for name in self.names if name in known]

    @property
    def mulligans(self) -> list[str]:
        """The columns that tell of a mulligan beside a hand which is not said to be the first."""
        of_hands = self.kind == "games" or self.outcomes == ("hits",)
        says_first = (
            self.outcomes == ("hits",) and "first" in self.headings[self.names.index("hits")]
        )
        others = set(self.names) - set(self.meaningful)
        return sorted(filter(is_mark, others)) if of_hands and not says_first else []

    def labels(self, options: ReadOptions) -> dict[str, str]:
        """For each label that is asked for, its column."""
        if options.labels is None:
            outcomes = {*self.outcomes, "count", *(CARD_KEYS if self.kind == "games" else ())}
            return {name: name for name in self.names if name and name not in outcomes}
        known = dict(zip(self.headings + self.names, self.names * 2, strict=True))
        return {label: known[label] for label in options.labels if label in known}

    def needed(self, file: str, options: ReadOptions) -> dict[str, int]:
        """Where each column that must be read stands."""
        asked = self.labels(options).values()
        unique = {*self.meaningful, *(() if options.labels is None else asked)}
        for name, columns in Counter(self.names).items():
            if columns > 1 and name in unique:
                twins = [h for h, n in zip(self.headings, self.names, strict=True) if n == name]
                raise InputError(
                    f"In {file}, the columns {quoted(twins[0])} and {quoted(twins[1])} both mean "
                    f"{name}. Rename one, or put tables that stand side by side under one header."
                )
        return {
            name: self.names.index(name) for name in (*self.meaningful, *self.mulligans, *asked)
        }


def number_in(name: str) -> int:
    """The 2 of ``repeats_2``."""
    return int(name.rpartition("_")[2])


def _usual_spelling(heading: str) -> str:
    for usual, pattern in _SPELLINGS.items():
        if match := re.fullmatch(pattern, heading):
            return re.sub("_0+(?=[0-9])", "_", match.expand(usual))
    return heading


def _with_number_words(names: list[str]) -> list[str]:
    """Columns headed None, One, Two... are ``repeats_0``, ``repeats_1``, ``repeats_2``..."""
    numbers = [NUMBER_WORDS.get(re.sub("^repeats_|_repeats?$", "", name)) for name in names]
    if not {0, 1, 2} <= set(numbers):
        return names
    return [name if n is None else f"repeats_{n}" for name, n in zip(names, numbers, strict=True)]


def _with_ordinals(names: list[str]) -> list[str]:
    """First hand and Second hand are ``hand_1`` and ``hand_2``. One alone may be a mere label."""
    numbered = [_ORDINAL_HANDS.get(name, name) for name in names]
    return numbered if {"hand_1", "hand_2"} <= set(numbered) else names


def _kind(names: list[str]) -> tuple[Kind, tuple[str, ...]] | None:
    def numbered(stem: str) -> tuple[str, ...]:
        found = {name for name in names if re.fullmatch(f"{stem}_[0-9]{{1,3}}", name)}
        return tuple(sorted(found, key=number_in))

    hands = ("hands",) if "hands" in names else numbered("hand")
    if hands and "deck" in names and "hits" not in names:
        return "games", hands
    if positions := numbered("position"):
        return "positions", positions
    if len(values := numbered("repeats")) > 1:
        return "wide repeats", values
    for column in sorted(BY_COLUMN, key=lambda column: column != "repeats"):
        if column in names:
            return "counts", (column,)
    if not hands and "deck" in names:
        hands = tuple(name for name in ("opening_hand", "hand") if name in names)[:1]
    return ("games", hands) if hands else None
