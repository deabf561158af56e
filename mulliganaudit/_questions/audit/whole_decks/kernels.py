"""The steps of the battery that walk through each deck. Cards are the numbers of their names."""

import numpy as np
from numpy.typing import NDArray

from ...._core.arrays import Integers
from ...._jit import inlined, kernel
from ...._models.shuffles.swaps import Decks

_LANES = 16  # decks walked side by side, so that the processor need not wait on any one

# Ways to write an order of distinct cards as one pick a place: by swapping from the top, or from
# the bottom, or by drawing from the list. Each is one-to-one, so the picks
# of a fair shuffle are independent and uniform, whatever algorithm made it.
PICK_CODES = 3


@kernel
def count_by_place(decks: Decks, values: int) -> Integers:
    """[place, value]: how often each place held each value."""
    table = np.zeros((decks.shape[1], values), np.int64)
    for game in range(len(decks)):
        for place in range(decks.shape[1]):
            table[place, np.uint16(decks[game, place])] += 1
    return table


@kernel
def look_up(tables: Decks, indexes: Decks) -> Decks:
    """Each row of ``tables`` at the indexes in the same row."""
    found = np.empty_like(indexes)
    for game in range(len(indexes)):
        for place in range(indexes.shape[1]):
            found[game, place] = tables[game, np.uint16(indexes[game, place])]
    return found


@kernel
def places_and_followers(decks: Decks) -> tuple[Decks, Decks]:
    """Where each distinct card is, and which card follows it. The last card follows itself."""
    places, followers = np.empty_like(decks), np.empty_like(decks)
    last = decks.shape[1] - 1
    for game in range(len(decks)):
        for place in range(last + 1):
            card = np.uint16(decks[game, place])
            places[game, card] = place
            followers[game, card] = decks[game, min(place + 1, last)]
    return places, followers


@kernel
def swap_picks(decks: Decks) -> Decks:
    """The picks with which Fisher-Yates from the top deals each deck; 0 leaves a card in place."""
    size = decks.shape[1]
    picks = np.empty_like(decks)
    card_at, place_of = np.empty((_LANES, size), np.uint16), np.empty((_LANES, size), np.uint16)
    for first in range(0, len(decks), _LANES):
        dealt, found = decks[first : first + _LANES], picks[first : first + _LANES]
        for lane in range(_LANES):
            for place in range(size):
                card_at[lane, place] = place_of[lane, place] = place
        for place in range(size):
            for lane in range(len(dealt)):
                partner = place_of[lane, np.uint16(dealt[lane, place])]
                displaced = card_at[lane, place]
                card_at[lane, partner], place_of[lane, displaced] = displaced, partner
                found[lane, place] = partner - place
    return picks


@kernel
def list_picks(decks: Decks) -> Decks:
    """Each card's rank among the cards not yet drawn: the Lehmer code."""
    size = decks.shape[1]
    picks = decks.copy()
    for lowest in range(0, size, 64):  # the cards drawn so far are bits, a word at a time
        for game in range(len(decks)):
            drawn = np.uint64(0)
            for place in range(size):
                offset = decks[game, place] - lowest
                bit = np.uint64(1) << np.uint64(offset & 63) if offset < 64 else np.uint64(0)
                if offset >= 0:
                    picks[game, place] -= _bits_set(drawn & (bit - np.uint64(1)))
                    drawn |= bit
    return picks


@inlined
def _bits_set(word: np.uint64) -> np.int16:
    """The compiler knows this idiom, and makes it one instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int16((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def count_changes(decks: Decks, marked: NDArray[np.bool_]) -> Integers:
    """How often marked and other cards alternate down each deck."""
    changes = np.empty(len(decks), np.int64)
    for game in range(len(decks)):
        above, count = marked[np.uint16(decks[game, 0])], 0
        for place in range(decks.shape[1]):
            here = marked[np.uint16(decks[game, place])]
            above, count = here, count + (here != above)
        changes[game] = count
    return changes


@kernel
def log_ratios_to_fair(decks: Decks, weights: NDArray[np.uint16]) -> tuple[float, float]:
    """Log likelihood ratios of two dealers, who fill each place by ``weights[name, column]``.

    Their columns alternate, so that one pass serves both. Going up from the bottom, ``left``
    gathers for each place the weights of the cards that are still undealt there.
    """
    size = decks.shape[1]
    left, first_total, second_total = np.empty(weights.shape[1], np.uint16), 0.0, 0.0
    for game in range(len(decks)):
        left[:] = 0
        first = second = 1.0
        for place in range(size - 1, -1, -1):
            name = np.uint16(decks[game, place])
            for other in range(len(left)):
                left[other] += weights[name, other]
            column, next_column = np.uint16(2 * place), np.uint16(2 * place + 1)
            first *= weights[name, column] * (size - place) / left[column]
            second *= weights[name, next_column] * (size - place) / left[next_column]
        first_total += np.log(first)
        second_total += np.log(second)
    return first_total, second_total


@kernel
def fingerprint(decks: Decks, names: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """64 bits that stand for each order."""
    prints = np.empty(len(decks), np.uint64)
    for game in range(len(decks)):
        bits = np.uint64(0)
        for place in range(decks.shape[1]):
            bits = (bits ^ names[np.uint16(decks[game, place])]) * np.uint64(0xBF58476D1CE4E5B9)
            bits ^= bits >> np.uint64(29)
        prints[game] = bits
    return prints
