"""What one source gives an audit, and what sources merge into."""

from typing import Self

from ...core.rows import Rows
from ...readers.options import ReadLog
from ..grouping import check_groups, group_rows
from .counting import RowCounter
from .seen import Seen
from .settings import Settings

_FIRST_SNAPSHOT = 4


class Study:
    """log: what the counting had to leave out or assume.
    snapshots: the pooled games each time that they doubled, while the rows have an order.
    """

    def __init__(self, settings: Settings, *, ordered: bool = True, snapshots: bool = True) -> None:
        self.settings, self.ordered = settings, ordered
        self.seen, self.log = Seen(settings), ReadLog()
        self.games, self.stopped_early = 0, False
        self.snapshots: list[Seen] = []
        self._next_snapshot, self._within_sources = _FIRST_SNAPSHOT, snapshots
        self._counter = RowCounter(settings, self.seen, self.log)

    def add(self, rows: Rows) -> None:
        self.ordered &= rows.ordered
        wanted = self.ordered and self._within_sources
        while wanted and len(rows) >= (until := self._next_snapshot - self.games):
            self._add(rows.take(slice(until)))
            self._take_snapshot()
            rows = rows.take(slice(until, None))
        if len(rows):
            self._add(rows)

    def merge(self, other: Self) -> None:
        """Take in the study of a later source. No rows may be added afterwards."""
        self.seen.merge(other.seen)
        check_groups(self.seen.tally)
        self.log.merge(other.log)
        if not self.games and other.snapshots:
            self.snapshots, self._next_snapshot = list(other.snapshots), other._next_snapshot
        self.games += other.games
        self.ordered &= other.ordered
        if self.ordered and self.games >= self._next_snapshot:
            self._take_snapshot()

    def _add(self, rows: Rows) -> None:
        by = self.settings.by or ("mode",) * rows.has_modes
        group = group_rows(self.seen.tally, rows, by)
        self._counter.add(rows, group)
        self.games += sum(rows.counts.tolist())

    def _take_snapshot(self) -> None:
        self.snapshots.append(Seen(self.settings))
        self.snapshots[-1].merge(self.seen, pooled=True)
        self._next_snapshot = 2 * self.games
