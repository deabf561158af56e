"""Everything that the battery needs to know of some games, by group. It pickles, and it merges.

Rows are counted from one source, in their order. Merging that into another ends the source: what
depends on a source as a whole, such as whether it was sorted or hid its rejected hands, is decided
then. So judge what others were merged into, never what rows were counted into.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..._core.marked_deck import MarkedDeck
from ..._core.statistic import HIDDEN
from ..._core.tally import EVERYONE, Group, Tally
from ..._reading.options import Skipped
from .deals import Deals
from .hands import Hands
from .views import View

if TYPE_CHECKING:
    from .whole_decks.shuffles import WholeDecks

_LISTED_ROWS = 20


class Seen:
    """tally: all that holds however its source turns out.
    if_first, if_kept: the hands of records that do not say that they hide any, as first hands,
        and as kept ones in case others show that the source does.
    misdeals, ruled_out: rows that lost or doubled a card, and those that only a mistake can deal.
    """

    def __init__(self) -> None:
        self.tally = Tally()
        self.if_first, self.if_kept = Tally(self.tally.groups), Tally(self.tally.groups)
        self.shuffles: dict[Group, dict[MarkedDeck, WholeDecks]] = {}
        self.dealt_decks, self.dealt_hands = Deals("decks"), Deals("opening hands")
        self.misdeals: dict[Group, list[Skipped]] = {}
        self.ruled_out: dict[Group, list[Skipped]] = {}

    @classmethod
    def of(cls, other: "Seen", *, pooled: bool = False) -> "Seen":
        """Ready to be judged, while the other may go on counting."""
        seen = cls()
        seen.merge(other, [EVERYONE] * len(other.tally.groups) if pooled else None)
        return seen

    def merge(self, other: "Seen", into: Sequence[Group] | None = None) -> None:
        tally, theirs = self.tally, other.tally
        target = dict(zip(theirs.groups, theirs.groups if into is None else into, strict=True))
        into, rows = list(target.values()), tally.numbers(target.values())
        kept = theirs[View.KEPT]
        hides = kept.by_group([seen.outcome == HIDDEN for seen in kept.seen]) > 0
        # Only the games with a mulligan say that they hide a hand; the rest were kept too.
        all_kept = hides & (other.if_first.sums(View.RECORDS_WITH_REJECTED_HANDS) == 0)
        tally.merge(theirs, into, views=[view for view in theirs.views if view is not View.KEPT])
        tally.merge(other.if_first, into, only=~all_kept)
        tally.merge(other.if_kept, into, only=all_kept)
        # With no trace of a rejected hand, the total number of games is unknown. Dropping these is
        # safe: games with a hidden hand among them only lean to fair.
        tally.merge(theirs, into, only=hides, views=[View.KEPT])
        tally.add_sums(View.UNJUDGED, kept.by_group() * ~hides, rows)
        all_kept &= other.if_first.sums(View.RECORDS_WITH_FIRST_HANDS) > 0
        self.dealt_hands.merge(other.dealt_hands, rows, ~all_kept)
        self.dealt_decks.merge(other.dealt_decks, rows, np.ones(len(rows), bool))
        for group, decks in other.shuffles.items():
            for deck, shuffles in decks.items():
                self.shuffles_of(target[group], deck).merge(shuffles)
        for own, listed in ((self.misdeals, other.misdeals), (self.ruled_out, other.ruled_out)):
            for group, lines in listed.items():
                list_rows(own, target[group], lines)

    def of_group(self, group: Group) -> "Seen":
        own, row = Seen(), self.tally.groups[group]
        own.tally = self.tally.of_group(group)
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
        return Hands(self.tally)

    @property
    def whole_decks(self) -> list["WholeDecks"]:
        return [shuffles for decks in self.shuffles.values() for shuffles in decks.values()]

    @property
    def impossible(self) -> list[Skipped]:
        """Rows that a fair deal cannot produce."""
        return [row for rows in (*self.misdeals.values(), *self.ruled_out.values()) for row in rows]

    def total(self, view: Any) -> int:
        return sum(self.tally.sums(view).tolist())


def list_rows(listed: dict[Group, list[Skipped]], group: Group, rows: Iterable[Skipped]) -> None:
    listed[group] = [*listed.get(group, ()), *rows][:_LISTED_ROWS]
