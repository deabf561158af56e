"""What every format of decklist is read into."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...errors import InputError, at_line

DECK = "deck"
SIDEBOARD = "sideboard"
COMMANDER = "commander"
TOKENS = "tokens"


@dataclass(frozen=True)
class Entry:
    """One line of a list.

    line: 0 in JSON, whose lines mean nothing.
    copies: None for a bare name.
    section: ``DECK``, or what a note calls the part that is not shuffled in.
    categories: the heading or tags that the card is filed under; None where that is in doubt.
    paragraph: in a plain list, how many blank lines stand above it.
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
    cells: Mapping[str, str] = field(default_factory=dict, compare=False)
    faces: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)

    @property
    def cards(self) -> int:
        return 1 if self.copies is None else self.copies

    @property
    def part(self) -> str:
        """A token is never shuffled in, wherever it is listed."""
        return TOKENS if re.match(r"(?i)(token|emblem)\b", self.type_line) else self.section


def cards_in(entries: Iterable[Entry], *parts: str) -> int:
    """In these parts, or in all."""
    return sum(entry.cards for entry in entries if not parts or entry.part in parts)


def refusal(file: str, line: int, problem: str) -> InputError:
    return at_line(file, line, problem) if line else InputError(f"{file}: {problem}")
