"""What every format of decklist is read into."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...errors import InputError, at_line

DECK = "deck"
SIDEBOARD = "sideboard"
COMMANDER = "commander"
TOKENS = "tokens"
NO_DECK = "cards outside the deck"


@dataclass(frozen=True)
class Entry:
    """One line of a list.

    line: 0 in JSON, whose lines mean nothing.
    copies: None for a bare name.
    section: ``DECK``, or what a note calls the part that is not shuffled in.
    categories: the heading or tags that the card is filed under; None where that is in doubt.
    paragraph: in a plain list, how many blank lines stand above it.
    under: the line above it that is no heading we know, and may begin cards that are not dealt.
    cells: its row of a table, by heading, or what Scryfall's JSON says of it.
    faces: MTGJSON's record of each face.
    """

    line: int
    name: str
    copies: int | None
    section: str = DECK
    categories: tuple[str, ...] | None = ()
    type_line: str = ""
    paragraph: int = 0
    under: str = ""
    cells: Mapping[str, str] = field(default_factory=dict, compare=False)
    faces: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)

    @property
    def cards(self) -> int:
        return 1 if self.copies is None else self.copies

    @property
    def part(self) -> str:
        """A token, plane or scheme is never shuffled in, wherever it is listed."""
        if re.match(r"(?i)(plane|phenomenon|(ongoing )?scheme)\b", self.type_line):
            return NO_DECK
        return TOKENS if re.match(r"(?i)(token|emblem)\b", self.type_line) else self.section


@dataclass(frozen=True)
class Listing:
    """has_parts: it is written in a form that could hold a sideboard or a commander.
    doubts: why its size needs confirming, each as a sentence.
    rivals: other ways to read its lines.
    """

    file: str
    entries: list[Entry]
    has_parts: bool = True
    doubts: Sequence[str] = ()
    rivals: Sequence[list[Entry]] = ()


def cards_in(entries: Iterable[Entry], *parts: str) -> int:
    """In these parts, or in all."""
    return sum(entry.cards for entry in entries if not parts or entry.part in parts)


def refusal(file: str, line: int, problem: str) -> InputError:
    return at_line(file, line, problem) if line else InputError(f"{file}: {problem}")
