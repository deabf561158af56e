"""Do the sources of the games (contributors, batches) differ, and does one stand out?

Each source has a tilt of its own, drawn around a common level with a half-normal scale. That
finds sources which all vary a little, and is slow to see one odd source among many. So the
evidence is the mean of two factors against "all alike": "all vary" and "exactly one differs".
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax

from ..counts import Tally
from .estimates import Chains, Estimate, Evidence, Floats, Grid, estimate_of, log_mean
from .parts import PAIR_SCALE, Parts, Summary
from .predictive import PredictiveCheck
from .sampling import Sampler

VARIATION_SCALE = 0.3  # of the half-normal prior, in standard deviations of one game
# Sources often vary in the mean or in the spread alone. One scale for both would then be too
# small for the first, and so would its intervals. These proportions are equally likely.
PROPORTIONS = np.array([[1, 0.3], [1, 1], [0.3, 1]])


@dataclass(frozen=True)
class SourcesFit:
    """between: the standard deviation of the sources' true means.
    log10_odd: for each source, the factor for "it alone differs" over "all alike".
    odd_chances: the chance that it alone differs, if the sources differ at all.
    """

    names: list[str]
    seen: Summary
    overall: Estimate
    between: Estimate
    means: list[Estimate]
    spreads: list[Estimate]
    log10_odd: Floats
    odd_chances: Floats
    evidence: Evidence
    check: PredictiveCheck
    chains: Chains


def fit_sources(tally: Tally, sampler: Sampler) -> SourcesFit:
    source, names = pd.factorize(tally.cells["group"])
    parts = Parts(tally, source)
    scales, log_masses = variation(parts)
    masses, log_varying = softmax(log_masses), logsumexp(log_masses)
    games, sums = (np.stack([own, own.sum(axis=0) - own], axis=1) for own in parts.statistics)
    log_odd = parts.splits(games, sums, PAIR_SCALE).log_marginals() - parts.log_alike
    log_stories = np.append(log_odd - np.log(len(names)), log_varying - parts.log_alike)
    log_factor = log_mean(np.array([log_mean(log_odd), log_stories[-1]]))

    drawn = parts.sample(masses, lambda chosen: parts.each_its_own(scales[chosen]), sampler)
    overall, _ = parts.moments(drawn.levels)
    means, spreads = parts.moments(drawn.tilts)
    between = parts.spread_of_means(drawn.levels.mean(axis=(0, 1)), scales)
    draws = {"overall": overall, "between": between[drawn.splits], "mean": means, "spread": spreads}
    labelled = dict.fromkeys(("mean", "spread"), ("source", list(names)))
    return SourcesFit(
        names=list(names),
        seen=parts.seen(),
        overall=estimate_of(overall),
        between=estimate_of(between, masses),
        means=list(map(estimate_of, np.moveaxis(means, -1, 0))),
        spreads=list(map(estimate_of, np.moveaxis(spreads, -1, 0))),
        log10_odd=log_odd / np.log(10),
        odd_chances=softmax(log_stories)[:-1],
        evidence=Evidence(log_factor / np.log(10), "all sources alike"),
        check=parts.check(iter(drawn.tilts.reshape(-1, *drawn.tilts.shape[2:])), sampler),
        chains=Chains(draws, drawn.statistics, labelled),
    )


def variation(parts: Parts) -> tuple[Floats, Floats]:
    """Scales [point, feature], and log masses that add up to the marginal likelihood."""

    def log_density(proportions: Floats, log_sizes: Floats) -> Floats:
        relative = np.exp(log_sizes) / VARIATION_SCALE
        log_prior = np.log(relative * np.sqrt(2 / np.pi) / len(PROPORTIONS)) - relative**2 / 2
        splits = parts.each_its_own(np.outer(np.exp(log_sizes), proportions))
        return splits.log_marginals() + log_prior

    # Below a thousandth of what the games can resolve, the prior has no mass worth counting.
    ends = np.log(VARIATION_SCALE * np.array([1e-3 / np.sqrt(parts.counts.games.sum()), 10]))
    grids = [
        Grid.over(partial(log_density, shape), ends[0], ends[1], nodes=41) for shape in PROPORTIONS
    ]
    scales = map(np.outer, (np.exp(grid.points) for grid in grids), PROPORTIONS)
    return np.concatenate(list(scales)), np.concatenate([grid.log_masses for grid in grids])
