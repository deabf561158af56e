"""Count the rows of any source as the fits need them: one number a game, and its likelihoods."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import singledispatchmethod
from typing import Any, Self

import numpy as np
import pandas as pd

from ...core.arrays import Floats, Integers, distinct
from ...core.marked_deck import marked_deck
from ...core.marking import Marks
from ...core.records import by_name
from ...core.rows import MULLIGANED, Games, Outcomes, Rows, Shuffles
from ...core.statistic import HIDDEN
from ...core.tally import Tally
from ...errors import InputError, at_line
from ...limits import MAX_FIT_GAMES, MAX_FIT_SETUPS
from ...models.catalog import GWENT_MODELS, LONDON, model
from ...models.model import Model, score_observations, score_records
from ...models.statistics.first_hands import FirstHands
from ...models.statistics.hand_count import HandCount, KeptCount, dealt, hand_counts
from ...models.statistics.repeats import repeats_in
from ...readers.options import ReadLog, ReadOptions
from ..grouping import MAYBE_KEPT, name_of, refuse_missing_hands
from .counts import FitGames
from .spans import Spans

HAND_MODELS = ("hand-smoothing", "fair")
_GAMES = "games"  # by what they showed, and by their likelihoods where those are wanted
_UNLISTED = "without a decklist, only its mulligan can be fitted, as with --rules hearthstone"


@dataclass
class Collector:
    """mulligans: the models that were named. Game records are judged by their repeats if there
        are any, and else by their first hands.
    patterns: keep the likelihood of all that each game showed, and not only its outcome.
    """

    options: ReadOptions
    by: tuple[str, ...]
    time: str | None
    mulligans: tuple[Model, ...]
    patterns: bool
    log: ReadLog = field(default_factory=ReadLog)
    games: Tally = field(default_factory=Tally)

    def __post_init__(self) -> None:
        self._spans = Spans(self.time or "")

    def add(self, rows: Rows) -> None:
        rows = rows.take(rows.counts > 0)
        if self.time:
            rows = self._without(rows, rows.labels[self.time] == "", f"it has no {self.time}")
        if len(rows):
            self._add(rows)
            self._thin_if_due()

    def merge(self, other: Self) -> None:
        self.games.merge(other.games)
        self.log.merge(other.log)
        self._spans.merge(other._spans)
        self._thin_if_due()

    def tally(self, hand_models: tuple[str, ...]) -> FitGames:
        if self.time and self.games.groups:
            self.games = self._spans.thinned(self.games)
        games = self.games[_GAMES]
        if not games:
            skips = sorted(self.log.skipped_rows, key=lambda row: row.reason != _UNLISTED)
            reason = f" Skipped: {skips[0]}." if skips else ""
            raise InputError(f"No game is left to fit.{reason}")
        if games.games.sum(dtype=float) > MAX_FIT_GAMES:
            raise InputError(f"A fit takes at most {MAX_FIT_GAMES:,} games. Check the counts.")
        seen, likelihoods = zip(*games.seen, strict=True)
        setup, setups = _numbered([each and each.statistic for each in seen])
        if len(kinds := {isinstance(each, HandCount) for each in setups}) > 1:
            raise InputError("Opening hands and repeats cannot be fitted together. Give one kind.")
        if len(setups) > MAX_FIT_SETUPS:
            raise InputError(
                f"These games have {len(setups):,} different set-ups, and a fit takes at most "
                f"{MAX_FIT_SETUPS:,}. Choose some with --where."
            )
        of_hands = kinds.pop()
        models = self._deals(hand_models, setups) if of_hands else self._mulligans
        laws = _laws([dealt(each) if of_hands else each for each in setups], models)
        outcome = np.array([each.outcome if each else HIDDEN for each in seen])
        pattern, listed = _numbered(likelihoods)
        patterns = np.array(listed)
        if of_hands:
            pattern = setup * laws.shape[-1] + outcome
            patterns = laws.transpose(0, 2, 1).reshape(-1, len(models))
        labels = [
            (name_of(group[: len(self.by)]), "".join(group[len(self.by) :]))
            for group in self.games.groups
        ]
        cells = pd.DataFrame(labels, columns=["group", "time"], dtype=object).iloc[games.group]
        shown = {"setup": setup, "outcome": outcome, "pattern": pattern}
        cells = cells.assign(
            **{name: v[games.cell] for name, v in shown.items()}, games=games.games
        )
        names = [each.name for each in models]
        return FitGames(
            cells.reset_index(drop=True), setups, names, laws, patterns, dict(self._spans.ends)
        )

    def _thin_if_due(self) -> None:
        if self.time and self._spans.is_due(self.games):
            self.games = self._spans.thinned(self.games)

    def _deals(self, usual: tuple[str, ...], setups: Sequence[Any]) -> Sequence[Model]:
        """For a mixture, the models that were named, if any of them deals its own way."""
        if not (self.patterns and self.mulligans):
            return list(map(model, usual))
        own = _laws(list(map(dealt, setups)), [*self.mulligans, model("fair")])
        return list(map(model, usual)) if np.ptp(own, axis=1).max() < 1e-12 else self.mulligans

    @property
    def _mulligans(self) -> Sequence[Model]:
        return self.mulligans or GWENT_MODELS

    @singledispatchmethod
    def _add(self, rows: Rows) -> None:
        raise at_line(rows.file, rows.lines[0], "the shuffle lost or doubled a card. Use audit.")

    @_add.register
    def _outcomes(self, rows: Outcomes) -> None:
        if isinstance(rows.seen[0].statistic, HandCount):
            if np.any(rows.mulligans == MULLIGANED) and not isinstance(
                rows.seen[0].statistic, KeptCount
            ):
                self.log.warn("maybe-kept-hands", MAYBE_KEPT)
            return self._count(rows, rows.seen, rows.cell)
        logs = score_observations(rows.seen, self._mulligans)[rows.cell]
        if (impossible := np.isneginf(logs).all(axis=1)).any():
            problem = f"{self._not_allowed}. Correct the row, or name other --models."
            raise at_line(rows.file, rows.lines[impossible.argmax()], problem)
        seen = [statistic._as_count(outcome) for statistic, outcome in rows.seen]
        return self._count(rows, seen, rows.cell, logs)

    @_add.register
    def _shuffles(self, rows: Shuffles) -> None:
        deck = marked_deck(rows.deck, min(self._hand, len(rows.deck)), self.options.lands)
        hits = deck.likely_lands[rows.orders[:, : deck.hand]].sum(axis=1)
        self._count(rows, *hand_counts(deck.size, deck.in_deck(deck.likely_lands), deck.hand, hits))

    @_add.register
    def _games(self, rows: Games) -> None:
        if not self.mulligans:
            unlisted = np.array([game.entities is not None for game in rows.games])
            rows = self._without(rows, unlisted, _UNLISTED)
            if not len(rows):
                return None
            records = rows.records
            first = FirstHands.of(records, Marks.of(records.decks), self._hand)
            return self._count(rows, *hand_counts(*first.columns()))
        refuse_missing_hands(
            rows, "no mulligan rule can be fitted. Leave out --models and --rules."
        )
        logs = score_records(rows.records, self.mulligans).log_likelihoods
        if (impossible := np.isneginf(logs).all(axis=1)).any():
            rows, logs = self._without(rows, impossible, self._not_allowed), logs[~impossible]
            self.log.warn(
                "impossible-games",
                "Games that no model allows were skipped. The true rule may be none of these.",
            )
        cell, seen = _numbered(list(map(repeats_in, rows.games)))
        return self._count(rows, seen, cell, logs)

    def _count(
        self, rows: Rows, seen: Sequence, cell: Integers, logs: Floats | None = None
    ) -> None:
        patterns, pattern = np.zeros((1, 0)), 0 * cell
        if logs is not None and self.patterns:
            # Rounded, so that games which differ only by their cards' names count as one pattern.
            ratios = (logs - logs.max(axis=1, keepdims=True)).round(10)
            patterns, pattern = np.unique(ratios, axis=0, return_inverse=True)
        firsts, both = distinct([cell, pattern.ravel()])
        likelihoods = map(tuple, np.exp(patterns[pattern.ravel()[firsts]]).tolist())
        shown = list(zip((seen[at] for at in cell[firsts]), likelihoods, strict=True))
        groups, which = rows.groups((*self.by, self.time) if self.time else self.by)
        self.games.add(_GAMES, shown, both, rows.counts, self.games.numbers(groups)[which])

    @property
    def _hand(self) -> int:
        return self.options.flags.get("hand") or LONDON.hand

    @property
    def _not_allowed(self) -> str:
        return f"none of {', '.join(each.name for each in self._mulligans)} allows this game"

    def _without(self, rows: Any, unfit: Any, reason: str) -> Any:
        for row in np.flatnonzero(unfit):
            self.log.skip(rows.file, int(rows.lines[row]), reason, int(rows.counts[row]))
        return rows.take(~unfit)


def _laws(setups: Sequence, models: Sequence[Model]) -> Floats:
    """[set-up, model, outcome]. A game that showed no mulligan has one outcome."""
    laws = [
        each._exact(setup).probabilities if setup else [1] for setup in setups for each in models
    ]
    return by_name(laws, float)[:, :-1].reshape(len(setups), len(models), -1)


def _numbered(values: Sequence) -> tuple[Integers, list[Any]]:
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(v, len(numbers)) for v in values], np.int64), list(numbers)
