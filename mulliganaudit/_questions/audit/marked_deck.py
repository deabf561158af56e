"""A deck as the tests see it: names as numbers, and the sets of cards marked before the deal."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._core.deck import Deck
from ..._models.shuffles.marked import first_cards, named
from ..._reading.lands import is_basic_land

Mask = NDArray[np.bool_]  # one entry a name


class CardSet(NamedTuple):
    names: frozenset[str]
    in_deck: int

    @classmethod
    def of(cls, deck: Deck, cards: Iterable[str]) -> "CardSet":
        names = frozenset(cards)
        return cls(names, sum(map(deck.counts.__getitem__, names)))

    def among(self, cards: Iterable[str]) -> int:
        return sum(map(self.names.__contains__, cards))


@dataclass(frozen=True)
class Layout:
    deck: Deck
    hand: int
    lands: frozenset[str] | None = None

    @cached_property
    def names(self) -> list[str]:
        return list(self.deck.counts)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def start(self) -> NDArray[np.int16]:
        """The order that the shuffle starts from."""
        return np.array([self.numbers[card] for card in self.deck.cards], np.int16)

    @cached_property
    def copies(self) -> NDArray[np.int64]:
        return np.bincount(self.start)

    @property
    def size(self) -> int:
        return len(self.deck)

    @property
    def distinct(self) -> bool:
        return len(self.names) == self.size

    @cached_property
    def list_start(self) -> Mask:
        return self._by_name(first_cards(self.start), self.start)

    @cached_property
    def list_end(self) -> Mask:
        return self._by_name(first_cards(self.start[::-1]), self.start[::-1])

    @cached_property
    def marked(self) -> Mask:
        """The declared set, whose counts the bound covers."""
        return self.list_start if self.lands is None else named(self.names, self.lands)

    @cached_property
    def likely_lands(self) -> Mask:
        """The lands if they are known, else the basic lands, else the commonest card."""
        if self.lands is not None:
            return self.marked
        basics = np.array([is_basic_land(name) for name in self.names])
        if basics.any():
            return basics
        if self.copies.max() < max(2, self.size / 5):
            return self.marked
        return np.arange(len(self.names)) == self.copies.argmax()

    @cached_property
    def land_set(self) -> CardSet:
        return CardSet.of(self.deck, compress(self.names, self.likely_lands))

    @cached_property
    def list_start_set(self) -> CardSet:
        return CardSet.of(self.deck, compress(self.names, self.list_start))

    @cached_property
    def fingerprints(self) -> NDArray[np.uint64]:
        """Random bits for each name, the same in every process and unrelated between decks."""
        seed = hashlib.shake_128(ascii((self.deck.cards, self.hand)).encode())
        return np.frombuffer(seed.digest(8 * len(self.names)), "<u8")

    def in_deck(self, chosen: Mask) -> int:
        return int(self.copies[chosen].sum())

    def _by_name(self, chosen: NDArray[np.bool_], cards: NDArray[np.int16]) -> Mask:
        return np.bincount(cards, chosen) > 0


@lru_cache(maxsize=2**12)
def layout_of(deck: Deck, hand: int, lands: frozenset[str] | None) -> Layout:
    """One object for equal layouts, so that what it works out is kept."""
    return Layout(deck, hand, lands)
