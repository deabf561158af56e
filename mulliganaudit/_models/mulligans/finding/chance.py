"""The exact chance to find a card or a combination, with mulligans and draws."""

from dataclasses import dataclass

from ..library import Counts, stack
from ..rules import SwapRule
from .redrawing import Redrawer
from .seeker import Search
from .swapping import Swapper

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Choice:
    """An opening hand that the best policy plays differently from keeping the pieces.

    Counts are of each wanted card, then of the others. A redraw returns all or nothing.
    """

    hand: Counts
    chance: float
    returned: Counts
    gain: float


def chance_to_find(search: Search) -> tuple[float, list[Choice]]:
    rule = search.rule
    seeker = Swapper(search, rule) if isinstance(rule, SwapRule) else Redrawer(search, rule)
    probability, choices, shown = 0.0, [], seeker.other + 1
    for hand, library, chance in stack(seeker.deck).deals(rule.hand, seeker.kinds):
        options = seeker.first_options(hand, library)
        value, returned = max(options, key=lambda option: option[0])
        probability += chance * value
        if (gain := value - options[0][0]) > _ROUNDING:
            choices.append(Choice(hand[:shown], chance, returned[:shown], gain))
    return min(probability, 1.0), choices
