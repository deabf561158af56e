"""Real Magic cards, as far as a goldfish knows them: what they cost and what mana they make."""

from dataclasses import dataclass

COLOURS = "WUBRGC"  # C is colourless mana, which a cost such as {C} demands by name

Colours = frozenset[str]


@dataclass(frozen=True)
class Cost:
    """symbols: one for each mana that must be of some colour, with the colours that pay it."""

    printed: str
    generic: int
    symbols: tuple[Colours, ...] = ()

    @property
    def mana(self) -> int:
        """The lands that it takes."""
        return self.generic + len(self.symbols)


@dataclass(frozen=True)
class Fetch:
    """A search for a land with one of these types, or with any if there are none."""

    types: frozenset[str]
    basic_only: bool

    def finds(self, land: "Land") -> bool:
        has_type = not self.types or bool(self.types & land.types)
        return has_type and land.fetch is None and (land.is_basic or not self.basic_only)


@dataclass(frozen=True)
class Land:
    """It gives one mana a turn, of one of the colours that it makes.

    makes: empty for a fetch land, and for one that gives no mana at all.
    tapped: it gives nothing on the turn that it is played. Of a fetch land: what it finds does not.
    types: its basic land types, such as "Plains".
    """

    makes: Colours
    tapped: bool = False
    types: frozenset[str] = frozenset()
    is_basic: bool = False
    fetch: Fetch | None = None


@dataclass(frozen=True)
class Source:
    """A spell that gives mana on every turn once it is cast: a rock, a creature, a land search.

    waits: it gives none on the turn that it is cast.
    """

    mana: int = 1
    waits: bool = False


@dataclass(frozen=True)
class Card:
    """A card with both a cost and a land has the land on its back.

    cost: None if it cannot be cast, as a land cannot.
    reading: how its land or source was understood, in words. Empty for other cards.
    unmodelled: what it does about mana or its cost that is left out, a short phrase each.
    """

    name: str
    cost: Cost | None = None
    land: Land | None = None
    source: Source | None = None
    reading: str = ""
    unmodelled: tuple[str, ...] = ()


@dataclass(frozen=True)
class CardList:
    """A real deck. ``copies`` has the cards that are shuffled, in list order."""

    copies: dict[Card, int]
    commanders: tuple[Card, ...] = ()

    @property
    def size(self) -> int:
        return sum(self.copies.values())
