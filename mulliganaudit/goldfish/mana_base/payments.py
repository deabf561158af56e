"""What some lands can pay of a cost, as a state that each further land moves on.

A part of the cost is so many of each coloured symbol, and a set of parts is the bits of one
integer. Lands that can pay the same parts are alike whatever joins them, so few states occur.

The land played on the casting turn must be untapped. A land that is untapped for all that it pays
can take the place of whichever land paid its symbol, so one such land settles the matter. Until
there is one, the state also holds the parts that can be paid with a fetch land played last.
"""

from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from ...core.arrays import Integers
from ..format import OutOfReach
from .demand import GENERIC, Kind

NO_LANDS, PAID = 0, 1
_MOST_PARTS = 4_096
_MOST_STATES = 20_000
TOO_MANY_WAYS = "Its colours can be paid in too many ways to count."


class _State(NamedTuple):
    parts: int
    parts_in_time: int  # with a land that is untapped for its symbol played last
    is_ready: bool


class Payments:
    """Numbers the states as they are met."""

    def __init__(self, needs: tuple[int, ...]) -> None:
        if prod(need + 1 for need in needs) > _MOST_PARTS:
            raise OutOfReach(TOO_MANY_WAYS)
        parts = list(product(*(range(need + 1) for need in needs)))
        self._whole = 1 << (len(parts) - 1)
        self._steps = [prod(need + 1 for need in needs[at + 1 :]) for at in range(len(needs))]
        self._lacking = [
            sum(1 << bit for bit, part in enumerate(parts) if part[symbol] < need)
            for symbol, need in enumerate(needs)
        ]
        self._of_size = [
            sum(1 << bit for bit, part in enumerate(parts) if sum(part) == size)
            for size in range(sum(needs) + 1)
        ]
        self._paid = _State(2 * self._whole - 1, 0, is_ready=True)
        self._numbers = {_State(1, 0, is_ready=False): NO_LANDS, self._paid: PAID}
        self._states = list(self._numbers)
        self._moves: dict[tuple[int, Kind], tuple[int, bool]] = {}

    def add(self, states: Integers, kind: Kind) -> tuple[Integers, Integers]:
        """Each state with one more land, and whether that land is worth keeping for it."""
        moves = np.zeros((2, len(self._states)), states.dtype)
        for number in np.flatnonzero(np.bincount(states)).tolist():
            if (number, kind) not in self._moves:
                self._moves[number, kind] = self._move(self._states[number], kind)
            moves[:, number] = self._moves[number, kind]
        return moves[0][states], moves[1][states]

    def _move(self, state: _State, kind: Kind) -> tuple[int, bool]:
        parts = state.parts | self._one_more(state.parts, kind.pays)
        is_ready, in_time = state.is_ready or kind.is_ready, 0
        if not is_ready:
            in_time = state.parts_in_time | self._one_more(state.parts_in_time, kind.pays)
            in_time |= self._one_more(state.parts, kind.pays_at_once)
            in_time |= state.parts if GENERIC in kind.pays_at_once else 0
        is_paid = self._whole & (parts if is_ready else in_time)
        helps = self._most(parts) > self._most(state.parts) or (
            bool(kind.pays_at_once) and not state.is_ready
        )
        return self._number(self._paid if is_paid else _State(parts, in_time, is_ready)), helps

    def _one_more(self, parts: int, symbols: frozenset[int]) -> int:
        grown = 0
        for symbol in symbols - {GENERIC}:
            grown |= (parts & self._lacking[symbol]) << self._steps[symbol]
        return grown

    def _most(self, parts: int) -> int:
        return max(size for size, of_size in enumerate(self._of_size) if parts & of_size)

    def _number(self, state: _State) -> int:
        if state not in self._numbers:
            if len(self._states) == _MOST_STATES:
                raise OutOfReach(TOO_MANY_WAYS)
            self._numbers[state] = len(self._states)
            self._states.append(state)
        return self._numbers[state]
