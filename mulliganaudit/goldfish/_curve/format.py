"""The curve formats, as the engine sees them."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..._errors import InputError, between, whole_number
from ..._limits import MAX_CURVE_TURNS
from ..._models.catalog import LONDON, RULES
from ..._models.mulligans.rules import RedrawRule
from .._format import Details, Format, Limits, OutOfReach, Player, Settings
from .._inputs import true_or_false
from .._ranking import Counts, Ranking
from . import exact, optimal, simulator, words
from .model import DEAREST, HAND, LAND, ROCK, CurveModel, Outlook
from .mulligans import fixed_policy
from .spending import check_reach

_SETTINGS = ("mulligan", "rules", "on_the_draw", "turns")
_COMMANDER_SETTINGS = (*_SETTINGS, "commander", "rock_cost", "sol_ring", "six_drop_worth")
_MOST_FREE_MULLIGANS = 3
_DEAREST_ROCK = 4


@dataclass(frozen=True, kw_only=True)
class CurveFormat(Format):
    """Drops and lands, scored by the mana in play on each of the first turns."""

    score: ClassVar[str] = words.SCORE
    higher_is_better: ClassVar[bool] = True

    model: CurveModel

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.is_optimal:
            try:
                check_reach(self.model)
            except OutOfReach as error:
                raise InputError(
                    f"Optimal mulligans need exact values. {error} Use fewer turns, or the fixed "
                    "policy."
                ) from None

    @property
    def deals(self) -> int:
        return len(self.model.bottomed)

    def adjusted(self, settings: Settings) -> Format:
        given: dict[str, Any] = dict(settings)
        mulligan = given.pop("mulligan", self.mulligan)
        rule = _london(given.pop("rules", self.rule))
        changes = dict(_checked(setting, value) for setting, value in given.items())
        model = replace(self.model, free_mulligans=rule.free_mulligans, **changes)
        return _format(self.name, model, rule, self.settings, mulligan)

    def assumptions(self) -> list[str]:
        return list(words.assumptions(self.model, self.is_optimal))

    def value(self, deck: Counts) -> float:
        outlook = optimal.outlook if self.is_optimal else exact.outlook
        return outlook(self.model, deck).value

    def details(self, deck: Counts) -> Details:
        fixed = exact.outlook(self.model, deck)
        if not self.is_optimal:
            return words.games(self.model, fixed)
        best = optimal.outlook(self.model, deck)
        games = words.games(self.model, best)
        policy = words.optimal_policy(self.model, optimal.solve(self.model, deck), best, fixed)
        keys = {**games.keys, **policy.keys}
        return Details(keys, games.records, [*policy.blocks, *games.blocks])

    def advice(self, deck: Counts, hand: Counts, mulligans: int) -> Details:
        seats = [best.advice(hand, mulligans) for best in optimal.solve(self.model, deck)]
        fixed_bottom = fixed_policy(self.model).bottom(hand, mulligans)
        return words.advised(self.model, hand, seats, fixed_bottom)

    def player(self, deck: Counts) -> Player:
        if self.is_optimal:
            policies = [solution.policy for solution in optimal.solve(self.model, deck)]
        else:
            policies = [fixed_policy(self.model)] * len(self.model.seats)
        return simulator.player(self.model, deck, policies, self.rule.bottomed_to)

    def tallied(self, deck: Counts, tally: NDArray[Any], games: int) -> Details:
        return words.games(self.model, Outlook(*np.split(tally / games, [self.model.turns])))

    def stand_in(self, near: Counts | None) -> None:
        self._check_optimizable()

    def prove(self, limits: Limits, ranking: Ranking) -> None:
        self._check_optimizable()
        exact.prove(self.model, limits, ranking)

    def _check_optimizable(self) -> None:
        if self.is_optimal:
            raise InputError(
                "Curves are optimised under the fixed mulligan policy, since the optimal one is "
                "solved deck by deck. Leave out --mulligan optimal, then evaluate the best decks "
                "with it."
            )


def commander() -> CurveFormat:
    rule = _london(RULES["commander"])
    model = CurveModel(
        listed=(*range(1, DEAREST + 1), ROCK, LAND),
        deck_size=99,
        sol_ring=True,
        commander=4,
        pairs=True,
        free_mulligans=rule.free_mulligans,
        seats=(True,),
    )
    return _format("commander", model, rule, _COMMANDER_SETTINGS)


def curve(deck_size: int) -> CurveFormat:
    model = CurveModel(listed=(*range(1, DEAREST), LAND), deck_size=deck_size)
    return _format(f"curve-{deck_size}", model, LONDON, _SETTINGS)


def _format(
    name: str,
    model: CurveModel,
    rule: RedrawRule,
    settings: tuple[str, ...],
    mulligan: str = "fixed",
) -> CurveFormat:
    cards, size = len(model.listed), model.deck_size - model.sol_ring
    return CurveFormat(
        name=name,
        cards=model.names[:cards],
        always_added=model.names[cards:],
        lands=(model.names[model.listed.index(LAND)],),
        limits=Limits(size, (0,) * cards, (size,) * cards),
        rule=rule,
        mulligan=mulligan,
        settings=settings,
        model=model,
    )


def _london(rule: object) -> RedrawRule:
    if not (
        isinstance(rule, RedrawRule)
        and (rule.hand, rule.penalty, rule.scry) == (HAND, "bottom", False)
        and rule.free_mulligans <= _MOST_FREE_MULLIGANS
    ):
        raise InputError(
            f"A curve format needs a London mulligan of {HAND} cards with at most "
            f"{_MOST_FREE_MULLIGANS} free ones. Use london, commander, or a fault of either."
        )
    return rule


def _checked(setting: str, value: object) -> tuple[str, Any]:
    """A setting as a field of the model, with its value."""
    match setting:
        case "commander":
            return setting, whole_number("The commander's cost", value, 1, DEAREST)
        case "turns":
            return setting, whole_number("The number of turns", value, 1, MAX_CURVE_TURNS)
        case "rock_cost":
            return setting, whole_number("The cost of a rock", value, 1, _DEAREST_ROCK)
        case "six_drop_worth":
            return setting, between("The worth of a six-drop", value, 0, 100)
        case "on_the_draw":
            return "seats", (true_or_false(setting, value),)
    return setting, true_or_false(setting, value)
