"""The plan for telling a model from its rivals by counting repeats."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..._errors import InputError
from ..._models.model import Model
from ..._statistics.repeats import Repeats
from .contests import Contest, SetUp, better_set_ups


@dataclass(frozen=True)
class _Rival:
    name: str
    scenario: Repeats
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

    @property
    def games_by_scenario(self) -> dict[Repeats, int]:
        """The same games serve against every rival that is met in their scenario."""
        most: dict[Repeats, int] = {}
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
    models: Sequence[Model], settings: dict[str, Any], factor: float, power: float
) -> Separation:
    true, *others = models
    if not others:
        raise InputError(
            "A plan needs two different models, the true one first: --models gwent-m1,gwent-m2. "
            "Or give --rules NAME for a rule against its mistakes."
        )
    scenario = Repeats._usual(true.rule, **settings)
    rivals = []
    for other in others:
        rival = _rival(true, other, scenario, factor, power)
        if rival.games is None and "watch" not in settings:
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
    return Separation(true, rivals, factor, power, current, better)


def _rival(true: Model, other: Model, scenario: Repeats, factor: float, power: float) -> _Rival:
    contest = Contest.between(true, other, scenario)
    reverse = Contest.between(other, true, scenario).games_needed(factor, power)
    return _Rival(other.name, scenario, contest, contest.games_needed(factor, power), reverse)
