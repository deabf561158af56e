"""The set-up of a repeat count: which cards were sent back, and where the player then looked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from .._errors import InputError, unknown, whole_number
from .._limits import MAX_DECK_SIZE
from .._models.mulligans.rules import RedrawRule, Rule

Watch = Literal["returned", "bottomed"]


@dataclass(frozen=True)
class Scenario:
    """A repeat is a card in the ``top`` cards that has the name of a returned card.

    ``copies`` holds each returned card's further copies in the library, in the order of return.
    Under a redraw rule the returned cards belong to the rejected hand, and ``top`` counts from
    the first card of the next hand. With ``watch="bottomed"`` they are instead the cards put on
    the bottom after as many mulligans, and ``top`` counts the draws.
    """

    deck_size: int
    hand: int
    returned: int
    top: int
    copies: tuple[int, ...]
    watch: Watch = "returned"

    def __post_init__(self) -> None:
        whole_number("The deck size", self.deck_size, 2, MAX_DECK_SIZE)
        whole_number(f"With {self.deck_size} cards, the hand", self.hand, 1, self.deck_size - 1)
        whole_number(
            f"From a hand of {self.hand}, the number returned", self.returned, 0, self.hand
        )
        whole_number(f"With {self.library} cards in the library, top", self.top, 1, self.library)
        if self.watch not in ("returned", "bottomed"):
            raise unknown("cards to watch:", self.watch, ("returned", "bottomed"))
        if len(self.copies) != self.returned:
            raise InputError(
                f"copies needs one number for each of the {self.returned} returned cards, "
                f"not {len(self.copies)}."
            )
        for copies in self.copies:
            whole_number("Each number of copies", copies, 0, self.library)
        if sum(self.copies) > self.library:
            raise InputError(
                f"{sum(self.copies)} further copies do not fit in a library of {self.library}."
            )

    @property
    def library(self) -> int:
        return self.deck_size - self.hand

    @property
    def most_repeats(self) -> int:
        return min(self.top, self.returned + sum(self.copies))

    def __str__(self) -> str:
        copies = f" (further copies {','.join(map(str, self.copies))})" if any(self.copies) else ""
        return (
            f"a deck of {self.deck_size}, a hand of {self.hand}, {self.returned} {self.watch}"
            f"{copies or ' (no duplicates)'} and the top {self.top} seen"
        )

    def check_playable(self, rule: Rule) -> None:
        """Refuse a scenario that the rule cannot always carry out."""
        if isinstance(rule, RedrawRule):
            if self.watch == "bottomed" and rule.penalty != "bottom":
                raise InputError(
                    f"{rule.name} puts no cards on the bottom, so none can be watched."
                )
            return
        if self.watch == "bottomed":
            raise InputError(f"{rule.name} swaps cards: only the returned ones can be watched.")
        drawable = self.library - (sum(self.copies) if rule.bars == "name" else 0)
        if drawable < self.returned:
            raise InputError(
                f"Under {rule.name}, a library of {self.library} may run out of replacements for "
                f"{self.returned} returned cards. Return fewer, or use a larger deck."
            )

    @classmethod
    def of(
        cls,
        rule: Rule,
        *,
        deck_size: int | None = None,
        hand: int | None = None,
        returned: int | None = None,
        top: int | None = None,
        copies: Sequence[int] | None = None,
        watch: Watch = "returned",
    ) -> Self:
        """Fill in what is not given from the usual study of the rule's game."""
        hand = rule.hand if hand is None else hand
        whole_hand = isinstance(rule, RedrawRule) and watch == "returned"
        if returned is None and copies is not None:
            returned = len(copies)
        if returned is None:
            returned = hand if whole_hand else 1 if watch == "bottomed" else min(3, hand)
        if top is None:
            top = rule.cards_dealt(1, hand) if isinstance(rule, RedrawRule) and whole_hand else 3
        if deck_size is None:
            deck_size = usual_deck_size(rule)
        if copies is None:
            copies = [0] * whole_number("The number returned", returned, 0, MAX_DECK_SIZE)
        return cls(deck_size, hand, returned, top, tuple(copies), watch)


def usual_deck_size(rule: Rule) -> int:
    sizes = {"gwent": 26, "force-of-will": 40, "hearthstone": 30, "commander": 99}
    return next((size for game, size in sizes.items() if rule.name.startswith(game)), 60)
