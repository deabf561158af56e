"""A list's spells, and the lands that each of them can be cast with."""

from collections import Counter
from typing import NamedTuple

from ...core.cards import Card, CardList, Cost, Land


class Spell(NamedTuple):
    """Cards that are alike in these have the same chances. The cost has lost its spelling."""

    cost: Cost
    back: Land | None

    @classmethod
    def of(cls, card: Card, deck: CardList) -> "Spell":
        assert card.cost is not None
        symbols = tuple(sorted(card.cost.symbols, key=sorted))
        back = None if card in deck.commanders else card.land
        return cls(Cost("", card.cost.generic, symbols), back)

    def lands(self, of_deck: Counter[Land]) -> Counter[Land]:
        """The copy that is cast cannot also be played as a land."""
        return of_deck - Counter([self.back] if self.back else [])


def spell_copies(deck: CardList) -> Counter[Card]:
    """The commanders first."""
    copies = Counter(deck.commanders) + Counter(deck.copies)
    return Counter({card: count for card, count in copies.items() if card.cost is not None})


def land_copies(deck: CardList) -> Counter[Land]:
    copies: Counter[Land] = Counter()
    for card, count in deck.copies.items():
        if card.land:
            copies[card.land] += count
    return copies
