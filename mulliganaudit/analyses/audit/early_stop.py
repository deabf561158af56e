"""Auditing a live stream: look from time to time, and stop once the verdict is settled.

Looks fall at fixed numbers of games, so a result does not depend on how fast the lines arrive.
"""

from collections import deque
from collections.abc import Iterable
from functools import singledispatchmethod
from itertools import groupby, pairwise
from math import ceil, log

import numpy as np

from ...core.marked_deck import marked_deck
from ...core.marking import Marks
from ...core.records import each_card
from ...core.rows import Games, Misdeals, Outcomes, Rows, Shuffles
from ...progress import progress
from ...readers.programs import OutOfTime
from .finding import Stage
from .settings import USUAL_HAND, Settings
from .study import Study
from .verdict import Judgement, judge_study

_GROWTH = 1.15  # of the games, from one look to the next
_NAMING_EVIDENCE = 40.0  # past the threshold, in natural logarithms: enough to tell faults apart
_NAMING_GAMES = 6  # or so many times the games that first crossed it
_RECENT_ROWS = 64
_RUNS = 5
_LONGEST_SORTED_FILE = 1_200_000


def follow(batches: Iterable[Rows], study: Study, *, stop_early: bool, may_be_sorted: bool) -> None:
    """Add a stream's rows to the study. The start of a sorted file must not stop it."""
    looks = _Looks(study, _Order(study.settings) if may_be_sorted else None)
    try:
        with progress("Games audited") as advance:
            for rows in batches:
                stop_early &= rows.ordered  # counted rows are judged as a whole
                if not stop_early:
                    study.add(rows)
                elif looks.settles(rows):
                    study.stopped_early = True
                    return
                advance(len(rows))
    except OutOfTime:
        study.log.warn(
            "time-limit", "The time limit ended the run. Raise --time-limit to deal more games."
        )


class _Looks:
    def __init__(self, study: Study, order: "_Order | None") -> None:
        self.study, self.order = study, order
        self.next_look, self.first_alarm = 1, 0

    def settles(self, rows: Rows) -> bool:
        """Add rows until the verdict is settled, if it is."""
        if isinstance(rows, Misdeals):
            self.study.add(rows)
            self.next_look = max(self.next_look, self.study.games + 1)
            return not self.study.settings.error_rate
        while len(rows):
            until = self.next_look - self.study.games
            now, rows = rows.take(slice(until)), rows.take(slice(until, None))
            self.study.add(now)
            if self.order:
                self.order.add(now)
            if len(now) == until:
                self.next_look = ceil(self.next_look * _GROWTH)
                if (not self.order or self.order.is_mixed(self.study.games)) and self._look():
                    return True
        return False

    def _look(self) -> bool:
        overall, groups = judge_study(self.study)
        if overall.verdict != "biased":
            parts = (overall, *groups.values())
            return all(part.verdict == "fair" for part in parts) or _is_hopeless(overall)
        self.first_alarm = self.first_alarm or self.study.games
        margin = overall.log_evidence + log(overall.alpha)
        return margin >= _NAMING_EVIDENCE or self.study.games >= _NAMING_GAMES * self.first_alarm


def _is_hopeless(overall: Judgement) -> bool:
    """The games would pass by now, but for a stage that more of the same cannot bound."""
    stages = overall.stages
    hand, later = stages.get(Stage.HAND), [stages.get(Stage.MULLIGAN), stages.get(Stage.DRAWS)]
    passes = hand and hand.bound is not None and hand.bound <= overall.tolerance
    return bool(passes and any(stage.blocked for stage in later if stage))


class _Order:
    """Whether the latest rows go both up and down in every way that a file is usually sorted."""

    def __init__(self, settings: Settings) -> None:
        self.hand, self.lands = settings.hand or USUAL_HAND, settings.lands
        self.recent: deque[list] = deque(maxlen=_RECENT_ROWS)
        self.first: list = []
        self.values = 1
        self.said: list[int] = []  # of mulligans, run by run: a sheet may be sorted by them

    def add(self, rows: Rows) -> None:
        self.first = self.first or self._keys(rows.take(slice(1)))[0]
        self.recent.extend(self._keys(rows.take(slice(-_RECENT_ROWS, None))))
        if rows.mulligans is not None:
            self.said = [said for said, _ in groupby([*self.said, *rows.mulligans.tolist()])][
                :_RUNS
            ]

    @singledispatchmethod
    def _keys(self, rows: Outcomes) -> list[list]:
        """What each row might be sorted by."""
        return [[o, statistic._as_count(o).outcome] for statistic, o in rows.observations]

    @_keys.register
    def _of_shuffles(self, rows: Shuffles) -> list[list]:
        marked = marked_deck(rows.deck, self.hand, self.lands)
        self.values = len(marked.names)
        names = np.array(marked.names, object)[rows.orders].tolist()
        lands = marked.marks.declared[0, rows.orders[:, : self.hand]].sum(axis=1).tolist()
        return [
            [order, cards, [(len(card), card) for card in cards], order[0], cards[0], hits]
            for order, cards, hits in zip(rows.orders.tolist(), names, lands, strict=True)
        ]

    @_keys.register
    def _of_games(self, rows: Games) -> list[list]:
        records = rows.records.with_lands(self.lands)
        lands = Marks.of(records.decks).likely_lands[records.deck]
        hits = each_card(lands, records.hand(0)).sum(axis=1).tolist()
        return [[list(game.hands[0]), n] for game, n in zip(rows.games, hits, strict=True)]

    def is_mixed(self, games: int) -> bool:
        if 0 < len(self.said) < _RUNS and games < _LONGEST_SORTED_FILE:
            return False
        turns_wanted = 1 + len(self.recent) // 32
        for first, keys in zip(self.first, zip(*self.recent, strict=True), strict=True):
            rises = sum(before < after for before, after in pairwise(keys))
            falls = sum(before > after for before, after in pairwise(keys))
            # No sorted file begins with so long a run of one value: the dealer is stuck on it.
            stuck = games * self.values >= _LONGEST_SORTED_FILE and all(
                key == first for key in keys
            )
            if min(rises, falls) < turns_wanted and not stuck:
                return False
        return True
