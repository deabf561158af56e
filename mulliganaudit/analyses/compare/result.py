"""The result of ``compare``."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

from ...evidence.dirichlet import CONCENTRATIONS
from ...report.document import Document
from ...report.result import Result
from ..grouping import name_of
from ..own_models.precision import simulated_games
from .standings import Ranking, Standing
from .words.report import document


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """games: how many were compared.
    best: the model with the highest posterior, the first listed of any that tie; None if all are
        ruled out.
    best_fits: false if that model fits poorly, or "none of these" beats it by more than 10.
    posteriors: each model's probability, supposing that one of them is true.
    log10_bayes_factors: ``[a][b]`` is positive where the games favour a over b.
    groups: the same comparison within each group of ``by``.
    """

    games: int
    best: str | None
    best_fits: bool
    posteriors: Mapping[str, float]
    log10_bayes_factors: Mapping[str, Mapping[str, float]]
    groups: Mapping[str, "Comparison"]
    _ranking: Ranking

    @classmethod
    def _of(cls, ranking: Ranking) -> Self:
        best, every = ranking.best, ranking.standings
        return cls(
            ranking.games,
            best.name if best else None,
            ranking.best_fits,
            {each.name: each.posterior for each in every},
            {one.name: {other.name: one.lead_over(other) for other in every} for one in every},
            {name_of(group): cls._of(own) for group, own in ranking.groups.items()},
            ranking,
        )

    def _keys(self) -> dict[str, Any]:
        ranking = self._ranking
        keys = {
            "games": self.games,
            "skipped": ranking.scored.log.skipped,
            "best": self.best,
            "best_fits": self.best_fits,
            "log10_bayes_factors": self.log10_bayes_factors,
            "models": {each.name: _model_keys(each) for each in ranking.standings},
            "inseparable": [[one.name, other.name] for one, other in ranking.inseparable()],
            "summaries": [
                {
                    "name": summary.name,
                    "outcomes": summary.outcomes,
                    "observed": summary.observed.round().astype(int),
                    "expected": {
                        name: summary.expected_overall(at)
                        for at, name in enumerate(self.posteriors)
                    },
                }
                for summary in ranking.summaries
            ],
            "scenarios": [asdict(scenario) for scenario in ranking.settings],
            "error_rate": ranking.scored.error_rate,
        }
        if self.groups:
            keys["groups"] = {name: group._keys() for name, group in self.groups.items()}
        return keys

    def _records(self) -> list[dict[str, Any]]:
        if self.groups:
            return [
                {"group": name_of(group), **dict(zip(self._ranking.scored.by, group, strict=True))}
                | record
                for group in self._ranking.groups
                for record in self.groups[name_of(group)]._records()
            ]
        against_best = self.log10_bayes_factors.get(self.best or "", {})
        return [
            {
                "model": each.name,
                "games": self.games,
                "prior": each.prior,
                "posterior": each.posterior,
                "log10_factor_of_best": against_best.get(each.name, math.nan),
                "fit_p": each.fit_p,
                "log10_none_of_these": each.none_of_these.log10,
                "ruled_out": each.ruled_out,
            }
            for each in self._ranking.standings
        ]

    def _document(self) -> Document:
        return document(self._ranking)


def _model_keys(standing: Standing) -> dict[str, Any]:
    return {
        "method": "simulated" if simulated_games(standing.model) else "exact",
        "simulated_games": simulated_games(standing.model) or None,
        "log10_standard_error": standing.log10_error,
        "prior": standing.prior,
        "posterior": standing.posterior,
        "fit_p": standing.fit_p,
        "fit_method": "exact" if standing.fit_is_exact else "simulated",
        "log10_none_of_these": standing.none_of_these.log10,
        "log10_none_of_these_by_concentration": dict(
            zip(CONCENTRATIONS, standing.none_of_these.logs / math.log(10), strict=True)
        ),
        "ruled_out": standing.ruled_out,
        "impossible": standing.contradiction and asdict(standing.contradiction),
    }
