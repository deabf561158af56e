"""The costly work of one format, done when first asked for and then remembered."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Mask
from ...limits import MAX_EXACT_OPENINGS, MAX_PLANNED_HANDS, MAX_SEED
from ...models.mulligans.rules import RedrawRule
from ..engine.decks import TIE, Counts
from ..engine.format import OutOfReach, as_intended
from ..engine.multisets import Hands, count_up_to, hands_within
from . import exact
from .automaton import Automaton, Policy
from .deals import Deal, KeepPlan, fixed_deal, free_deal
from .exact import Decisions, Solution
from .python_policy import PythonPolicy
from .simulated_advice import (
    PYTHON_EFFORT,
    USUAL_EFFORT,
    Effort,
    Rejected,
    SimulatedAdvice,
    best_keep,
    fixed_mulligan,
    tried_mulligan,
    weigh,
)
from .simulator import Simulator

# An unplayed game costs about a fifteenth of its bracket, so beyond this a simulation is closer.
_WIDEST_ERROR = 5e-3
_PLAN_ERROR = 1e-3  # enough for a plan, whose loss is far smaller than the error in its value
_WORST_PLAN_ERROR = 0.1  # beyond this, the fixed rule is the safer plan
_MOST_EXACT_CARDS = 11  # different ones in a deck; with more, the bracket never closes in time
_DECKS_REMEMBERED = 64


@dataclass(frozen=True)
class ExactAdvice:
    """The game if one hand is kept, and if it is rejected, unless it is the last."""

    keep: bool
    kept: Solution
    rejected: Solution | None
    is_close: bool = False  # the two cannot be told apart


class Solver:
    def __init__(
        self, policy: Callable[[], Policy], rule: RedrawRule, is_land: Mask, is_fixed: bool
    ) -> None:
        self._policy, self._rule, self._is_land, self._is_fixed = policy, rule, is_land, is_fixed
        self._automaton = Automaton(policy(), len(is_land))
        self._solutions: Callable[[Counts], dict[float, Solution]]  # by tolerance
        self._solutions = lru_cache(_DECKS_REMEMBERED)(lambda deck: {})
        self._deals = range(rule.free_mulligans + rule.hand)  # by mulligans taken
        hands = count_up_to(len(is_land), rule.hand)
        self.simulator = lru_cache(MAX_PLANNED_HANDS // hands)(self._simulator)

    def automaton(self) -> Automaton:
        if self._automaton.is_spent:
            self._automaton = Automaton(self._policy(), len(self._is_land))
        return self._automaton

    def deals(self, copies: NDArray[np.int64]) -> list[Deal]:
        """Each deal's options, with the hands that these copies allow."""
        rule, cards = self._rule, int(np.count_nonzero(copies))
        # A way to bottom is a multiset of kept and of bottomed cards, so of twice as many kinds.
        bottoms = rule.penalty == "bottom" and not self._is_fixed
        openings = count_up_to(2 * cards - 1 if bottoms else cards, rule.hand)
        if cards > _MOST_EXACT_CARDS or openings * (cards if rule.scry else 1) > MAX_EXACT_OPENINGS:
            raise OutOfReach(f"{cards} different cards make too many hands for exact work.")
        return [self._deal(*offered) for offered in enumerate(self._hands(copies))]

    def solution(self, deck: Counts) -> Solution:
        return _within(self._solve(deck, exact.TIGHT), _WIDEST_ERROR)

    def advice(self, deck: Counts, hand: Counts, mulligans: int) -> ExactAdvice:
        def game(deals: list[Deal]) -> Solution:
            return _within(exact.solve(self.automaton(), deals, deck), _WIDEST_ERROR)

        later = self.deals(np.array(deck))[mulligans + 1 :]
        rejected = game(later) if later else None
        deal = self._deal(mulligans, np.array([hand], np.int8))
        kept = game([replace(deal, may_keep=np.array([True]), may_reject=np.array([False]))])
        if rejected is None:
            return ExactAdvice(True, kept, None)
        [keep] = deal.offer(np.ones(1), np.array([kept.value])).keeps(rejected.value, TIE)
        is_close = abs(kept.value - rejected.value) <= max(kept.error, rejected.error, TIE)
        return ExactAdvice(bool(keep), kept, rejected, is_close)

    def simulated_advice(
        self, deck: Counts, hand: Counts, mulligans: int, seed: int
    ) -> SimulatedAdvice:
        deal = self._deal(mulligans, np.array([hand], np.int8))
        rng = np.random.default_rng(seed)
        effort = PYTHON_EFFORT if isinstance(self._policy(), PythonPolicy) else USUAL_EFFORT
        kept = best_keep(self.automaton(), deal, deck, effort.games, rng)
        return weigh(deal, kept, self._simulated_mulligan(deck, mulligans, effort, rng))

    def plan(self, deck: Counts) -> list[Decisions] | None:
        """The deck's best decisions, if they are in reach."""
        try:
            return _within(self._solve(deck, _PLAN_ERROR), _WORST_PLAN_ERROR).decisions
        except OutOfReach:
            return None

    def _deal(self, mulligans: int, hands: Hands) -> Deal:
        if self._is_fixed:
            return fixed_deal(self._rule, mulligans, hands, self._is_land)
        return free_deal(self._rule, mulligans, hands)

    def _simulated_mulligan(
        self, deck: Counts, mulligans: int, effort: Effort, rng: np.random.Generator
    ) -> Rejected | None:
        if not (later := self._deals[mulligans + 1 :]):
            return None
        if not self._is_fixed:
            return tried_mulligan(self.automaton, self._rule, later, deck, effort.hands, rng)
        plans = [
            plan if taken in later else replace(plan, keep=np.zeros_like(plan.keep))
            for taken, plan in enumerate(self._fixed_plans)
        ]
        simulator = Simulator(self.automaton, as_intended(self._rule), [plans])
        return fixed_mulligan(simulator, deck, effort.games, int(rng.integers(MAX_SEED)))

    def _solve(self, deck: Counts, tolerance: float) -> Solution:
        known = self._solutions(deck)
        for solution in list(known.values()):
            if solution.error > _PLAN_ERROR:  # it met the limit on work, as any other try would
                return solution
        if tolerance not in known:
            deals = self.deals(np.array(deck))
            known[tolerance] = exact.solve(self.automaton(), deals, deck, tolerance)
        return known[tolerance]

    def _simulator(self, deck: Counts | None) -> Simulator:
        """With this deck's plan, and the fixed rule for any hand that it does not cover."""
        own = self.plan(deck) if deck else None
        return Simulator(self.automaton, self._rule, [self._fixed_plans, own or []])

    @cached_property
    def _fixed_plans(self) -> list[KeepPlan]:
        offers = enumerate(self._hands(np.full(len(self._is_land), self._rule.hand)))
        return [fixed_deal(self._rule, *offered, self._is_land).fixed_plan() for offered in offers]

    def _hands(self, copies: NDArray[np.int64]) -> list[Hands]:
        return [hands_within(copies, self._rule.cards_dealt(taken)) for taken in self._deals]


def _within(solution: Solution, widest: float) -> Solution:
    if solution.error > widest:
        raise OutOfReach("There are too many likely games to follow them all.")
    return solution
