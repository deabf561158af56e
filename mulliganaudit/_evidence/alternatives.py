"""Bayes factors against an exact law, for alternatives that are fixed before any data is seen.

Each alternative is a proper law, so each factor is a martingale under the fair law, and so is any
average of them. Every function returns natural logarithms, one for each of ``SIZES`` along the
first axis, and depends on counts alone, so the order of the games cannot matter.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from .log_scale import log_mean, log_sum

Floats = NDArray[np.float64]

# How far an alternative lies from the fair law, in standard deviations of one game. An effect of
# size s shows after some 25 / s**2 games, so these span a handful of games to several million.
SIZES: Floats = np.power(2.0, np.arange(-8, 3))
# For repeated deals the sizes stand for how many different deals the shuffler can make.
POOLS: Floats = np.power(10.0, np.arange(len(SIZES))[::-1])

_STEEPEST_LOG_ODDS = 8.0
_SMALLEST_CHANCE = 1e-250  # raising a chance to this only lowers a factor
_FAR_TAIL = 9.0  # squared deviations are capped, or a wider law would be all tail


def mix(*factors: Floats) -> Floats:
    return log_mean(np.stack(factors, axis=-1))


def standardised(chances: Floats, values: Floats) -> Floats:
    """Values with mean 0 and variance 1 under each row's law; 0 where they cannot vary."""
    centred = values - (chances * values).sum(axis=-1, keepdims=True)
    spread = np.sqrt((chances * centred**2).sum(axis=-1, keepdims=True))
    return np.where(spread > 1e-9, centred / np.maximum(spread, 1e-9), 0)


def level_and_spread(chances: Floats) -> tuple[Floats, Floats]:
    """Two scores for each count of each row: how high it is, and how far from the mean."""
    level = standardised(chances, np.arange(chances.shape[-1], dtype=float))
    return level, standardised(chances, np.minimum(level**2, _FAR_TAIL))


def tilted(counts: Floats, log_laws: Floats, scores: Floats, sizes: Floats = SIZES) -> Floats:
    """Each row's law times exp(size * score), normalised. The rows' factors multiply."""
    normalisers = log_sum(log_laws + sizes[:, None, None] * scores)
    return sizes * np.sum(counts * scores) - normalisers @ counts.sum(axis=-1)


def shifted(counts: Floats, log_laws: Floats, sizes: Floats = SIZES) -> Floats:
    """Counts that run higher, lower, wider or narrower than their laws."""
    scores = level_and_spread(np.exp(log_laws))
    return mix(
        *(tilted(counts, log_laws, way * score, sizes) for score in scores for way in (1, -1))
    )


def reshaped(counts: Floats, chances: Floats) -> Floats:
    """[size, row]: any other law for the row, under a Dirichlet prior around the fair one."""
    chances = np.broadcast_to(np.maximum(chances, _SMALLEST_CHANCE), counts.shape)
    # A Dirichlet law lies about sqrt(cells / concentration) standard deviations from its mean.
    trust = 1 / (chances**2).sum(axis=-1) / SIZES[:, None] ** 2
    rows, cells = np.nonzero(counts)
    gains = _log_rising(trust[:, rows] * chances[rows, cells], counts[rows, cells])
    by_row = np.array([np.bincount(rows, gain, minlength=len(counts)) for gain in gains])
    return by_row - _log_rising(trust, counts.sum(axis=-1))


def favoured(seen: Floats, trials: Floats, chances: Floats, steps: Floats) -> Floats:
    """[size, event]: the event's log odds are higher, or lower, than fair by ``steps``.

    It stays valid, if a little blunter, where ``chances`` are averages over mixed decks.
    """
    higher = steps * seen - trials * np.log1p(chances * np.expm1(steps))
    lower = -steps * seen - trials * np.log1p(chances * np.expm1(-steps))
    return np.logaddexp(higher, lower) - np.log(2)


def log_odds_steps(chances: Floats, sizes: Floats = SIZES) -> Floats:
    spread = np.sqrt(np.maximum(chances * (1 - chances), 1e-12))
    return np.minimum(np.multiply.outer(sizes, 1 / spread), _STEEPEST_LOG_ODDS)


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
    return log_sum(favoured(seen, trials, chances, log_odds_steps(chances, sizes)) + np.log(shares))


def repeated(times: Floats, chances: Floats, games: Floats) -> Floats:
    """Deals come from a pool: a Dirichlet process around the fair law of each deck.

    ``times`` and ``chances`` describe the deals that came more than once; a deal that came once
    gains nothing. ``games`` holds the games of each deck.
    """
    gain = _log_rising(POOLS[:, None] * chances, times).sum(axis=-1)
    return gain - _log_rising(POOLS[:, None], games).sum(axis=-1)


def _log_rising(start: Floats, steps: Floats) -> Floats:
    """The logarithm of start * (start + 1) * ... over start ** steps."""
    return gammaln(start + steps) - gammaln(start) - steps * np.log(start)
