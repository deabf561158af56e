"""Named summaries of the games, with what each model expects of them. Fit is judged on these."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Integers
from ...core.game import WATCHED_DRAWS
from ...core.records import NO_CARD, Records, each_card, size_of
from ...core.statistic import Observation, Statistic
from ...core.tally import Tally
from ...models.model import Model
from ...models.mulligans.likelihood.guaranteed import deal_counts, marked_in
from ...models.statistics.came_back import FirstReplacements, SecondHand
from ...models.statistics.hand_count import HandCount

Games = Mapping[Observation, int]

_MOST_SEPARATE_SETTINGS = 4
_MOST_PATTERNS = 600
_NEARLY_ALL = 0.95
_DRAWS = "Draws that repeat the name of a returned or bottomed card"


class _FirstHand(HandCount):
    """As worked out from a record, and not written down."""

    _column = None
    _title = "Marked cards in the first hand"


_FROM_RECORDS = (_FirstHand, SecondHand, FirstReplacements)


@dataclass(frozen=True)
class Summary:
    """``judged`` and ``expected`` are [model, outcome], over the games that a model can score.

    Games with different laws are pooled. A pooled tally varies less than the multinomial with the
    same means, so testing it against that multinomial errs towards saying that the model fits.
    """

    name: str
    heading: str
    outcomes: tuple[str, ...]
    observed: Floats
    judged: Floats
    expected: Floats
    trust: Floats | None = None  # [model]: the simulated games that its pooled law is worth

    @classmethod
    def of(cls, name: str, games: Games, models: Sequence[Model]) -> "Summary":
        statistics = list(dict.fromkeys(seen.statistic for seen in games))
        outcomes = max((statistic.outcomes for statistic in statistics), key=len)
        counts = {statistic: np.zeros(len(outcomes)) for statistic in statistics}
        for (statistic, outcome), seen in games.items():
            counts[statistic][outcomes.index(outcome)] += seen
        judged, expected = np.zeros((2, len(models), len(outcomes)))
        doubt = np.zeros(len(models))
        for statistic, own in counts.items():
            for at, model in enumerate(models):
                if law := model._exact_or_none(statistic):
                    judged[at] += own
                    expected[at, : len(law.outcomes)] += own.sum() * law.probabilities
                    doubt[at] += own.sum() ** 2 / law._trust
        labels = tuple(",".join(map(str, np.atleast_1d(outcome))) for outcome in outcomes)
        observed = np.sum(list(counts.values()), axis=0)
        with np.errstate(divide="ignore"):
            trust = observed.sum() ** 2 / doubt
        return cls(name, statistics[0]._heading, labels, observed, judged, expected, trust)

    def expected_overall(self, model: int) -> Floats:
        """To stand beside ``observed``; NaN unless the model can score nearly all the games."""
        scored = self.expected[model].sum() / self.observed.sum()
        return self.expected[model] / (scored if scored >= _NEARLY_ALL else np.nan)


def count_what_came_back(
    tally: Tally,
    models: Sequence[Model],
    records: Records,
    chances: Floats,
    games: Integers,
    group: Integers,
) -> None:
    """In the cards that the first mulligan dealt, and in the first draws.

    ``chances`` is [game, model, draw]: that of a repeat, given all before it.
    """
    if (rows := records.hands > 1).any():
        some = records.take(rows)
        seen = SecondHand.seen_in(some, some.hand(0), some.hand(1))
        tally.add(SecondHand, *seen, games[rows], group[rows])
    paces = {model._mulligan.one_at_a_time for model in models} - {None}
    batch = slice(1 if paces == {True} else None)
    returned, replacements = records.returned[:, batch], records.replacements[:, batch]
    rows = (size_of(replacements) >= size_of(returned)) & (size_of(returned) > 0) & ~rows
    if len(paces) == 1 and rows.any():
        seen = FirstReplacements.seen_in(records.take(rows), returned[rows], replacements[rows])
        tally.add(FirstReplacements, *seen, games[rows], group[rows])

    draws, repeat = records.draws[:, :WATCHED_DRAWS], np.zeros_like(chances[:, :1])
    watched = records.held(records.returned) + records.held(records.bottomed) > 0
    repeat[:, 0, : draws.shape[1]] = each_card(watched, draws) & (draws != NO_CARD)
    scored = np.isfinite(chances) * (games * watched.any(axis=1))[:, None, None]
    # [game, row, draw]: as seen; as each model judged it; as each expected it.
    weights = np.hstack([scored.max(axis=1, keepdims=True), scored, scored])
    repeats = np.hstack([repeat.repeat(1 + len(models), 1), np.nan_to_num(chances).clip(0, 1)])
    tally.add_sums(_DRAWS, np.stack([weights * repeats, weights * (1 - repeats)], axis=-1), group)


def count_guaranteed(tally: Tally, records: Records, games: Integers, group: Integers) -> None:
    """The marked cards of first hands, which is where ways to keep a guarantee differ."""
    deals = deal_counts(records.copies, records.hand(0), marked_in(records)).coded()
    seen = [Observation(_FirstHand(*deal), hits) for *deal, hits in deals.values]
    tally.add(_FirstHand, seen, deals.codes, games, group)


def written_games(tally: Tally) -> dict[Observation, int]:
    """Those of which a statistic was written down."""
    kinds = [view for view in tally.views if isinstance(view, type) and view not in _FROM_RECORDS]
    return {seen: games for kind in kinds for seen, games in tally[kind].pooled().items()}


def as_counts(games: Games) -> Counter[Observation]:
    counts: Counter[Observation] = Counter()
    for (statistic, outcome), seen in games.items():
        counts[statistic._as_count(outcome)] += seen
    return counts


def summaries(tally: Tally, models: Sequence[Model]) -> list[Summary]:
    """Of a tally with one group."""
    written, found = written_games(tally), []
    for title, games in _by_title(counts := as_counts(written)):
        settings = sorted({seen.statistic for seen in games}, key=str)
        parts = {f"{title} with {each}": _under(each, games) for each in settings}
        for name, part in (
            parts if 1 < len(parts) <= _MOST_SEPARATE_SETTINGS else {title: games}
        ).items():
            found.append(Summary.of(name, part, models))
    patterns = {seen: games for seen, games in written.items() if seen not in counts}
    for title, games in _by_title(patterns)[:_MOST_SEPARATE_SETTINGS]:
        if next(iter(games)).statistic._outcome_count <= _MOST_PATTERNS:
            found.append(Summary.of(title, games, models))
    # A summary with one possible outcome can only be contradicted, which is reported anyway.
    of_records = _of_records(tally, models)
    return found + [each for each in of_records if np.count_nonzero(each.expected.sum(axis=0)) > 1]


def _of_records(tally: Tally, models: Sequence[Model]) -> Iterator[Summary]:
    for kind in _FROM_RECORDS:
        if tally[kind]:
            yield Summary.of(str(kind._title), tally[kind].pooled(), models)
    if (draws := tally.sums(_DRAWS)[0]).any():
        labels = [
            f"Draw {n + 1}: {what}" for n in range(WATCHED_DRAWS) for what in ("repeat", "other")
        ]
        (observed,), judged, expected = np.split(
            draws.reshape(len(draws), -1), [1, 1 + len(models)]
        )
        yield Summary(_DRAWS, "Draw", tuple(labels), observed, judged, expected)


def _by_title(games: Games) -> list[tuple[str, Games]]:
    titled: dict[str, dict[Observation, int]] = defaultdict(dict)
    for seen, count in games.items():
        titled[seen.statistic._title][seen] = count
    return sorted(titled.items())


def _under(statistic: Statistic, games: Games) -> Games:
    return {seen: count for seen, count in games.items() if seen.statistic == statistic}
