"""Merging equal rows. A compiled hash table is several times quicker than ``np.unique``."""

import numpy as np
from numpy.typing import NDArray

from ...jit import kernel

Rows = NDArray[np.uint8]  # each a whole number of 64-bit words
_FREE = -1


def blank_rows(rows: int, width: int) -> Rows:
    """Zeros, widened to whole 64-bit words so that they can be hashed and copied quickly."""
    return np.zeros((rows, -(-width // 8) * 8), np.uint8)


class DistinctRows:
    """Numbers distinct rows from 0 upward, in the order that they are first met."""

    def __init__(self, width: int) -> None:
        self.count = 0
        self._words = blank_rows(0, width).view(np.uint64)
        self._slots = np.empty(0, np.int32)

    @property
    def rows(self) -> Rows:
        return self._words[: self.count].view(np.uint8)

    def number(self, rows: Rows) -> NDArray[np.int32]:
        if (needed := self.count + len(rows)) > len(self._words):
            known = self._words[: self.count]
            room = 1 << needed.bit_length()
            self._words = np.empty((room, known.shape[1]), np.uint64)
            self._slots = np.full(2 * room, _FREE, np.int32)
            _number(known, self._slots, self._words, 0)
        numbers, self.count = _number(rows.view(np.uint64), self._slots, self._words, self.count)
        return numbers


@kernel
def _number(
    rows: NDArray[np.uint64], slots: NDArray[np.int32], known: NDArray[np.uint64], count: int
) -> tuple[NDArray[np.int32], int]:
    numbers = np.empty(len(rows), np.int32)
    last_slot = len(slots) - 1
    for row in range(len(rows)):
        mixed = np.uint64(0)
        for word in range(rows.shape[1]):
            mixed = (mixed ^ rows[row, word]) * np.uint64(0x9E3779B97F4A7C15)
            mixed ^= mixed >> np.uint64(32)
        slot = np.int64((mixed * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(33)) & last_slot
        while slots[slot] != _FREE:
            differences = np.uint64(0)
            for word in range(rows.shape[1]):
                differences |= known[slots[slot], word] ^ rows[row, word]
            if not differences:
                break
            slot = (slot + 1) & last_slot
        if slots[slot] == _FREE:
            slots[slot] = count
            for word in range(rows.shape[1]):
                known[count, word] = rows[row, word]
            count += 1
        numbers[row] = slots[slot]
    return numbers, count
