"""All that a comparison keeps of the rows. It merges, so memory stays flat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, Self

import numpy as np

from ...core.arrays import Coded, Floats, Integers, Mask, distinct, take, totals
from ...core.games import Games
from ...core.records import Records
from ...core.statistic import Observation
from ...core.tally import EVERYONE, Group, Tally
from ...errors import InputError, at_line, quoted
from ...evidence.factors import log_mean
from ...models.catalog import GWENT_MODELS, RULES
from ...models.model import Model, score_observations, score_records
from ...models.mulligans.likelihood.scoring import misfit
from ...models.statistics.observed import with_mulligans_as_cards, written_down
from ...readers.options import ReadLog
from ..grouping import check_groups, group_rows, refuse_missing_hands
from .summaries import count_guaranteed, count_what_came_back

_SAME = 1e-9  # log likelihoods this close differ only by rounding
_TRAIL_POINTS = 200
_PHYSICAL = (
    "Games without a decklist were scored by their physical cards: another copy of a returned "
    "card counts as a different card."
)


class View(Enum):
    """Beside these, each kind of statistic is counted under its class."""

    GAMES = auto()
    LOG_LIKELIHOODS = auto()  # [model], less what all models share
    SEPARATED = auto()  # [model, model]: above 0 if some row tells the two apart
    FORBIDDEN = auto()  # [model]: the games that it cannot produce


@dataclass
class Trail:
    """The log likelihoods after so many games; None once a row has no place in an order."""

    points: list[tuple[int, Floats]] | None = field(default_factory=list)

    def add(self, logs: Floats, scored: Integers, games: Integers, ordered: bool) -> None:
        if not ordered:
            self.points = None
            return
        ends = np.unique(np.linspace(1, len(games), min(len(games), _TRAIL_POINTS)).astype(int))
        starts = np.append(0, ends[:-1])
        gains = [np.add.reduceat(own[scored] * games, starts) for own in logs.T]
        played = np.cumsum(np.add.reduceat(games, starts)).tolist()
        self.extend(Trail(list(zip(played, np.cumsum(gains, axis=1).T, strict=True))))

    def extend(self, later: "Trail") -> None:
        if self.points is None or later.points is None:
            self.points = None
            return
        played, so_far = self.points[-1] if self.points else (0, 0.0)
        self.points += [(played + games, so_far + logs) for games, logs in later.points]
        if len(self.points) > 2 * _TRAIL_POINTS:
            games = [games for games, _ in self.points]
            evenly = np.searchsorted(games, np.linspace(1, games[-1], _TRAIL_POINTS))
            self.points = [self.points[point] for point in np.unique(evenly)]


@dataclass
class Scored:
    """first_forbidden: by group, or EVERYONE, and model: the first row that it cannot produce.
    shortened: the games scored only in part, by the reason.
    """

    models: Sequence[Model]
    error_rate: float
    by: Sequence[str] = ()
    tally: Tally = field(default_factory=Tally)
    trail: Trail = field(default_factory=Trail)
    first_forbidden: dict[tuple[Group, int], tuple[str, int]] = field(default_factory=dict)
    shortened: Counter[str] = field(default_factory=Counter)
    log: ReadLog = field(default_factory=ReadLog)

    def add(self, games: Any) -> None:
        games = with_mulligans_as_cards(games)
        if games.whole_decks or games.misdeals is not None:
            raise _no_mulligans(games)
        if games.records is None:
            self._add_counts(games, written_down(games))
        else:
            self._add_records(games, games.records)

    def _add_counts(self, games: Games, seen: Coded[Observation]) -> None:
        if games.counted_hands and tuple(self.models) == GWENT_MODELS:
            raise _no_mulligans(games)
        logs = score_observations(seen.values, self.models)
        # A typo gives any outcome alike.
        mistyped = -np.log([float(each.statistic._outcome_count) for each in seen.values])
        rows, group = self._count(games, logs, mistyped, seen.codes)
        kind = type(seen.values[0].statistic)
        self.tally.add(kind, seen.values, seen.codes[rows], take(games.counts, rows), group)

    def _add_records(self, games: Games, records: Records) -> None:
        refuse_missing_hands(games, "mulligans cannot be compared. Use `mulliganaudit audit`.")
        if games.unlisted.any():
            self.log.note(_PHYSICAL)
        scores = score_records(records, self.models)
        for reason, shortened in scores.shortened.items():
            self.shortened[reason] += int(games.counts[shortened].sum())
        # A mistyped game is any model's. Spreading a typo over all conceivable games would leave
        # it so unlikely that one row could still decide a study.
        logs = scores.log_likelihoods
        rows, group = self._count(games, logs, log_mean(logs), np.arange(len(games)))
        records, counts = records.take(rows), games.counts[rows]
        if not len(records):
            return
        chances = scores.repeat_chances[rows]
        count_what_came_back(self.tally, self.models, records, chances, counts, group)
        if any(model.rule.guarantee != "none" for model in self.models):
            count_guaranteed(self.tally, records, counts, group)

    def merge(self, other: Self) -> None:
        self.tally.merge(other.tally)
        check_groups(self.tally)
        self.trail.extend(other.trail)
        self.first_forbidden = other.first_forbidden | self.first_forbidden
        self.shortened += other.shortened
        self.log.merge(other.log)

    def pooled(self) -> Self:
        return replace(self, tally=self.tally.pooled())

    def of_group(self, group: Group) -> "Scored":
        own = Scored(self.models, self.error_rate, (), self.tally.of_group(group))
        for model in range(len(self.models)):
            if first := self.first_forbidden.get((group, model)):
                own.first_forbidden[EVERYONE, model] = first
        return own

    def total(self, view: View) -> Any:
        return self.tally.sums(view).sum(axis=0)

    def _count(
        self, games: Games, logs: Floats, mistyped: Floats, scored: Integers
    ) -> tuple[Mask | slice, Integers]:
        """Returns the rows that some model allows, and their groups.

        ``logs`` is [score, model], and ``scored`` says which each game has.
        """
        rows: Mask | slice = slice(None)
        if not (allowed := logs.max(axis=1) > -np.inf).all():
            rows = allowed[scored]
            for row in np.flatnonzero(~rows).tolist():
                self._leave_out(games, row)
            games, scored = games.take(rows), (np.cumsum(allowed) - 1)[scored[rows]]
            logs, mistyped = logs[allowed], mistyped[allowed]
        if not len(games):
            return rows, games.counts
        tally, forbidden, finite = self.tally, np.isinf(logs), np.maximum(logs, -1e300)
        if rate := self.error_rate:
            logs = np.logaddexp(logs + np.log1p(-rate), mistyped[:, None] + np.log(rate))
        # What all models share is taken out, so that a million rows lose no precision.
        logs = logs - logs.max(axis=1, keepdims=True)
        group = group_rows(tally, games, self.by)
        firsts, alike = distinct([group, scored])
        played, score, own = totals(alike, len(firsts), games.counts), scored[firsts], group[firsts]
        separated = np.abs(finite[score, None] - finite[score, :, None]) > _SAME
        tally.add_sums(View.GAMES, played, own)
        tally.add_sums(View.FORBIDDEN, forbidden[score] * played[:, None], own)
        tally.add_sums(View.SEPARATED, separated, own)
        tally.add_sums(View.LOG_LIKELIHOODS, logs[score] * played[:, None], own)
        names = list(tally.groups)
        for model in np.flatnonzero(forbidden.any(axis=0)).tolist():
            for row in np.sort(firsts[forbidden[score, model]]).tolist():
                for name in (EVERYONE, names[group[row]]):
                    self.first_forbidden.setdefault((name, model), games.place(row))
        self.trail.add(logs, scored, games.counts, games.ordered)
        return rows, group

    def _leave_out(self, games: Games, row: int) -> None:
        """A row that no model allows."""
        (file, line), count = games.place(row), int(games.counts[row])
        game = None if games.records is None else games.game(row)
        problem = "no model in the comparison allows this game"
        if game and (reason := misfit(game, self.models[0].rule)):
            problem += f" ({reason})"
            own = RULES.get(game.rules or "")
            if own and not misfit(game, own):
                self.log.skip(file, line, f"it is a game of {quoted(own.name)}", count)
                return
        if not self.error_rate:
            remedy = "Correct it, choose other models, or allow for typos with --error-rate 0.01."
            raise at_line(file, line, f"{problem}. {remedy}")
        self.log.skip(file, line, problem, count)


def _no_mulligans(games: Games) -> InputError:
    return InputError(
        f"{games.file} shows no mulligans to compare: it holds hands or whole shuffles. "
        "Use `mulliganaudit audit` for it, or for hand counts name ways to deal with --models."
    )
