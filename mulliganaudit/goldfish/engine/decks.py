"""Decks as counts of cards: the legal ones, those near a given one, and the best so far."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, permutations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...models.mulligans.library import Counts

TIE = 1e-9  # values this close are equal: far above rounding error, far below what is printed
PRINTED = 5e-7  # an error that the six decimals of a value do not show


@dataclass(frozen=True)
class Limits:
    """The legal decks: ``size`` cards in all, with each card's count within its bounds."""

    size: int
    fewest: Counts
    most: Counts

    def allow(self, deck: Counts) -> bool:
        bounds = zip(self.fewest, deck, self.most, strict=True)
        return sum(deck) == self.size and all(low <= count <= high for low, count, high in bounds)


def completions(limits: Limits) -> list[list[int]]:
    """``[card][places]``: the legal ways to fill so many places with this card and later ones."""
    ways = [[1] + [0] * limits.size]
    for fewest, most in zip(limits.fewest[::-1], limits.most[::-1], strict=True):
        below = [0, *accumulate(ways[-1])]
        ways.append(
            [
                below[max(places - fewest + 1, 0)] - below[max(places - most, 0)]
                for places in range(limits.size + 1)
            ]
        )
    return ways[::-1]


def count_decks(limits: Limits) -> int:
    return completions(limits)[0][limits.size]


def legal_counts(limits: Limits, card: int, places: int) -> range:
    """The counts of a card with which the later cards can fill the rest of so many places."""
    fewest = max(limits.fewest[card], places - sum(limits.most[card + 1 :]))
    most = min(limits.most[card], places - sum(limits.fewest[card + 1 :]))
    return range(fewest, most + 1)


def all_decks(limits: Limits, step: int = 1) -> Iterator[Counts]:
    """Every legal deck, or with a step, those on a grid of that width."""

    def completed(counts: Counts, places: int) -> Iterator[Counts]:
        if len(counts) == len(limits.most):
            yield counts
            return
        for count in legal_counts(limits, len(counts), places)[::step]:
            yield from completed((*counts, count), places - count)

    return completed((), limits.size)


def even_deck(limits: Limits) -> Counts:
    """The legal deck whose counts are as equal as can be."""
    deck = list(limits.fewest)
    for _ in range(limits.size - sum(deck)):
        allowed = (card for card, most in enumerate(limits.most) if deck[card] < most)
        deck[min(allowed, key=deck.__getitem__)] += 1
    return tuple(deck)


def cross(deck: Counts, limits: Limits, copies: int = 1) -> list[Counts]:
    """The legal decks that cut so many copies of one card for as many of another."""
    swapped = (
        tuple(count + copies * ((card == add) - (card == cut)) for card, count in enumerate(deck))
        for cut, add in permutations(range(len(deck)), 2)
    )
    return [other for other in swapped if limits.allow(other)]


def star(deck: Counts, limits: Limits) -> Limits:
    """The limits of the legal decks in which no count differs from this deck's by more than 1."""
    return Limits(
        limits.size,
        tuple(max(count - 1, fewest) for count, fewest in zip(deck, limits.fewest, strict=True)),
        tuple(min(count + 1, most) for count, most in zip(deck, limits.most, strict=True)),
    )


def laid_out(deck: ArrayLike) -> NDArray[np.uint8]:
    """A deck's cards one by one, in the format's order."""
    return np.repeat(np.arange(np.size(deck), dtype=np.uint8), np.asarray(deck))


@dataclass
class DeckRanking:
    """Keeps the best ``places`` decks. ``covered`` counts the decks evaluated or excluded."""

    higher_is_better: bool
    places: int
    covered: int = 0
    best: list[tuple[Counts, float]] = field(default_factory=list)

    @property
    def cutoff(self) -> float:
        """A deck may be excluded only if a bound shows that it is strictly worse than this."""
        worst = -math.inf if self.higher_is_better else math.inf
        last = self.best[-1][1] if len(self.best) == self.places else worst
        return last - TIE if self.higher_is_better else last + TIE

    def emptied(self) -> "DeckRanking":
        return DeckRanking(self.higher_is_better, self.places)

    def offer(self, deck: Counts, value: float) -> None:
        """Enter a deck, or replace its value. Among ties, the deck with fewer names comes first."""
        sign = -1 if self.higher_is_better else 1
        entries = sorted({**dict(self.best), deck: value}.items(), key=lambda e: sign * e[1])
        ranked: list[tuple[Counts, float]] = []
        while entries:
            tied = [entry for entry in entries if abs(entry[1] - entries[0][1]) <= TIE]
            ranked += sorted(tied, key=lambda entry: (-entry[0].count(0), entry[0]))
            entries = entries[len(tied) :]
        self.best = ranked[: self.places]
