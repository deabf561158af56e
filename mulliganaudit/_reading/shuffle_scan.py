"""The fast path of the shuffle reader: bytes to card numbers, with no Python object a card."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .._core.deck import Deck
from .._jit import kernel

Bytes = NDArray[np.uint8]

_LETTER, _IGNORED, _SEPARATOR, _LINE_END = range(4)  # the last two end a word
_MULTIPLIER = 0x9E3779B97F4A7C15
_SLOT_BITS = 14  # many more slots than names, so that a look-up rarely probes twice
_SLOT_SHIFT = 64 - _SLOT_BITS
_EMPTY = -1


def scan(block: bytes, deck: Deck) -> tuple[NDArray[np.int16], NDArray[np.bool_]]:
    """The lines that are exactly the deck, as the numbers of their names, and which they are."""
    text = np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)
    whole = np.zeros(np.count_nonzero(text == ord("\n")), bool)
    copies = np.array(list(deck.counts.values()), np.int32)
    # Only whole lines take up a row, so a block of short lines needs little memory.
    orders = np.empty((min(len(whole), len(text) // len(deck)) + 1, len(deck)), np.int16)
    found = _scan(text, *_dictionary(deck), copies, orders, whole)
    return orders[:found], whole


@lru_cache(maxsize=16)
def _dictionary(deck: Deck) -> tuple[Bytes, NDArray[np.uint64], NDArray[np.int16]]:
    """What each byte does, and a hash table from a name's letters to its number."""
    roles = np.full(256, _LETTER, np.uint8)
    roles[list(b"\"'[]()\r")] = _IGNORED
    roles[list(b",;|\t")] = _SEPARATOR
    roles[ord(" ")] = _IGNORED if any(" " in name for name in deck.counts) else _SEPARATOR
    roles[ord("\n")] = _LINE_END
    hashes, numbers = np.zeros(2**_SLOT_BITS, np.uint64), np.full(2**_SLOT_BITS, _EMPTY, np.int16)
    for number, name in enumerate(deck.counts):
        hashed = 0
        for byte in name.encode(errors="replace"):
            if roles[byte] != _IGNORED:
                hashed = (hashed + byte) * _MULTIPLIER % 2**64
        # Of two names that look alike here only one is found, so their lines are not whole.
        slot = hashed >> _SLOT_SHIFT
        while numbers[slot] != _EMPTY:
            slot = (slot + 1) % len(numbers)
        hashes[slot], numbers[slot] = hashed, number
    return roles, hashes, numbers


@kernel
def _scan(
    text: Bytes,
    roles: Bytes,
    hashes: NDArray[np.uint64],
    numbers: NDArray[np.int16],
    copies: NDArray[np.int32],
    orders: NDArray[np.int16],
    whole: NDArray[np.bool_],
) -> int:
    size, last_slot = orders.shape[1], np.uint64(len(numbers) - 1)
    words, missing = np.empty(size + 2, np.uint64), np.empty_like(copies)
    hashed, cards, line, found = np.uint64(0), 0, 0, 0
    for at in range(len(text)):
        # No branch on where a word ends: with names of mixed length it could not be predicted.
        role = roles[text[at]]
        words[np.uint64(cards)] = hashed
        ends = role >= _SEPARATOR
        cards = min(cards + (ends and hashed != 0), size + 1)
        longer = (hashed + np.uint64(text[at])) * np.uint64(_MULTIPLIER)
        hashed = longer if role == _LETTER else np.uint64(0) if ends else hashed
        if role != _LINE_END:
            continue
        complete = cards == size
        for name in range(len(copies) if complete else 0):
            missing[name] = copies[name]
        for place in range(size if complete else 0):
            slot = words[place] >> np.uint64(_SLOT_SHIFT)
            while hashes[slot] != words[place] and numbers[slot] != _EMPTY:
                slot = (slot + np.uint64(1)) & last_slot
            name = numbers[slot]
            if name == _EMPTY or missing[np.uint16(name)] == 0:
                complete = False
                break
            missing[np.uint16(name)] -= 1
            orders[found, place] = name
        whole[line] = complete
        cards, line, found = 0, line + 1, found + complete
    return found
