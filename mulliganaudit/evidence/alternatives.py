"""Bayes factors against an exact law, for alternatives that are fixed before any data is seen.

Each alternative is a proper law, so each factor is a martingale under the fair law, and so is any
average of them. Every function returns natural logarithms, one for each of ``SIZES`` along the
last axis, and depends on counts alone, so the order of the games cannot matter.
"""

import numpy as np

from ..core.arrays import Floats, Integers, Mask, totals
from .dirichlet import log_rising
from .factors import log_mean, log_sum
from .histogram import Histogram

# How far an alternative lies from the fair law, in standard deviations of one game. An effect of
# size s shows after some 25 / s**2 games, so these span a handful of games to several million.
SIZES: Floats = np.power(2.0, np.arange(-8, 3))
# For repeated deals the sizes stand for how many different deals the shuffler can make.
POOLS: Floats = np.power(10.0, np.arange(len(SIZES))[::-1])
# For a rival that deals only some games, they stand for its share of them.
SHARES: Floats = SIZES / SIZES.max()

_STEEPEST_LOG_ODDS = 8.0
_SMALLEST_CHANCE = 1e-250  # raising a chance to this only lowers a factor


def mix(*factors: Floats) -> Floats:
    return log_mean(factors, axis=0)


def tilted(histogram: Histogram, scores: Floats, sizes: Floats = SIZES) -> Floats:
    """[group, way, size]: each law times exp(size * ``scores[row, count, way]``), normalised.

    The games' factors multiply. A typo is taken to show the count that suits the bet best.
    """
    gains = scores[..., None] * sizes
    normalisers = log_sum(histogram.log_laws[..., None, None] + gains, axis=1)
    if typos := histogram.typos:
        listed = np.arange(scores.shape[1]) < histogram.lengths[:, None]
        best = np.where(listed[..., None, None], gains, -np.inf).max(axis=1)
        normalisers = np.logaddexp(np.log1p(-typos) + normalisers, np.log(typos) + best)
    return histogram.over_counts(scores)[..., None] * sizes - histogram.over_rows(normalisers)


def each_way(histogram: Histogram, sizes: Floats = SIZES) -> Floats:
    """[group, way, size]: counts that run higher, wider, lower or narrower than their laws."""
    return tilted(histogram, np.concatenate([histogram.scores, -histogram.scores], -1), sizes)


def shifted(histogram: Histogram, sizes: Floats = SIZES) -> Floats:
    return log_mean(each_way(histogram, sizes), axis=1)


def card_by_card(histogram: Histogram) -> Floats:
    """[group, way, size]: each marked card's log odds are higher, or lower, by the size."""
    counts = np.arange(histogram.log_laws.shape[1]) * np.ones_like(histogram.log_laws)
    return tilted(histogram, np.stack([counts, -counts], axis=-1))


def reshaped(histogram: Histogram, sizes: Floats = SIZES) -> Floats:
    """[group, size]: any other law for each row, under a Dirichlet prior around the fair one."""
    chances = np.maximum(histogram.chances, _SMALLEST_CHANCE)
    # A Dirichlet law lies about sqrt(cells / concentration) standard deviations from its mean.
    trust = 1 / (chances**2).sum(axis=-1, keepdims=True) / sizes**2
    again = histogram.games > 1  # what was seen once has not yet taught the alternative anything
    row, count, games = histogram.row[again], histogram.count[again], histogram.games[again]
    gains = log_rising(trust[row] * chances[row, count, None], games[:, None])
    gained = totals(histogram.group[again], histogram.groups, gains)
    group, row, games = histogram.rows
    again = games > 1
    costs = log_rising(trust[row[again]], games[again, None])
    return gained - totals(group[again], histogram.groups, costs)


def any_other(histogram: Histogram) -> Floats:
    """A Dirichlet would learn the typos too, so it is left out where there may be any."""
    return shifted(histogram) if histogram.typos else mix(shifted(histogram), reshaped(histogram))


def too_often(histogram: Histogram, chosen: Mask) -> Floats:
    """[group, size]: the counts ``chosen[row, count]`` have higher odds. A hidden one is a miss."""
    chances = np.minimum((histogram.chances * chosen).sum(axis=1), 1)
    chances += histogram.typos * (1 - chances)
    steps = log_odds_steps(chances)
    gains = histogram.over_counts(chosen[..., None] * steps[:, None])
    return gains - histogram.over_rows(np.log1p(chances[:, None] * np.expm1(steps)))


def favoured(
    seen: Floats, trials: Floats, chances: Floats, steps: Floats, typos: float = 0
) -> Floats:
    """[..., event, size]: the event's log odds are higher, or lower, than fair by ``steps``.

    It stays valid, if a little blunter, where ``chances`` are averages over mixed decks.
    """
    seen, trials, least = seen[..., None], trials[..., None], chances[..., None] * (1 - typos)
    higher = steps * seen - trials * np.log1p((least + typos) * np.expm1(steps))
    lower = -steps * seen - trials * np.log1p(least * np.expm1(-steps))
    return np.logaddexp(higher, lower) - np.log(2)


def now_and_then(log_ratios: Floats, typos: float = 0, cap: float = 10) -> Floats:
    """[..., size]: a rival deals one of ``SHARES`` of the games, and the fair law the rest.

    ``log_ratios`` say how much likelier each game is under the rival. Where there may be typos
    they are capped, and every game pays what a typo could gain (Huber 1965).
    """
    capped = np.minimum(log_ratios, np.log(cap)) if typos else log_ratios
    with np.errstate(divide="ignore"):
        factors = np.logaddexp(np.log1p(-SHARES), np.log(SHARES) + capped[..., None])
    return factors - np.log1p(typos * SHARES * (cap - 1))


def log_odds_steps(chances: Floats, sizes: Floats = SIZES) -> Floats:
    spread = np.sqrt(np.maximum(chances * (1 - chances), 1e-12))
    return np.minimum(np.multiply.outer(1 / spread, sizes), _STEEPEST_LOG_ODDS)


def one_cell(counts: Floats, chances: Floats, sizes: Floats = SIZES) -> Floats:
    """Some one cell of a table is favoured or shunned. Each row is a multinomial."""
    seen, trials, chances = np.broadcast_arrays(counts, counts.sum(axis=-1, keepdims=True), chances)
    cells = np.stack([seen, trials, chances])
    # Most cells are like the one before once each row is sorted, and are scored only once.
    order = np.argsort(seen, axis=-1)[None]
    cells = np.take_along_axis(cells, order, axis=-1).reshape(3, -1)
    cells = cells[:, cells[2] > 0]
    starts = np.flatnonzero(np.diff(cells, prepend=np.nan).any(axis=0))
    shares = np.diff(starts, append=cells.shape[1]) / cells.shape[1]
    seen, trials, chances = cells[:, starts]
    factors = favoured(seen, trials, chances, log_odds_steps(chances, sizes))
    return log_sum(factors + np.log(shares)[:, None], axis=0)


def from_a_pool(times: Integers, chances: Floats | float) -> Floats:
    """[deal, size]: deals come from a pool, as a Dirichlet process around each deck's fair law.

    The log factor is the sum of this over the deals that came more than once, less its sum over
    the decks, with their games and a chance of 1.
    """
    return log_rising(np.multiply.outer(chances, POOLS), times[:, None])
