"""Hands as they stand in their rows, and what is left of them if they may not be first hands."""

from enum import IntEnum
from typing import Any, NamedTuple, cast, get_args

import numpy as np

from ...core.arrays import Mask
from ...core.statistic import HIDDEN
from ...core.tally import Tally
from ...models.card_games import GAMES
from ...models.mulligans.families import mulligan_of
from ...models.mulligans.rules import Method
from ...models.statistics.hand_count import hand_counts
from .settings import USUAL_HAND, Settings
from .views import Habit, View

METHODS = get_args(Method)
UNNAMED = -1  # in place of a guarantee whose marked cards are not known
_GUESSED = [game for game in GAMES.values() if game.known_by_size]
# With or without a commander or two, these are decks of a game whose first mulligan is free.
FREE_MULLIGAN = [
    game.deck_size + more
    for game in _GUESSED
    for more in (-1, 0, 1)
    if all(mulligan_of(rule).leaves_no_trace for rule in game.mulligans)
]


class Fate(IntEnum):
    """What a row says of its hand."""

    FIRST = 0  # or nothing
    UNSURE = 1  # nothing, in a game where a free mulligan leaves no trace
    AFTER_BLANK = 2  # it may be the hand that the game in the row above went on to keep
    MULLIGANED = 3
    BLANK = 4


class Written(NamedTuple):
    """A hand as it stands in its row.

    hand: the size that its game deals; 0 if that is not known.
    kept_only: the row says that rejected hands were not logged.
    guarantee: its place in ``METHODS``, or ``UNNAMED``.
    """

    deck_size: int
    in_deck: int
    size: int
    hits: int
    hand: int
    fate: int
    kept_only: int
    guarantee: int = 0


class WrittenHands:
    """All the distinct rows of hands, as columns. ``hand`` is what each one's game deals."""

    def __init__(self, written: Tally, settings: Settings) -> None:
        self._groups, self._counts = written.groups, written[View.WRITTEN]
        columns = np.array(self._counts.seen, np.int64).reshape(-1, len(Written._fields)).T
        self.rows = cast(Any, Written(*columns))
        size, hand = self.rows.size, self.rows.hand
        unknown = set(size[hand == 0].tolist())
        usual = any(unknown <= {game.hand, *game.other_hands} for game in _GUESSED)
        guess = size if usual or len(unknown) < 2 else min(max(unknown), USUAL_HAND)
        # Only a size that varies is a trace.
        varies = len(np.unique(size)) > 1
        self.hand = np.where(hand, hand, guess) if varies else np.maximum(size, settings.hand or 0)
        self.hand = np.where(self.rows.guarantee, hand, self.hand)

    def habits(self) -> set[Habit]:
        rows = self.rows
        traces = {
            Habit.MULLIGAN_BESIDE_HAND: rows.fate == Fate.MULLIGANED,
            Habit.BLANK_HANDS: rows.fate == Fate.BLANK,
            Habit.SMALL_HANDS: (rows.fate < Fate.MULLIGANED) & (rows.size < self.hand),
            Habit.CARDS_SEEN: rows.size > self.hand,
        }
        return {habit for habit, found in traces.items() if found.any()}

    def as_kept(self, chosen: Any = True) -> Tally:
        """A first hand counts only where the row shows that it is one. Others are hidden."""
        rows, fate = self.rows, self.rows.fate
        chosen = chosen & (fate != Fate.AFTER_BLANK)
        sure = (fate == Fate.FIRST) | ((fate == Fate.UNSURE) & np.any(fate == Fate.BLANK))
        shown = sure & (rows.size == self.hand)
        all_shown = shown[chosen].all()
        if not all_shown and (shown[chosen].any() or np.all(fate[chosen] >= Fate.MULLIGANED)):
            hand, hits = np.minimum(self.hand, rows.deck_size), np.where(shown, rows.hits, HIDDEN)
            return self._counted(View.KEPT, chosen, hand, hits, True)
        # Without the number of games, or with no sure first hand, there is no bet to make.
        tally, counts = Tally(self._groups), self._counts
        view = View.UNJUDGED if all_shown else View.NO_SURE_HAND
        tally.add_sums(view, counts.games * chosen[counts.cell], counts.group)
        return tally

    def as_cards_seen(self) -> Tally:
        """These bets need cards that are alike in any order, which a guaranteed hand is not."""
        rows = self.rows
        return self._counted(View.CARDS_SEEN, rows.guarantee == 0, rows.size, rows.hits, False)

    def _counted(self, view: View, chosen: Mask, hand: Any, hits: Any, kept: bool) -> Tally:
        tally, counts = Tally(self._groups), self._counts
        rows = self.rows
        for method in set(rows.guarantee.tolist()) - {UNNAMED}:
            seen, cell = hand_counts(
                rows.deck_size, rows.in_deck, hand, hits, kept, guarantee=METHODS[method]
            )
            games = counts.games * (chosen & (rows.guarantee == method))[counts.cell]
            tally.add(view, seen, cell[counts.cell], games, counts.group)
        return tally
