"""The posterior predictive check: would the fitted model produce counts like these?"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ....core.arrays import Floats, Integers
from ..counts import Counts
from .posterior import Posterior, observed


@dataclass(frozen=True)
class PredictiveCheck:
    """Each p is the share of replicated studies that stray as far from the fit as this one.

    observed, replicates: games by outcome, the latter for each chain and draw.
    totals_p: on those totals, by the Freeman-Tukey distance, which rare outcomes do not inflate.
    parts_p: on each period's or source's own mean and spread, where the model has such parts.
    """

    observed: Integers
    replicates: Integers
    totals_p: float
    parts_p: float | None

    @classmethod
    def of(
        cls,
        posterior: Posterior,
        random: np.random.Generator,
        parts: tuple[Counts, Floats] | None = None,
    ) -> Self:
        """``parts``: the rows' parts, and their features [row, outcome, feature]."""
        counts, expression = observed(posterior.model)
        games, seen = counts.sum(axis=1), counts.sum(axis=0)
        replicates, totals_stray, parts_stray = [], [], []
        for laws in posterior.each(expression):
            laws = laws.clip(0, 1)  # rounding
            expected, replicate = games[:, None] * laws, random.multinomial(games, laws)
            replicates.append(replicate.sum(axis=0))
            roots = np.sqrt([replicates[-1], seen]) - np.sqrt(expected.sum(axis=0))
            totals_stray.append(np.square(roots).sum(axis=1))
            if parts:
                residuals = np.array([replicate, counts]) - expected
                parts_stray.append(_parts_distances(residuals, laws, *parts))
        return cls(
            seen,
            np.reshape(replicates, (posterior.draws.sizes["chain"], -1, len(seen))),
            _share_as_far(totals_stray),
            _share_as_far(parts_stray) if parts else None,
        )

    @property
    def shares(self) -> tuple[Floats, Floats]:
        """Of each outcome: seen, and predicted."""
        games = self.observed.sum()
        return self.observed / games, self.replicates.mean(axis=(0, 1)) / games

    @property
    def largest_miss(self) -> float:
        return float(np.abs(np.subtract(*self.shares)).max())

    @property
    def p(self) -> float:
        """Of the worse check, allowing for there being two."""
        if self.parts_p is None:
            return self.totals_p
        return 1 - (1 - min(self.totals_p, self.parts_p)) ** 2


def _parts_distances(residuals: Floats, laws: Floats, counts: Counts, features: Floats) -> Floats:
    """For each study in ``residuals``, chi-square over each part's sums of the features."""
    means = np.einsum("ro,rof->rf", laws, features)
    variances = np.einsum("ro,rof,rof->rf", laws, features, features) - means**2
    variances = np.add.reduceat(counts.games.sum(axis=1)[:, None] * variances, counts.part_starts)
    sums = np.add.reduceat(np.einsum("sro,rof->srf", residuals, features), counts.part_starts, 1)
    return (sums**2 / np.maximum(variances, 1e-9)).sum(axis=(1, 2))


def _share_as_far(distances: list[Floats]) -> float:
    replicated, observed = np.transpose(distances)
    return float((np.sum(replicated >= observed - 1e-9) + 1) / (len(distances) + 1))
