"""The results of ``plan``."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ...readers.blank_sheet import Sheet, columns_of
from ...report.document import Document
from ...report.result import Result
from .fairness import Fairness
from .separation import Separation
from .words import fairness_document, separation_document


@dataclass(frozen=True, repr=False)
class Plan(Result):
    """games: how many to play; None if no number would do.
    power: the chance of a clear answer that was planned for.
    """

    games: int | None
    power: float
    _sheet: Sheet | None

    @property
    def sheet(self) -> str | None:
        """The blank sheet that was written, if one was asked for."""
        return self._sheet.path if self._sheet else None


@dataclass(frozen=True, repr=False)
class SeparationPlan(Plan):
    true_model: str
    bayes_factor: float
    _plan: Separation

    def _keys(self) -> Mapping[str, Any]:
        names = [rival.name for rival in self._plan.rivals]
        return {
            "games": self.games,
            "true_model": self.true_model,
            "bayes_factor": self.bayes_factor,
            "power": self.power,
            "rivals": {record.pop("rival"): record for record in self._records()},
            "inseparable": self._plan.inseparable,
            "better_scenarios": [
                asdict(better.scenario) | {"games": dict(zip(names, better.games, strict=True))}
                for better in self._plan.better
            ],
            "sheet": self.sheet,
        }

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"rival": rival.name, "games": rival.games, "games_if_rival_true": rival.games_if_true}
            | asdict(rival.scenario)
            for rival in self._plan.rivals
        ]

    def _document(self) -> Document:
        return separation_document(self._plan, self._sheet)


@dataclass(frozen=True, repr=False)
class FairnessPlan(Plan):
    record: str
    tolerance: float
    alpha: float
    _plan: Fairness

    def _keys(self) -> Mapping[str, Any]:
        names = ("games", "record", "tolerance", "alpha", "power", "sheet")
        return {name: getattr(self, name) for name in names} | columns_of(self._plan.statistic)

    def _records(self) -> list[dict[str, Any]]:
        return [{"tolerance": t, "games": n} for t, n in self._plan.games_by_tolerance.items()]

    def _document(self) -> Document:
        return fairness_document(self._plan, self._sheet)
