"""Keep or mulligan? Backward induction over the deals of a redraw rule.

The last hand must be kept. Each earlier one is kept if that is no worse than the next deal. A
rejected hand is shuffled back, so that deal is worth the same whichever hand it follows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats, Mask


class Offer(NamedTuple):
    """The hands that one deal may offer. Each array goes by hand.

    ``kept`` is joint: the hand's chance times its mean score if kept. It and ``chances`` may have
    a further axis, such as decks, along which separate games are solved side by side.
    """

    chances: Floats
    kept: Floats
    may_keep: Mask
    may_reject: Mask
    higher_is_better: bool

    def value(self, mulligan: Floats) -> Floats:
        """The mean score before the hand is seen, given that of a mulligan."""
        rejected = self.chances * mulligan
        best = (np.maximum if self.higher_is_better else np.minimum)(self.kept, rejected)
        best[~self.may_reject] = self.kept[~self.may_reject]
        best[~self.may_keep] = rejected[~self.may_keep]
        return best.sum(axis=0)

    def keeps(self, mulligan: Floats | float, tie: float) -> Mask:
        """Which hands to keep. One that a mulligan beats by no more than ``tie`` is kept."""
        gain = (self.chances * mulligan - self.kept) * (1 if self.higher_is_better else -1)
        return self.may_keep & ((gain <= tie * self.chances) | ~self.may_reject)


def deal_values(offers: Sequence[Offer]) -> list[Floats]:
    """The mean score from each deal on, under the best decisions that the offers allow."""
    values = [offers[-1].kept.sum(axis=0)]
    for offer in reversed(offers[:-1]):
        values.insert(0, offer.value(values[0]))
    return values


def chances_reached(rejected: ArrayLike) -> Floats:
    """The chance to get to each deal, from the chance that each one but the last is rejected."""
    return np.cumprod(np.append(1.0, rejected))
