"""A kill-turn format, as the engine sees it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ..._errors import InputError, quoted, unknown, whole_number
from ..._limits import MAX_EXACT_OPENINGS, MAX_PLANNED_HANDS
from ..._mulligans.rules import RedrawRule
from .._format import Details, Format, Limits, OutOfReach, Player, Score, Settings
from .._multisets import count_up_to
from .._ranking import Counts, Ranking
from . import describing, exact, proof
from .automaton import Automaton
from .bounds import Sieve
from .casting import MOST
from .deals import FIXED_RULE, Deal, Flags, Hands, fixed_deal, fixed_plan, free_deal, hands_within
from .exact import Solution
from .policy import LAST_TURN, NOT_WON, Policy
from .simulator import Simulator

# An unplayed game costs about a fifteenth of its bracket, so beyond this a simulation is closer.
_WIDEST_ERROR = 5e-3
_PLAN_ERROR = 1e-3  # enough for a plan, whose loss is far smaller than the error in its value
_WORST_PLAN_ERROR = 0.1  # beyond this, the fixed rule is the safer plan
_QUICK_HANDS = 800  # with so few possible hands, a search can plan anew for each deck
_MOST_EXACT_CARDS = 11  # different ones in a deck; with more, the bracket never closes in time


@dataclass(frozen=True, kw_only=True, repr=False)
class KillTurnFormat(Format):
    score: ClassVar[Score] = Score("mean kill turn", higher_is_better=False)
    settings: ClassVar[tuple[str, ...]] = ("rules", "mulligan", "on_the_draw", "life")

    name: str
    cards: tuple[str, ...]
    land_names: tuple[str, ...]
    limits: Limits
    rule: RedrawRule
    life: int
    on_the_draw: bool
    policy: Callable[[int, bool], Policy]  # from the life total and on_the_draw
    description: tuple[str, ...]
    mulligan: str = "optimal"
    keeps_like: Counts | None = None  # every deck is simulated with this deck's plan
    _automata: list[Automaton] = field(default_factory=list, init=False, compare=False)

    def __post_init__(self) -> None:
        whole_number("The life total", self.life, 1, MOST)
        if not isinstance(self.on_the_draw, bool):
            raise InputError(f"on_the_draw must be true or false, not {quoted(self.on_the_draw)}.")
        if self.mulligan not in ("optimal", "fixed"):
            raise unknown("way to mulligan:", self.mulligan, ("optimal", "fixed"))
        whole_number(f"With {self.limits.size} cards, the hand", self.rule.hand, 1, self._most_held)
        if count_up_to(len(self.cards), self.rule.hand) > MAX_PLANNED_HANDS:
            raise InputError(
                f"{len(self.cards)} different cards make over {MAX_PLANNED_HANDS:,} hands of up to "
                f"{self.rule.hand}. Use fewer cards or a smaller hand."
            )

    def __repr__(self) -> str:
        return f"<kill-turn format {self.name}: {', '.join(self.cards)}>"

    @property
    def lands(self) -> tuple[str, ...]:
        return self.land_names

    def adjusted(self, settings: Settings) -> Self:
        changes: dict[str, Any] = dict(settings)
        changes["rule"] = changes.pop("rules", self.rule)
        return replace(self, **changes)

    def assumptions(self) -> list[str]:
        seat = "draw" if self.on_the_draw else "play"
        keeps = FIXED_RULE if self.mulligan == "fixed" else "Each decision in them is the best one"
        if self.keeps_like:
            keeps += f" for the deck {','.join(map(str, self.keeps_like))}"
        return [
            f"{self.limits.size} cards, on the {seat}, against {self.life} life and no defence. "
            f"A game not won by turn {LAST_TURN} counts as {NOT_WON}.",
            f"Mulligans follow the rule {self.rule.name}, down to one card. {keeps}.",
            *self.description,
        ]

    def value(self, deck: Counts) -> float:
        return _exact(self._solution(deck)).value

    def error_bound(self, deck: Counts) -> float:
        return self._solution(deck).error

    def details(self, deck: Counts) -> Details:
        solution = _exact(self._solution(deck))
        return describing.solved(solution, self.cards, self._is_land, self.rule)

    def advice(self, deck: Counts, hand: Counts, mulligans: int) -> Details:
        later = self._deals(np.array(deck))[mulligans + 1 :]
        deal = self._deal(mulligans, np.array([hand], np.int8))
        forced = replace(deal, may_keep=np.array([True]), may_reject=np.array([False]))
        kept = _exact(exact.solve(self._automaton(), [forced], deck))
        rejected = _exact(exact.solve(self._automaton(), later, deck)) if later else None
        ruled = bool(deal.may_keep[0]) if self.mulligan == "fixed" else None
        return describing.advised(kept, rejected, ruled, self.cards)

    def player(self, deck: Counts) -> Player:
        return partial(self._simulator(self._planned_for(deck)).play, deck)

    def tallied(self, deck: Counts, tally: NDArray[Any], games: int) -> Details:
        fell_back = self.mulligan == "optimal" and not self._plan(self._planned_for(deck))
        return describing.simulated(tally / games, fell_back)

    def stand_in(self, near: Counts | None) -> Format | None:
        if self.mulligan == "fixed" or count_up_to(len(self.cards), self.rule.hand) < _QUICK_HANDS:
            return None if near else self
        if near is None:
            return replace(self, mulligan="fixed")
        closer = replace(self, keeps_like=near)
        return closer if closer._plan(near) else None

    def prove(self, limits: Limits, ranking: Ranking) -> None:
        sieve = Sieve(self._automaton(), self._deals)
        proof.prove(sieve, lambda deck: _exact(self._solution(deck)), limits, ranking)

    @property
    def _most_held(self) -> int:
        return min(self.limits.size - 1, np.iinfo(np.int8).max // 4)

    @property
    def _is_land(self) -> Flags:
        return np.array([card in self.land_names for card in self.cards])

    def _automaton(self) -> Automaton:
        """Shared by all decks."""
        if not self._automata or self._automata[0].is_spent:
            self._automata[:] = [
                Automaton(self.policy(self.life, self.on_the_draw), len(self.cards))
            ]
        return self._automata[0]

    def _deal(self, mulligans: int, hands: Hands) -> Deal:
        if self.mulligan == "fixed":
            return fixed_deal(self.rule, mulligans, hands, self._is_land)
        return free_deal(self.rule, mulligans, hands)

    def _deals(self, copies: NDArray[np.int64]) -> list[Deal]:
        rule, cards = self.rule, int(np.count_nonzero(copies))
        # A way to bottom is a multiset of kept and of bottomed cards, so of twice as many kinds.
        bottoms = rule.penalty == "bottom" and self.mulligan == "optimal"
        openings = count_up_to(2 * cards - 1 if bottoms else cards, rule.hand)
        if cards > _MOST_EXACT_CARDS or openings * (cards if rule.scry else 1) > MAX_EXACT_OPENINGS:
            raise OutOfReach(f"{cards} different cards make too many hands for exact work.")
        sizes = map(rule.cards_dealt, range(self.deals))
        return [self._deal(taken, hands_within(copies, size)) for taken, size in enumerate(sizes)]

    @cached_property
    def _solved(self) -> Callable[[Counts], dict[float, Solution]]:
        """The latest decks' solutions, by tolerance."""
        return lru_cache(maxsize=64)(lambda deck: {})

    def _solution(self, deck: Counts, tolerance: float = exact.TIGHT) -> Solution:
        known = self._solved(deck)
        for solution in list(known.values()):
            if solution.error > _PLAN_ERROR:  # it met the limit on work, as any other try would
                return solution
        if tolerance not in known:
            deals = self._deals(np.array(deck))
            known[tolerance] = exact.solve(self._automaton(), deals, deck, tolerance)
        return known[tolerance]

    def _planned_for(self, deck: Counts) -> Counts | None:
        return None if self.mulligan == "fixed" else self.keeps_like or deck

    def _plan(self, deck: Counts | None) -> list[exact.Decisions] | None:
        if deck is None:
            return None
        try:
            return _exact(self._solution(deck, _PLAN_ERROR), _WORST_PLAN_ERROR).decisions
        except OutOfReach:
            return None

    @cached_property
    def _simulator(self) -> Callable[[Counts | None], Simulator]:
        everything = np.full(len(self.cards), self.rule.hand)
        hands = [hands_within(everything, self.rule.cards_dealt(n)) for n in range(self.deals)]
        fixed = [
            fixed_plan(fixed_deal(self.rule, *deal, self._is_land)) for deal in enumerate(hands)
        ]

        @lru_cache(maxsize=MAX_PLANNED_HANDS // count_up_to(len(self.cards), self.rule.hand))
        def simulator(deck: Counts | None) -> Simulator:
            """With the deck's best plan, and the fixed rule for hands that it does not cover."""
            return Simulator(self._automaton, self.rule, [fixed, self._plan(deck) or []])

        return simulator


def _exact(solution: Solution, widest: float = _WIDEST_ERROR) -> Solution:
    if solution.error > widest:
        raise OutOfReach("There are too many likely games to follow them all.")
    return solution
