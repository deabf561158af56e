"""All the ways that games can go on, a card at a time, with equal situations merged."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...jit import kernel
from ..distinct_rows import DistinctRows, Rows, blank_rows
from .automaton import Automaton, States
from .policy import DRAW

_SEEN = 4  # a row starts with the bytes of its state


@dataclass(frozen=True)
class Situations:
    """Each is a state of play and the cards that have left the library: all that matters."""

    rows: Rows
    cards: int

    @classmethod
    def of(cls, states: States, seen: NDArray[np.int8]) -> Self:
        situations = cls(blank_rows(len(states), _SEEN + seen.shape[1]), seen.shape[1])
        situations.states[:], situations.seen[:] = states, seen
        return situations

    @property
    def states(self) -> States:
        return self.rows.view(np.int32)[:, 0]

    @property
    def seen(self) -> NDArray[np.uint8]:
        return self.rows[:, _SEEN : _SEEN + self.cards]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: NDArray[np.intp]) -> "Situations":
        return Situations(self.rows.take(places, axis=0), self.cards)


def unfold(
    automaton: Automaton,
    situations: Situations,
    copies: NDArray[np.int64],
    deck_size: int,
    *,
    count_orders: bool = False,
) -> tuple[csr_array, Situations]:
    """The chance of going from each running game to each next situation, and those situations.

    With ``count_orders``, a weight is instead that chance over the chance of drawing the card. A
    draw then weighs 1 in any deck, and ``copies`` need only be upper limits, except for cards that
    are searched for.
    """
    wants = automaton.table.wants[situations.states]
    starts, cards, weights, rows = _moves(situations.rows, wants, copies, deck_size, count_orders)
    reached = Situations(rows, situations.cards)
    reached.states[:] = automaton.after(reached.states, cards)
    distinct = DistinctRows(rows.shape[1])
    columns = distinct.number(rows)
    onward = csr_array((weights, columns, starts), shape=(len(situations), distinct.count))
    return onward, Situations(distinct.rows, situations.cards)


@kernel
def _moves(
    rows: Rows,
    wants: NDArray[np.uint8],
    copies: NDArray[np.int64],
    deck_size: int,
    count_orders: bool,
) -> tuple[NDArray[np.int32], NDArray[np.intp], NDArray[np.float64], Rows]:
    """Where each row's moves start; and each move's card, weight, and row with that card seen."""
    no_card = len(copies)
    starts = np.zeros(len(rows) + 1, np.int32)
    cards = np.empty(len(rows) * no_card, np.intp)
    weights = np.empty(len(cards))
    reached = np.empty((len(cards), rows.shape[1]), np.uint8)
    move = 0
    for row in range(len(rows)):
        library = deck_size
        for card in range(no_card):
            library -= rows[row, _SEEN + card]
        for card in range(no_card + 1):
            if card < no_card:
                left = copies[card] - rows[row, _SEEN + card]
                if left <= 0 or library == 0 or not (wants[row] == DRAW or wants[row] == card):
                    continue
                if wants[row] == DRAW:
                    weights[move] = 1.0 if count_orders else left / library
                else:
                    weights[move] = library / left if count_orders else 1.0
            elif move == starts[row]:
                weights[move] = 1.0
            else:
                continue
            cards[move] = card
            for part in range(rows.shape[1]):
                reached[move, part] = rows[row, part]
            if card < no_card:
                reached[move, _SEEN + card] += 1
            move += 1
        starts[row + 1] = move
    return starts, cards[:move], weights[:move], reached[:move]
