"""What ``prove_fair`` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from ...report.document import Document
from ...report.result import Result
from .law import OrderLaw
from .words import document


@dataclass(frozen=True, repr=False)
class Proof(Result):
    """The exact law of a shuffler on one deck size. It is true if the shuffler is fair.

    fair: whether every order is exactly as likely as every other.
    cards: the deck size. Cards are numbered from 0, as the shuffler gets them.
    orders, law: how many orders can occur, and the chance of each, likeliest first. The chances
        fall short of 1 by that of losing or doubling a card.
    distance: the total variation from uniform.
    worst_card, worst_place: the pair whose chance is furthest from fair, with the top as place 1.
        None if every card is equally likely in every place.
    """

    fair: bool
    cards: int
    orders: int
    distance: Fraction
    worst_card: int | None
    worst_place: int | None
    law: Mapping[tuple[int, ...], Fraction]
    _name: str
    _law: OrderLaw

    @classmethod
    def _of(cls, name: str, law: OrderLaw) -> Self:
        card, place = (law.worst[0], law.worst[1] + 1) if law.worst else (None, None)
        fair, orders = not law.distance, len(law.orders)
        return cls(fair, law.cards, orders, law.distance, card, place, law.orders, name, law)

    def __bool__(self) -> bool:
        """So that ``assert prove_fair(shuffle)`` cannot pass an unfair shuffler."""
        return self.fair

    def _keys(self) -> dict[str, Any]:
        return {
            "fair": self.fair,
            "cards": self.cards,
            "orders": self.orders,
            "distance": float(self.distance),
            "distance_fraction": str(self.distance),
            "lost_or_doubled": float(self._law.broken),
            "worst_card": self.worst_card,
            "worst_place": self.worst_place,
            "places": [list(map(float, row)) for row in self._law.places],
        }

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"order": " ".join(map(str, order)), "probability": float(p), "fraction": str(p)}
            for order, p in self.law.items()
        ]

    def _document(self) -> Document:
        return document(self._name, self._law)
