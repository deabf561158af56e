"""All that a comparison keeps of the rows. It merges, so memory stays flat."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial, singledispatchmethod
from typing import Any, Self

import numpy as np

from ...core.arrays import Floats, Integers, Mask, distinct
from ...core.game import Game
from ...core.rows import MULLIGANED, Games, Outcomes, Rows
from ...core.tally import EVERYONE, Group, Tally
from ...errors import InputError, at_line, quoted
from ...evidence.factors import log_mean
from ...models.catalog import GWENT_MODELS, RULES
from ...models.model import Model, score_observations, score_records
from ...models.mulligans.likelihood.scoring import misfit
from ...models.statistics.hand_count import HandCount
from ...readers.options import ReadLog
from ..grouping import MAYBE_KEPT, check_groups, group_rows, refuse_missing_hands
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
    SEPARATED = auto()  # [model, model]: the rows that tell the two apart
    FORBIDDEN = auto()  # [model]: the games that it cannot produce


@dataclass
class Trail:
    """The log likelihoods after so many games; None once a row has no place in an order."""

    points: list[tuple[int, Floats]] | None = field(default_factory=list)

    def add(self, logs: Floats, games: Integers, ordered: bool) -> None:
        at = np.unique(np.linspace(0, len(games) - 1, min(len(games), _TRAIL_POINTS)).astype(int))
        points = zip(np.cumsum(games)[at].tolist(), np.cumsum(logs, axis=0)[at], strict=True)
        self.extend(Trail(list(points) if ordered else None))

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
    """trails, first_forbidden: for each group, and under EVERYONE for all the games.
    first_forbidden: by model, the file and line of the first row that it cannot produce.
    shortened: the games scored only in part, by the reason.
    """

    models: Sequence[Model]
    error_rate: float
    by: Sequence[str] = ()
    tally: Tally = field(default_factory=Tally)
    trails: dict[Group, Trail] = field(default_factory=partial(defaultdict, Trail))
    first_forbidden: dict[tuple[Group, int], tuple[str, int]] = field(default_factory=dict)
    shortened: Counter[str] = field(default_factory=Counter)
    log: ReadLog = field(default_factory=ReadLog)

    @singledispatchmethod
    def add(self, rows: Rows) -> None:
        raise _no_mulligans(rows)

    @add.register
    def _outcomes(self, rows: Outcomes) -> None:
        kind = type(rows.seen[0].statistic)
        if issubclass(kind, HandCount):
            self._check_hands(rows)
        logs = score_observations(rows.seen, self.models)[rows.cell]
        # A typo gives any outcome alike.
        mistyped = -np.log([float(seen.statistic._outcome_count) for seen in rows.seen])
        allowed, group = self._count(rows, logs, mistyped[rows.cell], lambda row: None)
        self.tally.add(kind, rows.seen, rows.cell[allowed], rows.counts[allowed], group)

    @add.register
    def _games(self, rows: Games) -> None:
        refuse_missing_hands(rows, "mulligans cannot be compared. Use `mulliganaudit audit`.")
        records = rows.records
        if any(game.entities is not None for game in rows.games):
            self.log.note(_PHYSICAL)
        scores = score_records(records, self.models)
        for reason, shortened in scores.shortened.items():
            self.shortened[reason] += int(rows.counts[shortened].sum())
        # A mistyped game is any model's. Spreading a typo over all conceivable games would leave
        # it so unlikely that one row could still decide a study.
        logs = scores.log_likelihoods
        allowed, group = self._count(rows, logs, log_mean(logs), rows.games.__getitem__)
        scored = records.take(allowed), scores.repeat_chances[allowed], rows.counts[allowed]
        count_what_came_back(self.tally, self.models, *scored, group)
        if allowed.any() and any(model.rule.guarantee != "none" for model in self.models):
            count_guaranteed(self.tally, scored[0], scored[2], group)

    def merge(self, other: Self) -> None:
        self.tally.merge(other.tally)
        check_groups(self.tally)
        for group, trail in other.trails.items():
            self.trails[group].extend(trail)
        self.first_forbidden = other.first_forbidden | self.first_forbidden
        self.shortened += other.shortened
        self.log.merge(other.log)

    def pooled(self) -> Self:
        tally = Tally()
        tally.merge(self.tally, [EVERYONE] * len(self.tally.groups))
        return replace(self, tally=tally)

    def of_group(self, group: Group) -> "Scored":
        own = Scored(self.models, self.error_rate, (), self.tally.of_group(group))
        own.trails[EVERYONE] = self.trails[group]
        for model in range(len(self.models)):
            if first := self.first_forbidden.get((group, model)):
                own.first_forbidden[EVERYONE, model] = first
        return own

    def total(self, view: View) -> Any:
        return self.tally.sums(view).sum(axis=0)

    def _check_hands(self, rows: Outcomes) -> None:
        if tuple(self.models) == GWENT_MODELS:
            raise _no_mulligans(rows)
        if np.any(rows.mulligans == MULLIGANED):
            self.log.warn("maybe-kept-hands", MAYBE_KEPT)

    def _count(self, rows: Rows, logs: Floats, mistyped: Floats, game_at: Any) -> tuple[Mask, Any]:
        """Returns the rows that some model allows, and their groups."""
        allowed = logs.max(axis=1) > -np.inf
        for row in np.flatnonzero(~allowed).tolist():
            self._leave_out(rows.file, int(rows.lines[row]), int(rows.counts[row]), game_at(row))
        rows, logs, mistyped = rows.take(allowed), logs[allowed], mistyped[allowed, None]
        tally, games = self.tally, rows.counts
        if not len(rows):
            return allowed, games
        group, finite = group_rows(tally, rows, self.by), np.maximum(logs, -1e300)
        tally.add_sums(View.GAMES, games, group)
        tally.add_sums(View.FORBIDDEN, np.isinf(logs) * games[:, None], group)
        tally.add_sums(View.SEPARATED, np.abs(finite[:, None] - finite[..., None]) > _SAME, group)
        members = {EVERYONE: np.arange(len(rows))} | (self._members(group) if self.by else {})
        for name, own in members.items():
            for model in np.flatnonzero(np.isinf(logs[own]).any(axis=0)).tolist():
                line = int(rows.lines[own[np.isinf(logs[own, model])][0]])
                self.first_forbidden.setdefault((name, model), (rows.file, line))
        if rate := self.error_rate:
            logs = np.logaddexp(logs + np.log1p(-rate), mistyped + np.log(rate))
        # What all models share is taken out, so that a million rows lose no precision.
        logs = (logs - logs.max(axis=1, keepdims=True)) * games[:, None]
        tally.add_sums(View.LOG_LIKELIHOODS, logs, group)
        for name, own in members.items():
            self.trails[name].add(logs[own], games[own], rows.ordered)
        return allowed, group

    def _members(self, group: Integers) -> dict[Group, Integers]:
        names, (firsts, which) = list(self.tally.groups), distinct([group])
        rows = np.split(np.argsort(which, kind="stable"), np.cumsum(np.bincount(which))[:-1])
        return {names[group[first]]: own for first, own in zip(firsts, rows, strict=True)}

    def _leave_out(self, file: str, line: int, count: int, game: Game | None) -> None:
        """A row that no model allows."""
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


def _no_mulligans(rows: Rows) -> InputError:
    return InputError(
        f"{rows.file} shows no mulligans to compare: it holds hands or whole shuffles. "
        "Use `mulliganaudit audit` for it, or for hand counts name ways to deal with --models."
    )
