"""The chance to find cards, over every opening hand."""

from dataclasses import dataclass

from ....errors import InputError
from ..library import Counts, stack
from ..rules import RedrawRule, SwapRule
from .seeker import Redrawer, Search, Swapper

_ROUNDING = 1e-12
_MOST_QUICK_PIECES = 3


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


def has_quick_best(search: Search) -> bool:
    """Whether the best policy is cheap enough to work out unasked."""
    cuts = isinstance(search.rule, RedrawRule) and search.rule.rejected_to == "cut"
    return sum(search.needed) <= _MOST_QUICK_PIECES and search.rule.hand <= 10 and not cuts


def check_room(search: Search) -> None:
    size, rule = search.deck_size, search.rule
    if sum(search.copies) > size:
        raise InputError(f"{sum(search.copies)} wanted cards do not fit in a deck of {size}.")
    if rule.hand + search.draws > size:
        raise InputError(f"A deck of {size} cannot supply a hand and {search.draws} draws.")
    if isinstance(rule, RedrawRule):
        return
    # Under barring, a returned piece takes its other copies out of the replacements.
    barred = sum(search.copies) if rule.bars == "name" else 0
    if search.most and rule.hand + search.most + barred > size:
        raise InputError(
            f"A deck of {size} may run out of replacements for {search.most} returned cards. "
            "Lower --max-return."
        )
