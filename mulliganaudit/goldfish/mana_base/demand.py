"""A deck's lands as its spells see them: a few kinds, by the symbols that they can pay."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...core.cards import COLOURS, Card, CardList, Colours, Cost, Land

Lands = Mapping[Land, int]
GENERIC = -1  # stands for the generic part of a cost, among the numbers of its symbols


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


class Symbol(NamedTuple):
    """from_targets: whether fetch lands, and the lands that they find, may pay it."""

    colours: Colours
    from_targets: bool


class LandKind(NamedTuple):
    """The symbols that a land can pay, and those that it can pay on the turn it is played."""

    pays: frozenset[int]
    pays_at_once: frozenset[int]

    @property
    def is_ready(self) -> bool:
        """It is of use to the spell, and untapped whatever it pays."""
        return bool(self.pays) and self.pays_at_once == self.pays

    @property
    def is_partly_ready(self) -> bool:
        """A fetch land that finds some colours only on tapped lands."""
        return bool(self.pays_at_once) and not self.is_ready

    @property
    def drawn_last(self) -> "LandKind":
        return LandKind(self.pays_at_once, self.pays_at_once)


@dataclass(frozen=True)
class Demand:
    """needs: the copies of each symbol. kinds, copies: the lands, in the order of keeping."""

    mana: int
    needs: tuple[int, ...]
    kinds: tuple[LandKind, ...]
    copies: tuple[int, ...]

    @property
    def lands(self) -> int:
        return sum(self.copies)

    @property
    def lacks_a_colour(self) -> bool:
        """The whole deck has too few lands for some symbol."""
        lands = list(zip(self.kinds, self.copies, strict=True))
        return any(
            sum(copies for kind, copies in lands if symbol in kind.pays) < need
            for symbol, need in enumerate(self.needs)
        )


def targets(land: Land, lands: Lands) -> list[Land]:
    """What a fetch land can find in this deck."""
    fetch = land.fetch
    return [each for each in lands if fetch and lands[each] and each.makes and fetch.finds(each)]


def _colours_made(land: Land, lands: Lands) -> tuple[Colours, Colours]:
    """All that a land can give in this deck, and what it can give on the turn it is played."""
    givers = [land, *targets(land, lands)]
    untapped = [] if land.tapped else [each for each in givers if not each.tapped]
    return (
        frozenset().union(*(each.makes for each in givers)),
        frozenset().union(*(each.makes for each in untapped)),
    )


def all_untapped(lands: Lands) -> Lands:
    untapped: Counter[Land] = Counter()
    for land, copies in lands.items():
        untapped[replace(land, tapped=False)] += copies
    return untapped


def _in_colour_order(colours: Colours) -> list[int]:
    return sorted(map(COLOURS.index, colours))


class ManaBase:
    """A deck's lands, with what its fetch lands find. Those that give no mana are left out."""

    def __init__(self, lands: Lands) -> None:
        made = {land: _colours_made(land, lands) for land in lands}
        self.made = {land: colours for land, colours in made.items() if colours[0]}
        self.copies = {land: lands[land] for land in self.made}
        self.found = {each for land in lands if lands[land] for each in targets(land, lands)}

    def demand(self, cost: Cost) -> tuple[Demand, dict[Land, LandKind]]:
        needs = dict(self.symbols(cost))
        kind_of = {land: self._kind(land, list(needs), cost.generic) for land in self.made}
        copies: Counter[LandKind] = Counter()
        for land, kind in kind_of.items():
            copies[kind] += self.copies[land]
        counts = tuple(needs.values())
        kinds = tuple(sorted(copies, key=lambda kind: _preference(kind, counts)))
        return Demand(cost.mana, counts, kinds, tuple(copies[kind] for kind in kinds)), kind_of

    def symbols(self, cost: Cost) -> Iterator[tuple[Symbol, int]]:
        """One Plains pays one {W}, however many lands can fetch it."""
        for colours, need in Counter(sorted(cost.symbols, key=_in_colour_order)).items():
            findable = sum(self.copies[land] for land in self.found if land.makes & colours)
            if findable:
                yield Symbol(colours, from_targets=True), min(need, findable)
            if need > findable:
                yield Symbol(colours, from_targets=False), need - findable

    def _kind(self, land: Land, symbols: list[Symbol], generic: int) -> LandKind:
        is_shared = land in self.found or land.fetch is not None

        def paid_by(colours: Colours) -> frozenset[int]:
            paid = [
                number
                for number, symbol in enumerate(symbols)
                if colours & symbol.colours and (symbol.from_targets or not is_shared)
            ]
            return frozenset([*paid, GENERIC] if generic and colours else paid)

        return LandKind(*map(paid_by, self.made[land]))


def _preference(kind: LandKind, needs: tuple[int, ...]) -> tuple[object, ...]:
    """Lands of the spell's colours first: untapped, tapped, then those that may be either.

    In this order a land that adds nothing to those before it adds nothing after any draws.
    """
    symbols = range(len(needs))
    coloured = sum(needs[symbol] for symbol in symbols if symbol in kind.pays)
    return (
        not coloured,
        kind.is_partly_ready,
        not kind.is_ready,
        -coloured,
        [symbol not in kind.pays for symbol in symbols],
        [symbol not in kind.pays_at_once for symbol in symbols],
    )


class Sources(NamedTuple):
    """untapped and fetching are among the lands. spells: the copies that ask for the colour."""

    lands: int
    untapped: int
    fetching: int
    spells: int


def sources_by_colour(deck: CardList) -> dict[str, Sources]:
    """For each colour that some spell asks for, but not a hybrid's half that no land gives."""
    base, found = ManaBase(land_copies(deck)), {}
    for colour in COLOURS:
        giving = {land: n for land, n in base.copies.items() if colour in base.made[land][0]}
        spells = sum(
            copies
            for card, copies in spell_copies(deck).items()
            if card.cost
            and any(colour in each and (giving or len(each) == 1) for each in card.cost.symbols)
        )
        if spells:
            found[colour] = Sources(
                lands=sum(giving.values()),
                untapped=sum(n for land, n in giving.items() if colour in base.made[land][1]),
                fetching=sum(n for land, n in giving.items() if land.fetch),
                spells=spells,
            )
    return found
