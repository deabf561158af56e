"""A mulligan policy as a table over the hands dealt, and the article's fixed policy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..engine.decks import Counts
from ..engine.multisets import Hands, hands_within
from .model import HAND, MOST_BOTTOMED, CardKind, CurveModel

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


@lru_cache(maxsize=4)
def fixed_policy(model: CurveModel) -> MulliganPolicy:
    """For the hands of every deck. Whether it keeps depends on no drop, as the proof needs."""
    dealt = hands_within(model.most_seen(HAND), HAND)
    kept = [_after_bottoming(model, dealt, cards) for cards in model.bottomed]
    keeps = [_keeps(model, hands, mulligans) for mulligans, hands in enumerate(kept)]
    return MulliganPolicy(dealt, np.array(keeps), np.array(kept))


def _keeps(model: CurveModel, hands: Hands, mulligans: int) -> NDArray[np.bool_]:
    (lands, fast, ramp), bottomed = model.sources(hands), model.bottomed[mulligans]
    if bottomed == MOST_BOTTOMED:
        return np.ones(len(hands), bool)
    with_ring = (fast > 0) & (lands >= 1) & (lands <= 5)
    if bottomed:
        return with_ring | (lands >= 2) & (lands <= 4)
    fewest = 3 if mulligans < model.free_mulligans else 2
    return with_ring | (lands >= fewest) & (lands + ramp <= 5)


def _after_bottoming(model: CurveModel, dealt: Hands, cards: int) -> Hands:
    hands, owed = dealt.copy(), np.full(len(dealt), cards, np.int8)

    def bottom(is_wanted: Callable[[CardKind], object], spare: Hands | int = HAND) -> None:
        for card in model.where(is_wanted):
            copies = np.clip(spare, 0, np.minimum(owed, hands[:, card]))
            hands[:, card] -= copies
            owed[:] -= copies
            spare = spare - copies

    lands, fast, ramp = model.sources(hands)
    bottom(lambda kind: kind.land, lands + fast - _IDEAL_LANDS)
    lands = model.held(hands, lambda kind: kind.land)
    bottom(lambda kind: kind.is_ramp, (ramp - 1) * ((ramp >= 3) | (lands >= _IDEAL_LANDS)))
    bottom(lambda kind: kind.is_drop and not kind.worth)
    bottom(lambda kind: kind.is_drop)
    bottom(lambda kind: kind.is_ramp)
    bottom(lambda kind: kind.is_fast)
    return hands
