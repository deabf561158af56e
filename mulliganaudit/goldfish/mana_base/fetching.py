"""Where the model of fetch lands flatters a spell.

The chances let each fetch land find any of its targets, though two lands may be after the same
one. That takes more of them than there are targets, which is rare in most decks.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from ...core.cards import COLOURS, CardList, Colours, Cost, Land
from ...models.mulligans.hypergeometric import hits_law
from .chances import Casting
from .demand import ManaBase, targets
from .spells import land_copies
from .table import HAND, TableRules

_WORTH_TELLING = 0.01  # of the games with enough lands


def flattered(deck: CardList, castings: list[Casting], rules: TableRules) -> list[Casting]:
    """The spells for which fetch lands may often have nothing left to find."""
    lands = land_copies(deck)
    base, found = ManaBase(lands), []
    finds = {land: targets(land, lands) for land in lands}

    def is_likely(rivals: int, supply: int, casting: Casting) -> bool:
        seen = hits_law(deck.size, rivals, HAND + rules.draws(casting.cost.mana))
        too_many = sum(chance for drawn, chance in seen.items() if drawn > supply)
        return too_many > _WORTH_TELLING * casting.chance.enough_lands

    for casting in (each for each in castings if each.chance.on_curve):
        if any(
            supply < need and is_likely(rivals, supply, casting)
            for colours, need in _needs(casting.cost, base)
            for rivals, supply in _contests(colours, lands, finds)
        ):
            found.append(casting)
    return found


def _needs(cost: Cost, base: ManaBase) -> Iterator[tuple[Colours, int]]:
    """For each set of colours, how many lands that make one of them a cost may ask of fetching."""
    shared = {symbol.colours: need for symbol, need in base.symbols(cost) if symbol.from_targets}
    asked = frozenset().union(*shared)
    for size in range(1, len(asked) + 1):
        for colours in map(frozenset, combinations(asked, size)):
            yield colours, sum(need for symbol, need in shared.items() if symbol <= colours)
    yield frozenset(COLOURS), cost.generic + sum(shared.values())


def _contests(
    colours: Colours, lands: Counter[Land], finds: dict[Land, list[Land]]
) -> Iterator[tuple[int, int]]:
    """For each fetch land's targets, and for all: the lands after them, and their own number."""
    wanted = {
        land: useful
        for land, found in finds.items()
        if (useful := frozenset(each for each in found if each.makes & colours))
    }
    for pool in {*wanted.values(), frozenset().union(*wanted.values())}:
        supply = sum(lands[each] for each in pool)
        yield supply + sum(lands[land] for land in wanted if wanted[land] <= pool), supply
