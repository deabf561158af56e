"""Which hands to keep: advice on one hand, and rules that are short enough to remember.

The advice is exact where the best mulligans can be solved, and simulated elsewhere.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...core.arrays import Floats, Mask
from ..engine.decks import Counts, laid_out
from ..engine.multisets import Hands, ways_to_keep
from ..engine.simulation import CLEAR, Mean, deal_mean
from .model import DEAREST, HAND, CurveModel
from .optimal import BestMulligans
from .play import NO_CARD, card_rows
from .simulator import Draws, play_out

# By whether a hand has a fast rock and by its lands, and then by mulligans taken.
SharesKept = dict[tuple[bool, int], Floats]

_GAMES = 100_000
_HANDS = 4_000  # sampled for each later deal
_GAMES_A_HAND = (40, 50, 10)
_SHORTFALL = 0.005  # of its value: how far a sampled mulligan may fall short of the best one


_WORTH_REMEMBERING = 0.01  # of compounded mana: what a need must add to a deal


@dataclass(frozen=True)
class StandardErrors:
    keep: float
    mulligan: float

    @property
    def keys(self) -> dict[str, float]:
        return {"keep_standard_error": self.keep, "mulligan_standard_error": self.mulligan}


@dataclass(frozen=True)
class Advice:
    """On one hand, in one seat. There is no ``mulligan_value`` for the last hand allowed."""

    keep: bool
    bottoms: Hands  # the best first
    keep_values: Floats  # by bottom
    mulligan_value: float | None
    noise: StandardErrors | None = None

    @property
    def is_close(self) -> bool:
        if self.noise is None or self.mulligan_value is None:
            return False
        noise = CLEAR * math.hypot(self.noise.keep, self.noise.mulligan)
        lead = self.keep_values[0] - self.mulligan_value
        return bool(-noise <= lead <= noise + _SHORTFALL * self.mulligan_value)


def exact_advice(best: BestMulligans, hand: Counts, mulligans: int) -> Advice:
    row, ways, values = best.policy.row(hand), best.ways[mulligans], best.way_values[mulligans]
    own = np.flatnonzero(ways.hand_of == row)
    ranked = own[np.argsort(-values[own].round(9), kind="stable")]
    return Advice(
        keep=bool(best.policy.keeps[mulligans, row]),
        bottoms=best.policy.dealt[row] - ways.kept[ranked],
        keep_values=values[ranked],
        mulligan_value=(*best.deal_values, None)[mulligans + 1],
    )


def simulated_advice(
    model: CurveModel, deck: Counts, hand: Counts, mulligans: int, seed: int
) -> Advice:
    """For a model with one seat."""
    dealt, random = np.array([hand], np.int8), np.random.default_rng(seed)
    _, ways = ways_to_keep(dealt, model.bottomed[mulligans])
    library = laid_out(model.whole_deck(deck) - hand)[None]
    draws = _draws(model, library, _GAMES, random)
    values = np.array([_scores(model, kept[None], draws).mean() for kept in ways])
    ranked = np.argsort(-values, kind="stable")
    # The winner was picked for its luck too, so it plays new games.
    kept = Mean.of(_scores(model, ways[ranked[:1]], _draws(model, library, _GAMES, random))[0])
    values += kept.value - values.max()
    fresh = _after_mulligan(model, deck, mulligans, random)
    is_last = mulligans + 1 == len(model.bottomed)
    return Advice(
        keep=kept.value >= fresh.value,
        bottoms=dealt - ways[ranked],
        keep_values=values[ranked],
        mulligan_value=None if is_last else fresh.value,
        noise=StandardErrors(kept.standard_error, fresh.standard_error),
    )


def _after_mulligan(model: CurveModel, deck: Counts, mulligans: int, random: Generator) -> Mean:
    """The next deal's value, from sampled hands, the last deal first. With no deal left it is 0."""
    decklist, mean = laid_out(model.whole_deck(deck)), Mean(0.0, 0.0)
    for bottomed in reversed(model.bottomed[mulligans + 1 :]):
        shuffled = random.permuted(np.tile(decklist, (_HANDS, 1)), axis=1)
        dealt = np.eye(len(model.kinds), dtype=np.int8)[shuffled[:, :HAND]].sum(1, dtype=np.int8)
        # Separate games pick a hand's bottom, decide whether to keep it, and score it.
        picking, deciding, scoring = (
            _draws(model, shuffled[:, HAND:], games, random) for games in _GAMES_A_HAND
        )
        hand_of, ways = ways_to_keep(dealt, bottomed)
        tried = _scores(model, ways, picking[:, hand_of]).mean(axis=1)
        kept = ways[np.lexsort((-tried, hand_of))[np.searchsorted(hand_of, np.arange(_HANDS))]]
        keeps = _scores(model, kept, deciding).mean(axis=1) >= mean.value
        mean = deal_mean(keeps, _scores(model, kept, scoring).mean(axis=1), mean)
    return mean


