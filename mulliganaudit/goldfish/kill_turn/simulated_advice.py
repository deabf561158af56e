"""Keep or mulligan, by simulation: for decks whose games are too many to follow.

The ways to keep one hand meet the same draws, so their differences have little noise.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Mask
from ...jit import play_in_blocks
from ...models.mulligans.rules import RedrawRule
from ...progress import progress
from ..engine.decks import TIE, Counts
from ..engine.multisets import Hands
from ..engine.simulation import CLEAR, Mean, deal_mean
from .automaton import DRAW, FIRST_RUNNING, NOT_WON, Automaton, Situations
from .deals import Deal, KeepPlan, free_deal
from .simulator import Simulator

Scores = NDArray[np.uint8]  # by way, top card, option and game; 0 where nothing was played

_FEWEST_GAMES = 200  # from each opening of the hand asked about
_RARER = 3  # each later deal gets so many times fewer hands than the one before
# Fewer can miss a combo deck's rare good hands, and the error would not show it.
_FEWEST_HANDS = 200
_TRIAL_GAMES = 192  # from each way to keep a later hand, shared among the cards a scry may show
_COUNTED_SHARE = 1 / 4  # as many again value the best way; most noise is in which hands are dealt
_HANDS_AT_ONCE = 100


class BestOptions(NamedTuple):
    """The best options of one sample. Its own scores flatter them, so value them on another."""

    ways: NDArray[np.intp]  # by hand
    options: NDArray[np.intp]  # by way and top card


class Trials:
    def __init__(
        self, automaton: Automaton, deal: Deal, copies: NDArray[np.int64], rng: np.random.Generator
    ) -> None:
        self._automaton, self._deal, self._copies, self._rng = automaton, deal, copies, rng
        self._openings, _ = deal.openings(automaton)
        # Without a scry, no card is seen, which counts as one top card that is certain.
        left = (copies - deal.hands)[deal.hand_of] if deal.scry else np.ones((len(deal.kept), 1))
        self.top_chances: Floats = left / left.sum(axis=1, keepdims=True)  # by way and top card

    def play(self, games: int, only: BestOptions | None = None) -> Scores:
        """Fresh games from every opening that can occur, or only from those chosen."""
        deal = self._deal
        played = self._openings_of(only) & (self.top_chances > 0)[:, :, None]
        ways, tops, _ = np.nonzero(played)
        first_luck = (deal.hand_of[ways] * played.shape[1] + tops) * games
        luck = np.add.outer(first_luck, np.arange(games)).ravel()
        starts = self._openings[np.repeat(np.flatnonzero(played), games)]
        scores = np.zeros((*played.shape, games), np.uint8)
        scores[played] = self._play_on(starts, luck).reshape(-1, games)
        return scores

    def best(self, scores: Scores) -> BestOptions:
        options = scores.mean(axis=3).argmin(axis=2)
        means, ways = self.by_way(scores, options).mean(axis=1), self._deal.ways
        return BestOptions(ways[np.arange(len(ways)), means[ways].argmin(axis=1)], options)

    def by_way(self, scores: Scores, options: NDArray[np.intp]) -> Floats:
        """Each way's independent scores under these options, each a mean over the top cards."""
        chosen = np.take_along_axis(scores, options[:, :, None, None], axis=2)[:, :, 0]
        return np.asarray(np.einsum("wt,wtg->wg", self.top_chances, chosen))

    def _openings_of(self, choice: BestOptions | None) -> Mask:
        openings = np.full(self._deal.leaves_top.shape, choice is None)
        if choice is not None:
            tops = np.arange(choice.options.shape[1])
            openings[choice.ways[:, None], tops, choice.options[choice.ways]] = True
        return openings

    def _play_on(self, starts: Situations, luck: NDArray[np.intp]) -> Scores:
        """The score of each game. Those with one number in ``luck`` share their random numbers."""
        states, lucks = starts.states.copy(), int(luck.max()) + 1
        running = np.flatnonzero(states >= FIRST_RUNNING)
        library = self._copies.astype(np.uint8) - starts.seen[running]
        while len(running):
            wants = self._automaton.table.wants[states[running]]
            cards = _take(library, wants, self._rng.random(lucks)[luck[running]])
            states[running] = self._automaton.after(states[running], cards)
            goes_on = states[running] >= FIRST_RUNNING
            running, library = running[goes_on], library[goes_on]
        return states.astype(np.uint8)


def _take(library: NDArray[np.uint8], wants: NDArray[np.uint8], luck: Floats) -> NDArray[np.intp]:
    """Take from each library the card drawn or searched for. One past the last card means none."""
    no_card, games = library.shape[1], np.arange(len(library))
    up_to = library.cumsum(axis=1, dtype=np.uint8)
    place = (luck * up_to[:, -1]).astype(np.uint8)
    cards = np.where(wants == DRAW, (up_to[:, :-1] <= place[:, None]).sum(axis=1), wants)
    is_there = library[games, cards] > 0
    library[games, cards] -= is_there
    return np.where(is_there, cards, no_card)


class Effort(NamedTuple):
    games: int  # in one sample, shared among the openings
    hands: int  # tried at the next deal


USUAL_EFFORT = Effort(games=250_000, hands=3_000)
PYTHON_EFFORT = Effort(games=40_000, hands=400)  # a user's function is about ten times slower


def _is_faster(one: Mean, other: Mean) -> bool:
    """Beyond the noise of two independent means."""
    noise = math.hypot(one.standard_error, other.standard_error)
    return other.value - one.value > CLEAR * noise + TIE


@dataclass(frozen=True)
class Kept:
    """The way to keep a hand that did best, and the rivals that it did not clearly beat."""

    plan: KeepPlan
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
    is_clear = _is_faster(kept.mean, rejected.floor) or _is_faster(rejected.mean, kept.mean)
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
        KeepPlan(deal.hands, np.array([True]), deal.kept[[way]], deal.leaves_top[chosen][None]),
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
            played, floor = deal_mean(keeps, fresh, played), deal_mean(keeps, flattered, floor)
    return Rejected(played, min(floor, played))  # where little is lost, noise may swap the two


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
