"""The curve formats, as the engine sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...models.mulligans.rules import RedrawRule
from ..format import Details, Format, Limits, OutOfReach, Player, Settings
from ..inputs import LimitLike, narrowed
from ..ranking import Counts, Ranking
from . import advice, exact, keep_rules, optimal, simulator, words
from .model import HAND, CurveModel, Outlook
from .mulligans import fixed_policy
from .settings import changed, london, settings_of


@dataclass(frozen=True, kw_only=True)
class CurveFormat(Format):
    """Drops and lands, scored by the mana in play on each of the first turns.

    bounds: the format's own limits on its cards.
    near: a deck that others are compared with, which makes simulated changes less noisy.
    """

    score: ClassVar[str] = words.SCORE
    higher_is_better: ClassVar[bool] = True

    model: CurveModel
    bounds: tuple[tuple[str, LimitLike], ...] = ()
    near: Counts | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model.deck_size < (seen := HAND + self.model.turns):
            raise InputError(
                f"A game of {self.model.turns} turns sees {seen} cards, and the deck has "
                f"{self.model.deck_size}. Use fewer turns."
            )
        if self.is_optimal:
            try:
                optimal.check_reach(self.model)
            except OutOfReach as error:
                raise InputError(
                    f"Optimal mulligans need exact values. {error} Use fewer turns, or the fixed "
                    "policy."
                ) from None

    @property
    def deals(self) -> int:
        return len(self.model.bottomed)

    def adjusted(self, settings: Settings) -> "CurveFormat":
        given: dict[str, Any] = dict(settings)
        mulligan, rule = given.pop("mulligan", self.mulligan), given.pop("rules", self.rule)
        model = changed(self.model, given)
        found = curve_format(self.name, model, rule, mulligan=mulligan, bounds=self.bounds)
        return replace(found, settings=self.settings, near=self.near)

    def assumptions(self) -> list[str]:
        return list(words.assumptions(self.model, self.is_optimal))

    def value(self, deck: Counts) -> float:
        return next(self.values([deck]))

    def values(self, decks: Sequence[Counts]) -> Iterator[float]:
        if self.is_optimal:
            return optimal.values(self.model, decks)
        return (exact.outlook(self.model, deck).value for deck in decks)

    def details(self, deck: Counts) -> Details:
        fixed = exact.outlook(self.model, deck)
        if not self.is_optimal:
            return words.games(self.model, fixed)
        best = optimal.outlook(self.model, deck)
        seats = optimal.solve(self.model, deck)
        policy = words.optimal_policy(self.model, seats, best.value, fixed.value)
        return policy + self.keep_rules(deck) + words.games(self.model, best)

    def keep_rules(self, deck: Counts) -> Details:
        seats = optimal.solve(self.model, deck)
        rules = [keep_rules.distilled(self.model, best) for best in seats]
        value = float(np.mean([best.deal_values[0] for best in seats]))
        return words.keep_rules(self.model, rules, value)

    def advice(self, deck: Counts, hand: Counts, mulligans: int, seed: int) -> Details:
        try:
            solved = optimal.solve(self.model, deck)
            seats = [advice.solved(best, hand, mulligans) for best in solved]
        except OutOfReach:
            models = [replace(self.model, seats=(seat,)) for seat in self.model.seats]
            seats = [advice.simulated(model, deck, hand, mulligans, seed) for model in models]
        fixed_bottom = fixed_policy(self.model).bottom(hand, mulligans)
        return words.advised(self.model, hand, seats, fixed_bottom)

    def player(self, deck: Counts) -> Player:
        if self.is_optimal:
            policies = [solution.policy for solution in optimal.solve(self.model, deck)]
        else:
            policies = [fixed_policy(self.model)] * len(self.model.seats)
        return simulator.player(self.model, deck, policies, self.rule.bottomed_to, self.near)

    def tallied(self, deck: Counts, tally: NDArray[Any], games: int) -> Details:
        return words.games(self.model, Outlook(*np.split(tally / games, [self.model.turns])))

    def prove(self, limits: Limits, ranking: Ranking) -> None:
        if self.is_optimal:
            raise OutOfReach(
                "Each deck has its own best mulligans, and no bound covers them all, so there is "
                "no proof."
            )
        exact.prove(self.model, limits, ranking)


def curve_format(
    name: str,
    model: CurveModel,
    rule: RedrawRule,
    *,
    mulligan: str = "fixed",
    bounds: tuple[tuple[str, LimitLike], ...] = (),
) -> CurveFormat:
    model = replace(model, free_mulligans=london(rule).free_mulligans)
    cards, size = len(model.listed), model.deck_size - bool(model.always)
    names = model.names[:cards]
    return CurveFormat(
        name=name,
        cards=names,
        always_added=model.names[cards:],
        lands=tuple(kind.name for kind in model.kinds if kind.land),
        limits=narrowed(Limits(size, (0,) * cards, (size,) * cards), names, (), dict(bounds)),
        rule=rule,
        mulligan=mulligan,
        settings=settings_of(model),
        model=model,
        bounds=bounds,
    )
