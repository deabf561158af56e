"""The rules of a curve format that a user may change, each checked."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ...errors import InputError, between, whole_number
from ...limits import MAX_CURVE_TURNS
from ...models.mulligans.rules import RedrawRule
from ..inputs import true_or_false
from .model import DEAREST, DEAREST_SOURCE, HAND, CurveModel, Kind

_MOST_FREE_MULLIGANS = 3


def settings_of(model: CurveModel) -> tuple[str, ...]:
    """Each but the first few needs a card to apply to."""
    applies = {
        "commander": model.commanders,
        "partner": model.commanders,
        "rock_cost": len(model.where(lambda kind: kind.is_ramp)) == 1,
        "sol_ring": model.always and model.always.is_fast,
        "six_drop_worth": model.where(_is_six_drop),
    }
    return ("mulligan", "rules", "on_the_draw", "turns", *filter(applies.get, applies))


def changed(model: CurveModel, settings: Mapping[str, object]) -> CurveModel:
    first, second = model.commanders[:1], model.commanders[1:]
    for setting, value in settings.items():
        match setting:
            case "commander":
                first = (commander_cost(value),)
            case "partner":
                second = (commander_cost(value),)
            case "turns":
                turns = whole_number("The number of turns", value, 1, MAX_CURVE_TURNS)
                model = replace(model, turns=turns)
            case "on_the_draw":
                model = replace(model, seats=(true_or_false(setting, value),))
            case "sol_ring":
                model = model if true_or_false(setting, value) else replace(model, always=None)
            case "rock_cost":
                cost = whole_number("The cost of a rock", value, 1, DEAREST_SOURCE)
                model = _with_kinds(model, lambda kind: kind.is_ramp, cost=cost)
            case "six_drop_worth":
                worth = between("The worth of a six-drop", value, 0, 100)
                model = _with_kinds(model, _is_six_drop, worth=worth)
    # A second commander takes a card's place in the deck.
    joined = len(first + second) - len(model.commanders) if model.commanders else 0
    return replace(model, commanders=first + second, deck_size=model.deck_size - joined)


def commander_cost(value: object) -> int:
    return whole_number("The commander's cost", value, 1, DEAREST)


def london(rule: RedrawRule) -> RedrawRule:
    is_london = (rule.hand, rule.penalty, rule.scry) == (HAND, "bottom", False)
    if not is_london or rule.free_mulligans > _MOST_FREE_MULLIGANS:
        raise InputError(
            f"A curve format needs a London mulligan of {HAND} cards with at most "
            f"{_MOST_FREE_MULLIGANS} free ones. Use london, commander, or a fault of either."
        )
    return rule


def _is_six_drop(kind: Kind) -> bool:
    return kind.is_drop and kind.cost == 6


def _with_kinds(model: CurveModel, is_meant: Callable[[Kind], bool], **changes: Any) -> CurveModel:
    listed = (replace(kind, **changes) if is_meant(kind) else kind for kind in model.listed)
    return replace(model, listed=tuple(listed))
