"""The best split of a deck's basic lands.

Every split gets a ceiling on its value. Splits are then valued exactly, highest ceiling first,
until no ceiling is above the best value.

If bottoming never cost a spell a colour, its chance would be a polynomial in the counts of the
basics. For most spells it never does, and the ceiling is the chance itself.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from math import comb

import numpy as np

from ...core.arrays import Floats, Integers, distinct, totals
from ...core.cards import Card, CardList, Cost, Land
from ...errors import InputError, quoted
from ...limits import MAX_BASIC_SPLITS
from ...models.mulligans.hypergeometric import joint_law
from ...progress import progress
from ..cards.facts import BASIC_TYPES
from ..engine.decks import TIE
from ..engine.format import OutOfReach
from .chances import Calculator
from .demand import Demand, LandKind, ManaBase, Spell, land_copies, spell_copies
from .exact import ceiling_terms
from .rules import TableRules

_MOST_VALUED = 200


@dataclass(frozen=True)
class BestSplit:
    """headroom: how much better a split that was not valued may be. 0 if this is proven best."""

    deck: CardList
    splits: int
    headroom: float


def best_split(deck: CardList, calculator: Calculator) -> BestSplit:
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
        changed, total = _with_split(lands, basics, split), 0.0
        for spell, copies in spells.items():
            demand, _ = ManaBase(spell.lands(changed)).demand(spell.cost)
            with _refusing(spell, deck):
                total += copies * calculator.exactly(demand).on_curve
        return total / spells.total()

    splits, most = _splits(len(basics), int(own.sum())), value(own)
    ceilings, headroom = np.zeros(len(splits)), 0.0
    with progress("Bounding every split", len(spells)) as advance:
        for spell, copies in spells.items():
            with _refusing(spell, deck):
                ceiling = _ceilings_of(
                    spell, lands, basics, splits, calculator.size, calculator.rules
                )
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
    for name, colour in [*BASIC_TYPES.items(), ("Wastes", "C")]:
        if colour in needed and name not in taken and all({colour} != land.makes for land in found):
            types = frozenset([name] if name in BASIC_TYPES else [])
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


def _with_split(lands: Counter[Land], basics: list[Land], split: Integers) -> Counter[Land]:
    return Counter({**lands, **dict(zip(basics, split.tolist(), strict=True))})


def _ceilings_of(
    spell: Spell,
    lands: Counter[Land],
    basics: list[Land],
    splits: Integers,
    size: int,
    rules: TableRules,
) -> Floats:
    """One polynomial serves all the splits in which the fetch lands can pay the same."""
    if spell.cost.mana == 0:
        return np.ones(len(splits))
    ceilings = np.zeros(len(splits))
    terms_of = cache(partial(ceiling_terms, size=size, rules=rules))
    firsts, cases = distinct(np.minimum(splits, _copies_that_matter(spell.cost, lands, basics)).T)
    for case, first in enumerate(firsts):
        alike = splits[cases == case]
        used = {basic: counts for basic, counts in zip(basics, alike.T, strict=True) if any(counts)}
        example = {
            **dict.fromkeys(used, 0),
            **spell.lands(_with_split(lands, basics, splits[first])),
        }
        demand, kind_of = ManaBase(example).demand(spell.cost)
        if demand.mana > demand.lands:
            continue
        copies = dict(zip(demand.kinds, demand.copies, strict=True))
        varying: dict[LandKind, Integers] = {}
        for basic, counts in used.items():
            kind = kind_of[basic]
            varying[kind] = varying.get(kind, copies[kind]) + counts - example[basic]
        kinds = tuple(kind for kind in demand.kinds if kind in varying)
        terms = terms_of(_gathered(demand, kinds), open_kinds=kinds)
        ceilings[cases == case] = _evaluated(*terms, np.array([varying[kind] for kind in kinds]))
    return ceilings


def _copies_that_matter(cost: Cost, lands: Counter[Land], basics: list[Land]) -> list[int]:
    """Beyond so many copies of each basic, a fetch land can pay nothing more."""
    fetches = [land.fetch for land in lands if land.fetch]
    return [
        max(1, sum(bool(symbol & basic.makes) for symbol in cost.symbols))
        if any(fetch.finds(basic) for fetch in fetches)
        else 0
        for basic in basics
    ]


def _gathered(demand: Demand, kinds: tuple[LandKind, ...]) -> Demand:
    """The same demand whatever the split: all copies of these kinds go to the first."""
    copies = dict(zip(demand.kinds, demand.copies, strict=True))
    copies |= dict.fromkeys(kinds, 0) | {kinds[0]: sum(copies[kind] for kind in kinds)}
    return replace(demand, copies=tuple(copies.values()))


def _evaluated(degrees: Integers, coefficients: Floats, copies: Integers) -> Floats:
    """A polynomial in falling powers at many points. Both arrays go by kind first.

    One kind is put in at a time. ``partial_sums`` goes by the degrees of the kinds still to come,
    and by the copies of those already in, so it stays far smaller than terms times points.
    """
    points = copies.shape[1]
    if not len(coefficients):
        return np.zeros(points)
    degrees = np.vstack([degrees, np.zeros_like(degrees[0])])
    firsts, term = distinct(degrees)
    degrees, partial_sums = degrees[:, firsts], totals(term, len(firsts), coefficients[:, None])
    start_of = np.zeros(points, np.int64)
    for counts in copies:
        examples, longer_start_of = distinct([start_of, counts])
        firsts, rest = distinct(degrees[1:])
        steps = counts[examples] - np.arange(degrees[0].max())[:, None]
        falling = np.cumprod(np.vstack([np.ones(len(examples)), steps]), axis=0)
        sums = np.zeros((len(firsts), len(examples)))
        for degree, powers in enumerate(falling):
            has_it = degrees[0] == degree
            sums[rest[has_it]] += partial_sums[has_it][:, start_of[examples]] * powers
        degrees, partial_sums, start_of = degrees[1:, firsts], sums, longer_start_of
    return partial_sums[0, start_of]