def _draws(model: CurveModel, libraries: NDArray, games: int, random: Generator) -> Draws:
    """By turn, library and game."""
    cards = np.repeat(card_rows(model)[libraries][:, None], games, axis=1)
    draws = np.moveaxis(random.permuted(cards, axis=2)[..., : model.turns], 2, 0).copy()
    draws[0] = draws[0] if model.seats[0] else NO_CARD
    return draws


def _scores(model: CurveModel, kept: Hands, draws: Draws) -> Floats:
    """By kept hand and game."""
    games = np.repeat(kept, draws.shape[2], axis=0)
    turns = play_out(model, games, np.ascontiguousarray(draws.reshape(model.turns, -1)))
    return np.reshape(sum(map(np.multiply, model.turns_in_play, turns)), draws.shape[1:])


@dataclass(frozen=True)
class Need:
    """At least so many spells with a cost in this range or, with no range, of the ramp."""

    cards: int
    costs: tuple[int, int] | None

    def met_by(self, model: CurveModel, hands: Hands) -> Mask:
        if self.costs is None:
            return model.sources(hands)[2] >= self.cards
        costs = range(self.costs[0], self.costs[1] + 1)
        return model.held(hands, lambda kind: kind.cost in costs and not kind.is_fast) >= self.cards


@dataclass(frozen=True)
class Clause:
    """Keep the hands with so many lands, with a fast rock or without, that meet the need."""

    has_fast: bool
    fewest: int
    most: int
    need: Need | None


@dataclass(frozen=True)
class KeepRules:
    clauses: list[list[Clause]]  # by mulligans taken, up to the hand that must be kept
    value: float  # exact, with the best cards bottomed


def _hands_by_lands(model: CurveModel, best: BestMulligans) -> Iterator[tuple[bool, int, Mask]]:
    """The hands that the deck can deal, by whether they have a fast rock and by their lands."""
    lands, fast, _ = model.sources(best.policy.dealt)
    for has_fast in (False, True):
        for count in range(HAND + 1):
            if (alike := (lands == count) & ((fast > 0) == has_fast) & (best.chances > 0)).any():
                yield has_fast, count, alike


def shares_kept(model: CurveModel, best: BestMulligans) -> SharesKept:
    """Of the hands dealt, before the deal that must be kept."""
    shares = {}
    for has_fast, lands, alike in _hands_by_lands(model, best):
        chances = best.chances * alike
        shares[has_fast, lands] = (chances * best.policy.keeps[:-1]).sum(axis=1) / chances.sum()
    return shares


def keep_rules(model: CurveModel, best: BestMulligans) -> KeepRules:
    """From the last deal back, each against a mulligan that follows the later rules."""
    costs = [(1, cost) for cost in range(1, 5)] + [(cost, DEAREST) for cost in range(3, 7)]
    needs = [Need(cards, within) for cards in (1, 2, 3) for within in (None, *costs)]
    met = {need: need.met_by(model, best.policy.dealt) for need in needs}
    value, deals = best.deal_values[-1], []
    for offer in reversed(best.offers[:-1]):
        gains, clauses = offer.kept - offer.chances * value, list[Clause]()
        for has_fast, lands, alike in _hands_by_lands(model, best):
            need, gain = _best_need(gains * alike, met)
            if gain > 0:
                value += gain
                _extend(clauses, Clause(has_fast, lands, lands, need))
        deals.append(clauses)
    return KeepRules(deals[::-1], value)


def _best_need(gains: Floats, met: dict[Need, Mask]) -> tuple[Need | None, float]:
    """And what it gains to keep these hands if they meet it."""
    by_need = {need: float(np.sum(gains, where=hands)) for need, hands in met.items()}
    need, always = max(by_need, key=lambda need: round(by_need[need], 9)), float(gains.sum())
    is_worthwhile = by_need[need] > max(always, 0) + _WORTH_REMEMBERING
    return (need, by_need[need]) if is_worthwhile else (None, always)


def _extend(clauses: list[Clause], new: Clause) -> None:
    last = clauses[-1] if clauses else None
    if last and (last.has_fast, last.need, last.most + 1) == (new.has_fast, new.need, new.most):
        clauses[-1] = replace(last, most=new.most)
    else:
        clauses.append(new)
