"""The cards that a player is looking for, and how many of them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ...core.deck import Deck
from ...errors import InputError, quoted, whole_number
from ...limits import MAX_DECK_SIZE
from ..decks import card_in

LANDS = "lands"
_MOST_WANTS = 10


@dataclass(frozen=True)
class Want:
    """From ``needed`` to ``most`` of ``copies`` cards; ``most`` is None if more do no harm.

    ``names`` is empty where only the number was given.
    """

    label: str
    copies: int
    needed: int = 1
    names: frozenset[str] = frozenset()
    most: int | None = None

    @property
    def allowed(self) -> range:
        most = self.copies if self.most is None else min(self.most, self.copies)
        return range(self.needed, most + 1)


def read_wants(
    want: int | str | Iterable[int | str], deck: Deck | None, lands: Callable[[], Want]
) -> list[Want]:
    """``lands`` is called only if they are wanted, since it may refuse or raise a caution."""
    given = list(want) if isinstance(want, Iterable) and not isinstance(want, str) else [want]
    if len(given) > _MOST_WANTS:
        raise InputError(f"A combination has at most {_MOST_WANTS} cards, not {len(given)}.")
    wants = [_want(str(text), chr(ord("A") + at), deck, lands) for at, text in enumerate(given)]
    names = [name for each in wants for name in each.names or [each.label]]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{quoted(twice[0])} is wanted twice. For two copies, end it with :2.")
    return wants


def qualified(
    wants: list[Want], at_least: int | None, at_most: int | None, exactly: int | None
) -> list[Want]:
    flags = {"--at-least": at_least, "--at-most": at_most, "--exactly": exactly}
    given = [flag for flag, number in flags.items() if number is not None]
    if not given:
        return wants
    for flag in given:
        whole_number(flag, flags[flag], int(flag == "--at-least"), MAX_DECK_SIZE)
    if len(wants) != 1:
        raise InputError(
            f"{given[0]} counts one kind of card, so give one --want, such as --want 24 for the "
            'lands of a deck. --want "A|B" counts two names together.'
        )
    if wants[0].needed > 1:
        raise InputError(
            f"The ending :{wants[0].needed} and {given[0]} both say how many. Drop the ending; for "
            "a range, give --at-least and --at-most."
        )
    if exactly is not None:
        if len(given) > 1:
            raise InputError(f"Give {given[0]} or --exactly, not both.")
        at_least = at_most = exactly
    if at_most is not None and (at_least or 0) > at_most:
        raise InputError(f"No number is at least {at_least} and at most {at_most}. Swap the two.")
    return [replace(wants[0], needed=at_least or 0, most=at_most)]


def _want(text: str, letter: str, deck: Deck | None, lands: Callable[[], Want]) -> Want:
    known = deck.counts if deck is not None else {}
    needed = 1
    if text not in known and (found := re.fullmatch(r"(.+):\s*([0-9]{1,9})\s*", text)):
        text, needed = found[1], whole_number("The number wanted", int(found[2]), 1, MAX_DECK_SIZE)
    if text not in known and re.fullmatch(r"\s*-?[0-9]{1,18}\s*", text):
        return Want(f"card {letter}", whole_number("want", int(text), 0, MAX_DECK_SIZE), needed)
    word = text.strip().casefold()
    if word in ("land", LANDS) and word not in map(str.casefold, known):
        return replace(lands(), needed=needed)
    if deck is None:
        raise InputError(
            f"--want takes a card's copies, such as 4, not {quoted(text)}. Names need --deck FILE."
        )
    names = dict.fromkeys(
        card_in(deck, name) for name in ([text] if text in known else text.split("|"))
    )
    return Want(" or ".join(names), sum(known[name] for name in names), needed, frozenset(names))
