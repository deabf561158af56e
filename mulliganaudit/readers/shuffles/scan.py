"""The fast path of the shuffle reader: bytes to card numbers, with no Python object a card."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Mask
from ...core.deck import Deck
from ...jit import kernel, lean

Bytes = NDArray[np.uint8]
Hashes = NDArray[np.uint64]
Ends = NDArray[np.uint32]
Numbers = NDArray[np.int16]

_LINE_END = ord("\n")
_IGNORED, _LETTER, _SEPARATOR = 0, 1, 2**32  # so one sum counts both the letters and the words
_MULTIPLIER = 0x9E3779B97F4A7C15
_SLOT_BITS = 14  # many more slots than names, so that a look-up rarely probes twice
_SLOT_SHIFT = 64 - _SLOT_BITS
_EMPTY = -1


class _Names(NamedTuple):
    """What each byte does, and a hash table from a name's letters to its number."""

    roles: Hashes
    hashes: Hashes
    numbers: Numbers


def scan(block: bytes, deck: Deck) -> tuple[Numbers, Mask]:
    """The lines that are exactly the deck, as the numbers of their names, and which they are."""
    text = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
    whole = np.zeros(np.count_nonzero(text == _LINE_END), bool)
    copies = np.array(list(deck.counts.values()), np.int16)
    # Only whole lines take up a row, so a block of short lines needs little memory.
    orders = np.empty((min(len(whole), len(text) // len(deck)) + 1, len(deck)), np.int16)
    letters = np.empty(len(text) + 8, np.uint8)
    eights = np.ndarray(len(text), "<u8", letters, strides=(1,))  # the 8 letters from each one on
    return orders[: _scan(text, letters, eights, _names(deck), copies, orders, whole)], whole


@lru_cache(maxsize=16)
def _names(deck: Deck) -> _Names:
    roles = np.full(256, _LETTER, np.uint64)
    roles[list(b"\"'[]()\r")] = _IGNORED
    roles[list(b",;|\t\n")] = _SEPARATOR
    roles[ord(" ")] = _IGNORED if any(" " in name for name in deck.counts) else _SEPARATOR
    hashes, numbers = np.zeros(2**_SLOT_BITS, np.uint64), np.full(2**_SLOT_BITS, _EMPTY, np.int16)
    for number, name in enumerate(deck.counts):
        letters = bytes(byte for byte in name.encode(errors="replace") if roles[byte] != _IGNORED)
        eights = np.ndarray(len(letters) + 1, "<u8", letters + bytes(8), strides=(1,)).copy()
        hashed = _hash(eights, 0, len(letters))
        # Of two names that look alike here only one is found, so their lines are not whole.
        slot = hashed >> _SLOT_SHIFT
        while numbers[slot] != _EMPTY:
            slot = (slot + 1) % len(numbers)
        hashes[slot], numbers[slot] = hashed, number
    return _Names(roles, hashes, numbers)


@kernel
def _scan(
    text: Bytes,
    letters: Bytes,
    eights: Hashes,
    names: _Names,
    copies: Numbers,
    orders: Numbers,
    whole: Mask,
) -> int:
    ends, missing = np.empty(len(text) + 2, np.uint32), np.empty_like(copies)
    at = found = ends[0] = 0
    for line in range(len(whole)):
        at, words = _split_line(text, at, names.roles, letters, ends)
        if words >= orders.shape[1]:
            for name in range(len(copies)):
                missing[name] = copies[name]
            cards = _number_cards(eights, ends[: words + 1], names, missing, orders[found])
            whole[line] = cards == orders.shape[1]
            found += whole[line]
    return found


@lean
def _number_cards(
    eights: Hashes, ends: Ends, names: _Names, missing: Numbers, order: Numbers
) -> int:
    """How many cards the words are; 0 unless each is one that is still missing from the deck."""
    cards = 0
    for word in range(len(ends) - 1):
        if ends[word] != ends[word + 1]:
            name = _number(_hash(eights, ends[word], ends[word + 1]), names)
            if name == _EMPTY or missing[np.uint16(name)] == 0:
                return 0
            missing[np.uint16(name)] -= 1
            order[np.uint64(cards)], cards = name, cards + 1
    return cards


@lean
def _split_line(
    text: Bytes, start: int, roles: Hashes, letters: Bytes, ends: Ends
) -> tuple[int, Any]:
    """Gather its letters, and where each word ends. Returns the next line's start and the words."""
    counts = np.uint64(_SEPARATOR)
    for at in range(start, len(text)):
        # No branch on where a word ends: with names of mixed length it could not be predicted.
        byte = text[np.uint64(at)]
        letters[np.uint32(counts)], ends[counts >> np.uint64(32)] = byte, counts
        if byte == _LINE_END:
            break
        counts += roles[byte]
    return at + 1, np.int64(counts >> np.uint64(32))


@lean
def _hash(eights: Hashes, start: int, end: int) -> np.uint64:
    """One-to-one for words of up to eight letters."""
    hashed, at = np.uint64(0), np.int64(start)
    while at + 8 < end:
        hashed = (hashed ^ eights[np.uint64(at)]) * np.uint64(_MULTIPLIER)
        hashed, at = (hashed ^ hashed >> np.uint64(32)) * np.uint64(_MULTIPLIER), at + 8
    beyond = np.uint64(8 * (at - end) & 63)
    return (hashed ^ eights[np.uint64(at)] << beyond >> beyond) * np.uint64(_MULTIPLIER)


@lean
def _number(hashed: np.uint64, names: _Names) -> np.int16:
    slot = hashed >> np.uint64(_SLOT_SHIFT)
    while names.hashes[slot] != hashed and names.numbers[slot] != _EMPTY:
        slot = (slot + np.uint64(1)) & np.uint64(2**_SLOT_BITS - 1)
    return names.numbers[slot]
