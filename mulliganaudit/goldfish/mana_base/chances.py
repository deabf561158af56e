"""Each spell's chances, what lets it down if it falls short, and where fetch lands flatter it.

The chances let each fetch land find any of its targets, though two lands may be after the same
one. That takes more of them than there are targets, which is rare in most decks.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from ...core.cards import COLOURS, Card, CardList, Colours, Cost, Land
from ...models.mulligans.hypergeometric import hits_law
from ...progress import progress
from ..cards.facts import letters_of
from ..engine.decks import TIE
from ..engine.format import OutOfReach
from . import exact, simulator
from .demand import Demand, Lands, ManaBase, Spell, all_untapped, land_copies, spell_copies, targets
from .rules import HAND, TableRules

TAPPED = "tapped"
FALLBACK_GAMES = 500_000
_HIGHEST_TARGET = 99  # Karsten's rule would ask more than certainty of the dearest spells

_WORTH_TELLING = 0.01  # of the games with enough lands


class CastingChance(NamedTuple):
    """games: how many were simulated, or None if the chances are exact."""

    on_curve: float
    enough_lands: float
    games: int | None = None

    @property
    def given_lands(self) -> float | None:
        return min(self.on_curve / self.enough_lands, 1.0) if self.enough_lands else None

    @property
    def games_with_lands(self) -> int | None:
        return self.games and round(self.games * self.enough_lands)

    @property
    def standard_error(self) -> float:
        return math.sqrt(self.on_curve * (1 - self.on_curve) / self.games) if self.games else 0.0


@dataclass(frozen=True)
class Casting:
    """One card's answer.

    causes: if it falls short, shares of the games with enough lands. Under a symbol's colours,
        those with too few lands for it; under ``TAPPED``, those that untapped lands would save.
    """

    card: Card
    cost: Cost
    copies: int
    chance: CastingChance
    causes: dict[str, float] = field(default_factory=dict)

    @property
    def target(self) -> float:
        """What Karsten asks of the chance given enough lands."""
        return min(89 + self.cost.mana, _HIGHEST_TARGET) / 100

    @property
    def gap(self) -> float:
        """How far it lies under the target."""
        given_lands = self.chance.given_lands
        return 0.0 if given_lands is None else self.target - given_lands

    @property
    def falls_short(self) -> bool:
        return self.gap > TIE

    @property
    def is_too_close_to_call(self) -> bool:
        """Its simulated games lie within three standard errors of the target."""
        games = self.chance.games_with_lands
        return games is not None and games * self.gap**2 < 9 * self.target * (1 - self.target)

    @property
    def main_causes(self) -> dict[str, float]:
        """The greatest first, and others that are at least half as great."""
        ranked = sorted(self.causes.items(), key=lambda cause: -round(cause[1], 12))
        return {cause: share for cause, share in ranked if 2 * share >= ranked[0][1]}


def mean_on_curve(castings: list[Casting]) -> float:
    copies = sum(each.copies for each in castings)
    return sum(each.copies * each.chance.on_curve for each in castings) / copies


class Calculator:
    """Finds chances, once for each different question. With ``games``, by simulation."""

    def __init__(self, size: int, rules: TableRules, games: int | None = None, seed: int = 0):
        self.size, self.rules, self._games, self._seed = size, rules, games, seed
        self._exact: dict[Demand, CastingChance] = {}
        self._simulated: dict[tuple[Cost, frozenset[object]], CastingChance] = {}

    def castings(self, deck: CardList) -> list[Casting]:
        copies, lands, found = spell_copies(deck), land_copies(deck), []
        with progress("Casting", len(copies)) as advance:
            for card, count in copies.items():
                found.append(self._casting(card, count, Spell.of(card, deck), lands))
                advance(1)
        return found

    def exactly(self, demand: Demand) -> CastingChance:
        if demand.mana == 0 or demand.mana > demand.lands:
            return CastingChance(0.0, 0.0) if demand.mana else CastingChance(1.0, 1.0)
        if demand not in self._exact:
            enough = exact.enough_lands(demand.mana, demand.lands, self.size, self.rules)
            on_curve = exact.on_curve(demand, self.size, self.rules)
            self._exact[demand] = CastingChance(min(on_curve, enough, 1.0), min(enough, 1.0))
        return self._exact[demand]

    def _casting(self, card: Card, copies: int, spell: Spell, of_deck: Counter[Land]) -> Casting:
        assert card.cost is not None
        cost, lands = spell.cost, spell.lands(of_deck)
        chance = self._chance(cost, lands)
        if not (plain := Casting(card, card.cost, copies, chance)).falls_short:
            return plain
        untapped = all_untapped(lands)
        causes = {
            letters_of(symbol): self._missed(Cost("", cost.mana - need, (symbol,) * need), untapped)
            for symbol, need in Counter(cost.symbols).items()
        }
        causes[TAPPED] = max(self._missed(cost, lands) - self._missed(cost, untapped), 0.0)
        return Casting(card, card.cost, copies, chance, causes)

    def _missed(self, cost: Cost, lands: Lands) -> float:
        return 1 - (self._chance(cost, lands).given_lands or 0.0)

    def _chance(self, cost: Cost, lands: Lands) -> CastingChance:
        demand, _ = ManaBase(lands).demand(cost)
        question = cost, frozenset(lands.items())
        if question not in self._simulated:
            if not (self._games and 0 < demand.mana <= demand.lands):
                try:
                    return self.exactly(demand)
                except OutOfReach:
                    pass
            games = self._games or FALLBACK_GAMES
            cast, enough = simulator.play(cost, lands, self.size, self.rules, games, self._seed)
            self._simulated[question] = CastingChance(cast / games, enough / games, games)
        return self._simulated[question]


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
