"""A policy as a table of states, and the ways that games can go on from them, a card at a time.

The table is filled in as games reach its states, and holds for every deck.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...errors import interruptible
from ...jit import kernel
from ...limits import MAX_SIMULATOR_STATES
from ..engine.distinct_rows import DistinctRows, Rows, blank_rows
from ..engine.multisets import Hands

LAST_TURN = 50
NOT_WON = LAST_TURN + 1  # the score of a game that is still going after the last turn

# A position is a game at a moment when it needs a card from the library, as a row of bytes.
# The bytes after these two are the policy's own.
Positions = NDArray[np.uint8]
TURN, WANTS = 0, 1
# WANTS is one of these, or else the card that is searched for.
DRAW, OVER = 254, 255

States = NDArray[np.int32]

UNKNOWN = 0
# The states from 1 to NOT_WON are finished games, numbered by their score.
FIRST_RUNNING = NOT_WON + 1

_SEEN = 4  # a row starts with the bytes of its state


class Policy(Protocol):
    def opened(self, hands: Hands) -> Positions:
        """Play on from each kept hand."""

    def continued(self, positions: Positions, cards: NDArray[np.intp]) -> Positions:
        """Play on, now that each position has its card. One past the last card means none."""


class Transitions(NamedTuple):
    """By state. A reader may keep using an old table: it lacks moves, but none is wrong."""

    successors: States  # by the card drawn or found, with a last column for none
    turns: NDArray[np.uint8]
    wants: NDArray[np.uint8]


class Automaton:
    def __init__(self, policy: Policy, cards: int) -> None:
        self.cards = cards
        self.table = Transitions(
            np.zeros((FIRST_RUNNING, cards + 1), np.int32),
            np.arange(FIRST_RUNNING, dtype=np.uint8),
            np.full(FIRST_RUNNING, OVER, np.uint8),
        )
        self._policy = policy
        self._positions = DistinctRows(policy.opened(np.zeros((0, cards), np.int8)).shape[1])
        self._lock, self._was_interrupted = Lock(), False

    def __len__(self) -> int:
        return FIRST_RUNNING + self._positions.count

    @property
    def is_spent(self) -> bool:
        """Too large, or left half-changed by Ctrl-C: new work should begin a new automaton."""
        return self._was_interrupted or len(self) > MAX_SIMULATOR_STATES

    def opened(self, hands: Hands) -> States:
        """The state that each kept hand leads to."""
        with self._growing():
            return self._states_of(self._policy.opened(np.ascontiguousarray(hands, np.int8)))

    def after(self, states: States, cards: NDArray[np.intp]) -> States:
        """The state that each running game reaches with its card."""
        with self._growing():
            moves = states * np.int64(self.cards + 1) + cards
            reached = self.table.successors.take(moves)
            if len(unknown := np.flatnonzero(reached == UNKNOWN)):
                distinct = DistinctRows(moves.itemsize)
                copies = distinct.number(moves[unknown, None].view(np.uint8))
                reached[unknown] = self._learn(distinct.rows.view(np.int64)[:, 0])[copies]
            return reached

    @contextmanager
    def _growing(self) -> Iterator[None]:
        with self._lock:
            try:
                with interruptible():
                    yield
            except KeyboardInterrupt:
                self._was_interrupted = True
                raise

    def _learn(self, moves: NDArray[np.int64]) -> States:
        states, cards = np.divmod(moves, self.cards + 1)
        positions = self._positions.rows.take(states - FIRST_RUNNING, axis=0)
        reached = self._states_of(self._policy.continued(positions, cards))
        self.table.successors.put(moves, reached)
        return reached

    def _states_of(self, positions: Positions) -> States:
        states = positions[:, TURN].astype(np.int32)
        running = np.flatnonzero(positions[:, WANTS] != OVER)
        known = len(self)
        states[running] = FIRST_RUNNING + self._positions.number(positions.take(running, axis=0))
        if len(self) > len(self.table.turns):
            self.table = Transitions(*(_lengthened(part, 2 * len(self)) for part in self.table))
        new = self._positions.rows[known - FIRST_RUNNING :]
        self.table.turns[known : len(self)] = new[:, TURN]
        self.table.wants[known : len(self)] = new[:, WANTS]
        return states


def _lengthened(array: NDArray, length: int) -> NDArray:
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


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
