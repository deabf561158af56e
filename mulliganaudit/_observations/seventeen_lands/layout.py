"""Which columns of a 17lands file hold what. Their order and the other columns vary by year."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from ..._errors import at_line, quoted
from ..._limits import MAX_CARD_COLUMNS
from ..cells import column_name

IN_HAND, IN_DECK = "opening_hand_", "deck_"
_CARD_COLUMNS = (IN_HAND, IN_DECK, "drawn_", "sideboard_", "tutored_")
MULLIGANS = "num_mulligans"


@dataclass(frozen=True)
class Layout:
    """Columns are known by their places. ``in_hand`` and ``in_deck`` follow ``cards``."""

    width: int
    cards: tuple[str, ...]
    in_hand: tuple[int, ...]
    in_deck: tuple[int, ...]
    mulligans: int
    others: dict[str, int]

    @property
    def numbers(self) -> list[int]:
        return [*self.in_hand, *self.in_deck, self.mulligans]

    @classmethod
    def of(cls, file: str, headings: Iterable[object]) -> Self:
        names = [str(heading).strip() for heading in headings]
        if len(names) > MAX_CARD_COLUMNS:
            raise at_line(file, 1, f"there are over {MAX_CARD_COLUMNS:,} columns, the limit.")
        if twice := [name for name, count in Counter(names).items() if name and count > 1]:
            raise at_line(file, 1, f"two columns are named {quoted(twice[0])}. Remove one.")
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
        # Without all of its cards, a deck would have the wrong size.
        lacking = [IN_DECK + card for card in in_hand if IN_DECK + card not in places] + [
            IN_HAND + card for card in in_deck if IN_HAND + card not in places and card != "size"
        ]
        if MULLIGANS not in others:
            lacking.insert(0, MULLIGANS)
        if lacking or not in_hand or "" in in_hand:
            missing = quoted(lacking[0] if lacking else IN_HAND + "NAME")
            raise at_line(
                file,
                1,
                f"this looks like 17lands game data, but it has no column {missing}. Use the file "
                "as 17lands publishes it.",
            )
        return cls(
            len(names),
            tuple(in_hand),
            tuple(places[IN_HAND + card] for card in in_hand),
            tuple(places[IN_DECK + card] for card in in_hand),
            others[MULLIGANS],
            others,
        )
