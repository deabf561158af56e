"""A kill-turn format, as the engine sees it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Mask
from ...errors import InputError, whole_number
from ...limits import MAX_PLANNED_HANDS
from ..format import Details, Format, Limits, OutOfReach, Player, Settings
from ..inputs import true_or_false
from ..multisets import count_up_to
from ..ranking import Counts, Ranking
from ..words import announce
from . import advice_words, proof, words
from .policy import LAST_TURN, NOT_WON, Policy
from .simulator import MULLIGANS
from .solver import Solver
from .toml_policy import MOST

_QUICK_HANDS = 800  # with so few possible hands, a search can plan anew for each deck
_LARGEST_HAND = 30


@dataclass(frozen=True, kw_only=True, repr=False)
class KillTurnFormat(Format):
    score: ClassVar[str] = words.SCORE
    higher_is_better: ClassVar[bool] = False

    settings: tuple[str, ...] = ("rules", "mulligan", "on_the_draw", "life")
    mulligan: str = "optimal"
    life: int
    on_the_draw: bool
    policy: Callable[[int, bool], Policy]  # from the life total and on_the_draw
    description: tuple[str, ...]
    keeps_like: Counts | None = None  # every deck is simulated with this deck's plan

    def __post_init__(self) -> None:
        whole_number("The life total", self.life, 1, MOST)
        true_or_false("on_the_draw", self.on_the_draw)
        super().__post_init__()
        largest = min(self.limits.size - 1, _LARGEST_HAND)
        whole_number(f"With {self.limits.size} cards, the hand", self.rule.hand, 1, largest)
        if count_up_to(len(self.cards), self.rule.hand) > MAX_PLANNED_HANDS:
            raise InputError(
                f"{len(self.cards)} different cards make over {MAX_PLANNED_HANDS:,} hands of up to "
                f"{self.rule.hand}. Use fewer cards or a smaller hand."
            )

    def __repr__(self) -> str:
        return f"<kill-turn format {self.name}: {', '.join(self.cards)}>"

    def adjusted(self, settings: Settings) -> Self:
        changes: dict[str, Any] = dict(settings)
        changes["rule"] = changes.pop("rules", self.rule)
        return replace(self, **changes)

    def assumptions(self) -> list[str]:
        seat = "draw" if self.on_the_draw else "play"
        keeps = "Each decision in them is the best one" if self.is_optimal else words.FIXED_RULE
        if self.keeps_like:
            keeps += f" for the deck {','.join(map(str, self.keeps_like))}"
        return [
            f"{self.limits.size} cards, on the {seat}, against {self.life} life and no defence. "
            f"A game not won by turn {LAST_TURN} counts as {NOT_WON}.",
            f"Mulligans follow the rule {self.rule.name}, down to one card. {keeps}.",
            *self.description,
        ]

    def value(self, deck: Counts) -> float:
        return self._solver.solution(deck).value

    def error_bound(self, deck: Counts) -> float:
        return self._solver.solution(deck).error

    def details(self, deck: Counts) -> Details:
        return words.solved(self._solver.solution(deck), self.cards, self._is_land, self.rule)

    def advice(self, deck: Counts, hand: Counts, mulligans: int, seed: int) -> Details:
        is_ruled = not self.is_optimal
        try:
            advice = self._solver.advice(deck, hand, mulligans)
        except OutOfReach as error:
            announce(f"{error} Simulating this hand instead.")
            simulated = self._solver.simulated_advice(deck, hand, mulligans, seed)
            return advice_words.simulated(simulated, self.cards, str(error), is_ruled=is_ruled)
        return advice_words.solved(advice, self.cards, is_ruled=is_ruled)

    def player(self, deck: Counts) -> Player:
        simulator = self._solver.simulator((self.keeps_like or deck) if self.is_optimal else None)
        return partial(simulator.play, deck)

    def tallied(self, deck: Counts, tally: NDArray[Any], games: int) -> Details:
        fell_back = self.is_optimal and not self._solver.plan(self.keeps_like or deck)
        return words.simulated(tally[:MULLIGANS] / games, tally[MULLIGANS:] / games, fell_back)

    def stand_in(self, near: Counts | None) -> Format | None:
        if not self.is_optimal or count_up_to(len(self.cards), self.rule.hand) < _QUICK_HANDS:
            return None if near else self
        if near is None:
            return replace(self, mulligan="fixed")
        closer = replace(self, keeps_like=near)
        return closer if closer._solver.plan(near) else None

    def prove(self, limits: Limits, ranking: Ranking) -> None:
        proof.prove(self._solver, limits, ranking)

    @property
    def _is_land(self) -> Mask:
        return np.array([card in self.lands for card in self.cards])

    @cached_property
    def _solver(self) -> Solver:
        policy = partial(self.policy, self.life, self.on_the_draw)
        return Solver(policy, self.rule, self._is_land, is_fixed=not self.is_optimal)
