"""Did the behaviour change once, and when?

"No change" has half the prior. The other half is spread evenly over the gaps between periods,
with one tilt before the gap and another after it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from ...._core.arrays import Integers
from ..counts import Tally
from .estimates import Chains, Estimate, Evidence, Floats, estimate_of, log_mean
from .parts import PAIR_SCALE, Parts, Summary
from .predictive import PredictiveCheck
from .sampling import Sampler
from .splits import Splits

PRIOR_WIDTHS = (0.2, 1.0, 3.0)  # the prior on the size of a change, and two to set beside it


@dataclass(frozen=True)
class ChangeFit:
    """gap_chances: given a change, that it came after each period but the last.
    log10_by_width: the Bayes factor under each of ``PRIOR_WIDTHS``.
    """

    seen: Summary
    gap_chances: Floats
    parameters: dict[str, Estimate]
    log10_by_width: dict[float, float]
    evidence: Evidence
    check: PredictiveCheck
    chains: Chains


def fit_change(tally: Tally, period: Integers, sampler: Sampler) -> ChangeFit:
    """``period`` numbers each cell's period from 0, in order of time."""
    parts = Parts(tally, period)
    periods = np.arange(period.max() + 1)
    gaps = periods[:-1]
    log_factors = {width: log_gap_factors(parts, width) for width in PRIOR_WIDTHS}
    log10_by_width = {width: log_mean(logs) / np.log(10) for width, logs in log_factors.items()}

    # "No change" comes last, as a split whose two sides are alike.
    chances = softmax(np.append(log_factors[1.0] - np.log(len(gaps)), 0))
    after, scales = np.append(gaps, 0), np.append(np.full(len(gaps), PAIR_SCALE), 0)
    drawn = parts.sample(
        chances, lambda chosen: _cut(parts, after[chosen], scales[chosen, None]), sampler
    )
    means, spreads = parts.moments(drawn.tilts)
    draws = {
        f"{name}_{side}": values[..., index]
        for name, values in (("mean", means), ("spread", spreads))
        for index, side in enumerate(("before", "after"))
    }
    by_period = (
        sides[(periods > gap).astype(int)]
        for sides, gap in zip(drawn.tilts.reshape(-1, 2, 2), after[drawn.splits].flat, strict=True)
    )
    periods_before = np.where(drawn.splits < len(gaps), drawn.splits + 1, 0)
    return ChangeFit(
        seen=parts.seen(),
        gap_chances=softmax(log_factors[1.0]),
        parameters={name: estimate_of(values) for name, values in draws.items()},
        log10_by_width=log10_by_width,
        evidence=Evidence(log10_by_width[1.0], "no change"),
        check=parts.check(by_period, sampler),
        chains=Chains(draws | {"periods_before": periods_before}, drawn.statistics),
    )


def log_gap_factors(parts: Parts, width: float = 1.0) -> Floats:
    """For a change after each period but the last, over no change."""
    gaps = np.arange(len(parts.counts.part_starts) - 1)
    return _cut(parts, gaps, width * PAIR_SCALE).log_marginals() - parts.log_alike


def _cut(parts: Parts, after: Integers, scales: Floats | float) -> Splits:
    running = (np.cumsum(values, axis=0) for values in parts.statistics)
    games, sums = (np.stack([up_to[after], up_to[-1] - up_to[after]], axis=1) for up_to in running)
    return parts.splits(games, sums, scales)
