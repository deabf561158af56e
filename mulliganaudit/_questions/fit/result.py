"""The result of every fit, and the parts of its document that all fits share."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ..._reading.options import ReadLog
from ..._report.document import (
    BarChart,
    Block,
    Bullets,
    Caution,
    Conclusion,
    Document,
    Heading,
    Paragraph,
    Series,
    Table,
)
from ..._report.result import Result
from ..._report.words import counted
from ..reading_notes import skipped_blocks
from .models.convergence import FEWEST_EFFECTIVE_DRAWS, MOST_R_HAT, Convergence
from .models.estimates import TAILS, Estimate
from .words.shared import Story

POOR_FIT = 0.05
_SLIGHT_MISS = 0.005  # in an outcome's share; so little does not upset a comparison of parts


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Fit(Result):
    """parameters: each one's posterior mean and 95% interval.
    unidentified: the parameters that these games cannot settle.
    log10_bayes_factor: positive favours the fitted model over ``rival``, a simpler one.
    fit_p: the posterior predictive p; a small one says that the model misses something.
    converged: R-hat, effective sample size and divergences all passed, in every group too.
    findings: what only this kind of fit gives, such as the ``time`` of a change.
    inference_data: the draws, as ArviZ's ``InferenceData`` or, from ArviZ 1, a ``DataTree``.
    groups: a fit of each group of ``by``.
    """

    kind: str
    games: int
    skipped: int
    parameters: Mapping[str, Estimate]
    unidentified: tuple[str, ...]
    log10_bayes_factor: float
    rival: str
    fit_p: float
    converged: bool
    findings: Mapping[str, Any]
    inference_data: Any
    groups: Mapping[str, "Fit"] = field(default_factory=dict)
    _story: Story
    _convergence: Convergence
    _log: ReadLog

    def _keys(self) -> Mapping[str, Any]:
        evidence = self._story.evidence
        return {
            "kind": self.kind,
            "converged": self.converged,
            "games": self.games,
            "skipped": self.skipped,
            "parameters": {name: asdict(value) for name, value in self.parameters.items()},
            "unidentified": self.unidentified,
            "log10_bayes_factor": self.log10_bayes_factor,
            "rival": self.rival,
            "method": evidence.method,
            "standard_error": evidence.standard_error,
            "fit_p": self.fit_p,
            **self.findings,
            "diagnostics": asdict(self._convergence),
            "groups": {name: group._keys() for name, group in self.groups.items()},
        }

    def _records(self) -> list[dict[str, Any]]:
        own = [{"parameter": name, **asdict(value)} for name, value in self.parameters.items()]
        if not self.groups:
            return own
        by_group = {None: own} | {name: group._records() for name, group in self.groups.items()}
        return [{"group": name, **row} for name, rows in by_group.items() for row in rows]

    def _document(self) -> Document:
        story = self._story
        blocks: list[Block] = [*self._answer(), *map(Caution, self._log.warnings), *story.blocks]
        blocks += self._predictions()
        for name, group in self.groups.items():
            blocks += [Heading(f"Group {name or '(blank)'}"), *group._answer()]
        checks, (chains, draws, _) = self._convergence, story.check.replicates.shape
        sampled = (
            f"Hamiltonian Monte Carlo, {chains} chains of {draws:,} draws: R-hat at most "
            f"{checks.r_hat:.3f}, effective sample size at least "
            f"{checks.ess:,.0f}, {counted(checks.divergences, 'divergence')}."
        )
        assumed = Bullets([*story.assumptions, sampled, *self._log.notes])
        blocks += [Heading("Assumptions and method"), assumed, *skipped_blocks(self._log)]
        title = f"{story.title}: {counted(self.games, 'game')}"
        return Document(title if self.converged else f"Not converged. {title}", blocks)

    def _answer(self) -> list[Block]:
        """The conclusion, with all that must be read beside it."""
        story = self._story
        return [
            *self._unconverged(),
            Conclusion(story.conclusion),
            *map(Caution, [*story.cautions, *self._misfits()]),
        ]

    def _unconverged(self) -> list[Block]:
        checks = self._convergence
        if self.converged:
            return []
        if checks.reached:
            return [Caution("The fit of some group has not converged. That group says so below.")]
        return [
            Caution(
                f"This fit has not converged, so do not quote it. R-hat is {checks.r_hat:.3f} (at "
                f"most {MOST_R_HAT} passes), the effective sample size {checks.ess:,.0f} (at least "
                f"{FEWEST_EFFECTIVE_DRAWS}), with {counted(checks.divergences, 'divergence')} "
                "(none). Try more --draws, or another --seed."
            )
        ]

    def _misfits(self) -> list[str]:
        story, check = self._story, self._story.check
        if self.fit_p >= POOR_FIT:
            return []
        if check.parts_p is not None and check.parts_p < POOR_FIT / 2:
            return [f"{story.parts_misfit} (predictive {_p(self.fit_p)})."]
        seen, predicted = check.shares
        if check.parts_p is not None and np.abs(seen - predicted).max() < _SLIGHT_MISS:
            return []
        worst = np.argmax(np.abs(np.sqrt(seen) - np.sqrt(predicted)))
        return [
            f"The fitted model does not describe these games well (predictive {_p(self.fit_p)}), "
            f"so its intervals may be too narrow. The worst miss is {story.outcome.lower()} = "
            f"{story.outcomes[worst]}: {100 * seen[worst]:.3g}% of games, where it predicts "
            f"{100 * predicted[worst]:.3g}%."
        ]

    def _predictions(self) -> list[Block]:
        story, check = self._story, self._story.check
        predicted = check.replicates.mean(axis=(0, 1))
        low, high = np.quantile(check.replicates, TAILS, axis=(0, 1), method="nearest")
        rows = [
            [name, f"{seen:,}", f"{mean:,.1f}", f"{least:,} to {most:,}"]
            for name, seen, mean, least, most in zip(
                story.outcomes, check.observed, predicted, low, high, strict=True
            )
        ]
        verdict = "The counts are as close to the predictions as chance allows"
        if self.fit_p < POOR_FIT:
            verdict = "The counts stray further from the predictions than chance would take them"
        miss = np.ceil(10_000 * np.abs(np.subtract(*check.shares)).max()) / 100
        return [
            Heading("Does the model fit?"),
            Table([story.outcome, "Seen", "Predicted", "95% range"], rows),
            BarChart(
                title="Games seen, and games that the fitted model predicts",
                x_label=story.outcome,
                y_label="Games",
                categories=story.outcomes,
                bars=[Series("seen", check.observed.tolist())],
                points=[Series("predicted, 95% range", predicted, low, high)],
            ),
            Paragraph(
                f"{verdict} (predictive {_p(self.fit_p)}). No outcome's share is off by more than "
                f"{miss:.2f} percentage points."
            ),
        ]


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
