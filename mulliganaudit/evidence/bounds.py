"""The largest error that the data still allows, and the games needed to make it small.

For events with chances p_t, exp(bet * hits) / prod(1 + p_t * (exp(bet) - 1)) is a martingale.
The logarithm is concave, so the average chance may stand for every p_t, and by Ville's inequality
the product never reaches 1 / alpha. Solving for the average gives a confidence sequence in closed
form (Howard, Ramdas, McAuliffe and Sekhon 2021), which holds for mixed decks and at every look.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from ..core.arrays import Floats

# Each bet is the best at some number of games, from a handful to a billion; they share alpha.
_BETS = 4.0 / 1.6 ** np.arange(22)
MOST_GAMES = 10**13  # what ``games_for_bound`` gives where even so many are too few


@dataclass(frozen=True)
class Events:
    """A family of events: each one's trials, and its successes as seen and as fairly expected.

    Leading axes hold separate studies. An event with no trials is not part of its study.
    scale: turns an error in the chance of a trial into the one that is wanted, as that of a game.
    """

    trials: Floats
    seen: Floats
    expected: Floats
    scale: Any = 1.0


def confidence_sequence(seen: Floats, trials: Floats, alpha: Any) -> tuple[Floats, Floats]:
    """Limits on each average chance. Each pair ever misses it with probability at most alpha."""
    penalty = np.log(2 * len(_BETS) / alpha)

    def lowest(hits: Floats) -> Floats:
        limits = (np.expm1(np.maximum(b * hits - penalty, 0) / trials) / np.expm1(b) for b in _BETS)
        return reduce(np.maximum, limits)

    return lowest(seen), 1 - lowest(trials - seen)


def bound(families: Sequence[Events], alpha: float, *, jointly: bool = True) -> Floats:
    """The largest gap from fair that any event may still have; NaN for a study with no event.

    The families share alpha evenly, and so do the events of each. Unless ``jointly``, each event
    has all of it. That is enough for any one fault: the bound fails only if its worst event does.
    """
    sizes = [np.count_nonzero(events.trials, axis=-1, keepdims=True) for events in families]
    gaps = []
    with np.errstate(divide="ignore", invalid="ignore"):
        for events, size in zip(families, sizes, strict=True):
            share = alpha / np.count_nonzero(sizes, axis=0) / size if jointly else alpha
            low, high = confidence_sequence(events.seen, events.trials, share)
            fair = events.expected / events.trials
            gap = np.where(events.trials > 0, np.maximum(high - fair, fair - low), np.nan)
            gaps.append(np.fmax.reduce(gap * events.scale, axis=-1))
    return np.fmax.reduce(gaps, axis=0)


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

    too_few, plenty = 1.0, float(MOST_GAMES)
    while plenty > 1.005 * too_few:
        middle = (too_few * plenty) ** 0.5
        too_few, plenty = (too_few, middle) if enough(round(middle)) else (middle, plenty)
    return round(plenty)
