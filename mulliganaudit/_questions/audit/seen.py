"""Everything that the battery needs to know of some games, by group. It pickles, and it merges.

Rows are counted from one source, in their order. Merging that into another ends the source: what
depends on a source as a whole, such as whether it was sorted or hid its rejected hands, is decided
then. So judge what ``Seen.of`` gives, never what rows were counted into.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._core.marked_deck import MarkedDeck
from ..._core.tally import EVERYONE, Group, Tally
from ..._reading.options import Skipped
from .deals import Deals
from .hands import Hands
from .pasted import Trail
from .readings import Habit, Premise, Reading, Readings, Source
from .settings import Settings
from .striking import StrikingRows

if TYPE_CHECKING:
    from .whole_decks.shuffles import WholeDecks

_LISTED_ROWS = 20


class Seen:
    """tally: all that holds however the sources are read.
    only: what holds in one reading alone.
    source: the drafts of the one that is being counted.
    misdeals, ruled_out: rows that lost or doubled a card, and those that only a mistake can deal.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings, self.tally = settings, Tally()
        self.source = Source(settings, self.tally)
        self.only: dict[Reading, Tally] = {}
        self.habits: set[Habit] = set()
        self.shuffles: dict[Group, dict[MarkedDeck, WholeDecks]] = {}
        self.dealt_decks, self.dealt_hands = Deals("decks"), Deals("opening hands")
        self.misdeals: dict[Group, list[Skipped]] = {}
        self.ruled_out: dict[Group, list[Skipped]] = {}
        self.trail, self.striking = Trail(), StrikingRows()

    @classmethod
    def of(cls, other: "Seen", reading: Reading | None, *, pooled: bool = False) -> "Seen":
        """Ready to be judged in a reading, if one is given. The other may go on counting."""
        seen = cls(other.settings)
        seen.merge(other, [EVERYONE] * len(other.tally.groups) if pooled else None)
        if reading in seen.only:
            seen.tally.merge(seen.only[reading])
        return seen

    def merge(self, other: "Seen", into: Sequence[Group] | None = None) -> None:
        theirs, readings = other.tally, Readings(other.source)
        target = dict(zip(theirs.groups, theirs.groups if into is None else into, strict=True))
        into, rows = list(target.values()), self.tally.numbers(target.values())
        for reading, tally in [(Reading.BOTH, theirs), *other.only.items(), *readings.tallies()]:
            if reading is Reading.BOTH:
                self.tally.merge(tally, into)
            elif reading:
                self.only.setdefault(reading, Tally(self.tally.groups)).merge(tally, into)
        self.habits |= other.habits | readings.habits
        self.dealt_decks.merge(other.dealt_decks, rows)
        if readings.holds(Premise.FIRST_HANDS) is Reading.BOTH:
            self.dealt_hands.merge(other.dealt_hands, rows)
        for group, decks in other.shuffles.items():
            for deck, shuffles in decks.items():
                self.shuffles_of(target[group], deck).merge(shuffles)
        for own, listed in ((self.misdeals, other.misdeals), (self.ruled_out, other.ruled_out)):
            for group, lines in listed.items():
                list_rows(own, target[group], lines)
        self.trail.merge(other.trail)
        self.striking.merge(other.striking)

    def of_group(self, group: Group) -> "Seen":
        own, row = Seen(self.settings), self.tally.groups[group]
        own.tally, own.habits = self.tally.of_group(group), self.habits
        own.dealt_decks, own.dealt_hands = (
            self.dealt_decks.of_group(row),
            self.dealt_hands.of_group(row),
        )
        for name in ("shuffles", "misdeals", "ruled_out"):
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
        return [row for rows in (*self.misdeals.values(), *self.ruled_out.values()) for row in rows]

    def among(self, groups: dict) -> Any:
        return np.array([group in groups for group in self.tally.groups])

    def total(self, view: Any) -> int:
        return sum(self.tally.sums(view).tolist())


def list_rows(listed: dict[Group, list[Skipped]], group: Group, rows: Iterable[Skipped]) -> None:
    listed[group] = [*listed.get(group, ()), *rows][:_LISTED_ROWS]
