"""The plan for telling a model from its rivals by counting repeats, or marked cards."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Any

from ...errors import InputError
from ...models.model import Model
from ...models.statistics.repeats import Repeats
from ..own_models.precision import Simulation, simulated_games
from ..scenarios import statistic_for
from .contests import Contest, SetUp, better_set_ups

_SIMULATED_A_GAME = 1_000  # for a plan that is good to some 5%
_MOST_SIMULATED = 10**6


@dataclass(frozen=True)
class _Rival:
    name: str
    scenario: Any
    contest: Contest
    games: int | None
    games_if_true: int | None  # to show the rival, if it is the one that is right


@dataclass(frozen=True)
class Separation:
    true: Model
    rivals: Sequence[_Rival]
    bayes_factor: float
    power: float
    current: SetUp
    better: Sequence[SetUp]
    simulated: Mapping[str, int]  # the games behind each law that is not exact

    @property
    def of_hands(self) -> bool:
        return not isinstance(self.current.scenario, Repeats)

    @property
    def games_by_scenario(self) -> dict[Any, int]:
        """The same games serve against every rival that is met in their scenario."""
        most: dict[Any, int] = {}
        for rival in self.rivals:
            if rival.games:
                most[rival.scenario] = max(rival.games, most.get(rival.scenario, 0))
        return most

    @property
    def games(self) -> int | None:
        return sum(self.games_by_scenario.values()) or None

    @property
    def inseparable(self) -> list[str]:
        return [rival.name for rival in self.rivals if rival.games is None]


def plan_separation(
    models: Sequence[Model],
    settings: dict[str, Any],
    in_deck: int | None,
    factor: float,
    power: float,
    seed: int,
    time_limit: float,
) -> Separation:
    if len(models) < 2:
        raise InputError(
            "A plan needs two different models, the true one first: --models gwent-m1,gwent-m2. "
            "Or give --rules NAME for a rule against its mistakes."
        )
    scenario = statistic_for(models, in_deck, settings)
    simulation = Simulation.of(models, [scenario], seed, time_limit)

    def noisy(models: Sequence[Model]) -> list[int]:
        games = SetUp.of(models[0], models[1:], scenario, factor, power).games
        wanted = max(_SIMULATED_A_GAME * (each or inf) for each in games)
        return [
            at for at, m in enumerate(models) if simulated_games(m) < min(wanted, _MOST_SIMULATED)
        ]

    simulation.until({scenario: 1}, noisy)
    true, *others = simulation.models
    rivals = []
    for other in others:
        rival = _rival(true, other, scenario, factor, power)
        if rival.games is None and in_deck is None and "watch" not in settings:
            # A mistake in bottoming shows only in the draws, not in the next hand.
            with suppress(InputError):
                size, hand = scenario.deck_size, scenario.hand
                draws = Repeats._usual(true.rule, deck_size=size, hand=hand, watch="bottomed")
                found = _rival(true, other, draws, factor, power)
                rival = found if found.games else rival
        rivals.append(rival)
    scenario = next((r.scenario for r in rivals if r.scenario == scenario), rivals[0].scenario)
    current = SetUp.of(true, others, scenario, factor, power)
    better = better_set_ups(true, others, current, factor, power)
    simulated = {m.name: games for m in (true, *others) if (games := simulated_games(m))}
    return Separation(true, rivals, factor, power, current, better, simulated)


def _rival(true: Model, other: Model, scenario: Any, factor: float, power: float) -> _Rival:
    contest = Contest.between(true, other, scenario)
    reverse = Contest.between(other, true, scenario).games_needed(factor, power)
    return _Rival(other.name, scenario, contest, contest.games_needed(factor, power), reverse)
