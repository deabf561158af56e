"""The plan for an audit to call a fair client fair."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.statistic import Statistic
from ...errors import InputError, unknown
from ...evidence.bounds import games_for_bound
from ...models.catalog import FULL_SHUFFLE, LONDON
from ...models.model import Model
from ...models.statistics.hand_count import HandCount
from ...models.statistics.repeats import Repeats

_RECORDS = ("shuffles", "hand-counts", "repeats")
_REPEAT_SETTINGS = {"returned", "top", "copies", "watch"}
_OTHER_TOLERANCES = (0.1, 0.05, 0.025, 0.01)


@dataclass(frozen=True)
class Fairness:
    record: str
    model: Model
    statistic: Statistic
    tolerance: float
    alpha: float
    power: float
    games_by_tolerance: Mapping[float, int]

    @property
    def games(self) -> int:
        return self.games_by_tolerance[self.tolerance]


def plan_fairness(
    model: Model | None,
    settings: dict[str, Any],
    *,
    in_deck: int | None,
    record: str | None,
    by_hand: bool,
    tolerance: float,
    alpha: float,
    power: float,
    seed: int,
) -> Fairness:
    """Without a ``record``, the flags that were given say which is meant."""
    about_repeats = bool(settings.keys() & _REPEAT_SETTINGS)
    guaranteed = model is not None and model.rule.guarantee != "none"
    if guaranteed and record == "shuffles":
        raise InputError("Whole shuffles are not audited under a guarantee. Record hand-counts.")
    if record is None:
        counted = by_hand or in_deck is not None or guaranteed
        record = "repeats" if about_repeats else "hand-counts" if counted else "shuffles"
    if record not in _RECORDS:
        raise unknown("record", record, _RECORDS)
    if in_deck is not None if record == "repeats" else about_repeats:
        raise InputError(
            "--returned, --top, --copies and --watch go with a record of repeats, and --in-deck "
            "with the others. Leave out those that do not apply."
        )
    statistic: Any
    if record == "repeats":
        model = model or FULL_SHUFFLE
        statistic = Repeats._usual(model.rule, **settings)
    else:
        model = model or Model._of(LONDON)
        statistic = HandCount._usual(model.rule, **settings, in_deck=in_deck)
    # The fair chances of the events that the audit's bound covers.
    families = [model.law(statistic).probabilities]
    if record == "shuffles":
        families.append(np.full(statistic.deck_size, statistic.hand / statistic.deck_size))
    games = {
        each: games_for_bound(families, alpha=alpha, tolerance=each, power=power, seed=seed)
        for each in sorted({tolerance, *_OTHER_TOLERANCES}, reverse=True)
    }
    return Fairness(record, model, statistic, tolerance, alpha, power, games)
