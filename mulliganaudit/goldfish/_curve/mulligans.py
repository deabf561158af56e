"""A mulligan policy as a table over the hands dealt, and the article's fixed policy."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .._hands import Hands, hands_within
from .._ranking import Counts
from .model import DEAREST, HAND, LAND, MOST_BOTTOMED, ROCK, SOL_RING, CurveModel

_IDEAL_LANDS = 3


@dataclass(frozen=True, eq=False)
class MulliganPolicy:
    """By mulligans taken and row of ``dealt``: whether to keep, and the cards then held."""

    dealt: Hands
    keeps: NDArray[np.bool_]
    kept: Hands

    def row(self, hand: Counts) -> int:
        return int(np.flatnonzero((self.dealt == hand).all(axis=1))[0])

    def bottom(self, hand: Counts, mulligans: int) -> Hands | None:
        """The cards that go under if the hand is kept, or None if it is not."""
        row = self.row(hand)
        return self.dealt[row] - self.kept[mulligans, row] if self.keeps[mulligans, row] else None


@lru_cache(maxsize=8)
def fixed_policy(model: CurveModel) -> MulliganPolicy:
    """For the hands of every deck. Whether it keeps depends on no drop, as the proof needs."""
    dealt = hands_within(model.whole_deck((HAND,) * len(model.listed)), HAND)
    kept = [_after_bottoming(model, dealt, cards) for cards in model.bottomed]
    keeps = [_keeps(model, hands, mulligans) for mulligans, hands in enumerate(kept)]
    return MulliganPolicy(dealt, np.array(keeps), np.array(kept))


def _keeps(model: CurveModel, hands: Hands, mulligans: int) -> NDArray[np.bool_]:
    lands, bottomed = model.held(hands, LAND), model.bottomed[mulligans]
    if bottomed == MOST_BOTTOMED:
        return np.ones(len(hands), bool)
    with_ring = (model.held(hands, SOL_RING) > 0) & (lands >= 1) & (lands <= 5)
    if bottomed:
        return with_ring | (lands >= 2) & (lands <= 4)
    fewest = 3 if mulligans < model.free_mulligans else 2
    return with_ring | (lands >= fewest) & (lands + model.held(hands, ROCK) <= 5)


def _after_bottoming(model: CurveModel, dealt: Hands, cards: int) -> Hands:
    hands, owed = dealt.copy(), np.full(len(dealt), cards, np.int8)

    def bottom(kind: int, spare: Hands | int = HAND) -> None:
        if kind in model.kinds:
            copies = np.clip(spare, 0, np.minimum(owed, model.held(hands, kind)))
            hands[:, model.kinds.index(kind)] -= copies
            owed[:] -= copies

    bottom(LAND, model.held(hands, LAND) + model.held(hands, SOL_RING) - _IDEAL_LANDS)
    rocks = model.held(hands, ROCK)
    bottom(ROCK, (rocks - 1) * ((rocks >= 3) | (model.held(hands, LAND) >= _IDEAL_LANDS)))
    for kind in (*range(DEAREST, 0, -1), ROCK):
        bottom(kind)
    return hands
