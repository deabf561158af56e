"""Hands that depend on the hand before, as under a pity timer.

Each hand is scored against its own fair law, and the bet on it is chosen by the last hand of its
group. That is known before the deal, so the factor is still a martingale.
"""

import numpy as np

from ....core.arrays import Floats, Integers, is_constant
from ....core.tally import Tally
from ....evidence.alternatives import SIZES, each_way
from ....evidence.factors import log_sum
from ....evidence.histogram import Histogram
from ..chunk import Chunk, Dealt
from ..coverage import Shows, Stage, called
from ..settings import Settings
from .bet import Bet, Effect, Finding
from .marking import against_fair, count_deals, that_can_vary

_RICHNESS = (-1, 1)  # of the last hand: poor, and rich
_HIGHER, _WIDER, _LOWER, _NARROWER, _WAYS = 0, 1, 2, 3, 5  # as in ``each_way``, and no change
# Better after a poor hand and worse after a rich one, where better is more lands or a better mix.
_PITIES = {(_HIGHER, _LOWER): 0.4, (_NARROWER, _WIDER): 0.25}
# The same change after both kinds of hand is no dependence, and other bets look for it.
_WEIGHTS = (1 - np.eye(_WAYS)) * (1 - sum(_PITIES.values())) / (_WAYS * (_WAYS - 1))
_WEIGHTS[tuple(np.transpose(list(_PITIES)))] += list(_PITIES.values())


def _richness(hand: tuple[int, int, int, int]) -> int:
    """-1, 0 or 1: under, at or over the whole number nearest to the mean."""
    cards, marked, dealt, hits = hand
    return int(np.sign(hits - (2 * dealt * marked + cards) // (2 * cards)))


class _LastHand(Bet):
    def count(self, chunk: Chunk, tally: Tally) -> None:
        if not (chunk.is_in_order and len(first := chunk.first)):
            return
        last = chunk.carried.get(self.name, np.zeros(0, np.int8))
        last = chunk.carried[self.name] = np.pad(last, (0, len(tally.groups) - len(last)))
        before = _before(first.coded_hands.map(_richness, np.int8), first.group, last)
        dealt = that_can_vary(Dealt.first_hands(first))
        for richness in _RICHNESS:
            after = dealt._replace(games=dealt.games * (before == richness))
            count_deals(tally, (self.name, richness), after)

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        found = {r: against_fair(tally, (self.name, r), settings.error_rate) for r in _RICHNESS}
        if not (after := {richness: each for richness, each in found.items() if each}):
            return None
        factors: Floats = np.zeros((2, len(tally.groups), _WAYS, len(SIZES)))
        for ways, richness in zip(factors, _RICHNESS, strict=True):
            ways[:, :-1] = each_way(after[richness]) if richness in after else 0
        logs = log_sum(factors[0][:, :, None] + factors[1][:, None], (1, 2), _WEIGHTS[..., None])
        ran = sum(tally[self.name, richness].by_group() for richness in after) > 0
        return Finding(logs, lambda: _effect(after, called(tally)), ran)


def _before(values: Integers, group: Integers, last: Integers) -> Integers:
    """For each row, the value of the row before it in its group. ``last`` is kept up to date."""
    if is_constant(group):
        before = np.append(last[group[0]], values[:-1])
        last[group[0]] = values[-1]
        return before
    order = np.argsort(group.astype(np.uint16), kind="stable")
    values, group, before = values[order], group[order], np.empty_like(values)
    begins = np.diff(group, prepend=-1) != 0
    before[order] = np.where(begins, last[group], np.roll(values, 1))
    last[group[np.roll(begins, -1)]] = values[np.roll(begins, -1)]
    return before


def _effect(after: dict[int, Histogram], what: str) -> Effect:
    kinds = {-1: f"short of {what}", 1: "rich in them"}
    moments = [histogram.moments()[:, 0] for histogram in after.values()]
    level, spread = moments[0] - moments[-1]
    if abs(spread) > abs(level):
        how = "nearer to" if spread < 0 else "further from"
        text = (
            f"A hand depends on the one before. After a hand {kinds[-1]}, the next is {how} the "
            f"average than after one {kinds[1]}."
        )
        return Effect(text, "pity-timer" if level > 0 or spread < 0 else None, is_sure=True)
    parts = [
        "after a hand {}, the next holds {:.2f} on average, where a fair deal gives {:.2f}".format(
            kinds[richness], *histogram.means()
        )
        for richness, histogram in after.items()
    ]
    text = f"A hand depends on the one before: {'; '.join(parts)}."
    return Effect(text, "pity-timer" if level > 0 else None, is_sure=True)


LAST_HAND = _LastHand(
    "hands given the last one", Stage.HAND, {Shows.CARDS: 1, Shows.COUNTS: 1 / 4}, is_indirect=True
)
BETS = [LAST_HAND]
