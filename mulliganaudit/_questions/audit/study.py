"""The tallies of an audit's groups. This is what one source gives, and what sources merge into."""

from dataclasses import dataclass, field
from typing import Self

from ..._core.rows import Games, Rows
from ..._errors import InputError
from ..._limits import MAX_GROUPS
from ..._reading.options import ReadLog
from .settings import Settings
from .tally import Tally

_UNLABELLED = ""
_FIRST_SNAPSHOT = 4


@dataclass
class Study:
    """labels: each group's value in each column.
    log: what the tallies had to leave out or assume.
    snapshots: the pooled tally each time that the games doubled, while the rows have an order.
    """

    settings: Settings
    games: int = 0
    groups: dict[str, Tally] = field(default_factory=dict)
    labels: dict[str, dict[str, str]] = field(default_factory=dict)
    log: ReadLog = field(default_factory=ReadLog)
    snapshots: list[Tally] = field(default_factory=list)
    ordered: bool = True
    stopped_early: bool = False
    _reading: bool = True

    def add(self, rows: Rows) -> None:
        self.ordered &= rows.ordered
        while self.ordered and len(rows) >= (until := self._next_snapshot - self.games):
            self._add(rows.take(slice(until)))
            self.snapshots.append(self.pooled())
            rows = rows.take(slice(until, None))
        if len(rows):
            self._add(rows)

    def _add(self, rows: Rows) -> None:
        has_modes = isinstance(rows, Games) and "mode" in rows.labels
        by = self.settings.by or (("mode",) if has_modes else ())
        for name, members in rows.groups(by) if by else [(_UNLABELLED, rows)]:
            self._group(name).add(members, self.settings, self.log)
            self.labels[name] = {column: members.labels[column][0] for column in by}
        self.games += sum(rows.counts.tolist())

    def merge(self, other: Self) -> None:
        """Take in the study of a later source. No rows may be added afterwards."""
        if self._reading:
            self.groups = {name: Tally.merged([tally]) for name, tally in self.groups.items()}
            self._reading = False
        for name, tally in other.groups.items():
            self._group(name).merge(tally)
        self.labels |= other.labels
        self.log.merge(other.log)
        if not self.games:
            self.snapshots = list(other.snapshots)
        self.games += other.games
        self.ordered &= other.ordered
        if self.ordered and self.games >= self._next_snapshot:
            self.snapshots.append(self.pooled())

    def pooled(self) -> Tally:
        return Tally.merged(self.groups.values())

    @property
    def _next_snapshot(self) -> int:
        return 2 * self.snapshots[-1].games if self.snapshots else _FIRST_SNAPSHOT

    def _group(self, name: str) -> Tally:
        if name not in self.groups:
            if len(self.groups) == MAX_GROUPS:
                raise InputError(
                    f"--by makes over {MAX_GROUPS:,} groups, which is the limit. Group by a "
                    "coarser column, such as the week."
                )
            self.groups[name] = Tally()
        return self.groups[name]
