"""Everything that the battery needs to know of some games, by group. It pickles, and it merges.

Rows are counted from one source, in their order, and merging that into another ends the source.
Much of it stays in drafts, so judge only what ``Seen.of`` gives for a reading.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core.marked_deck import MarkedDeck
from ...core.tally import EVERYONE, Group, Tally
from ...models.mulligans.families import mulligan_of
from ...readers.options import Skipped
from .counting_luck import InARow
from .deals import Deals
from .hands import Hands
from .pasted import Trail
from .readings import Drafts, Premise, Reading, Readings
from .settings import Settings
from .striking import StrikingRows
from .views import Habit, View

if TYPE_CHECKING:
    from .whole_decks.shuffles import WholeDecks

_LISTED_ROWS = 20


class Seen:
    """tally: all that holds in any reading, or all that holds in the one that was asked for.
    in_doubt: the two readings differ.
    misdeals, ruled_out: rows that lost or doubled a card, and those that only a mistake can deal.
    broken: rows that break a guarantee.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self.tally = settings, Tally()
        self.drafts, self.in_doubt = Drafts(self.tally.groups), False
        self.habits: set[Habit] = set()
        self.shuffles: dict[Group, dict[MarkedDeck, WholeDecks]] = {}
        self.dealt_decks, self.dealt_hands = Deals("decks"), Deals("opening hands")
        self.misdeals: dict[Group, list[Skipped]] = {}
        self.ruled_out: dict[Group, list[Skipped]] = {}
        self.broken: dict[Group, list[Skipped]] = {}
        self.trail, self.striking, self.in_a_row = Trail(), StrikingRows(), InARow()

    @classmethod
    def of(cls, other: "Seen", reading: Reading, *, pooled: bool = False) -> "Seen":
        """Ready to be judged, while the other may go on counting."""
        seen, theirs = cls(other.settings), other.drafts.tallies
        into = seen._merge_all_but_drafts(other, pooled)
        readings = Readings(seen.drafts, set().union(*theirs), seen.settings)
        for premises, draft in theirs.items():
            holds = readings.holds(*premises)
            seen.in_doubt |= holds is Reading.LITERAL
            if reading in holds:
                seen.tally.merge(draft, into)
        if readings.holds(Premise.FIRST_HANDS) is not Reading.BOTH:
            seen.dealt_hands.batches.clear()
            if reading is Reading.CAREFUL:
                seen.tally.merge(readings.careful_hands())
        seen.habits = readings.habits
        return seen

    def merge(self, other: "Seen", *, pooled: bool = False) -> None:
        into = self._merge_all_but_drafts(other, pooled)
        for premises, draft in other.drafts.tallies.items():
            self.drafts.on(*premises).merge(draft, into)

    def _merge_all_but_drafts(self, other: "Seen", pooled: bool) -> list[Group]:
        """Returns the group here for each of the other's."""
        into = [EVERYONE] * len(other.tally.groups) if pooled else list(other.tally.groups)
        target, rows = dict(zip(other.tally.groups, into, strict=True)), self.tally.numbers(into)
        self.tally.merge(other.tally, into)
        self.tally.merge(self.drafts.merge_traces(other.drafts, into, self.settings), into)
        self.dealt_decks.merge(other.dealt_decks, rows)
        self.dealt_hands.merge(other.dealt_hands, rows)
        for group, decks in other.shuffles.items():
            for deck, shuffles in decks.items():
                self.shuffles_of(target[group], deck).merge(shuffles)
        for own, listed in zip(self._listed, other._listed, strict=True):
            for group, lines in listed.items():
                list_rows(own, target[group], lines)
        self.trail.merge(other.trail)
        self.in_a_row.merge(other.in_a_row, rows)
        self.striking.merge(other.striking)
        return into

    def of_group(self, group: Group) -> "Seen":
        own, row = Seen(self.settings), self.tally.groups[group]
        own.tally, own.habits = self.tally.of_group(group), self.habits
        own.in_a_row = self.in_a_row.of_group(row)
        own.dealt_decks, own.dealt_hands = (
            self.dealt_decks.of_group(row),
            self.dealt_hands.of_group(row),
        )
        for name in ("shuffles", "misdeals", "ruled_out", "broken"):
            if group in getattr(self, name):
                getattr(own, name)[EVERYONE] = getattr(self, name)[group]
        return own

    def shuffles_of(self, group: Group, deck: MarkedDeck) -> "WholeDecks":
        from .whole_decks.shuffles import WholeDecks  # only whole shuffles need Numba

        return self.shuffles.setdefault(group, {}).setdefault(deck, WholeDecks(deck))

    @cached_property
    def hands(self) -> Hands:
        return Hands(self.tally, self.settings.error_rate)

    @property
    def whole_decks(self) -> list["WholeDecks"]:
        return [shuffles for decks in self.shuffles.values() for shuffles in decks.values()]

    @property
    def impossible(self) -> list[Skipped]:
        """Rows that a fair deal cannot produce."""
        return [row for listed in self._listed for rows in listed.values() for row in rows]

    @property
    def _listed(self) -> tuple[dict[Group, list[Skipped]], ...]:
        return self.misdeals, self.broken, self.ruled_out

    @property
    def guaranteed(self) -> list[Any]:
        """The rules with a guarantee that any game was judged under."""
        return list(self.tally[View.GUARANTEED].seen)

    @property
    def may_mulligan(self) -> bool:
        """False where it is known that no game offered one."""
        if self.settings.model:
            return self.settings.model._mulligan.is_offered
        others = self.tally[View.GUARANTEED].games.sum() < self.total(View.GAMES)
        return others or any(mulligan_of(rule).is_offered for rule in self.guaranteed)

    def among(self, groups: dict) -> Any:
        return np.array([group in groups for group in self.tally.groups])

    def total(self, view: Any) -> int:
        return sum(self.tally.sums(view).tolist())


def list_rows(listed: dict[Group, list[Skipped]], group: Group, rows: Iterable[Skipped]) -> None:
    listed[group] = [*listed.get(group, ()), *rows][:_LISTED_ROWS]
