"""Counts that were written down, such as repeats, against the exact law of the fair model."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from ...core.arrays import Floats, Integers
from ...core.rows import Outcomes
from ...core.statistic import Observation, Statistic
from ...core.tally import Counts, Tally
from ...errors import InputError
from ...evidence.alternatives import any_other, mix
from ...evidence.bounds import Events
from ...evidence.factors import log_mean
from ...evidence.histogram import Histogram
from ...models.catalog import mistakes_of
from ...models.model import Model, log_chance
from ...models.statistics.positions import Positions
from ...models.statistics.repeats import Repeats
from ...models.statistics.scenario import Scenario
from .finding import Finding, Sign, Stage, Test, any_of, of_counts
from .seen import Seen
from .views import Place

_POOR_FIT = np.log(100)  # a mistake with this much evidence against it is not named
_MOST_PATTERNS = 10_000  # of places, whose law is listed


def kinds_in(tally: Tally) -> list[type[Statistic]]:
    """Each kind of statistic is counted under its class."""
    return [view for view in tally.views if isinstance(view, type) and tally[view]]


def test_of(kind: type[Statistic]) -> str:
    return Test.REPEATS if kind is Repeats else kind._heading.lower()


def written_games(tally: Tally, stage: Stage) -> Integers:
    games = (tally[kind].by_group() for kind in kinds_in(tally) if _stage_of(kind) is stage)
    return sum(games, np.zeros(len(tally.groups), np.int64))


def _stage_of(kind: type[Statistic]) -> Stage:
    return Stage.MULLIGAN if issubclass(kind, Scenario) else Stage.HAND


def histogram_under(model: Model, counts: Counts, typos: float = 0) -> Histogram:
    return Histogram.of(counts, lambda statistic: model._exact(statistic)._logs, typos)


def count_places(tally: Tally, rows: Outcomes, group: Integers) -> None:
    """Each returned card's place by itself, from 0 for the top to one past those looked at."""
    listed = [
        s if isinstance(s, Positions) and s._outcome_count <= _MOST_PATTERNS else None
        for s, _ in rows.seen
    ]
    for card in range(max((each.returned for each in listed if each), default=0)):
        seen = [
            Observation(each, (places[card] - 1) % (each.top + 1))
            if each and card < each.returned
            else None
            for each, (_, places) in zip(listed, rows.seen, strict=True)
        ]
        shown = np.array([each is not None for each in seen])[rows.cell]
        tally.add(Place(card), seen, rows.cell, rows.counts * shown, group)


def _places(seen: Seen) -> dict[Place, Histogram]:
    tally, settings = seen.tally, seen.settings
    return {
        view: Histogram.of(
            tally[view],
            partial(_place_logs, settings.fair_mulligan, view.card),
            settings.error_rate,
        )
        for view in tally.views
        if isinstance(view, Place) and tally[view]
    }


def _place_logs(model: Model, card: int, positions: Positions) -> Floats:
    places = (np.array(positions.outcomes)[:, card] - 1) % (positions.top + 1)
    with np.errstate(divide="ignore"):
        return np.log(np.bincount(places, model._exact(positions).probabilities, positions.top + 1))


def written_findings(seen: Seen, stage: Stage) -> list[Finding]:
    kinds = [kind for kind in kinds_in(seen.tally) if _stage_of(kind) is stage]
    findings = [_written_finding(seen.tally[kind], seen) for kind in kinds]
    if stage is Stage.MULLIGAN and (places := _places(seen)):
        views = [of_counts(Test.PLACES, each, Sign.PLACE, view) for view, each in places.items()]
        finding = any_of(Test.PLACES, views).suspecting(None)
        findings.append(replace(finding, weight=finding.ran))
    return findings


def written_events(seen: Seen, stage: Stage) -> list[Events]:
    """Of the counts that a fault could move."""
    fair, families = seen.settings.fair_mulligan, []
    for kind in (kind for kind in kinds_in(seen.tally) if _stage_of(kind) is stage):
        counts = seen.tally[kind]
        varies = np.array([_can_vary(each.statistic, fair) for each in counts.seen])
        families.append(
            histogram_under(fair, replace(counts, games=counts.games * varies[counts.cell])).events
        )
    return families


def place_events(seen: Seen) -> list[Events]:
    return [each.events for each in _places(seen).values()]


@lru_cache(maxsize=2**12)
def _can_vary(statistic: Statistic, fair: Model) -> bool:
    """Under the fair model, or from it to one of its mistakes."""
    likeliest = Observation(statistic, int(fair._exact(statistic).probabilities.argmax()))
    return any(
        log_chance_if_playable(likeliest, each) < -1e-9 for each in (fair, *mistakes_of(fair))
    )


def log_chance_if_playable(seen: Observation, model: Model) -> float:
    with suppress(InputError):
        return log_chance(*seen, model)
    return np.nan


def _written_finding(counts: Counts, audited: Seen) -> Finding:
    """Any other law is one alternative, and the mulligan's mistakes together are another."""
    fair, typos = audited.settings.fair_mulligan, audited.settings.error_rate
    kind, mistakes = type(counts.seen[0].statistic), mistakes_of(fair)
    finding = of_counts(test_of(kind), histogram_under(fair, counts, typos), Sign.COUNT, kind)
    own, *rivals = (
        counts.by_group([log_chance_if_playable(seen, model) for seen in counts.seen])
        for model in (fair, *mistakes)
    )
    playable = ~np.isnan(rivals)
    scores = np.where(playable, rivals, -np.inf)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.logaddexp.reduce(scores) - np.log(playable.sum(axis=0)) - own
        mixed = mix(finding.logs, np.broadcast_to(ratio[:, None], finding.logs.shape))
    at_its_word = ~audited.among(audited.ruled_out) & (not typos)
    logs = np.where((playable.any(axis=0) & at_its_word)[:, None], mixed, finding.logs)
    best = int(np.argmax(scores.sum(axis=1)))
    fits = scores[best].sum() > own.sum() and (
        log_mean(any_other(histogram_under(mistakes[best], counts))).sum() < _POOR_FIT
    )
    named = finding.suspecting(mistakes[best].name if fits else None)
    return replace(named, logs=logs, weight=finding.ran)
