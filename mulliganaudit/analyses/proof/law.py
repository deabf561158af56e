"""The exact chance of each order, and how far that is from fair."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product

Order = tuple[int, ...]
NO_CARD = -1  # stands for anything in a result that was not in the deck


@dataclass(frozen=True)
class OrderLaw:
    cards: int
    results: Mapping[Order, Fraction]  # also those that lose or double a card
    branches: int

    @cached_property
    def orders(self) -> dict[Order, Fraction]:
        """The results that hold each card once, likeliest first."""
        deck = list(range(self.cards))
        whole = sorted(order for order in self.results if sorted(order) == deck)
        whole.sort(key=self.results.__getitem__, reverse=True)
        return {order: self.results[order] for order in whole}

    @property
    def possible(self) -> int:
        return math.factorial(self.cards)

    @cached_property
    def broken(self) -> Fraction:
        """The chance that a card is lost or doubled."""
        return 1 - sum(self.orders.values(), Fraction())

    @cached_property
    def distance(self) -> Fraction:
        """Total variation: all the chance that lies above the fair law."""
        fair, alike = Fraction(1, self.possible), Counter(self.orders.values())
        return self.broken + sum(
            n * (chance - fair) for chance, n in alike.items() if chance > fair
        )

    @cached_property
    def places(self) -> list[list[Fraction]]:
        """For each card, its chance to lie in each place."""
        # Whole numbers add up far faster than fractions.
        unit = math.lcm(*{chance.denominator for chance in self.results.values()})
        counts = [[0] * self.cards for _ in range(self.cards)]
        for order, chance in self.results.items():
            weight = chance.numerator * (unit // chance.denominator)
            for place, card in enumerate(order[: self.cards]):
                if card != NO_CARD:
                    counts[card][place] += weight
        return [[Fraction(count, unit) for count in row] for row in counts]

    @cached_property
    def worst(self) -> tuple[int, int] | None:
        """The card and the index whose chance is furthest from fair, if any is off."""
        gaps = {
            (card, place): abs(self.places[card][place] - Fraction(1, self.cards))
            for card, place in product(range(self.cards), repeat=2)
        }
        return max(gaps, key=gaps.__getitem__) if any(gaps.values()) else None
