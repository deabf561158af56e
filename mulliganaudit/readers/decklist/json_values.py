"""The parts of a JSON export, checked as they are taken."""

from typing import Any

from ...errors import InputError, quoted
from ..cells import as_label, as_whole_number
from .entries import Entry


def members(value: object) -> dict[str, Any]:
    """By their keys in small letters. Anything but an object has none."""
    return {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}


def objects(file: str, key: str, value: object) -> list[dict[str, Any]]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise InputError(f"{file}: {quoted(key)} is not a list of cards. Export the deck again.")
    return list(map(members, value))


def entry(file: str, name: object, copies: object, section: str, type_line: object) -> Entry:
    if not isinstance(name, str) or not as_label(name):
        raise InputError(f"{file}: a card has no name. Export the deck again.")
    try:
        count = as_whole_number(copies)
    except InputError as error:
        raise InputError(f"{file}, the count of {quoted(name)}: {error}") from error
    return Entry(0, as_label(name), count, section, type_line=as_label(type_line))
