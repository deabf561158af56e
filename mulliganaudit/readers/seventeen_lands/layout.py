"""Which columns of a 17lands file hold what. Their order and the other columns vary by year."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from ...errors import InputError, quoted
from ...limits import MAX_CARD_COLUMNS, MAX_TITLE_ROWS
from ..cells import column_name

IN_HAND, IN_DECK = "opening_hand_", "deck_"
_CARD_COLUMNS = (IN_HAND, IN_DECK, "drawn_", "sideboard_", "tutored_")
_ANY_CASE = re.compile(f"^({'|'.join(_CARD_COLUMNS)})", re.IGNORECASE)
_MULLIGANS = "num_mulligans"
_CANDIDATES = tuple(f"candidate_hand_{number}" for number in range(1, 8))
_KEPT_HAND = "opening_hand"
_REPLAYED = re.compile(r"candidate_hand_|opening_hand|(user|oppo)_(turn|total)_")


def is_header(line: str) -> bool:
    """A table of hand counts may well have ``opening_hand_size`` and ``deck_size``."""
    line = line.lower()
    has_decks = line.count(IN_DECK) > 1
    is_games = line.count(IN_HAND) > 1 and has_decks and (_MULLIGANS in line or "drawn_" in line)
    is_replays = _CANDIDATES[0] in line and (has_decks or "user_turn_" in line)
    return (is_games or is_replays) and not line.startswith("{")


def lines_above_header(head: str) -> int | None:
    lines = head.split("\n")[: MAX_TITLE_ROWS + 1]
    return next((above for above, line in enumerate(lines) if is_header(line)), None)


@dataclass(frozen=True)
class CardColumns:
    """Columns are known by their places. ``in_hand`` and ``in_deck`` follow ``cards``.

    candidates, kept_hand: in replay data, which has no ``in_hand``, the hands as Arena's ids.
    """

    width: int
    cards: tuple[str, ...]
    in_hand: tuple[int, ...]
    in_deck: tuple[int, ...]
    mulligans: int
    others: dict[str, int]
    candidates: tuple[int, ...] = ()
    kept_hand: int | None = None

    @property
    def numbers(self) -> list[int]:
        return [*self.in_hand, *self.in_deck, self.mulligans]

    @classmethod
    def of(cls, file: str, headings: Iterable[object]) -> Self:
        names = [_ANY_CASE.sub(lambda prefix: prefix[0].lower(), str(h).strip()) for h in headings]
        if len(names) > MAX_CARD_COLUMNS:
            raise InputError(f"{file} has over {MAX_CARD_COLUMNS:,} columns, the limit.")
        if twice := [name for name, count in Counter(names).items() if name and count > 1]:
            raise InputError(f"{file} has two columns named {quoted(twice[0])}. Remove one.")
        places = {name: place for place, name in enumerate(names)}
        others = {
            column_name(name): place
            for name, place in places.items()
            if name and not name.startswith(_CARD_COLUMNS)
        }
        in_hand, in_deck = (
            [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
            for prefix in (IN_HAND, IN_DECK)
        )
        if _CANDIDATES[0] in others and not in_hand:
            return cls._of_replays(file, len(names), places, others)
        # Without all of its cards, a deck would have the wrong size.
        lacking = [IN_DECK + card for card in in_hand if IN_DECK + card not in places] + [
            IN_HAND + card for card in in_deck if IN_HAND + card not in places and card != "size"
        ]
        if _MULLIGANS not in others:
            lacking.insert(0, _MULLIGANS)
        if lacking or not in_hand or "" in in_hand:
            raise _lacks(file, "game", lacking[0] if lacking else IN_HAND + "NAME")
        return cls(
            len(names),
            tuple(in_hand),
            tuple(places[IN_HAND + card] for card in in_hand),
            tuple(places[IN_DECK + card] for card in in_hand),
            others[_MULLIGANS],
            others,
        )

    @classmethod
    def _of_replays(
        cls, file: str, width: int, places: dict[str, int], others: dict[str, int]
    ) -> Self:
        cards = [name.removeprefix(IN_DECK) for name in places if name.startswith(IN_DECK)]
        if _MULLIGANS not in others or not cards or "" in cards:
            raise _lacks(file, "replay", IN_DECK + "NAME" if _MULLIGANS in others else _MULLIGANS)
        return cls(
            width,
            tuple(cards),
            (),
            tuple(places[IN_DECK + card] for card in cards),
            others[_MULLIGANS],
            {name: place for name, place in others.items() if not _REPLAYED.match(name)},
            tuple(others[name] for name in takewhile(others.__contains__, _CANDIDATES)),
            others.get(_KEPT_HAND),
        )


def _lacks(file: str, kind: str, column: str) -> InputError:
    return InputError(
        f"{file} looks like 17lands {kind} data, but has no column {quoted(column)}. Use the file "
        "as 17lands publishes it."
    )
