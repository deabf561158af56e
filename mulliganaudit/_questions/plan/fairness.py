"""The plan for an audit to call a fair client fair."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np

from ..._core.arrays import Floats
from ..._errors import InputError, unknown
from ..._evidence.bounds import games_for_bound
from ..._models.catalog import FULL_SHUFFLE, LONDON
from ..._models.model import Model
from ..._reading.blank_sheet import Settings, scenario_settings
from ..._report.document import (
    Bullets,
    Conclusion,
    Document,
    Heading,
    LineChart,
    Series,
    Table,
)
from ..._statistics.hand_count import HandCount
from ..._statistics.repeats import Repeats
from .result import Plan

_RECORDS = {
    "shuffles": "whole shuffles or whole games",
    "hand-counts": "hand counts",
    "repeats": "repeat counts",
}
_REPEAT_SETTINGS = {"returned", "top", "copies", "watch"}
_OTHER_TOLERANCES = (0.1, 0.05, 0.025, 0.01)


@dataclass(frozen=True)
class _Study:
    """families: the fair chances of the events that the audit's bound covers."""

    families: list[Floats]
    covers: str
    assumed: str
    settings: Settings


@dataclass(frozen=True, kw_only=True, repr=False)
class FairnessPlan(Plan):
    record: str
    tolerance: float
    alpha: float
    _study: _Study
    _games_by_tolerance: Mapping[float, int]

    def _keys(self) -> Mapping[str, Any]:
        names = ("games", "record", "tolerance", "alpha", "power", "sheet")
        return {name: getattr(self, name) for name in names} | dict(self._study.settings)

    def _records(self) -> list[dict[str, Any]]:
        return [{"tolerance": t, "games": games} for t, games in self._games_by_tolerance.items()]

    def _sheet(self) -> tuple[str, Sequence[tuple[Settings, int]]]:
        if self.record == "shuffles":
            raise InputError("A sheet is for hand-counts or repeats. Choose one with --record.")
        result = "repeats" if self.record == "repeats" else "hits"
        return result, [(self._study.settings, self.games or 0)]

    def _document(self) -> Document:
        by_tolerance = self._games_by_tolerance
        what_to_write = {
            "repeats": "Under repeats, write how many cards looked at have a returned card's name.",
            "hand-counts": "Under hits, write the marked cards in the first hand, kept or not.",
        }
        return Document(
            "Games to play",
            [
                Conclusion(
                    f"Record about {self.games:,} games as {_RECORDS[self.record]}. If the client "
                    f"is fair, the chance is then {self.power * 100:g}% that an audit says so, "
                    f"with {self._study.covers} within {self.tolerance * 100:g} percentage points "
                    "of fair."
                ),
                Table(
                    ["Tolerance", "Games"], [[f"{t:g}", f"{n:,}"] for t, n in by_tolerance.items()]
                ),
                LineChart(
                    title="The error that a fair client's games still allow",
                    x_label="Games",
                    y_label="Percentage points",
                    x=list(by_tolerance.values()),
                    lines=[Series("Tolerance reached", [100 * t for t in by_tolerance])],
                    log_x=True,
                ),
                *self._about_sheet(what_to_write.get(self.record, ""), "audit"),
                Heading("Assumptions"),
                Bullets(
                    [
                        f"Each game has {self._study.assumed}.",
                        f"The audit is run at alpha {self.alpha:g}, on one group of games.",
                        "Rejected hands are logged too. Kept hands alone can never show fairness.",
                        "The number comes from simulated studies, and is good to a few percent.",
                        "A faulty client usually shows much sooner, and you may look at any time.",
                    ]
                ),
            ],
        )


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
) -> FairnessPlan:
    """Without a ``record``, the flags that were given say which is meant."""
    about_repeats = bool(settings.keys() & _REPEAT_SETTINGS)
    if record is None:
        counted = by_hand or in_deck is not None
        record = "repeats" if about_repeats else "hand-counts" if counted else "shuffles"
    if record not in _RECORDS:
        raise unknown("record", record, _RECORDS)
    if in_deck is not None if record == "repeats" else about_repeats:
        raise InputError(
            "--returned, --top, --copies and --watch go with a record of repeats, and --in-deck "
            "with the others. Leave out those that do not apply."
        )
    if record == "repeats":
        study = _repeats(model or FULL_SHUFFLE, settings)
    else:
        study = _hands(
            model or Model._of(LONDON), record == "shuffles", settings | {"in_deck": in_deck}
        )
    games = {
        each: games_for_bound(study.families, alpha=alpha, tolerance=each, power=power, seed=seed)
        for each in sorted({tolerance, *_OTHER_TOLERANCES}, reverse=True)
    }
    return FairnessPlan(
        games=games[tolerance],
        power=power,
        record=record,
        tolerance=tolerance,
        alpha=alpha,
        _study=study,
        _games_by_tolerance=games,
    )


def _repeats(model: Model, settings: dict[str, Any]) -> _Study:
    repeats = Repeats._usual(model.rule, **settings)
    return _Study(
        [model.law(repeats).probabilities],
        "the chance of each number of repeats",
        f"{repeats}, and {model.name} counts as fair",
        scenario_settings(repeats),
    )


def _hands(model: Model, every_card: bool, settings: dict[str, Any]) -> _Study:
    count = HandCount._usual(model.rule, **settings)
    size, in_deck, hand = astuple(count)
    families = [model.law(count).probabilities]
    covers = "the chance of each number of marked cards in the hand"
    if every_card:
        families.append(np.full(size, hand / size))
        covers += ", and each card's chance to be in it,"
    assumed = f"a deck of {size} with {in_deck} marked cards, such as lands, and a hand of {hand}"
    return _Study(families, covers, assumed, asdict(count))
