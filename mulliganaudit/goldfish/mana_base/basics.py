"""The best split of a deck's basic lands.

Every split gets a ceiling on its value. Splits are then valued exactly, highest ceiling first,
until no ceiling is above the best value.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import comb

import numpy as np

from ...core.arrays import Integers
from ...core.cards import Card, CardList, Land
from ...errors import InputError, quoted
from ...limits import MAX_BASIC_SPLITS
from ...models.mulligans.hypergeometric import joint_law
from ...progress import progress
from ..format import OutOfReach
from ..ranking import TIE
from .ceilings import ceilings_of, with_split
from .chances import Reckoner
from .demand import ManaBase
from .spells import Spell, land_copies, spell_copies

_BASIC_NAMES = {"W": "Plains", "U": "Island", "B": "Swamp", "R": "Mountain", "G": "Forest"}
_MOST_VALUED = 200


@dataclass(frozen=True)
class BestSplit:
    """headroom: how much better a split that was not valued may be. 0 if this is proven best."""

    deck: CardList
    splits: int
    headroom: float


def best_split(deck: CardList, reckoner: Reckoner) -> BestSplit:
    """Of splits that tie, the one with the fewest changes."""
    names, lands = _basics(deck), land_copies(deck)
    basics = list(names)
    spells: Counter[Spell] = Counter()
    for card, copies in spell_copies(deck).items():
        spells[Spell.of(card, deck)] += copies
    best = own = np.array([lands[basic] for basic in basics], np.int64)
    if not (own.sum() and spells):
        return BestSplit(deck, 1, 0.0)

    def value(split: Integers) -> float:
        changed, total = with_split(lands, basics, split), 0.0
        for spell, copies in spells.items():
            demand, _ = ManaBase(spell.lands(changed)).demand(spell.cost)
            with _refusing(spell, deck):
                total += copies * reckoner.exactly(demand).on_curve
        return total / spells.total()

    splits, most = _splits(len(basics), int(own.sum())), value(own)
    ceilings, headroom = np.zeros(len(splits)), 0.0
    with progress("Bounding every split", len(spells)) as advance:
        for spell, copies in spells.items():
            with _refusing(spell, deck):
                ceiling = ceilings_of(spell, lands, basics, splits, reckoner.size, reckoner.rules)
            ceilings += ceiling * copies / spells.total()
            advance(1)
    order = np.lexsort([np.abs(splits - own).sum(axis=1), -ceilings.round(12)])
    with progress("Valuing the best splits") as advance:
        for valued, number in enumerate(order):
            if ceilings[number] <= most + TIE:
                break
            if valued == _MOST_VALUED:
                headroom = float(ceilings[number] - most)
                break
            if (found := value(splits[number])) > most + TIE:
                best, most = splits[number], found
            advance(1)
    return BestSplit(_relisted(deck, names, best), len(splits), headroom)


@contextmanager
def _refusing(spell: Spell, deck: CardList) -> Iterator[None]:
    """A simulated chance proves nothing about a split."""
    try:
        yield
    except OutOfReach as error:
        name = next(card.name for card in spell_copies(deck) if Spell.of(card, deck) == spell)
        raise InputError(
            f"{quoted(name)} can be paid in too many ways to prove a split of the basic lands "
            "best. Leave out --optimize, or give that card a simpler mana_cost in --overrides."
        ) from error


def is_basic(card: Card) -> bool:
    return bool(card.land and card.land.is_basic and card.land.makes and not card.cost)


def _basics(deck: CardList) -> dict[Land, Card]:
    """The deck's own basic lands, and one for each colour that its spells need and it lacks."""
    found: dict[Land, Card] = {}
    for card in filter(is_basic, deck.copies):
        assert card.land is not None
        found.setdefault(card.land, card)
    costs = [card.cost for card in spell_copies(deck) if card.cost]
    needed = {colour for cost in costs for symbol in cost.symbols for colour in symbol}
    taken = {card.name for card in deck.copies}
    for colour, name in [*_BASIC_NAMES.items(), ("C", "Wastes")]:
        if colour in needed and name not in taken and all({colour} != land.makes for land in found):
            types = frozenset([name] if colour in _BASIC_NAMES else [])
            land = Land(frozenset(colour), types=types, is_basic=True)
            found[land] = Card(name, land=land, reading=f"makes {colour}")
    return found


def _splits(basics: int, places: int) -> Integers:
    if (splits := comb(places + basics - 1, places)) > MAX_BASIC_SPLITS:
        raise InputError(
            f"{places} basic lands of {basics} kinds can be split in {splits:,} ways, and "
            f"--optimize takes at most {MAX_BASIC_SPLITS:,}. Leave it out."
        )
    return joint_law([places] * basics, places)[0].astype(np.int64)


def _relisted(deck: CardList, names: dict[Land, Card], split: Integers) -> CardList:
    """Where one basic has several names, the first takes the change as far as it can."""
    copies, lands = Counter(deck.copies), land_copies(deck)
    for (basic, named), wanted in zip(names.items(), split.tolist(), strict=True):
        copies[named] += max(wanted - lands[basic], 0)
        spare = max(lands[basic] - wanted, 0)
        for card in (card for card in deck.copies if is_basic(card) and card.land == basic):
            cut = min(spare, copies[card])
            copies[card], spare = copies[card] - cut, spare - cut
    return replace(deck, copies=dict(+copies))
