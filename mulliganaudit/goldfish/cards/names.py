"""Card names, however they are typed."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

Known = TypeVar("Known")

_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2010\u2011\u2013\u2014", "-")
    | {"\u00e6": "ae"}
)
_BETWEEN_FACES = " // "


def key_of(name: str) -> str:
    """Commas and spaces stay, as they alone tell some cards apart."""
    plain = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN))
    return re.sub(" ?/+ ?", _BETWEEN_FACES, re.sub("[\u0300-\u036f]", "", plain))


def keys_of(name: str) -> list[str]:
    """Of the whole name, and then of its front face if it has several."""
    key = key_of(name)
    return list(dict.fromkeys([key, key.partition(_BETWEEN_FACES)[0]]))


def by_key(by_name: Mapping[str, Known]) -> dict[str, Known]:
    """A whole name wins over another card's front face, and an earlier card over a later."""
    keyed = [(keys_of(name), known) for name, known in reversed(list(by_name.items()))]
    return {keys[place]: known for place in (-1, 0) for keys, known in keyed}


def look_up(name: str, keyed: Mapping[str, Known]) -> Known | None:
    return next((keyed[key] for key in keys_of(name) if key in keyed), None)
