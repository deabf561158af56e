"""The largest error that the data still allows, and the games needed to make it small.

For events with chances p_t, exp(bet * hits) / prod(1 + p_t * (exp(bet) - 1)) is a martingale.
The logarithm is concave, so the average chance may stand for every p_t, and by Ville's inequality
the product never reaches 1 / alpha. Solving for the average gives a confidence sequence in closed
form (Howard, Ramdas, McAuliffe and Sekhon 2021), which holds for mixed decks and at every look.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Each bet is the best at some number of games, from a handful to a billion; they share alpha.
_BETS = 4.0 / 1.6 ** np.arange(22)
_MOST_GAMES = 10**13


@dataclass(frozen=True)
class Events:
    """A family of events: each one's trials, and its successes as seen and as fairly expected."""

    trials: Floats
    seen: Floats
    expected: Floats

    def __add__(self, other: Self) -> "Events":
        return Events(
            _padded_sum(self.trials, other.trials),
            _padded_sum(self.seen, other.seen),
            _padded_sum(self.expected, other.expected),
        )


NO_EVENTS = Events(np.zeros(0), np.zeros(0), np.zeros(0))


def confidence_sequence(seen: Floats, trials: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Limits on each average chance. Each pair ever misses it with probability at most alpha."""
    penalty = np.log(2 * len(_BETS) / alpha)

    def lowest(hits: Floats) -> Floats:
        growth = np.maximum(_BETS * hits[..., None] - penalty, 0) / trials[:, None]
        return np.max(np.expm1(growth) / np.expm1(_BETS), axis=-1)

    return lowest(seen), 1 - lowest(trials - seen)


def bound(families: Sequence[Events], alpha: float) -> Floats:
    """The largest gap from fair that any event may still have. The families share alpha evenly.

    ``seen`` may hold many studies, one a row, for a bound each.
    """
    gaps = []
    for events in families:
        share = alpha / len(families) / len(events.expected)
        low, high = confidence_sequence(events.seen, events.trials, share)
        fair = events.expected / events.trials
        gaps.append(np.maximum(high - fair, fair - low).max(axis=-1))
    return np.max(gaps, axis=0)


def games_for_bound(
    chances: Sequence[Floats],
    *,
    alpha: float,
    tolerance: float,
    power: float = 0.8,
    seed: int = 0,
    studies: int = 2_000,
) -> int:
    """Games after which a fair deal's bound is within the tolerance, with probability ``power``.

    ``chances`` holds the fair chances of each family of events. The events are simulated as
    independent, which they nearly are, and the answer is good to a few percent.
    """
    random = np.random.default_rng(seed)
    luck = [random.standard_normal((studies, len(fair))) for fair in chances]

    def enough(games: int) -> bool:
        families = []
        for fair, errors in zip(chances, luck, strict=True):
            seen = games * fair + errors * np.sqrt(games * fair * np.maximum(1 - fair, 0))
            families.append(
                Events(np.full(len(fair), games), np.clip(seen, 0, games), games * fair)
            )
        return bool(np.mean(bound(families, alpha) <= tolerance) >= power)

    too_few, plenty = 1.0, float(_MOST_GAMES)
    while plenty > 1.005 * too_few:
        middle = (too_few * plenty) ** 0.5
        too_few, plenty = (too_few, middle) if enough(round(middle)) else (middle, plenty)
    return round(plenty)


def _padded_sum(first: Floats, second: Floats) -> Floats:
    total = np.zeros(max(len(first), len(second)))
    total[: len(first)] += first
    total[: len(second)] += second
    return total
