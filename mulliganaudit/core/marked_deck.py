"""One deck as the tests on whole shuffles see it: names as numbers, and its marked sets."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from .arrays import Integers, Mask
from .deck import Deck
from .marking import Marks


@dataclass(frozen=True)
class MarkedDeck:
    deck: Deck
    hand: int
    lands: frozenset[str] | None = None

    @cached_property
    def names(self) -> list[str]:
        return list(self.deck.counts)

    @cached_property
    def start(self) -> NDArray[np.int16]:
        """The order that the shuffle starts from."""
        return np.array([self.deck._numbers[card] for card in self.deck.cards], np.int16)

    @cached_property
    def copies(self) -> Integers:
        return np.bincount(self.start)

    @property
    def size(self) -> int:
        return len(self.deck)

    @property
    def distinct(self) -> bool:
        return len(self.names) == self.size

    @cached_property
    def marks(self) -> Marks:
        return Marks.of([(self.deck, self.lands)])

    @property
    def list_start(self) -> Mask:
        return self.marks.list_start[0, :-1]

    @property
    def likely_lands(self) -> Mask:
        return self.marks.likely_lands[0, :-1]

    def in_deck(self, chosen: Mask) -> int:
        return int(self.copies[chosen].sum())


@lru_cache(maxsize=2**8)
def marked_deck(deck: Deck, hand: int, lands: frozenset[str] | None) -> MarkedDeck:
    """One object for equal decks, so that what it works out is kept."""
    return MarkedDeck(deck, hand, lands)
