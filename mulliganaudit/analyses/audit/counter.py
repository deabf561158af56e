"""What the counting of every kind of row shares, for one source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.arrays import Integers, Mask, distinct
from ...core.deck import Deck
from ...core.marked_deck import MarkedDeck
from ...core.marking import Marks
from ...core.records import size_of
from ...core.rows import Rows
from ...core.tally import Tally
from ...models.card_games import find_game
from ...models.model import Model
from ...models.mulligans.rules import Guarantee
from ...readers.options import ReadLog, Skipped
from .counting_luck import Held
from .hands import count_hands
from .readings import Premise
from .seen import Seen, list_rows
from .settings import Settings
from .shared_seed import Deal, Neighbours
from .streaks import LastHands, richness
from .views import View
from .written_hands import Written

_DECKS_KNOWN = 500  # by name, beside each group's first; a log may hold a new deck in every game


@dataclass
class Counter:
    settings: Settings
    seen: Seen
    log: ReadLog
    neighbours: Neighbours = field(default_factory=Neighbours)
    _last_hands: LastHands = field(default_factory=LastHands)
    _decks: set[MarkedDeck] = field(default_factory=set)
    _groups_with_deck: set[int] = field(default_factory=set)

    def hands_dealt(self, models: Sequence[Model | None], which: Integers, size: Integers) -> Any:
        """For each row, the first hand of its game; 0 where nothing says what that is."""
        hands = np.zeros_like(size)
        for index, model in enumerate(models):
            own = which == index
            hands[own] = self.settings.hand or (model.rule.hand if model else 0)
            game = find_game(model.rule.game if model else None)
            if game.other_hands:
                own &= np.isin(size, [game.hand, *game.other_hands])
                hands[own] = size[own]
        return hands

    def as_written(self, columns: list[Any], games: Integers, group: Integers) -> None:
        """The columns are the fields of ``Written``."""
        firsts, cell = distinct(table := np.array(columns, np.int64))
        seen = [Written(*row) for row in table.T[firsts].tolist()]
        self.seen.drafts.written.add(View.WRITTEN, seen, cell, games, group)

    def as_held(
        self, rows: Rows, columns: list[Any], group: Integers, known: Any = np.s_[:]
    ) -> None:
        """The columns are the fields of ``Held``, and count where the lands are ``known``."""
        table = np.array(np.broadcast_arrays(*columns), np.int64)[:, known]
        firsts, cell = distinct(table)
        seen = list(map(Held._make, table.T[firsts].tolist()))
        self.seen.tally.add(View.HELD, seen, cell, rows.counts[known], group[known])
        self.seen.in_a_row.add(seen, cell, group[known], rows.ordered)

    def in_a_row(
        self,
        rows: Rows,
        columns: list[Any],
        group: Integers,
        *premises: Premise,
        guarantee: Guarantee = "none",
    ) -> None:
        """First hands, by the columns of ``hand_counts``, for the test of one on the next."""
        if rows.ordered and len(group):
            drafts, table = self.seen.drafts, np.array(np.broadcast_arrays(*columns))
            drafts.row_order.add(rich := richness(*table))
            draft = drafts.on(Premise.ROWS_IN_ORDER, Premise.ROWS_NOT_SORTED, *premises)
            self._last_hands.count(draft, table, rich, group, guarantee)

    def side_by_side(self, deals: dict[int, Deal], *premises: list[Premise]) -> None:
        """Deals by their lines, for the test of two decks with one seed. See ``Neighbours.add``."""
        if deals:
            drafts = [self.seen.drafts.on(Premise.ROWS_NOT_SORTED, *each) for each in premises]
            self.neighbours.add(drafts, deals, self.seen.drafts.row_order)

    def known_hands(
        self,
        tally: Tally,
        decks: Sequence[tuple[Deck, frozenset[str] | None]],
        marks: Marks,
        deck: Integers,
        hands: np.ndarray,
        games: Integers,
        group: Integers,
        held: Integers | None = None,
    ) -> Mask:
        """As ``count_hands``, with the decks that they came from."""
        varies = count_hands(tally, marks, deck, hands, games, group, held)
        self.count_decks(tally, decks, [deck, size_of(hands), group], games, varies)
        return varies

    def count_decks(
        self, tally: Tally, decks: Sequence, dealt: list[Integers], games: Integers, chosen: Mask
    ) -> None:
        """``dealt`` is each hand's deck, size and group."""
        columns = np.array(dealt)[:, chosen]
        firsts, cell = distinct(columns)
        known = self._known_decks(decks, columns.T[firsts].tolist())
        tally.add(View.DECKS, list(known), cell, games[chosen], columns[-1])

    def rule_out(self, listed: dict, rows: Rows, group: Integers, row: int, problem: str) -> None:
        """A row that a fair deal cannot give."""
        tally = self.seen.tally
        tally.add_sums(View.IMPOSSIBLE, rows.counts[[row]], group[[row]])
        name = list(tally.groups)[group[row]]
        list_rows(listed, name, [Skipped(rows.file, int(rows.lines[row]), problem)])

    def _known_decks(self, decks: Sequence, dealt: list[list[int]]) -> Iterator[MarkedDeck | None]:
        for index, hand, group in dealt:
            deck = MarkedDeck(decks[index][0], hand, decks[index][1])
            if len(self._decks) < _DECKS_KNOWN or group not in self._groups_with_deck:
                self._decks.add(deck)
                self._groups_with_deck.add(group)
            yield deck if deck in self._decks else None
