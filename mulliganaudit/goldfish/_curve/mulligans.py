"""A mulligan policy as a table over the hands dealt, and the article's fixed policy."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .._multisets import listing, of_size
from .model import DEAREST, HAND, LAND, MOST_BOTTOMED, ROCK, SOL_RING, CurveModel, Hands

_IDEAL_LANDS = 3


@dataclass(frozen=True, eq=False)
class MulliganPolicy:
    """By mulligans taken and row of ``dealt_hands``: whether to keep, and the cards then held."""

    keeps: NDArray[np.bool_]
    kept: Hands


def dealt_hands(model: CurveModel) -> Hands:
    """Every hand of seven that some deck can deal."""
    cards = len(model.kinds)
    hands = listing(cards, HAND)[of_size(cards, HAND)]
    return hands[model.held(hands, SOL_RING) <= 1]


@lru_cache(maxsize=8)
def fixed_policy(model: CurveModel) -> MulliganPolicy:
    """Whether it keeps depends on no drop, which the proof relies on."""
    dealt = dealt_hands(model)
    kept = [_after_bottoming(model, dealt, cards) for cards in model.bottomed]
    keeps = [_keeps(model, hands, mulligans) for mulligans, hands in enumerate(kept)]
    return MulliganPolicy(np.array(keeps), np.array(kept))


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
