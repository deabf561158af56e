"""How a source was written down, as far as its rows show, and so what may be concluded from them.

Much of what is counted rests on a premise, such as that each hand is the first one dealt. It is
kept in drafts until the source ends. Where a premise is then in doubt there are two readings, and
``biased`` must hold in the careful one. ``fair`` must hold in the literal one.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum, auto
from typing import NamedTuple

import numpy as np

from ..._core.statistic import HIDDEN
from ..._core.tally import Tally
from ..._models.card_games import GAMES
from ..._models.mulligans.families import mulligan_of
from ..._statistics.hand_count import hand_counts
from .settings import USUAL_HAND, Settings
from .sorting import DrawOrder, RowOrder
from .views import View, against_fair

_CLEARLY_MORE = 2  # standard errors
# With or without a commander or two, these are decks of a game whose first mulligan is free.
FREE_MULLIGAN = [
    game.deck_size + more
    for game in GAMES.values()
    for more in (-1, 0, 1)
    if all(mulligan_of(rule).leaves_no_trace for rule in game.mulligans)
]


class Reading(Flag):
    NEITHER = 0
    CAREFUL = auto()
    LITERAL = auto()
    BOTH = CAREFUL | LITERAL


class Habit(Enum):
    """A way of writing games down, of which a source shows a trace."""

    MULLIGAN_BESIDE_HAND = auto()
    BLANK_HANDS = auto()
    SMALL_HANDS = auto()
    CARDS_SEEN = auto()
    SWAP_AS_HANDS = auto()
    SMALLER_LATER_HANDS = auto()
    SORTED_DRAWS = auto()
    STREAKY_ROWS = auto()
    SORTED_ROWS = auto()


class Premise(Enum):
    FIRST_HANDS = auto()
    NOT_FIRST_HANDS = auto()
    DRAWS_IN_ORDER = auto()
    DRAWS_SORTED = auto()
    ROWS_IN_ORDER = auto()
    ROWS_NOT_SORTED = auto()  # as a whole; a few at a time may be
    REDRAWN = auto()  # hands of one size, with no rules named, are those of a London mulligan
    DEALT_SMALLER = auto()  # a smaller later hand, with no rules named, was dealt so


class WholeHand(NamedTuple):
    """The premise that no card has gone to the bottom from a hand of this size."""

    size: int
    hand: int


class Fate(IntEnum):
    """What a row says of its hand."""

    FIRST = 0  # or nothing
    UNSURE = 1  # nothing, in a game where a free mulligan leaves no trace
    MULLIGANED = 2
    BLANK = 3


class Written(NamedTuple):
    """A hand as it stands in its row.

    hand: the size that its game deals; 0 if that is not known.
    kept_only: the row says that rejected hands were not logged.
    """

    deck_size: int
    in_deck: int
    size: int
    hits: int
    hand: int
    fate: int
    kept_only: int


@dataclass
class Source:
    """What has been counted from one source. Its tallies share their groups with ``tally``.

    shows_redraws: some game with no rules named put cards on the bottom, as no swap does.
    """

    settings: Settings
    tally: Tally
    drafts: dict[frozenset[Hashable], Tally] = field(default_factory=dict)
    draw_order: DrawOrder = field(default_factory=DrawOrder)
    row_order: RowOrder = field(default_factory=RowOrder)
    shows_redraws: bool = False

    def __post_init__(self) -> None:
        self.written = Tally(self.tally.groups)

    def draft(self, *premises: Hashable) -> Tally:
        return self.drafts.setdefault(frozenset(premises), Tally(self.tally.groups))


class Readings:
    """Of one source, as it stands."""

    def __init__(self, source: Source) -> None:
        self._source, self._counts = source, source.written[View.WRITTEN]
        self._rows = Written(*np.array(self._counts.seen, np.int64).reshape(-1, 7).T)
        self._hand = self._hands_dealt()
        self.habits = {*self._of_hands(), *self._of_mulligans(), *self._of_order()}

    def tallies(self) -> Iterable[tuple[Reading, Tally]]:
        """Each draft with the readings that it holds in, and the hands as each reading has them."""
        for premises, draft in self._source.drafts.items():
            readings = Reading.BOTH
            for premise in premises:
                readings &= self.holds(premise)
            yield readings, draft
        declared = np.array(self._rows.kept_only, bool)
        yield Reading.BOTH, self._as_kept(declared)
        if self.habits & _OF_KEPT_HANDS:
            yield Reading.CAREFUL, self._as_kept(~declared)
        elif Habit.CARDS_SEEN in self.habits:
            rows = self._rows
            yield Reading.CAREFUL, self._added(View.CARDS_SEEN, ~declared, rows.size, rows.hits)

    def holds(self, premise: Hashable) -> Reading:
        if isinstance(premise, WholeHand):
            own = (self._rows.size == premise.size) & (self._rows.hand == premise.hand)
            return Reading.LITERAL if np.any(own & (self._hand > premise.size)) else Reading.BOTH
        assert isinstance(premise, Premise)
        habits, if_any, if_none = _DEPENDS[premise]
        return if_any if self.habits & habits else if_none

    def _hands_dealt(self) -> np.ndarray:
        """For each row, the size of its game's first hand. Only a size that varies is a trace."""
        rows, given = self._rows, self._source.settings.hand
        size, hand = np.array(rows.size), np.array(rows.hand)
        if len(np.unique(size)) < 2:
            return np.maximum(size, given or 0)
        unknown = set(size[hand == 0].tolist())
        usual = any(unknown <= {game.hand, *game.other_hands} for game in GAMES.values())
        guess = size if usual or len(unknown) < 2 else min(max(unknown), USUAL_HAND)
        return np.where(hand, hand, guess)

    def _of_hands(self) -> Iterable[Habit]:
        rows, declared = self._rows, np.array(self._rows.kept_only, bool)
        if self._source.settings.first_hands or declared.all():
            return
        hidden = np.array(rows.fate) >= Fate.MULLIGANED
        # If only games with a mulligan say that they hide a hand, the rest were kept too.
        tells = ~declared | (hidden[declared].all())
        traces = {
            Habit.MULLIGAN_BESIDE_HAND: rows.fate == Fate.MULLIGANED,
            Habit.BLANK_HANDS: rows.fate == Fate.BLANK,
            Habit.SMALL_HANDS: ~hidden & (rows.size < self._hand),
            Habit.CARDS_SEEN: rows.size > self._hand,
        }
        yield from (habit for habit, found in traces.items() if np.any(found & tells))

    def _of_mulligans(self) -> Iterable[Habit]:
        drafts = self._source.drafts
        if frozenset([Premise.DEALT_SMALLER]) in drafts:
            yield Habit.SMALLER_LATER_HANDS
        redrawn = drafts.get(frozenset([Premise.REDRAWN]))
        if redrawn and redrawn[View.CAME_BACK] and not self._source.shows_redraws:
            back = against_fair(redrawn[View.CAME_BACK])
            if back.moments()[0, 0] * back.games.sum() ** 0.5 > _CLEARLY_MORE:
                yield Habit.SWAP_AS_HANDS

    def _of_order(self) -> Iterable[Habit]:
        source = self._source
        traces = {
            Habit.SORTED_DRAWS: source.draw_order.looks_sorted,
            Habit.SORTED_ROWS: source.row_order.looks_sorted,
            Habit.STREAKY_ROWS: source.row_order.streaky and not source.row_order.looks_sorted,
        }
        return [habit for habit, found in traces.items() if found and not source.settings.as_dealt]

    def _as_kept(self, chosen: np.ndarray) -> Tally:
        """A first hand counts only where the row shows that it is one. Others are hidden."""
        rows, fate = self._rows, np.array(self._rows.fate)
        sure = (fate == Fate.FIRST) | ((fate == Fate.UNSURE) & np.any(fate == Fate.BLANK))
        shown = sure & (rows.size == self._hand)
        hand = np.minimum(self._hand, rows.deck_size)
        if np.any(chosen & shown) and np.any(chosen & ~shown):
            return self._added(View.KEPT, chosen, hand, np.where(shown, rows.hits, HIDDEN), True)
        # Without the number of games, or with no sure first hand, there is no bet to make.
        tally, counts = Tally(self._source.tally.groups), self._counts
        view = View.UNJUDGED if np.any(chosen & shown) else View.NO_SURE_HAND
        tally.add_sums(view, counts.games * chosen[counts.cell], counts.group)
        return tally

    def _added(
        self, view: View, chosen: np.ndarray, hand: object, hits: object, kept: bool = False
    ) -> Tally:
        tally, counts = Tally(self._source.tally.groups), self._counts
        seen, cell = hand_counts(self._rows.deck_size, self._rows.in_deck, hand, hits, kept)
        tally.add(view, seen, cell[counts.cell], counts.games * chosen[counts.cell], counts.group)
        return tally


