"""Bayes factors against an exact law, for alternatives that are fixed before any data is seen.

Each alternative is a proper law, so each factor is a martingale under the fair law, and so is any
average of them. Every function returns natural logarithms, one for each of ``SIZES`` along the
last axis, and depends on counts alone, so the order of the games cannot matter.
"""

import numpy as np
from scipy.special import gammaln, logsumexp

from .._core.arrays import Floats, Integers, Mask, totals
from .._core.evidence import log_mean
from .dirichlet import log_rising
from .histogram import Histogram

# How far an alternative lies from the fair law, in standard deviations of one game. An effect of
# size s shows after some 25 / s**2 games, so these span a handful of games to several million.
SIZES: Floats = np.power(2.0, np.arange(-8, 3))
# For repeated deals the sizes stand for how many different deals the shuffler can make.
POOLS: Floats = np.power(10.0, np.arange(len(SIZES))[::-1])

_STEEPEST_LOG_ODDS = 8.0
_SMALLEST_CHANCE = 1e-250  # raising a chance to this only lowers a factor


def mix(*factors: Floats) -> Floats:
    return log_mean(factors, axis=0)


def shifted(histogram: Histogram, sizes: Floats = SIZES) -> Floats:
    """[group, size]: counts that run higher, lower, wider or narrower than their laws.

    Each law is multiplied by exp(size * score) and normalised. The games' factors multiply.
    """
    scores = np.concatenate([histogram.scores, -histogram.scores], axis=-1)
    normalisers = logsumexp(histogram.log_laws[..., None, None] + scores[..., None] * sizes, axis=1)
    gains = histogram.over_counts(scores)[..., None] * sizes
    return log_mean(gains - histogram.over_rows(normalisers), axis=1)


def reshaped(histogram: Histogram) -> Floats:
    """[group, size]: any other law for each row, under a Dirichlet prior around the fair one."""
    chances = np.maximum(histogram.chances, _SMALLEST_CHANCE)
    # A Dirichlet law lies about sqrt(cells / concentration) standard deviations from its mean.
    trust = 1 / (chances**2).sum(axis=-1, keepdims=True) / SIZES**2
    again = histogram.games > 1  # what was seen once has not yet taught the alternative anything
    row, count, games = histogram.row[again], histogram.count[again], histogram.games[again]
    gains = log_rising(trust[row] * chances[row, count, None], games[:, None], gammaln)
    gained = totals(histogram.group[again], histogram.groups, gains)
    group, row, games = histogram.rows
    again = games > 1
    costs = log_rising(trust[row[again]], games[again, None], gammaln)
    return gained - totals(group[again], histogram.groups, costs)


def any_other(histogram: Histogram) -> Floats:
    return mix(shifted(histogram), reshaped(histogram))


def too_often(histogram: Histogram, chosen: Mask) -> Floats:
    """[group, size]: the counts ``chosen[row, count]`` have higher odds. A hidden one is a miss."""
    chances = np.minimum((histogram.chances * chosen).sum(axis=1), 1)
    steps = log_odds_steps(chances)
    gains = histogram.over_counts(chosen[..., None] * steps[:, None])
    return gains - histogram.over_rows(np.log1p(chances[:, None] * np.expm1(steps)))


def favoured(seen: Floats, trials: Floats, chances: Floats, steps: Floats) -> Floats:
    """[..., event, size]: the event's log odds are higher, or lower, than fair by ``steps``.

    It stays valid, if a little blunter, where ``chances`` are averages over mixed decks.
    """
    seen, trials, chances = seen[..., None], trials[..., None], chances[..., None]
    higher = steps * seen - trials * np.log1p(chances * np.expm1(steps))
    lower = -steps * seen - trials * np.log1p(chances * np.expm1(-steps))
    return np.logaddexp(higher, lower) - np.log(2)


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
    return logsumexp(factors + np.log(shares)[:, None], axis=0)


def from_a_pool(times: Integers, chances: Floats | float) -> Floats:
    """[deal, size]: deals come from a pool, as a Dirichlet process around each deck's fair law.

    The log factor is the sum of this over the deals that came more than once, less its sum over
    the decks, with their games and a chance of 1.
    """
    return log_rising(np.multiply.outer(chances, POOLS), times[:, None], gammaln)
