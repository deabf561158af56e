"""Hands from a source that lists only those that were kept.

Under any keep policy, a first hand is kept with lands in a given set at most as often as it is
dealt. Each alternative raises the odds of one set, and a rejected hand is a miss, so a mulligan can
only lower a factor. That takes the number of rejected hands.
"""

import numpy as np

from ....core.games import NOT_SAID
from ....core.statistic import HIDDEN
from ....core.tally import Tally
from ....evidence.alternatives import mix, too_often
from ..chunk import COMMANDER_DECKS, Chunk, Dealt
from ..coverage import GUARANTEED, LIST_START, Shows, Stage, marked_cards
from ..settings import Settings
from .bet import Bet, Effect, Finding, shares
from .marking import against_fair, count_deals

NO_TOTAL = "kept hands from files that do not say how many hands were rejected"


class _KeptHands(Bet):
    def count(self, chunk: Chunk, tally: Tally) -> None:
        if not (
            chunk.has_hands
            and (kept := chunk.kept & (chunk.is_marked | (not chunk.guaranteed))).any()
        ):
            return
        games, hands, dealt = chunk.games, chunk.hands, chunk.hand_dealt
        said = (games.mulligans != NOT_SAID) | (hands.hits == HIDDEN)
        rejected = (hands.hits == HIDDEN) | (hands.dealt != dealt) | games.lacks_hands
        rejected |= games.hands_listed > 1
        # A smaller hand or a bottomed card shows a mulligan, unless the first one is free.
        is_free = chunk.models.map(lambda model: model and model._mulligan.leaves_no_trace, bool)
        tells = kept & (said | (rejected & ~is_free & ~np.isin(hands.cards, COMMANDER_DECKS)))
        telling = chunk.carried.setdefault(self.name, set())
        telling.update(games.files.take(tells).values)
        has_total = games.files.map(telling.__contains__, bool)
        tally.add_sums(NO_TOTAL, games.counts * (kept & ~has_total), chunk.group)
        hands = hands._replace(
            dealt=np.minimum(dealt, hands.cards), hits=np.where(rejected, HIDDEN, hands.hits)
        )
        own = kept & has_total
        count_deals(tally, self.name, Dealt.of(chunk.take(own), hands.take(own), chunk.guarantee))

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        if not (histogram := against_fair(tally, self.name, settings.error_rate)):
            return None
        counts = np.arange(histogram.log_laws.shape[1])
        offsets = counts - (histogram.chances @ counts).round(9)[:, None]  # a mean of 3 is 3
        central = [np.abs(offsets) <= reach for reach in (0.5, 1, 1.5)]
        outer = [side * offsets > beyond for side in (1, -1) for beyond in (0, 1, 2)]
        factors = [too_often(histogram, chosen) for chosen in (*central, *outer)]

        def describe() -> Effect:
            kept, dealt = histogram.shares()
            count = int(np.argmax(kept - dealt))
            seen, fair = shares(kept[count], dealt[count])
            what = marked_cards(tally).replace(LIST_START, "basic lands or marked cards")
            text = (
                f"In {seen} of all games the first hand was kept with exactly {count} of the "
                f"{what}, and a fair shuffle deals that only {fair} of the time."
            )
            is_central = np.argmax(np.max(factors, (1, 2))) < len(central)
            smoothed = is_central and not tally[GUARANTEED]
            return Effect(text, "hand-smoothing" if smoothed else None, is_sure=True)

        return Finding(mix(*factors), describe, tally[self.name].by_group() > 0)


KEPT_HANDS = _KeptHands("kept hands", Stage.HAND, {Shows.KEPT: 1})
BETS = [KEPT_HANDS]
