"""All that a comparison keeps of the rows. Tallies merge, so memory stays flat."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..._core.rows import Games, Positions, Repeats, Rows
from ..._errors import InputError, at_line, quoted
from ..._evidence.likelihoods import row_log_likelihoods
from ..._limits import MAX_GROUPS
from ..._models.catalog import RULES
from ..._models.mulligans.rules import Rule
from ..._reading.options import ReadLog
from ..._statistics.positions import Places, count_patterns
from ..._statistics.repeats import Scenario
from .summaries import GameSummaries, Summary, of_positions, of_repeats

Floats = NDArray[np.float64]

_SAME = 1e-9  # log likelihoods this close differ only by rounding
_PATH_POINTS = 200


@dataclass(frozen=True)
class Contradiction:
    """The first row that a model forbids, and how many games it forbids in all."""

    file: str
    line: int
    games: int


class ComparisonTally:
    def __init__(self, models: Sequence[Rule], error_rate: float, by: Sequence[str] = ()) -> None:
        self.models, self.error_rate, self.by = tuple(models), error_rate, tuple(by)
        self.games = 0
        self.log_likelihoods = np.zeros(len(models))
        self.separated = np.zeros((len(models), len(models)), bool)  # by at least one row
        self.contradictions: dict[int, Contradiction] = {}
        self.repeats: Counter[tuple[Scenario, int]] = Counter()
        self.positions: Counter[tuple[Scenario, Places]] = Counter()
        self.records = GameSummaries(models)
        self.shortened: Counter[str] = Counter()
        self.log = ReadLog()
        self.groups: dict[str, ComparisonTally] = {}
        self.labels: dict[str, dict[str, str]] = {}  # each group's value in each column
        # The log likelihoods after so many games; None once a row has no place in an order.
        self.path: list[tuple[int, Floats]] | None = []

    def add(self, rows: Rows) -> None:
        if not isinstance(rows, Repeats | Positions | Games):
            raise InputError(
                f"{rows.file} shows no mulligans to compare: it holds hands or whole shuffles. "
                "Use `mulliganaudit audit` for it."
            )
        logs, chances = self._score(rows)
        allowed = logs.max(axis=1) > -np.inf
        if not allowed.all():
            for row in np.flatnonzero(~allowed).tolist():
                self._leave_out(rows, row)
            rows, logs, chances = rows.take(allowed), logs[allowed], chances[allowed]
        if len(rows):
            self._count(rows, logs, chances)
        for name, members in rows.members(self.by).items() if self.by else ():
            self._group(name)._count(rows.take(members), logs[members], chances[members])
            self.labels[name] = {column: rows.labels[column][members[0]] for column in self.by}

    def merge(self, other: Self) -> None:
        self._extend_path(other.path)
        self.games += other.games
        self.log_likelihoods += other.log_likelihoods
        self.separated |= other.separated
        for model, contradiction in other.contradictions.items():
            self._contradict(model, contradiction)
        self.repeats += other.repeats
        self.positions += other.positions
        self.records.merge(other.records)
        self.shortened += other.shortened
        self.log.merge(other.log)
        self.labels |= other.labels
        for name, group in other.groups.items():
            self._group(name).merge(group)

    def summaries(self) -> list[Summary]:
        repeats = self.repeats.copy()
        for (scenario, places), games in self.positions.items():
            repeats[scenario, sum(map(bool, places))] += games
        counted = of_repeats(repeats, self.models) if repeats else []
        return counted + of_positions(self.positions, self.models) + self.records.summaries()

    @property
    def scenarios(self) -> list[Scenario]:
        return sorted({scenario for scenario, _ in (*self.repeats, *self.positions)}, key=str)

    def _score(self, rows: Repeats | Positions | Games) -> tuple[Floats, Floats]:
        if not isinstance(rows, Games):
            return row_log_likelihoods(rows, self.models), np.zeros(len(rows))
        from ..._models.mulligans.likelihood.scoring import score  # brings in Numba

        games = rows.games.tolist()
        for line, game in zip(rows.lines, games, strict=True):
            if game.kept_only or (game.mulligans or 0) >= len(game.hands):
                problem = "the rejected hands were not logged, so mulligans cannot be compared"
                raise at_line(rows.file, line, f"{problem}. Use `mulliganaudit audit`.")
        scores = score(games, self.models)
        for reason, shortened in scores.shortened.items():
            self.shortened[reason] += int(rows.counts[shortened].sum())
        return scores.log_likelihoods, scores.repeat_chances

    def _leave_out(self, rows: Repeats | Positions | Games, row: int) -> None:
        """A row that no model allows."""
        line, count = int(rows.lines[row]), int(rows.counts[row])
        problem = "no model in the comparison allows this game"
        if isinstance(rows, Games):
            from ..._models.mulligans.likelihood.scoring import misfit

            game = rows.games[row]
            if reason := misfit(game, self.models[0]):
                problem += f" ({reason})"
                own = RULES.get(game.rules or "")
                if own and not misfit(game, own):
                    self.log.skip(rows.file, line, f"it is a game of {quoted(own.name)}", count)
                    return
        if not self.error_rate:
            remedy = "Correct it, choose other models, or allow for typos with --error-rate 0.01."
            raise at_line(rows.file, line, f"{problem}. {remedy}")
        self.log.skip(rows.file, line, problem, count)

    def _count(self, rows: Repeats | Positions | Games, logs: Floats, chances: Floats) -> None:
        for model in np.flatnonzero(np.isinf(logs).any(axis=0)).tolist():
            forbidden = np.isinf(logs[:, model])
            line, games = int(rows.lines[forbidden][0]), int(rows.counts[forbidden].sum())
            self._contradict(model, Contradiction(rows.file, line, games))
        finite = np.maximum(logs, -1e300)
        for model in range(len(self.models)):
            self.separated[model] |= (np.abs(finite - finite[:, [model]]) > _SAME).any(axis=0)
        if self.error_rate:
            logs = np.logaddexp(
                logs + np.log1p(-self.error_rate),
                _log_mistyped(rows, logs)[:, None] + np.log(self.error_rate),
            )
        # What all models share is taken out, so that a million rows lose no precision.
        running = np.cumsum((logs - logs.max(axis=1, keepdims=True)) * rows.counts[:, None], axis=0)
        played = np.cumsum(rows.counts)
        points = np.unique(np.linspace(0, len(rows) - 1, _PATH_POINTS).astype(int))
        self._extend_path([(int(played[p]), running[p]) for p in points] if rows.ordered else None)
        self.games += int(played[-1])
        self.log_likelihoods += running[-1]
        if isinstance(rows, Games):
            self.records.add(rows.games.tolist(), rows.counts, chances)
            return
        seen: Counter = self.repeats if isinstance(rows, Repeats) else self.positions
        outcomes = rows.repeats if isinstance(rows, Repeats) else rows.positions
        for *key, games in zip(
            rows.scenarios, outcomes.tolist(), rows.counts.tolist(), strict=True
        ):
            seen[tuple(key)] += games

    def _contradict(self, model: int, new: Contradiction) -> None:
        old = self.contradictions.get(model)
        self.contradictions[model] = (
            Contradiction(old.file, old.line, old.games + new.games) if old else new
        )

    def _extend_path(self, further: list[tuple[int, Floats]] | None) -> None:
        if self.path is None or further is None:
            self.path = None
            return
        self.path += [(self.games + games, self.log_likelihoods + logs) for games, logs in further]
        if len(self.path) > 2 * _PATH_POINTS:
            played = [games for games, _ in self.path]
            evenly = np.searchsorted(played, np.linspace(1, played[-1], _PATH_POINTS))
            self.path = [self.path[point] for point in np.unique(evenly)]

    def _group(self, name: str) -> "ComparisonTally":
        if name not in self.groups:
            if len(self.groups) == MAX_GROUPS:
                raise InputError(f"--by makes over {MAX_GROUPS:,} groups. Use a coarser column.")
            self.groups[name] = ComparisonTally(self.models, self.error_rate)
        return self.groups[name]


def _log_mistyped(rows: Repeats | Positions | Games, logs: Floats) -> Floats:
    """The chance of a row if it is a typo: any outcome alike, or for a whole game any model's.

    Spreading a typo over all conceivable games would leave it so unlikely that one row could
    still decide a study.
    """
    if isinstance(rows, Games):
        return np.logaddexp.reduce(logs, axis=1) - np.log(logs.shape[1])
    outcomes = {
        scenario: scenario.most_repeats + 1
        if isinstance(rows, Repeats)
        else count_patterns(scenario)
        for scenario in set(rows.scenarios)
    }
    return -np.log([float(outcomes[scenario]) for scenario in rows.scenarios])
