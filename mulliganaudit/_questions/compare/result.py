"""The result of ``compare``."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..._evidence.dirichlet import CONCENTRATIONS
from ..._reading.cells import label_order
from ..._reading.options import ReadLog
from ..._report.document import Document
from ..._report.result import Result
from .counting import ComparisonTally
from .standings import Standing, standings
from .summaries import Summary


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
    _standings: Sequence[Standing]
    _summaries: Sequence[Summary]
    _tally: ComparisonTally
    _log: ReadLog

    def _inseparable(self) -> list[tuple[Standing, Standing]]:
        """Pairs of models, not ruled out, under which every game is equally likely."""
        return [
            (one, other)
            for first, one in enumerate(self._standings)
            for second, other in enumerate(self._standings)
            if first < second and not (self._tally.separated[first, second] or one.ruled_out)
        ]

    def _keys(self) -> dict[str, Any]:
        keys = {
            "games": self.games,
            "skipped": self._log.skipped,
            "best": self.best,
            "best_fits": self.best_fits,
            "log10_bayes_factors": self.log10_bayes_factors,
            "models": {each.rule.name: _model_keys(each) for each in self._standings},
            "inseparable": [[one.rule.name, other.rule.name] for one, other in self._inseparable()],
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
                for summary in self._summaries
            ],
            "scenarios": [asdict(scenario) for scenario in self._tally.scenarios],
            "error_rate": self._tally.error_rate,
        }
        if self.groups:
            keys["groups"] = {name: group._keys() for name, group in self.groups.items()}
        return keys

    def _records(self) -> list[dict[str, Any]]:
        if self.groups:
            return [
                {"group": name} | self._tally.labels[name] | record
                for name, group in self.groups.items()
                for record in group._records()
            ]
        against_best = self.log10_bayes_factors.get(self.best or "", {})
        return [
            {
                "model": each.rule.name,
                "games": self.games,
                "prior": each.prior,
                "posterior": each.posterior,
                "log10_factor_of_best": against_best.get(each.rule.name, math.nan),
                "fit_p": each.fit_p,
                "log10_none_of_these": each.log10_none_of_these_mean,
                "ruled_out": each.ruled_out,
            }
            for each in self._standings
        ]

    def _document(self) -> Document:
        from .words.report import document_of

        return document_of(self)


def _model_keys(standing: Standing) -> dict[str, Any]:
    return {
        "prior": standing.prior,
        "posterior": standing.posterior,
        "fit_p": standing.fit_p,
        "fit_method": "exact" if standing.fit_is_exact else "simulated",
        "log10_none_of_these": standing.log10_none_of_these_mean,
        "log10_none_of_these_by_concentration": dict(
            zip(CONCENTRATIONS, standing.log10_none_of_these, strict=True)
        ),
        "ruled_out": standing.ruled_out,
        "impossible": standing.contradiction and asdict(standing.contradiction),
    }


def comparison_of(
    tally: ComparisonTally, priors: Sequence[float], log: ReadLog, seed: int
) -> Comparison:
    summaries = tally.summaries()
    judged = standings(tally, summaries, priors, seed)
    best = max((each for each in judged if each.posterior > 0), key=_posterior, default=None)
    return Comparison(
        tally.games,
        best.rule.name if best else None,
        bool(best and best.fits),
        {each.rule.name: each.posterior for each in judged},
        {
            one.rule.name: {
                other.rule.name: 0.0
                if other is one
                else one.log10_likelihood - other.log10_likelihood
                for other in judged
            }
            for one in judged
        },
        {
            name: comparison_of(tally.groups[name], priors, ReadLog(), seed)
            for name in sorted(tally.groups, key=label_order)
        },
        judged,
        summaries,
        tally,
        log,
    )


def _posterior(standing: Standing) -> float:
    return standing.posterior
