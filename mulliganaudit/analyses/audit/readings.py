"""How games were written down, as far as their rows show, and so what may be concluded from them.

Much of what is counted rests on a premise, such as that each hand is the first one dealt. It is
kept in drafts until the games are judged. Where a premise is then in doubt there are two readings:
``biased`` must hold in the careful one, and ``fair`` in the literal one. All sources are read
alike, since which of many small files show a trace depends on their cards.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from functools import reduce
from operator import and_
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Integers
from ...core.tally import Group, Tally
from .settings import Settings
from .sorting import DrawOrder, RowOrder
from .views import Habit, View
from .written_hands import Fate, WrittenHands

_STRAY_MULLIGANS = 0.002  # so few that cannot be scored do not bias the rest


class Reading(Flag):
    NEITHER = 0
    CAREFUL = auto()
    LITERAL = auto()
    BOTH = CAREFUL | LITERAL


class Premise(Enum):
    FIRST_HANDS = auto()
    NOT_FIRST_HANDS = auto()
    DRAWS_IN_ORDER = auto()
    DRAWS_SORTED = auto()
    ROWS_IN_ORDER = auto()
    ROWS_NOT_SORTED = auto()  # as a whole; a few at a time may be
    EVERY_MULLIGAN = auto()  # or else those that are scored were chosen by their cards
    REDRAWN = auto()  # hands of one size, with no rules named, are those of a London mulligan
    DEALT_SMALLER = auto()  # a smaller later hand, with no rules named, was dealt so


class WholeHand(NamedTuple):
    """The premise that no card has gone to the bottom from a hand of this size."""

    size: int
    hand: int


@dataclass
class Drafts:
    """What has been counted on some premises, and the traces that bear on them.

    Its tallies share their ``groups`` with the one of all that needs no premise.
    mulligans: those that could be scored, and those that could not.
    shows_redraws: some game with no rules named put cards on the bottom, as no swap does.
    """

    groups: dict[Group, int]
    tallies: dict[frozenset[Hashable], Tally] = field(default_factory=dict)
    draw_order: DrawOrder = field(default_factory=DrawOrder)
    row_order: RowOrder = field(default_factory=RowOrder)
    mulligans: Integers = field(default_factory=lambda: np.zeros(2, np.int64))
    shows_redraws: bool = False

    def __post_init__(self) -> None:
        self.written = Tally(self.groups)

    def on(self, *premises: Hashable) -> Tally:
        return self.tallies.setdefault(frozenset(premises), Tally(self.groups))

    def merge_traces(self, other: Self, into: Sequence[Group], settings: Settings) -> Tally:
        """Returns the hands of the other that say that they were kept, which need no premise.

        Whether those tell of their rejected hands is decided source by source.
        """
        self.draw_order.merge(other.draw_order)
        self.row_order.merge(other.row_order)
        self.mulligans = self.mulligans + other.mulligans
        self.shows_redraws |= other.shows_redraws
        if not (counts := other.written[View.WRITTEN]):
            return Tally(other.groups)
        declared = np.array([row.kept_only for row in counts.seen], bool)
        hidden = np.array([row.fate >= Fate.MULLIGANED for row in counts.seen])
        if hidden[declared].all() and not declared.all():
            declared[:] = False  # only games with a mulligan say so, and the rest were kept too
        rest = [row._replace(kept_only=0) for row in counts.seen]
        games, group = counts.games * ~declared[counts.cell], self.written.numbers(into)
        self.written.add(View.WRITTEN, rest, counts.cell, games, group[counts.group])
        return (
            WrittenHands(other.written, settings).as_kept(declared)
            if declared.any()
            else Tally(other.groups)
        )


class Readings:
    """From the traces in some drafts, and the premises that any were counted on."""

    def __init__(self, traces: Drafts, premises: Collection[Hashable], settings: Settings) -> None:
        self._hands = WrittenHands(traces.written, settings)
        scored, left_out = traces.mulligans
        sorted_rows = traces.row_order.looks_sorted
        found = {
            Habit.COUNTED_DRAWS: traces.draw_order.only_counted,
            Habit.SMALLER_LATER_HANDS: Premise.DEALT_SMALLER in premises,
            Habit.SWAP_AS_HANDS: Premise.REDRAWN in premises and not traces.shows_redraws,
            Habit.MULLIGANS_LEFT_OUT: scored and left_out > 2 + _STRAY_MULLIGANS * scored,
        }
        if not settings.as_dealt:
            found[Habit.SORTED_DRAWS] = (
                traces.draw_order.looks_sorted and not traces.draw_order.only_counted
            )
            found[Habit.SORTED_ROWS] = sorted_rows
            found[Habit.STREAKY_ROWS] = traces.row_order.streaky and not sorted_rows
        self.habits = {habit for habit, shown in found.items() if shown}
        self.habits |= set() if settings.first_hands else self._hands.habits()

    def holds(self, *premises: Hashable) -> Reading:
        return reduce(and_, map(self._holds, premises), Reading.BOTH)

    def careful_hands(self) -> Tally:
        """In place of the first hands, where those are in doubt."""
        return (
            self._hands.as_kept() if self.habits & _OF_KEPT_HANDS else self._hands.as_cards_seen()
        )

    def _holds(self, premise: Hashable) -> Reading:
        if isinstance(premise, WholeHand):
            rows = self._hands.rows
            short = (
                (rows.size == premise.size)
                & (rows.hand == premise.hand)
                & (self._hands.hand > rows.size)
            )
            return Reading.LITERAL if short.any() and self.habits & OF_HANDS else Reading.BOTH
        habits, if_any, if_none = _DEPENDS[premise]
        return if_any if self.habits & habits else if_none


_OF_KEPT_HANDS = {Habit.MULLIGAN_BESIDE_HAND, Habit.BLANK_HANDS, Habit.SMALL_HANDS}
_OF_DRAWS = {Habit.SORTED_DRAWS, Habit.COUNTED_DRAWS}
OF_HANDS = {*_OF_KEPT_HANDS, Habit.CARDS_SEEN}
# The habits that bear on each premise; the readings that it holds in with any, and with none.
_DEPENDS: dict[Hashable, tuple[set[Habit], Reading, Reading]] = {
    Premise.EVERY_MULLIGAN: ({Habit.MULLIGANS_LEFT_OUT}, Reading.LITERAL, Reading.BOTH),
    Premise.FIRST_HANDS: (OF_HANDS, Reading.LITERAL, Reading.BOTH),
    Premise.NOT_FIRST_HANDS: (OF_HANDS, Reading.CAREFUL, Reading.NEITHER),
    Premise.DRAWS_IN_ORDER: (_OF_DRAWS, Reading.NEITHER, Reading.BOTH),
    Premise.DRAWS_SORTED: (_OF_DRAWS, Reading.BOTH, Reading.NEITHER),
    Premise.ROWS_IN_ORDER: ({Habit.STREAKY_ROWS}, Reading.LITERAL, Reading.BOTH),
    Premise.ROWS_NOT_SORTED: ({Habit.SORTED_ROWS}, Reading.NEITHER, Reading.BOTH),
    Premise.REDRAWN: ({Habit.SWAP_AS_HANDS}, Reading.LITERAL, Reading.BOTH),
    Premise.DEALT_SMALLER: ({Habit.SMALLER_LATER_HANDS}, Reading.LITERAL, Reading.BOTH),
}
