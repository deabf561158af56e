"""What the fits of sources and of a change share: games in parts, each with its tilt."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...._core.arrays import Integers
from ..counts import Tally
from .estimates import Floats
from .predictive import PredictiveCheck
from .sampling import CHAINS, Sampler
from .splits import Splits
from .tilts import FEATURES, Tilts

PAIR_DIFFERENCE = 0.5  # the prior standard deviation of one tilt less another
PAIR_SCALE = PAIR_DIFFERENCE / np.sqrt(2)
_SAMPLED_TALLIES = 400  # the work of one step of the sampler
_FEWEST_SAMPLED_SPLITS, _MOST_SAMPLED_SPLITS = 6, 60


@dataclass(frozen=True)
class Summary:
    """Each part's games, and the mean and standard deviation of their outcomes.

    Outcomes of other set-ups are carried over to the commonest, so that parts can be compared.
    """

    games: Integers
    means: Floats
    spreads: Floats


@dataclass(frozen=True)
class Drawn:
    """Every array starts [chain, draw]."""

    splits: Integers
    levels: Floats
    tilts: Floats
    statistics: dict[str, NDArray]


class Parts:
    def __init__(self, tally: Tally, part: Integers) -> None:
        self.counts = tally.counts(part)
        self._usual = Tilts.around(tally.usual_laws)
        self._commonest = self._usual.of(np.array([tally.commonest]))
        self._outcomes = np.arange(tally.laws.shape[-1])
        self.statistics = self._usual.summarise(self.counts)

    def splits(self, games: Floats, sums: Floats, scales: Floats | float) -> Splits:
        return Splits.of(self._usual, games, sums, scales)

    def each_its_own(self, scales: Floats) -> Splits:
        """A split for each row of ``scales`` [split, feature], in which no parts are joined."""
        games, sums = (np.broadcast_to(own, (len(scales), *own.shape)) for own in self.statistics)
        return self.splits(games, sums, scales)

    @cached_property
    def log_alike(self) -> float:
        """The marginal likelihood if every part has the same tilt."""
        games, sums = (own.sum(axis=0)[None, None] for own in self.statistics)
        return float(self.splits(games, sums, 0.0).log_marginals()[0])

    def sample(
        self, chances: Floats, splits_at: Callable[[Integers], Splits], sampler: Sampler
    ) -> Drawn:
        """Sample the tilts with the split summed out.

        Quadrature has already given each split its chance, so the sampler carries only evenly
        spaced quantiles of them, and its cost does not grow with their number.
        """
        tallies = splits_at(np.array([np.argmax(chances)])).likelihood.tallies
        count = np.clip(_SAMPLED_TALLIES // tallies, _FEWEST_SAMPLED_SPLITS, _MOST_SAMPLED_SPLITS)
        quantiles = np.searchsorted(np.cumsum(chances), (np.arange(count) + 0.5) / count)
        carried, copies = np.unique(quantiles, return_counts=True)
        splits = splits_at(carried)
        log_weights = np.log(copies) + splits.log_jacobians() - splits.log_marginals()

        def branches(point: Floats) -> tuple[Floats, Floats]:
            logs, gradients = splits.densities(point)
            return logs + log_weights, gradients

        points, chosen, statistics = sampler.sample_over(branches, splits.dimensions)
        return Drawn(carried[chosen], *splits.tilts(points, chosen), statistics)

    def check(self, drawn_tilts: Iterator[Floats], sampler: Sampler) -> PredictiveCheck:
        """``drawn_tilts`` are [part, feature], one a draw."""
        rows = self._usual.of(self.counts.setup)
        laws = (rows.tilted(tilts[self.counts.part])[0].T for tilts in drawn_tilts)
        return PredictiveCheck.of(self.counts, laws, CHAINS, sampler.random, rows.features.T)

    def moments(self, tilts: Floats) -> tuple[Floats, Floats]:
        """The mean and standard deviation of the outcome in the commonest set-up."""
        return self._moments(self._law(tilts))

    def spread_of_means(self, level: Floats, scales: Floats) -> Floats:
        """The standard deviation of the parts' means at each of the scales, to first order."""
        law = self._law(level)
        slopes = self._commonest.features[..., 0] @ (law * (self._outcomes - law @ self._outcomes))
        return np.linalg.norm(scales * slopes, axis=-1)

    def seen(self) -> Summary:
        games, sums = self.statistics
        totals = games.sum(axis=1)
        # These weights are not all positive, but they have the part's first two moments.
        features = sums / totals[:, None] @ self._commonest.features[..., 0]
        weights = self._law(np.zeros(FEATURES)) * (1 + features)
        return Summary(totals.astype(np.int64), *self._moments(weights))

    def _law(self, tilts: Floats) -> Floats:
        return self._commonest.tilted(tilts[..., None, :])[0][..., 0]

    def _moments(self, laws: Floats) -> tuple[Floats, Floats]:
        means = laws @ self._outcomes
        return means, np.sqrt(np.maximum(laws @ self._outcomes**2 - means**2, 0))
