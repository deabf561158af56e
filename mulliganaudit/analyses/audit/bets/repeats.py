"""Repeats and positions that were written down, against the exact law of the fair mulligan."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from ....core.arrays import Coded, Floats
from ....core.statistic import Observation, Statistic
from ....core.tally import Counts, Tally
from ....errors import InputError
from ....evidence.alternatives import any_other, mix
from ....evidence.factors import log_mean
from ....evidence.histogram import Histogram
from ....models.catalog import mistakes_of
from ....models.model import Model, log_chance
from ....models.statistics.positions import Positions
from ..chunk import Chunk
from ..coverage import Shows, Stage, Unjudged
from ..settings import Settings
from .bet import Bet, Bounded, Effect, Finding, any_of, how_often
from .marking import any_other_law, exactly, oddest_count

_POOR_FIT = np.log(100)  # a mistake with this much evidence against it is not named
_MOST_PATTERNS = 10_000  # of places, whose law is listed
_REPEATS = "repeats that were written down"


def repeats_of(chunk: Chunk) -> Coded[Observation]:
    assert chunk.games.outcomes is not None
    return chunk.games.outcomes.recoded(lambda seen: seen.statistic._as_count(seen.outcome))


def written_repeats(tally: Tally) -> Counts:
    return tally[_REPEATS]


def under(model: Model, counts: Counts, typos: float = 0) -> Histogram:
    return Histogram.of(counts, lambda statistic: model._exact(statistic)._logs, typos)


def log_chance_if_playable(seen: Observation, model: Model) -> float:
    with suppress(InputError):
        return log_chance(*seen, model)
    return np.nan


class _Repeats(Bet):
    """Any other law is one alternative, and the mulligan's mistakes together are another."""

    def count(self, chunk: Chunk, tally: Tally) -> None:
        if chunk.games.outcomes is not None:
            seen = chunk.derived(repeats_of)
            tally.add(_REPEATS, seen.values, seen.codes, chunk.games.counts, chunk.group)
            fair = chunk.settings.fair_mulligan
            fixed = seen.map(lambda each: not _can_vary(each.statistic, fair), bool)
            if fixed.any():
                view = Unjudged(Stage.MULLIGAN, "constant")
                tally.add_sums(view, chunk.games.counts * fixed, chunk.group)

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        if not (counts := tally[_REPEATS]):
            return None
        fair, mistakes = settings.fair_mulligan, mistakes_of(settings.fair_mulligan)
        histogram = under(fair, counts, settings.error_rate)
        own, *rivals = (
            counts.by_group([log_chance_if_playable(seen, model) for seen in counts.seen])
            for model in (fair, *mistakes)
        )
        playable = ~np.isnan(rivals)
        scores, logs = np.where(playable, rivals, -np.inf), any_other(histogram)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = np.logaddexp.reduce(scores) - np.log(playable.sum(axis=0)) - own
            mixed = mix(logs, np.broadcast_to(ratio[:, None], logs.shape))
        has_ratio = playable.any(axis=0) & np.isfinite(own) & (not settings.error_rate)

        def describe() -> Effect:
            best = int(np.argmax(scores[:, 0]))
            fits = scores[best, 0] > own[0]
            fits = fits and log_mean(any_other(under(mistakes[best], counts)))[0] < _POOR_FIT
            text = exactly(histogram, "games", "returned cards or their copies").text
            return Effect(text, mistakes[best].name if fits else None)

        return Finding(np.where(has_ratio[:, None], mixed, logs), describe, counts.by_group() > 0)

    def bounded(self, tally: Tally, settings: Settings) -> list[Bounded]:
        if not (counts := tally[_REPEATS]):
            return []
        fair = settings.fair_mulligan
        varies = np.array([_can_vary(each.statistic, fair) for each in counts.seen])
        counts = replace(counts, games=counts.games * varies[counts.cell])
        return [Bounded(Stage.MULLIGAN, under(fair, counts).events)]


@lru_cache(maxsize=2**12)
def _can_vary(statistic: Statistic, fair: Model) -> bool:
    """Under the fair model, or from it to one of its mistakes."""
    likeliest = Observation(statistic, int(fair._exact(statistic).probabilities.argmax()))
    return any(
        log_chance_if_playable(likeliest, each) < -1e-9 for each in (fair, *mistakes_of(fair))
    )


class _Places(Bet):
    """Each returned card's place by itself, from 0 for the top to one past those looked at."""

    def count(self, chunk: Chunk, tally: Tally) -> None:
        if (outcomes := chunk.games.outcomes) is None:
            return
        by_card: dict[int, list] = {}
        for code, (setting, places) in enumerate(outcomes.values):
            if isinstance(setting, Positions) and setting._outcome_count <= _MOST_PATTERNS:
                for card, place in enumerate(places):
                    seen = by_card.setdefault(card, [None] * len(outcomes.values))
                    seen[code] = setting, (place - 1) % (setting.top + 1)
        for card, seen in by_card.items():
            shown = np.array([each is not None for each in seen])[outcomes.codes]
            games = chunk.games.counts * shown
            tally.add((self.name, card), seen, outcomes.codes, games, chunk.group)

    def _histograms(self, tally: Tally, settings: Settings) -> dict[int, Histogram]:
        laws = partial(_place_logs, settings.fair_mulligan)
        return {
            card: Histogram.of(tally[self.name, card], partial(laws, card), settings.error_rate)
            for card in self.parts(tally)
            if tally[self.name, card]
        }

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        places = self._histograms(tally, settings).items()
        return any_of([any_other_law(histogram, _of_place, card) for card, histogram in places])

    def bounded(self, tally: Tally, settings: Settings) -> list[Bounded]:
        places = self._histograms(tally, settings).values()
        return [Bounded(Stage.MULLIGAN, each.events, jointly=False) for each in places]


def _place_logs(model: Model, card: int, positions: Positions) -> Floats:
    places = (np.array(positions.outcomes)[:, card] - 1) % (positions.top + 1)
    with np.errstate(divide="ignore"):
        return np.log(np.bincount(places, model._exact(positions).probabilities, positions.top + 1))


def _of_place(histogram: Histogram, card: int) -> Effect:
    at, seen, fair = oddest_count(histogram)
    is_deeper = at == histogram.log_laws.shape[1] - 1
    place = "deeper than those looked at" if is_deeper else f"in place {at + 1} from the top"
    return Effect(f"Returned card {card + 1} is {place} {how_often(seen, fair)}")


REPEATS = _Repeats("cards that come back", Stage.RETURNS, {Shows.OWN: 1})
PLACES = _Places("places of returned cards", Stage.RETURNS, {Shows.OWN: 1})
BETS = [REPEATS, PLACES]
