"""The cards that a deck builder is looking for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..._core.deck import Deck
from ..._errors import InputError, quoted, whole_number
from ..._limits import MAX_DECK_SIZE
from ..decks import card_in

_MOST_WANTS = 10


@dataclass(frozen=True)
class Want:
    """Any ``needed`` of ``copies`` cards. ``names`` is empty where only the number was given."""

    label: str
    copies: int
    needed: int
    names: frozenset[str] = frozenset()

    def __str__(self) -> str:
        how_many = f"at least {self.needed} of " if self.needed > 1 else ""
        return f"{how_many}{self.label} ({self.copies} in the deck)"


def read_wants(want: int | str | Iterable[int | str], deck: Deck | None) -> list[Want]:
    given = list(want) if isinstance(want, Iterable) and not isinstance(want, str) else [want]
    if len(given) > _MOST_WANTS:
        raise InputError(f"A combination has at most {_MOST_WANTS} cards, not {len(given)}.")
    wants = [_want(str(text), chr(ord("A") + at), deck) for at, text in enumerate(given)]
    names = [name for each in wants for name in each.names]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{quoted(twice[0])} is wanted twice. For two copies, end it with :2.")
    return wants


def _want(text: str, letter: str, deck: Deck | None) -> Want:
    known = deck.counts if deck is not None else {}
    needed = 1
    if text not in known and (found := re.fullmatch(r"(.+):\s*([0-9]{1,9})\s*", text)):
        text, needed = found[1], whole_number("The number wanted", int(found[2]), 1, MAX_DECK_SIZE)
    if text not in known and re.fullmatch(r"\s*-?[0-9]{1,18}\s*", text):
        return Want(f"card {letter}", whole_number("want", int(text), 0, MAX_DECK_SIZE), needed)
    if deck is None:
        raise InputError(
            f"--want takes a card's copies, such as 4, not {quoted(text)}. Names need --deck FILE."
        )
    names = dict.fromkeys(
        card_in(deck, name) for name in ([text] if text in known else text.split("|"))
    )
    return Want(" or ".join(names), sum(known[name] for name in names), needed, frozenset(names))
