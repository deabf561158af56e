"""Count the rows of any source into one ``Tally``."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from ..._core.arrays import Floats
from ..._core.rows import Games, HandCounts, Positions, Repeats, Rows, Shuffles
from ..._errors import InputError, at_line
from ..._evidence.likelihoods import row_log_likelihoods
from ..._limits import MAX_FIT_GAMES, MAX_FIT_SETUPS
from ..._models.catalog import GWENT_MODELS
from ..._models.mulligans.rules import Rule
from ..._models.shuffles.smoothing import fair_hand_law, power_weights, smoothed_law
from ..._reading.options import ReadLog, ReadOptions
from ..._statistics.repeat_law import repeat_law
from .counts import HandSetup, Tally
from .outcomes import first_hands, lacks_hands, repeats

HAND_MODELS = ("hand-smoothing", "fair")
_KEYS = ["group", "time", "setup", "outcome", "pattern"]


@dataclass
class Collector:
    """rules: the mulligan models that were named. Game records are judged by their repeats if
        there are any, and else by their first hands.
    patterns: keep the likelihood of all that each game showed, and not only its outcome.
    """

    options: ReadOptions
    by: tuple[str, ...]
    time: str | None
    rules: tuple[Rule, ...]
    patterns: bool
    log: ReadLog = field(default_factory=ReadLog)
    games: Counter[tuple] = field(default_factory=Counter)

    def add(self, rows: Rows) -> None:
        rows = rows.take(rows.counts > 0)
        if self.time:
            rows = self._without(rows, rows.labels[self.time] == "", f"it has no {self.time}")
        if not len(rows):
            return
        of_hands = isinstance(rows, HandCounts | Shuffles) or (
            isinstance(rows, Games) and not self.rules
        )
        if isinstance(rows, Games) and not of_hands:
            _refuse_missing_hands(rows)
        setups, setup, outcome = first_hands(rows, self.options) if of_hands else repeats(rows)
        pattern, patterns = np.zeros(len(rows), int), [()]
        if not of_hands:
            pattern, patterns = self._patterns(rows, setup, outcome)
        cells = pd.DataFrame({"setup": setup, "outcome": outcome, "pattern": pattern})
        labels = [rows.labels[name] for name in self.by]
        cells["group"] = list(map("/".join, zip(*labels, strict=True))) if labels else ""
        cells["time"] = rows.labels[self.time] if self.time else ""
        cells["games"] = rows.counts
        totals = cells[pattern >= 0].groupby(_KEYS, sort=False)["games"].sum()
        for (group, time, at, seen, which), games in totals.items():
            self.games[group, time, setups[at], seen, patterns[which]] += games

    def merge(self, other: Self) -> None:
        self.games.update(other.games)
        self.log.merge(other.log)

    def tally(self, hand_models: tuple[str, ...]) -> Tally:
        if not self.games:
            reason = f" Skipped: {self.log.skipped_rows[0]}." if self.log.skipped_rows else ""
            raise InputError(f"No game is left to fit.{reason}")
        if self.games.total() > MAX_FIT_GAMES:
            raise InputError(f"A fit takes at most {MAX_FIT_GAMES:,} games. Check the counts.")
        cells = pd.DataFrame(list(self.games), columns=_KEYS, dtype=object)
        cells = cells.astype({"outcome": int}).assign(games=list(self.games.values()))
        cells["setup"], setups = _numbered(cells["setup"])
        if len({isinstance(setup, HandSetup) for setup in setups}) > 1:
            raise InputError("Opening hands and repeats cannot be fitted together. Give one kind.")
        if len(setups) > MAX_FIT_SETUPS:
            raise InputError(
                f"These games have {len(setups):,} different set-ups, and a fit takes at most "
                f"{MAX_FIT_SETUPS:,}. Choose some with --where."
            )
        of_hands = isinstance(setups[0], HandSetup)
        models = hand_models if of_hands else [rule.name for rule in self._rules]
        ragged = [_hand_laws(s, hand_models) if of_hands else self._repeat_laws(s) for s in setups]
        outcomes = max(law.shape[1] for law in ragged)
        laws = np.array([np.pad(law, [(0, 0), (0, outcomes - law.shape[1])]) for law in ragged])
        if of_hands:
            cells["pattern"] = cells["setup"] * outcomes + cells["outcome"]
            patterns = laws.transpose(0, 2, 1).reshape(-1, len(models))
        else:
            cells["pattern"], listed = _numbered(cells["pattern"])
            patterns = np.array(listed)
        return Tally(cells, setups, list(models), laws, patterns)

    @property
    def _rules(self) -> tuple[Rule, ...]:
        return self.rules or GWENT_MODELS

    def _patterns(self, rows: Rows, setup: Any, outcome: Any) -> tuple[Any, list[tuple]]:
        """Each row's likelihoods among the distinct ones; -1 for a game that no model allows."""
        assert isinstance(rows, Repeats | Positions | Games)
        firsts = spread = np.arange(len(rows))
        if isinstance(rows, Repeats):
            keys = setup * (outcome.max() + 1) + outcome
            _, firsts, spread = np.unique(keys, return_index=True, return_inverse=True)
        logs = row_log_likelihoods(rows.take(firsts), self._rules)[spread]
        peaks = logs.max(axis=1, keepdims=True)
        impossible = np.isneginf(peaks[:, 0])
        problem = f"none of {', '.join(rule.name for rule in self._rules)} allows this game"
        if impossible.any() and not isinstance(rows, Games):
            line = rows.lines[impossible.argmax()]
            raise at_line(rows.file, line, f"{problem}. Correct the row, or name other --models.")
        if impossible.any():
            self._without(rows, impossible, problem)
            self.log.warn(
                "Games that no model allows were skipped. The true rule may be none of these."
            )
        pattern = np.full(len(rows), -1)
        # Rounded, so that games which differ only by their cards' names count as one pattern.
        ratios = (logs[~impossible] - peaks[~impossible]).round(10)
        distinct, found = np.unique(
            ratios if self.patterns else ratios[:, :0], axis=0, return_inverse=True
        )
        pattern[~impossible] = found.ravel()
        return pattern, list(map(tuple, np.exp(distinct).tolist()))

    def _without(self, rows: Rows, unfit: Any, reason: str) -> Rows:
        for line, count in zip(
            rows.lines[unfit].tolist(), rows.counts[unfit].tolist(), strict=True
        ):
            self.log.skip(rows.file, line, reason, count)
        return rows.take(~unfit)

    def _repeat_laws(self, scenario: Any) -> Floats:
        if scenario is None:
            return np.ones((len(self._rules), 1))
        return np.array([repeat_law(rule, scenario) for rule in self._rules], dtype=float)


def _refuse_missing_hands(rows: Games) -> None:
    for line, game in zip(rows.lines, rows.games, strict=True):
        if game.kept_only or lacks_hands(game):
            problem = "the rejected hands were not logged, so no mulligan rule can be fitted"
            raise at_line(rows.file, line, f"{problem}. Leave out --models and --rules.")


def _hand_laws(setup: HandSetup, models: tuple[str, ...]) -> Floats:
    sizes = setup.deck_size, setup.in_deck, setup.hand
    fair = fair_hand_law(*sizes)
    return np.array(
        [fair if m == "fair" else smoothed_law(fair, power_weights(*sizes)) for m in models]
    )


def _numbered(values: pd.Series) -> tuple[list[int], list[Any]]:
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(value, len(numbers)) for value in values], list(numbers)
