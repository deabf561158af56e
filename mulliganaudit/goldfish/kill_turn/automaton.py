"""A policy as a table of states, filled in as games reach them. It holds for every deck."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import interruptible
from ...limits import MAX_SIMULATOR_STATES
from ..distinct_rows import DistinctRows
from ..hands import Hands
from .policy import NOT_WON, OVER, TURN, WANTS, Policy, Positions

States = NDArray[np.int32]

UNKNOWN = 0
# The states from 1 to NOT_WON are finished games, numbered by their score.
FIRST_RUNNING = NOT_WON + 1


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
