"""What one kind of fit has to say, and the parts of a document that all kinds share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ....report.document import (
    BarChart,
    Block,
    Caution,
    Conclusion,
    Heading,
    Paragraph,
    Series,
    Table,
)
from ....report.words import counted
from ..models.estimates import TAILS, Estimate, FitEvidence
from ..models.posterior import FEWEST_EFFECTIVE_DRAWS, MOST_R_HAT, Convergence, Posterior
from ..models.predictive import PredictiveCheck

POOR_FIT = 0.05
_SLIGHT_MISS = 0.005  # in an outcome's share; so little does not upset a comparison of parts


@dataclass(frozen=True, kw_only=True)
class FitReport:
    """outcome: what is counted in each game.
    hidden_outcome: the check has one more outcome, for the hands that were not logged.
    misfit, parts_misfit: what it may mean if the totals stray, or the periods or sources.
    """

    title: str
    conclusion: str
    cautions: Sequence[Caution]
    blocks: Sequence[Block]
    assumptions: Sequence[str]
    parameters: Mapping[str, Estimate]
    unidentified: Sequence[str] = ()
    findings: Mapping[str, Any]
    evidence: FitEvidence
    check: PredictiveCheck
    posterior: Posterior
    outcome: str
    hidden_outcome: bool = False
    misfit: str = ""
    parts_misfit: str = ""

    @property
    def outcomes(self) -> list[str]:
        numbers = [str(number) for number in range(len(self.check.observed))]
        return [*numbers[:-1], "rejected"] if self.hidden_outcome else numbers

    @property
    def misses(self) -> bool:
        """By enough to put its figures in doubt."""
        slight = self.check.parts_p is not None and self.check.largest_miss < _SLIGHT_MISS
        return self._parts_stray or (self.check.p < POOR_FIT and not slight)

    def answer(self) -> list[Block]:
        """The conclusion, with all that must be read before it and beside it."""
        blocks: list[Block] = [Conclusion(self.conclusion)]
        if self.misses:
            doubt = "What follows takes the model at its word, so do not quote its intervals."
            blocks = [Caution("poor-fit", f"{self._miss()} {doubt}"), Paragraph(self.conclusion)]
        elif self.check.p < POOR_FIT:
            slight = f"The fitted model misses these games ({self._p}), but too slightly to upset"
            blocks.insert(
                0, Caution("slight-misfit", f"{slight} a comparison. {self._largest_miss}")
            )
        return [*blocks, *self.cautions]

    def figures(self) -> list[Block]:
        if self.misses:
            return [*self._predictions(), Heading("If the model held"), *self.blocks]
        return [*self.blocks, *self._predictions()]

    def _miss(self) -> str:
        if self._parts_stray:
            return (
                f"The fitted model does not describe these games ({self._p}). {self.parts_misfit}"
            )
        seen, predicted = self.check.shares
        worst = np.argmax(np.abs(np.sqrt(seen) - np.sqrt(predicted)))
        return (
            f"The fitted model does not describe these games well ({self._p}). The worst miss is "
            f"{self.outcome} = {self.outcomes[worst]}: {100 * seen[worst]:.3g}% of games, where it "
            f"predicts {100 * predicted[worst]:.3g}%. {self.misfit}"
        ).rstrip()

    def _predictions(self) -> list[Block]:
        check, outcome = self.check, self.outcome.capitalize()
        predicted = check.replicates.mean(axis=(0, 1))
        low, high = np.quantile(check.replicates, TAILS, axis=(0, 1), method="nearest")
        rows = [
            [name, f"{seen:,}", f"{mean:,.1f}", f"{least:,} to {most:,}"]
            for name, seen, mean, least, most in zip(
                self.outcomes, check.observed, predicted, low, high, strict=True
            )
        ]
        verdict = "The counts are as close to the predictions as chance allows"
        if check.p < POOR_FIT:
            verdict = "The counts stray further from the predictions than chance would take them"
        return [
            Heading("Does the model fit?"),
            Table([outcome, "Seen", "Predicted", "95% range"], rows),
            BarChart(
                title="Games seen, and games that the fitted model predicts",
                x_label=outcome,
                y_label="Games",
                categories=self.outcomes,
                bars=[Series("seen", check.observed.tolist())],
                points=[Series("predicted, 95% range", predicted, low, high)],
            ),
            Paragraph(f"{verdict} ({self._p}). {self._largest_miss}"),
        ]

    @property
    def _parts_stray(self) -> bool:
        return self.check.parts_p is not None and self.check.parts_p < POOR_FIT / 2

    @property
    def _p(self) -> str:
        return f"predictive p {'< 0.001' if self.check.p < 0.001 else f'= {self.check.p:.3f}'}"

    @property
    def _largest_miss(self) -> str:
        points = np.ceil(10_000 * self.check.largest_miss) / 100
        return f"No outcome's share is off by more than {points:.2f} percentage points."


def unconverged(checks: Convergence) -> Caution:
    if checks.reached:
        return Caution(
            "not-converged", "The fit of some group has not converged. That group says so below."
        )
    return Caution(
        "not-converged",
        f"This fit has not converged, so do not quote it. R-hat is {checks.r_hat:.3f} (at most "
        f"{MOST_R_HAT} passes), the effective sample size {checks.ess:,.0f} (at least "
        f"{FEWEST_EFFECTIVE_DRAWS}), with {counted(checks.divergences, 'divergence')} (none). "
        "Try more --draws, or another --seed.",
    )


def about_sampling(posterior: Posterior, checks: Convergence) -> str:
    return (
        f"NUTS, {posterior.draws.sizes['chain']} chains of {posterior.draws.sizes['draw']:,} "
        f"draws: R-hat at most {checks.r_hat:.3f}, effective sample size at least "
        f"{checks.ess:,.0f}, {counted(checks.divergences, 'divergence')}."
    )
