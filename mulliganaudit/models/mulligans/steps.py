"""The steps of a swap, spelled out once. The exact laws, the likelihoods and the odds follow them.

A step is an action and the cards that it is about. Each caller has its own way to stand for a
card. The simulator does not use these steps, so that it can check them.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import TypeVar

from .rules import SwapRule

_Card = TypeVar("_Card")


class Action(Enum):
    BAR = auto()  # from now on these cannot be replacements
    PUT_BACK = auto()
    REPLACE = auto()  # draw a replacement for each
    PUT_BACK_ASIDE = auto()  # these go back together with any skipped cards that were set aside
    SHUFFLE = auto()


Steps = list[tuple[Action, Sequence[_Card]]]


def before_replacing(rule: SwapRule, batch: Sequence[_Card]) -> Steps[_Card]:
    barring = [(Action.BAR, batch)] * (rule.bars != "nothing")
    return barring + [(Action.PUT_BACK, batch)] * (rule.put_back == "before-draw")


def after_replacing(rule: SwapRule, batch: Sequence[_Card]) -> Steps[_Card]:
    return [(Action.PUT_BACK, batch)] * (rule.put_back == "after-draw")


def last_steps(rule: SwapRule, returned: Sequence[_Card]) -> Steps[_Card]:
    aside = returned if rule.put_back == "at-end" else returned[:0]
    return [(Action.PUT_BACK_ASIDE, aside)] + [(Action.SHUFFLE, aside[:0])] * rule.final_shuffle


def swap_steps(rule: SwapRule, returned: Sequence[_Card]) -> Steps[_Card]:
    """The whole swap, once it is known which cards the player returns."""
    size = 1 if rule.one_at_a_time else max(len(returned), 1)
    steps: Steps[_Card] = []
    for start in range(0, len(returned), size):
        batch = returned[start : start + size]
        steps += [*before_replacing(rule, batch), (Action.REPLACE, batch)]
        steps += after_replacing(rule, batch)
    return steps + last_steps(rule, returned)


def ends_shuffled(rule: SwapRule) -> bool:
    """Whether the library ends up uniform, whichever barred cards were met while drawing."""
    leaves_no_run = rule.skipped == "aside" and rule.returned_to != "bottom"
    shuffles_last = rule.returned_to == "shuffle" and rule.put_back != "before-draw"
    return rule.final_shuffle or leaves_no_run or shuffles_last
