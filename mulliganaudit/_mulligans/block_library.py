"""A compiled library of shuffled blocks, for scoring many records under rules that bar nothing.

A library is an array with a row a block: the copies of each name, then the block's size, its
place, and its rank within that place. From the top down lie the TOP blocks, the middle and the
BOTTOM blocks. The middle is a uniform shuffle of the LOOSE cards and of packets: runs of blocks
that an earlier cut buried, whose cards are still together. Chances are natural logarithms.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .._jit import kernel
from .._limits import MAX_DECK_SIZE

Blocks = NDArray[np.int16]
Counts = NDArray[np.int16]

SIZE, PLACE, RANK = -3, -2, -1
EXTRA_COLUMNS = 3
LOOSE = 0  # the row of the loose cards
UNUSED, TOP, BOTTOM, FIRST_PACKET = 0, 1, 2, 3
NO_BLOCK = -1

_LOG_FACTORIAL = np.array([math.lgamma(n + 1) for n in range(MAX_DECK_SIZE + 1)])


@kernel
def log_choose(cards: int, chosen: int) -> float:
    if chosen > cards:
        return -np.inf
    return _LOG_FACTORIAL[cards] - _LOG_FACTORIAL[chosen] - _LOG_FACTORIAL[cards - chosen]


@kernel
def take(library: Blocks, row: int, cards: Counts) -> float:
    """Remove the cards from a block; the result is the log of the ways to pick them."""
    log_ways = 0.0
    for name in range(len(cards)):
        if cards[name]:
            log_ways += log_choose(library[row, name], cards[name])
            library[row, name] -= cards[name]
            library[row, SIZE] -= cards[name]
    if library[row, SIZE] == 0:
        library[row, PLACE] = UNUSED
    return log_ways


@kernel
def first_block(library: Blocks, place: int) -> int:
    first = NO_BLOCK
    for row in range(1, len(library)):
        if library[row, PLACE] == place and (
            first == NO_BLOCK or library[row, RANK] < library[first, RANK]
        ):
            first = row
    return first


@kernel
def packets(library: Blocks) -> int:
    count = 0
    for row in range(1, len(library)):
        place = library[row, PLACE]
        count += place >= FIRST_PACKET and first_block(library, place) == row
    return count


@kernel
def next_block(library: Blocks) -> int:
    """The block that the next card must come from, or NO_BLOCK if a packet may come first."""
    top = first_block(library, TOP)
    if top != NO_BLOCK or packets(library):
        return top
    return LOOSE if library[LOOSE, SIZE] else max(first_block(library, BOTTOM), LOOSE)


@kernel
def _add(library: Blocks, row: int, cards: Counts) -> None:
    for name in range(len(cards)):
        library[row, name] += cards[name]
        library[row, SIZE] += cards[name]


@kernel
def put(library: Blocks, cards: Counts, place: int) -> None:
    """Lay the cards, in a random order, on the very TOP or the very BOTTOM."""
    free, lowest, highest = NO_BLOCK, 0, 0
    for row in range(1, len(library)):
        if library[row, PLACE] == UNUSED:
            free = row
        else:
            lowest, highest = min(lowest, library[row, RANK]), max(highest, library[row, RANK])
    _add(library, free, cards)
    library[free, PLACE] = place if library[free, SIZE] else UNUSED
    library[free, RANK] = lowest - 1 if place == TOP else highest + 1


@kernel
def shuffle_in(library: Blocks, cards: Counts) -> None:
    _add(library, LOOSE, cards)
    for row in range(1, len(library)):
        if library[row, PLACE] != UNUSED:
            _add(library, LOOSE, library[row, :SIZE])
            library[row] = 0


@kernel
def close_the_ring(library: Blocks) -> None:
    """A cut puts the bottom above the top, so together they become one packet."""
    packet, reach = FIRST_PACKET, 0
    for row in range(1, len(library)):
        packet = max(packet, library[row, PLACE] + 1)
        reach = max(reach, abs(library[row, RANK]))
    for row in range(1, len(library)):
        if library[row, PLACE] == TOP:
            library[row, RANK] += 2 * reach + 1
        if library[row, PLACE] == TOP or library[row, PLACE] == BOTTOM:
            library[row, PLACE] = packet


@kernel
def open_packet(library: Blocks, at: int) -> None:
    """Lay block ``at`` and the rest of its packet on top, and those above it on the bottom."""
    packet, rank = library[at, PLACE], library[at, RANK]
    for row in range(1, len(library)):
        if library[row, PLACE] == packet:
            library[row, PLACE] = BOTTOM if library[row, RANK] < rank else TOP


@kernel
def next_part(part: Counts, whole: Counts) -> bool:
    """Step through the non-empty parts of some cards, like an odometer that starts at zero."""
    for name in range(len(part)):
        if part[name] < whole[name]:
            part[name] += 1
            return True
        part[name] = 0
    return False


@kernel
def _watched_share(library: Blocks, row: int, watched: Counts) -> float:
    cards = 0
    for name in range(len(watched)):
        if watched[name]:
            cards += library[row, name]
    return cards / max(library[row, SIZE], 1)


@kernel
def chance_next_is(library: Blocks, watched: Counts) -> float:
    """The plain chance that the top card has one of the watched names."""
    row = next_block(library)
    if row != NO_BLOCK:
        return _watched_share(library, row, watched)
    loose = library[LOOSE, SIZE]
    chance = loose * _watched_share(library, LOOSE, watched)
    for row in range(1, len(library)):
        place = library[row, PLACE]
        if place >= FIRST_PACKET and first_block(library, place) == row:
            chance += _watched_share(library, row, watched)
    return chance / (loose + packets(library))
