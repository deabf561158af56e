"""The mulligan rules that a goldfish format can use, and their faulty forms."""

from dataclasses import replace

from ..errors import InputError
from ..models.catalog import RuleLike, find_rule
from ..models.mulligans.families import mulligan_of
from ..models.mulligans.rules import RedrawRule


def redraw_rule(rule: RuleLike) -> RedrawRule:
    found = find_rule(rule)
    if not isinstance(found, RedrawRule) or found.penalty == "none":
        raise InputError(
            f"A goldfish format cannot use the rule {found.name}: it needs one that redraws the "
            "whole hand at the cost of a card, such as paris, vancouver or london."
        )
    if found.max_mulligans is not None or mulligan_of(found).has_guarantee:
        raise InputError(
            f"A goldfish format cannot use the rule {found.name}: it knows no limit on mulligans "
            "and no guarantee. Use paris, vancouver or london."
        )
    return found


def as_intended(rule: RedrawRule) -> RedrawRule:
    """The rule as its players believe it to work."""
    return replace(rule, rejected_to="shuffle", bottomed_to="bottom")


def is_faulty(rule: RedrawRule) -> bool:
    return as_intended(rule) != rule
