"""Keep this hand? Exactly where the best mulligans can be solved, and by simulation elsewhere."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...core.arrays import Floats
from ..hands import Hands, laid_out, ways_to_keep
from ..ranking import Counts
from .model import HAND, CurveModel
from .optimal import BestMulligans
from .play import NO_CARD, card_rows
from .simulator import Draws, play_out

_GAMES = 100_000
_HANDS = 4_000  # sampled for each later deal
_GAMES_A_HAND = (40, 50, 10)
_SHORTFALL = 0.005  # of its value: how far a sampled mulligan may fall short of the best one
_CLEAR = 3  # standard errors


@dataclass(frozen=True)
class Noise:
    """Standard errors."""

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
    noise: Noise | None = None

    @property
    def is_close(self) -> bool:
        if self.noise is None or self.mulligan_value is None:
            return False
        noise = _CLEAR * math.hypot(self.noise.keep, self.noise.mulligan)
        lead = self.keep_values[0] - self.mulligan_value
        return bool(-noise <= lead <= noise + _SHORTFALL * self.mulligan_value)


def solved(best: BestMulligans, hand: Counts, mulligans: int) -> Advice:
    row, ways, values = best.policy.row(hand), best.ways[mulligans], best.way_values[mulligans]
    own = np.flatnonzero(ways.hand_of == row)
    ranked = own[np.argsort(-values[own].round(9), kind="stable")]
    return Advice(
        keep=bool(best.policy.keeps[mulligans, row]),
        bottoms=best.policy.dealt[row] - ways.kept[ranked],
        keep_values=values[ranked],
        mulligan_value=(*best.deal_values, None)[mulligans + 1],
    )


def simulated(model: CurveModel, deck: Counts, hand: Counts, mulligans: int, seed: int) -> Advice:
    """For a model with one seat."""
    dealt, random = np.array([hand], np.int8), np.random.default_rng(seed)
    _, ways = ways_to_keep(dealt, model.bottomed[mulligans])
    library = laid_out(model.whole_deck(deck) - hand)[None]
    draws = _draws(model, library, _GAMES, random)
    values = np.array([_scores(model, kept[None], draws).mean() for kept in ways])
    ranked = np.argsort(-values, kind="stable")
    # The winner was picked for its luck too, so it plays new games.
    kept = _scores(model, ways[ranked[:1]], _draws(model, library, _GAMES, random))[0]
    values += kept.mean() - values.max()
    fresh, fresh_error = _after_mulligan(model, deck, mulligans, random)
    return Advice(
        keep=fresh is None or bool(kept.mean() >= fresh),
        bottoms=dealt - ways[ranked],
        keep_values=values[ranked],
        mulligan_value=fresh,
        noise=Noise(_standard_error(kept), fresh_error),
    )


def _after_mulligan(
    model: CurveModel, deck: Counts, mulligans: int, random: Generator
) -> tuple[float | None, float]:
    """The next deal's value and its standard error, from sampled hands, the last deal first."""
    decklist, value, error = laid_out(model.whole_deck(deck)), None, 0.0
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
        keeps = _scores(model, kept, deciding).mean(axis=1) >= (value or 0.0)
        worth = np.where(keeps, _scores(model, kept, scoring).mean(axis=1), value or 0.0)
        value = float(worth.mean())
        error = math.hypot(_standard_error(worth), (1 - keeps.mean()) * error)
    return value, error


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


def _standard_error(scores: Floats) -> float:
    return float(scores.std(ddof=1) / math.sqrt(len(scores)))
