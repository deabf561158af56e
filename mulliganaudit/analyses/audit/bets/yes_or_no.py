"""Hands of which a sheet says only whether they held any marked card."""

from functools import lru_cache

import numpy as np

from ....core.arrays import Floats
from ....core.tally import Tally
from ....evidence.histogram import Histogram
from ..chunk import Chunk, Dealt
from ..coverage import Shows, Stage
from ..settings import Settings
from .bet import Bet, Bounded, Effect, Finding, how_often
from .marking import Deal, any_other_law, count_deals, fair_logs


@lru_cache(maxsize=2**12)
def none_or_any(deal: Deal) -> Floats:
    """The log chances of a hand with no marked card, and of one with some."""
    logs = fair_logs(deal)
    return np.array([logs[0], np.logaddexp.reduce(logs[1:])])


class _HandsWithAny(Bet):
    def count(self, chunk: Chunk, tally: Tally) -> None:
        if (hands := chunk.games.hands_with_any) is not None:
            count_deals(tally, self.name, Dealt.of(chunk, hands))

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        if not (counts := tally[self.name]):
            return None
        return any_other_law(Histogram.of(counts, none_or_any, settings.error_rate), _effect)

    def bounded(self, tally: Tally, settings: Settings) -> list[Bounded]:
        counts = tally[self.name]
        return [Bounded(self.stage, Histogram.of(counts, none_or_any).events)] if counts else []


def _effect(histogram: Histogram) -> Effect:
    return Effect(f"The hand holds a marked card {how_often(*histogram.means())}", is_sure=True)


HANDS_WITH_ANY = _HandsWithAny("hands with any marked card", Stage.HAND, {Shows.OWN: 1})
BETS = [HANDS_WITH_ANY]
