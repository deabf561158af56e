"""Hands that depend on the hand before, as under a pity timer.

Each hand is scored against its own fair law, and the bet on it is chosen by the last hand of its
group. That is known before the deal, so the factor is still a martingale.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import logsumexp

from ...core.arrays import Floats, Integers
from ...core.tally import Tally
from ...evidence.alternatives import SIZES, each_way
from ...models.mulligans.rules import Guarantee
from ...models.statistics.hand_count import hand_counts
from .finding import Departure, Finding, Sign, Test, found, no_data
from .views import View, against_fair

_AFTER = {-1: View.AFTER_POOR, 1: View.AFTER_RICH}
_HIGHER, _WIDER, _LOWER, _NARROWER, _WAYS = 0, 1, 2, 3, 5  # as in ``each_way``, and no change
# Better after a poor hand and worse after a rich one, where better is more lands or a better mix.
_PITIES = {(_HIGHER, _LOWER): 0.4, (_NARROWER, _WIDER): 0.25}


def richness(deck_size: Integers, in_deck: Integers, hand: Integers, hits: Integers) -> Integers:
    """-1, 0 or 1: under, at or over the whole number nearest to the mean."""
    return np.sign(hits - (2 * hand * in_deck + deck_size) // (2 * deck_size))


@dataclass
class LastHands:
    """The richness of each group's latest hand in one source."""

    by_group: Integers = field(default_factory=lambda: np.zeros(0, np.int64))

    def count(
        self, tally: Tally, columns: Integers, rich: Integers, group: Integers, guarantee: Guarantee
    ) -> None:
        """``columns`` are those of ``hand_counts``, for single games in their order."""
        self.by_group = np.pad(self.by_group, (0, len(tally.groups) - len(self.by_group)))
        order = np.argsort(group, kind="stable") if group.any() else slice(None)
        seen, cell = hand_counts(*columns, guarantee=guarantee)
        rich, group = rich[order], group[order]
        first = np.diff(group, prepend=-1) != 0
        before = np.where(first, self.by_group[group], np.roll(rich, 1))
        self.by_group[group[np.roll(first, -1)]] = rich[np.roll(first, -1)]
        for last, view in _AFTER.items():
            tally.add(view, seen, cell[order][before == last], 1, group[before == last])


def streak_finding(tally: Tally, typos: float) -> Finding:
    groups = len(tally.groups)
    after = {view: against_fair(tally[view], typos) for view in _AFTER.values() if tally[view]}
    if not after:
        return no_data(Test.LAST_HAND, groups)
    factors: Floats = np.zeros((2, groups, _WAYS, len(SIZES)))
    for ways, view in zip(factors, _AFTER.values(), strict=True):
        ways[:, :-1] = each_way(after[view]) if view in after else 0
    # The same change after both kinds of hand is no dependence, and other tests look for it.
    weights = (1 - np.eye(_WAYS)) * (1 - sum(_PITIES.values())) / (_WAYS * (_WAYS - 1))
    for pity, weight in _PITIES.items():
        weights[pity] += weight
    pairs = factors[0][:, :, None] + factors[1][:, None]
    logs = logsumexp(pairs, axis=(1, 2), b=weights[..., None])

    means = {view: histogram.means() for view, histogram in after.items()}
    moments = np.array([histogram.moments()[:, 0] for histogram in after.values()])
    level, spread = moments[0] - moments[-1]
    about = {"means": means, "spread": spread * (abs(spread) > abs(level))}
    suspect = "pity-timer" if level > 0 or about["spread"] < 0 else None
    ran = sum(tally[view].by_group() for view in after) > 0
    return found(Test.LAST_HAND, logs, Departure(Sign.LAST_HAND, 0, 0, about, suspect), ran)
