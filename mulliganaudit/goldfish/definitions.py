"""What the definitions of all formats share: their names, and their lists of cards."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..errors import InputError, quoted, whole_number
from .inputs import LimitLike, folded

LIMIT_KEYS = ("min", "max")
_LONGEST_NAME = 150


def card_sections(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    entries = table.get("cards")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError("A format needs a [[cards]] section for each of its cards.")
    return entries


def limits_in(entries: Iterable[Mapping[str, Any]]) -> dict[str, LimitLike]:
    return {entry["name"]: (entry.get("min"), entry.get("max")) for entry in entries}


def card_names(cards: Sequence[object], most: int) -> tuple[str, ...]:
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise InputError(f"A format's cards are a list of names, not {quoted(cards)}.")
    names = tuple(checked_name("Each card", card) for card in cards)
    whole_number("The number of different cards", len(names), 1, most)
    for name in names:
        if sum(folded(other) == folded(name) for other in names) > 1:
            raise InputError(f"Two cards are named {quoted(name)}. Rename one.")
    return names


def checked_name(owner: str, name: object) -> str:
    if not isinstance(name, str) or not name.strip() or len(name) > _LONGEST_NAME:
        raise InputError(
            f"{owner} needs a name of 1 to {_LONGEST_NAME} characters, not {quoted(name)}."
        )
    return name
