"""Counts that were written down, such as repeats, against the exact law of the fair model."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..._core.arrays import Mask
from ..._core.evidence import log_mean
from ..._core.statistic import Observation, Statistic
from ..._core.tally import Counts, Tally
from ..._errors import InputError
from ..._evidence.alternatives import any_other, mix
from ..._evidence.histogram import Histogram
from ..._models.catalog import mistakes_of
from ..._models.model import Model, log_chance
from ..._statistics.repeats import Repeats
from .finding import Finding, Sign, Test, of_counts

_POOR_FIT = np.log(100)  # a mistake with this much evidence against it is not named


def kinds_in(tally: Tally) -> list[type[Statistic]]:
    """Each kind of statistic is counted under its class."""
    return [view for view in tally.views if isinstance(view, type) and tally[view]]


def test_of(kind: type[Statistic]) -> str:
    return Test.REPEATS if kind is Repeats else kind._heading.lower()


def histogram_under(model: Model, counts: Counts) -> Histogram:
    return Histogram.of(counts, lambda statistic: model._exact(statistic)._logs)


def log_chance_if_playable(seen: Observation, model: Model) -> float:
    with suppress(InputError):
        return log_chance(*seen, model)
    return np.nan


def written_finding(counts: Counts, fair: Model, ruled_out: Mask) -> Finding:
    """Any other law is one alternative, and the mulligan's mistakes together are another."""
    kind, mistakes = type(counts.seen[0].statistic), mistakes_of(fair)
    finding = of_counts(test_of(kind), histogram_under(fair, counts), Sign.COUNT, kind)
    own, *rivals = (
        counts.by_group([log_chance_if_playable(seen, model) for seen in counts.seen])
        for model in (fair, *mistakes)
    )
    playable = ~np.isnan(rivals)
    scores = np.where(playable, rivals, -np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.logaddexp.reduce(scores) - np.log(playable.sum(axis=0)) - own
        mixed = mix(finding.logs, np.broadcast_to(ratio[:, None], finding.logs.shape))
    logs = np.where((playable.any(axis=0) & ~ruled_out)[:, None], mixed, finding.logs)
    best = int(np.argmax(scores.sum(axis=1)))
    fits = scores[best].sum() > own.sum() and (
        log_mean(any_other(histogram_under(mistakes[best], counts))).sum() < _POOR_FIT
    )
    named = finding.suspecting(mistakes[best].name if fits else None)
    return replace(named, logs=logs, weight=finding.ran)
