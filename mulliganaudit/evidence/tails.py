"""How often a fair deal gives a total as low, or as high, as the one that was seen."""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Floats, Mask

Tails = tuple[float, float]  # the chance of at most as much, and of at least as much

_WINDOW = 24  # standard deviations, beyond which a law has nothing that a float can hold
_WAVES = 200  # the lowest frequencies of so wide a window are all that is not 0
_HALVINGS, _STEEPEST = 40, 60.0
_LEVELS = np.geomspace(1e-3, 700, 2_000)  # of minus the logarithm of a chance


def exact_tails(laws: Floats, games: Floats, total: int) -> Tails:
    """Of the sum of independent counts: ``games[i]`` of them have the law ``laws[i]``."""
    mirrored = round(games.sum()) * (laws.shape[1] - 1) - total
    if total > games @ laws @ np.arange(laws.shape[1]):
        return 1 - _at_most(laws[:, ::-1], games, mirrored - 1), _at_most(
            laws[:, ::-1], games, mirrored
        )
    return _at_most(laws, games, total), 1 - _at_most(laws, games, total - 1)


def _at_most(laws: Floats, games: Floats, total: int) -> float:
    """The laws are tilted until their mean comes down to the total, so that a far tail keeps
    its digits.

    Their sum's law near the total then comes from its Fourier transform.
    """
    counts, possible = np.arange(laws.shape[1]), laws > 0
    fewest = possible.argmax(axis=1)
    if total <= games @ fewest:
        only_way = np.exp(games @ np.log(laws[np.arange(len(laws)), fewest]))
        return float(only_way) * (total == games @ fewest)
    above, total = np.maximum(counts - fewest[:, None], 0), total - games @ fewest

    def tilted(tilt: float) -> tuple[Floats, Floats]:
        weights = laws * np.exp(tilt * above)
        return weights / weights.sum(axis=1, keepdims=True), weights.sum(axis=1)

    steep, tilt = -_STEEPEST, 0.0
    for _ in range(_HALVINGS):
        middle = (steep + tilt) / 2
        is_high = games @ (tilted(middle)[0] * above).sum(axis=1) > total
        steep, tilt = (steep, middle) if is_high else (middle, tilt)
    chances, norms = tilted(tilt)
    variance = games @ ((chances * above**2).sum(axis=1) - (chances * above).sum(axis=1) ** 2)
    below = int(_WINDOW * np.sqrt(variance) / 2) + 4 * len(counts) + 16
    width = 2 * below + 1
    angles = 2 * np.pi * np.arange(1, min(below, _WAVES) + 1) / width
    waves = chances @ np.exp(1j * np.outer(counts, angles))
    with np.errstate(divide="ignore"):
        logs = np.log(np.abs(waves)).clip(-700) + 1j * np.angle(waves)
    transform = np.exp(games @ logs - 1j * angles * (total + games @ fewest))
    # The totals from this one down weigh 1, e^tilt, e^(2 tilt)..., a geometric series.
    steps = min(tilt, -1e-300) + 1j * np.append(0, angles)
    series = np.expm1(steps * below) / np.expm1(steps)
    near = (series[0].real + 2 * (transform * series[1:]).real.sum()) / width
    return float(min(np.exp(games @ np.log(norms) - tilt * total) * near, 1.0))


def bounded_tail(total: float, expected: float, games: float) -> float:
    """At most the chance of at least this total, of shares from 0 to 1 (Hoeffding 1963)."""
    if total <= expected:
        return 1.0
    sides = (total, expected), (games - total, games - expected)
    with np.errstate(divide="ignore"):
        return float(
            np.exp(-sum(seen * np.log(seen / np.float64(fair)) for seen, fair in sides if seen > 0))
        )


def stopped_tail(log_gain: Callable[[Floats], Floats], variance: float) -> float:
    """At most the chance of so high a total, wherever the player chose to stop.

    log_gain: for each steepness of a bet on a high total, its log factor, which is a martingale.
    variance: of the total, as far as it can be guessed beforehand. It only tunes the bets.

    For each chance, one bet is fixed, and by Ville's inequality it gains one over that chance no
    more often. The answer is the least chance down to which every bet has won.
    """
    won = log_gain(np.minimum(np.sqrt(2 * _LEVELS / variance), _STEEPEST)) >= _LEVELS
    passed = np.logical_and.accumulate(won).sum()
    return float(np.exp(-_LEVELS[passed - 1])) if passed else 1.0


def longest_run(happened: Mask) -> int:
    return int(np.diff(np.flatnonzero(np.r_[True, ~happened, True])).max()) - 1


def run_chance(chances: Floats, length: int) -> float:
    """That independent events with these chances happen at least so many times in a row."""
    if not 0 < length <= len(chances):
        return float(length <= 0)
    logs = np.append(0, np.cumsum(np.log(np.maximum(chances, 1e-300))))
    runs = np.exp(logs[length:] - logs[:-length]) * np.append(1, 1 - chances[:-length])
    # The first such run begins after a miss, before which there was none.
    found = [0.0] * (length + 1)
    for start, run in enumerate(runs.tolist()):
        found.append(found[-1] + run * (1 - found[start]))
    return min(found[-1], 1.0)