_OF_KEPT_HANDS = {Habit.MULLIGAN_BESIDE_HAND, Habit.BLANK_HANDS, Habit.SMALL_HANDS}
OF_HANDS = {*_OF_KEPT_HANDS, Habit.CARDS_SEEN}
# The habits that bear on each premise; the readings that it holds in with any, and with none.
_DEPENDS = {
    Premise.FIRST_HANDS: (OF_HANDS, Reading.LITERAL, Reading.BOTH),
    Premise.NOT_FIRST_HANDS: (OF_HANDS, Reading.CAREFUL, Reading.NEITHER),
    Premise.DRAWS_IN_ORDER: ({Habit.SORTED_DRAWS}, Reading.NEITHER, Reading.BOTH),
    Premise.DRAWS_SORTED: ({Habit.SORTED_DRAWS}, Reading.BOTH, Reading.NEITHER),
    Premise.ROWS_IN_ORDER: ({Habit.STREAKY_ROWS}, Reading.LITERAL, Reading.BOTH),
    Premise.ROWS_NOT_SORTED: ({Habit.SORTED_ROWS}, Reading.NEITHER, Reading.BOTH),
    Premise.REDRAWN: ({Habit.SWAP_AS_HANDS}, Reading.LITERAL, Reading.BOTH),
    Premise.DEALT_SMALLER: ({Habit.SMALLER_LATER_HANDS}, Reading.LITERAL, Reading.BOTH),
}
