"""Many games as arrays, so that work on whole records takes no Python step for each card."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from ..errors import InputError, quoted
from .arrays import Integers, Mask, Objects, objects
from .deck import Deck
from .game import Game

NO_CARD = -1  # fills up a shorter part; it indexes the empty last column of a table by name


class Shape(NamedTuple):
    """How many cards each part of a record holds. Its cards are listed in this order."""

    hands: tuple[int, ...]
    returned: int
    replacements: int
    bottomed: int
    draws: int

    @property
    def first_draw(self) -> int:
        return sum(self.hands) + self.returned + self.replacements + self.bottomed


@dataclass(frozen=True)
class Records:
    """A card is the number of its name in its own deck. A part of the records is [game, place].

    decks: the distinct decks, each with the lands known before its games, if any.
        ``deck`` says which.
    shapes: the distinct shapes. ``shape`` says which.
    """

    games: Objects
    decks: Sequence[tuple[Deck, frozenset[str] | None]]
    deck: Integers
    shapes: Sequence[Shape]
    shape: Integers
    deck_copies: Integers  # [deck, name]
    _cards: Integers  # all that were shown, game after game
    _starts: Integers

    @classmethod
    def of(cls, games: Sequence[Game] | Objects) -> Self:
        known: dict[tuple, int] = {}
        sizes: dict[tuple, int] = {}
        decks: list[tuple[Deck, frozenset[str] | None]] = []
        deck, shape, starts = [], [], []
        cards: list[int] = []
        for game in games:
            # An order that the source does not vouch for might have come from the deal itself.
            listed = game.deck if game.list_order_known else game.deck._sorted
            lands = game._lands_beforehand if game.lands_learned else game.lands
            deck.append(known.setdefault((id(listed), lands), len(known)))
            if len(known) > len(decks):
                decks.append((listed, lands))
            later = game.returned, game.replacements, game.bottomed, game.draws
            shape.append(sizes.setdefault((*map(len, (*game.hands, *later)),), len(sizes)))
            starts.append(len(cards))
            try:
                cards += map(listed._numbers.__getitem__, chain(*game.hands, *later))
            except KeyError as error:
                raise InputError(f"{quoted(error.args[0])} is not in the game's deck.") from None
        return cls(
            objects(list(games)),
            decks,
            np.array(deck, np.int64),
            [Shape(size[:-4], *size[-4:]) for size in sizes],
            np.array(shape, np.int64),
            by_name([listed.counts.values() for listed, _ in decks]),
            np.array([*cards, NO_CARD], np.int64),
            np.array(starts, np.int64),
        )

    def __len__(self) -> int:
        return len(self.deck)

    def take(self, rows: Integers | Mask | slice) -> Self:
        chosen = {name: getattr(self, name)[rows] for name in ("games", "deck", "shape", "_starts")}
        return replace(self, **chosen)

    def with_lands(self, lands: frozenset[str] | None) -> Self:
        """Lands that name no card of a deck do not displace those that its log showed."""
        if not lands:
            return self
        rows = zip(self.deck.tolist(), self.games, strict=True)
        learning = {deck for deck, game in rows if game.lands_learned or game.untyped}
        decks = [
            (deck, own if (own or at in learning) and lands.isdisjoint(deck.counts) else lands)
            for at, (deck, own) in enumerate(self.decks)
        ]
        return replace(self, decks=decks)

    def by_shape(self) -> Iterator[tuple[Shape, Integers]]:
        for shape in np.unique(self.shape).tolist():
            yield self.shapes[shape], np.flatnonzero(self.shape == shape)

    @cached_property
    def copies(self) -> Integers:
        """[game, name]"""
        return self.deck_copies[self.deck]

    @cached_property
    def deck_size(self) -> Integers:
        return self.deck_copies.sum(axis=1)[self.deck]

    @cached_property
    def hands(self) -> Integers:
        """How many were offered."""
        return np.array([len(shape.hands) for shape in self.shapes], np.int64)[self.shape]

    def hand(self, offered: Integers | int) -> Integers:
        """One hand of each game: 0 for the first. It is empty where the game has no such hand."""
        sizes = by_name([shape.hands for shape in self.shapes])
        starts = np.cumsum(sizes, axis=1) - sizes
        offered = np.where((offered >= 0) & (offered < self.hands), offered, -1)
        return self._part(starts[self.shape, offered], sizes[self.shape, offered])

    @cached_property
    def returned(self) -> Integers:
        return self._later(0)

    @cached_property
    def replacements(self) -> Integers:
        return self._later(1)

    @cached_property
    def bottomed(self) -> Integers:
        return self._later(2)

    @cached_property
    def draws(self) -> Integers:
        return self._later(3)

    def first_cards(self, cards: int) -> Integers:
        """Of games that all show at least so many."""
        return self._cards[self._starts[:, None] + np.arange(cards)]

    def held(self, part: Integers) -> Integers:
        """[game, name]: the copies in a part."""
        names = self.deck_copies.shape[1]
        cells = (np.arange(len(part))[:, None] * names + part)[part != NO_CARD]
        return np.bincount(cells, minlength=len(part) * names).reshape(-1, names)

    def _later(self, part: int) -> Integers:
        sizes = np.array([(sum(shape.hands), *shape[1:]) for shape in self.shapes], np.int64)
        return self._part(sizes[:, : part + 1].sum(axis=1)[self.shape], sizes[self.shape, part + 1])

    def _part(self, starts: Integers, sizes: Integers) -> Integers:
        places = np.arange(sizes.max(initial=0))
        found = (self._starts + starts)[:, None] + places
        return self._cards[np.where(places < sizes[:, None], found, -1)]


def by_name(rows: Sequence, dtype: type = np.int64) -> Any:
    """Rows of different lengths as one table, filled up with zeros to an empty last column."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    table: Any = np.zeros((len(rows), lengths.max(initial=0) + 1), dtype)
    table[np.arange(table.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return table


def size_of(part: Integers) -> Integers:
    return (part != NO_CARD).sum(axis=1)


def each_card(table: Any, part: Integers) -> Any:
    """[game, place]: the entry of a table [game, name] for each card of a part."""
    return table[np.arange(len(part))[:, None], part]
