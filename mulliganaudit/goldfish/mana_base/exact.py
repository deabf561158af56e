"""The exact chance to cast a spell on curve.

One card comes a turn, so any lands seen before the casting turn can be played in time. What
matters is whether they and the last draw pay the cost, and whether enough of them were kept.

Bottoming seldom costs a colour: three lands pay all that a hand can of a cost with three symbols.
Then the hand and the early draws are one pool of cards. Only where it may are they told apart.
"""

from collections.abc import Sequence
from math import comb, factorial, perm
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Integers
from ...models.mulligans.hypergeometric import hits_law
from .demand import GENERIC, Demand, LandKind
from .payments import EARLY, HELD, LAST, NO_LAND, SEEN, USABLE, Places, paying_deals
from .rules import HAND, Keeps, TableRules, keeps


class _Game(NamedTuple):
    size: int
    lands: int
    mana: int
    draws: int

    @property
    def last(self) -> int:
        """1 if the casting turn has a draw."""
        return min(self.draws, 1)

    @property
    def early(self) -> int:
        return self.draws - self.last


def enough_lands(mana: int, lands: int, size: int, rules: TableRules) -> float:
    """The chance of at least as many lands as the spell costs, by its turn."""
    hands = hits_law(size, lands, HAND)
    return sum(
        reached * float(hands[dealt] * chance)
        for (dealt, kept), reached in keeps(rules, size, lands).items()
        for drawn, chance in hits_law(size - HAND, lands - dealt, rules.draws(mana)).items()
        if kept + drawn >= mana
    )


def on_curve(demand: Demand, size: int, rules: TableRules) -> float:
    if demand.lacks_a_colour:
        return 0.0
    game = _Game(size, demand.lands, demand.mana, rules.draws(demand.mana))
    pooled: Keeps = {}
    apart: dict[int, Keeps] = {}
    for (dealt, kept), reached in keeps(rules, size, demand.lands).items():
        if kept + game.draws >= demand.mana:
            may_lose = kept < dealt and _may_want_more_than(kept, demand)
            (apart.setdefault(kept, {}) if may_lose else pooled)[dealt, kept] = reached
    chance = _pooled_terms(demand, game, pooled)[1].sum()
    return float(chance + sum(_kept_apart(demand, game, *each) for each in apart.items()))


def ceiling_terms(
    demand: Demand, size: int, rules: TableRules, open_kinds: Sequence[LandKind]
) -> tuple[Integers, Floats]:
    """The chance if bottoming never cost a colour, as a polynomial in the open kinds' copies.

    A term has a degree for each kind, and a coefficient of the falling powers of their copies.
    """
    game = _Game(size, demand.lands, demand.mana, rules.draws(demand.mana))
    return _pooled_terms(demand, game, keeps(rules, size, demand.lands), open_kinds)


def _may_want_more_than(kept: int, demand: Demand) -> bool:
    """The lands worth keeping are one a symbol, and an untapped one if those are all tapped."""
    has_slow_colour = any(kind.pays - {GENERIC} and not kind.is_ready for kind in demand.kinds)
    has_choice = any(kind.is_partly_ready for kind in demand.kinds)
    return has_choice or sum(demand.needs) + has_slow_colour > kept


def _pooled_terms(
    demand: Demand, game: _Game, kept_hands: Keeps, open_kinds: Sequence[LandKind] = ()
) -> tuple[Integers, Floats]:
    pool = HAND + game.early
    facts, ways = paying_deals(demand, Places(0, pool, game.last), open_kinds)
    worth = np.zeros((pool + 1, 3))
    for lands, last in np.ndindex(*worth.shape):
        # Of the orders of the pool, those whose hand is kept with enough lands.
        starts = sum(
            reached * comb(HAND, dealt) * comb(game.early, lands - dealt)
            for (dealt, kept), reached in kept_hands.items()
            if dealt <= lands and kept + lands - dealt + (last == USABLE) >= game.mana
        )
        worth[lands, last] = starts * factorial(lands) * _rest_are_spells(game, lands, last)
    return facts[SEEN + 1 :], ways * worth[facts[EARLY], facts[LAST]]


def _kept_apart(demand: Demand, game: _Game, kept: int, kept_hands: Keeps) -> float:
    """The share of the chance that comes from hands bottomed down to so many lands."""
    held = max(dealt for dealt, _ in kept_hands)
    facts, ways = paying_deals(demand, Places(held, game.early, game.last, kept))
    worth = np.zeros((held + 1, game.early + 1, 3))
    for dealt, early, last in np.ndindex(*worth.shape):
        if kept + early + (last == USABLE) >= game.mana:
            orders = perm(HAND, dealt) * perm(game.early, early)
            reached = kept_hands.get((dealt, kept), 0.0)
            worth[dealt, early, last] = (
                reached * orders * _rest_are_spells(game, dealt + early, last)
            )
    return float((ways * worth[facts[HELD], facts[EARLY], facts[LAST]]).sum())


def _rest_are_spells(game: _Game, lands_before: int, last: int) -> float:
    """The chance that given lands lie in given places, and spells in all the others seen."""
    seen = HAND + game.draws
    spells = seen - lands_before - (last != NO_LAND)
    return perm(game.size - game.lands, spells) / perm(game.size, seen) if spells >= 0 else 0.0
