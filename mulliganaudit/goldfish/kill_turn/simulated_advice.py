"""Keep or mulligan, by simulation: for decks whose games are too many to follow."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Mask
from ...jit import play_in_blocks
from ...models.mulligans.rules import RedrawRule
from ...progress import progress
from ..hands import Hands
from ..ranking import TIE, Counts
from .automaton import Automaton
from .deals import Deal, Plan, free_deal
from .policy import NOT_WON
from .simulator import Simulator
from .trials import Scores, Trials

CLEAR = 3  # standard errors between two choices that can be told apart
_FEWEST_GAMES = 200  # from each opening of the hand asked about
_RARER = 3  # each later deal gets so many times fewer hands than the one before
_FEWEST_HANDS = (
    200  # fewer can miss a combo deck's rare good hands, and the error would not show it
)
_TRIAL_GAMES = 192  # from each way to keep a later hand, shared among the cards a scry may show
_COUNTED_SHARE = 1 / 4  # as many again value the best way; most noise is in which hands are dealt
_HANDS_AT_ONCE = 100


class Effort(NamedTuple):
    games: int  # in one sample, shared among the openings
    hands: int  # tried at the next deal


USUAL_EFFORT = Effort(games=250_000, hands=3_000)
PYTHON_EFFORT = Effort(games=40_000, hands=400)  # a user's function is about ten times slower


class Mean(NamedTuple):
    value: float
    standard_error: float

    @classmethod
    def of(cls, scores: Floats) -> Self:
        return cls(float(scores.mean()), float(scores.std(ddof=1)) / math.sqrt(len(scores)))

    def beats(self, other: "Mean") -> bool:
        """Is it clearly the faster of two independent means?"""
        noise = math.hypot(self.standard_error, other.standard_error)
        return other.value - self.value > CLEAR * noise + TIE


@dataclass(frozen=True)
class Kept:
    """The way to keep a hand that did best, and the rivals that it did not clearly beat."""

    plan: Plan
    mean: Mean
    kill_turns: Floats
    close_bottoms: Hands
    close_scries: list[int]  # top cards


@dataclass(frozen=True)
class Rejected:
    """A mulligan as it was played, and a floor under the best decisions that could follow it."""

    mean: Mean
    floor: Mean


@dataclass(frozen=True)
class SimulatedAdvice:
    keep: bool
    kept: Kept
    rejected: Rejected | None
    is_close: bool = False


def weigh(deal: Deal, kept: Kept, rejected: Rejected | None) -> SimulatedAdvice:
    if rejected is None:
        return SimulatedAdvice(True, kept, None)
    [keep] = deal.offer(np.ones(1), np.array([kept.mean.value])).keeps(rejected.mean.value, TIE)
    is_clear = kept.mean.beats(rejected.floor) or rejected.mean.beats(kept.mean)
    return SimulatedAdvice(bool(keep), kept, rejected, not is_clear)


def best_keep(
    automaton: Automaton, deal: Deal, deck: Counts, sample: int, rng: np.random.Generator
) -> Kept:
    """Of a deal of one hand. One sample picks what to bottom and scry, and another values it."""
    trials = Trials(automaton, deal, np.array(deck), rng)
    games = max(sample // deal.leaves_top.size, _FEWEST_GAMES)
    with progress("Simulating the hand", 2) as advance:
        [way], options = trials.best(trials.play(games))
        advance(1)
        scores = trials.play(games)
    by_way, top_chances = trials.by_way(scores, options), trials.top_chances[way]
    chosen = way, np.arange(len(top_chances)), options[way]
    kill_turns = np.bincount(scores[chosen].ravel(), top_chances.repeat(games), NOT_WON + 1) / games
    return Kept(
        Plan(deal.hands, np.array([True]), deal.kept[[way]], deal.leaves_top[chosen][None]),
        Mean.of(by_way[way]),
        kill_turns,
        (deal.hands - deal.kept)[_rivals(by_way, way)],
        [
            top
            for top in np.flatnonzero(top_chances).tolist()
            if _rivals(scores[way, top], options[way, top]).any()
        ],
    )


def _rivals(scores: Floats | Scores, chosen: int) -> Mask:
    """Which other rows of scores, from the same games, are not clearly worse than this one."""
    losses = map(Mean.of, scores - scores[chosen].astype(float))
    is_close = np.array([loss <= CLEAR * error + TIE for loss, error in losses])
    is_close[chosen] = False
    return is_close


def fixed_mulligan(simulator: Simulator, deck: Counts, games: int, seed: int) -> Rejected:
    """The simulator rejects every hand up to the one asked about, and then keeps by the rule."""
    scores = []
    with progress("Simulating a mulligan", games) as advance:
        for played in play_in_blocks(partial(simulator.play, deck, libraries=None), games, seed):
            scores.append(played.scores)
            advance(len(played.scores))
    mean = Mean.of(np.concatenate(scores))
    return Rejected(mean, floor=mean)


def tried_mulligan(
    automaton: Callable[[], Automaton],
    rule: RedrawRule,
    later: Sequence[int],
    deck: Counts,
    sample: int,
    rng: np.random.Generator,
) -> Rejected:
    """Backward induction over samples of hands, one for each later number of mulligans.

    The fixed rule would be quicker, but it can lose most of a turn, and so make a bad hand a keep.
    Choices made on trial games are imperfect too, so fresh games give too slow a mean. The trial
    games themselves give too fast a one, as the mean of a minimum is at most the minimum of the
    means (Jensen). The best play lies between the two.
    """
    copies = np.array(deck)
    played = floor = Mean(math.inf, 0.0)
    sizes = [max(sample // _RARER**step, _FEWEST_HANDS) for step in range(len(later))]
    with progress("Simulating a mulligan", sum(sizes)) as advance:
        for mulligans, size in zip(reversed(later), reversed(sizes), strict=True):
            dealt = rng.multivariate_hypergeometric(copies, rule.cards_dealt(mulligans), size)
            tried = []
            for hands in np.array_split(dealt.astype(np.int8), math.ceil(size / _HANDS_AT_ONCE)):
                deal = free_deal(rule, mulligans, hands)
                tried.append(_try_hands(automaton(), deal, copies, rng))
                advance(len(hands))
            flattered, fresh = np.hstack(tried)
            keeps = flattered <= floor.value
            played, floor = _deal_mean(keeps, fresh, played), _deal_mean(keeps, flattered, floor)
    return Rejected(played, min(floor, played))  # where little is lost, noise may swap the two


def _deal_mean(keeps: Mask, if_kept: Floats, if_rejected: Mean) -> Mean:
    value, error = Mean.of(np.where(keeps, if_kept, if_rejected.value))
    return Mean(value, math.hypot(error, (~keeps).mean() * if_rejected.standard_error))


def _try_hands(
    automaton: Automaton, deal: Deal, copies: NDArray[np.int64], rng: np.random.Generator
) -> Floats:
    """Each hand's mean score by its best way: in the games that picked it, and in fresh ones."""
    trials = Trials(automaton, deal, copies, rng)
    games = math.ceil(_TRIAL_GAMES / trials.top_chances.shape[1])
    picking = trials.play(games)
    choice = trials.best(picking)
    fresh = trials.play(math.ceil(games * _COUNTED_SHARE), choice)
    means = [trials.by_way(scores, choice.options).mean(axis=1) for scores in (picking, fresh)]
    return np.array(means)[:, choice.ways]
