"""What a game's first mulligan dealt of the names that it sent back.

Nothing that the player chose later can bias these counts, so the fit of whole records is judged on
them. Nobody writes them down: they are worked out from the records.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np

from ...core.arrays import Integers, distinct
from ...core.law import Law
from ...core.marking import PLAYSET
from ...core.records import NO_CARD, Records, each_card, size_of
from ...core.statistic import Observation, Statistic
from ..model import Model, exact_law
from ..mulligans.likelihood.barring import Pattern, log_pattern_chance
from ..mulligans.rules import RedrawRule, SwapRule
from .repeats import Repeats


@dataclass(frozen=True)
class CameBack(Statistic):
    """Of ``sent_back`` cards, ``watched`` have scarce names, with ``copies`` in the library."""

    library: int
    sent_back: int
    watched: int
    copies: int
    dealt: int

    _heading = "Cards"

    @property
    def outcomes(self) -> range:
        return range(self.dealt + 1)

    @classmethod
    def seen_in(
        cls, records: Records, sent_back: Integers, dealt: Integers
    ) -> tuple[Sequence[Observation], Integers]:
        """The distinct observations, and which of them each game is."""
        scarce = (each_card(records.copies, sent_back) <= PLAYSET) & (sent_back != NO_CARD)
        watched = np.where(scarce | ~scarce.any(axis=1, keepdims=True), sent_back, NO_CARD)
        names, first = records.held(watched) > 0, records.hand(0)
        columns = np.array(
            [
                records.deck_size - size_of(first),
                size_of(sent_back),
                size_of(watched),
                (names * (records.copies - records.held(first))).sum(axis=1),
                size_of(dealt),
                each_card(names, dealt).sum(axis=1),
            ]
        )
        firsts, cell = distinct(columns)
        return [Observation(cls(*row[:-1]), row[-1]) for row in columns.T[firsts].tolist()], cell


class SecondHand(CameBack):
    _title = "Cards of the second hand with a scarce name from the first"


class FirstReplacements(CameBack):
    _title = "First replacements with a scarce returned name"


@exact_law.register
def _redraw_law(seen: SecondHand, model: Model) -> Law | None:
    if not isinstance(model.rule, RedrawRule) or not 0 < seen.dealt <= seen.library:
        return None
    if not model._mulligan.has_repeats:
        return None
    hand, further = seen.sent_back, (seen.copies,) + (0,) * (seen.watched - 1)
    return model._exact(Repeats(seen.library + hand, hand, seen.watched, seen.dealt, further))


@exact_law.register
def _swap_law(seen: FirstReplacements, model: Model) -> Law | None:
    rule, returned, watched = model.rule, seen.sent_back, seen.watched
    if not isinstance(rule, SwapRule) or seen.library < returned:
        return None
    if not model._mulligan.has_repeats:
        return None
    if rule.bars != "nothing" and watched < returned:  # the common names would be barred too
        return None
    library = seen.library - seen.copies, seen.copies
    sent_back = (1,) * watched + (0,) * (returned - watched)
    chances = []
    for back in seen.outcomes:
        pattern = Pattern(library, sent_back, (1,) * back + (0,) * (returned - back), ())
        chances.append(comb(returned, back) * np.exp(log_pattern_chance(rule, pattern)))
    return Law(seen.outcomes, np.array(chances))
