"""Absolute fit: how often a model would itself produce counts as unlikely as those observed."""

from functools import lru_cache
from math import inf, log

import numpy as np

from ..core.arrays import Floats, Integers

_MAX_EXACT_TALLIES = 2_000_000
_SIMULATIONS = 9_999
SMALLEST_SIMULATED_P = 1 / (_SIMULATIONS + 1)
_TIE = 1e-7


@lru_cache(maxsize=256)
def multinomial_p(
    observed: tuple[int, ...], chances: tuple[float, ...], seed: int, trust: float = inf
) -> tuple[float, bool]:
    """The p-value, and whether it is exact or else simulated.

    trust: the simulated games behind the chances, which the true ones may then differ from.
    """
    counts, law = np.array(observed), np.array(chances)
    if counts[law == 0].any():
        return 0.0, True
    rarest_first = np.argsort(law)[(law == 0).sum() :]
    counts, law = counts[rarest_first], law[rarest_first] / law.sum()
    exact = _exact_p(counts, law) if trust == inf else None
    return (
        (_simulated_p(counts, law, seed, trust), False)
        if exact is None
        else (min(exact, 1.0), True)
    )


def _exact_p(counts: Integers, law: Floats) -> float | None:
    """The total chance of the tallies that are no likelier than this one; None if too many.

    Cells are filled one at a time. A partial tally whose likeliest completion is already
    unlikely enough counts whole, so only the region around the expected counts is listed.
    """
    games = int(counts.sum())
    if games * len(law) > _MAX_EXACT_TALLIES:
        return None
    numbers = np.log(np.arange(1, games + 1))
    log_factorial = np.append(0, np.cumsum(numbers))
    threshold = (counts * np.log(law) - log_factorial[counts]).sum() + _TIE
    # ``weight`` sums n log p - log n! over the filled cells; games! completes a probability.
    weight, left, tail = np.zeros(1), np.array([games]), 0.0
    for cell in range(len(law) - 1):
        choices = left + 1
        if choices.sum() > _MAX_EXACT_TALLIES:
            return None
        taken = np.arange(choices.sum()) - np.repeat(np.cumsum(choices) - choices, choices)
        weight = np.repeat(weight, choices) + taken * log(law[cell]) - log_factorial[taken]
        left, rest = np.repeat(left, choices) - taken, law[cell + 1 :]
        # Each further game multiplies a cell's term by p / n, so the best ones are taken greedily.
        gains = np.sort((np.log(rest)[:, None] - numbers).ravel())[::-1][:games]
        unlikely = weight + np.append(0, np.cumsum(gains))[left] <= threshold
        whole = weight[unlikely] + left[unlikely] * log(rest.sum()) - log_factorial[left[unlikely]]
        tail += np.exp(whole + log_factorial[games]).sum()
        weight, left = weight[~unlikely], left[~unlikely]
        if not len(left):
            break
    return float(tail) if len(law) > 1 else 1.0


def _simulated_p(counts: Integers, law: Floats, seed: int, trust: float) -> float:
    """By the likelihood-ratio statistic. The observed tally counts as one of the simulations."""
    games = int(counts.sum())

    def deviance(tallies: Integers) -> Floats:
        return (tallies * np.log(np.maximum(tallies, 1) / (games * law))).sum(axis=-1)

    random = np.random.default_rng(seed)
    laws = law if trust == inf else random.dirichlet(trust * law, _SIMULATIONS)
    simulated = random.multinomial(games, laws, _SIMULATIONS)
    return (1 + int((deviance(simulated) >= deviance(counts) - _TIE).sum())) * SMALLEST_SIMULATED_P


def binomial_tail(hits: int, trials: int, chance: float) -> float:
    """The chance of at least so many hits; 1 where they are no more than expected."""
    if hits <= trials * chance:
        return 1.0
    from scipy.special import betainc

    return float(betainc(hits, trials - hits + 1, chance))
