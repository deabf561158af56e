"""The compiled steps that walk through each whole shuffle. Cards are the numbers of their names.

Indexes are made unsigned, which spares Numba its test for a negative one.
"""

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Integers, Mask
from ...jit import inlined, kernel, lean
from ...models.shuffles.swaps import Decks

Columns = NDArray[np.int16]  # [place, game]: one vector instruction then serves many games
Counts = NDArray[np.int16]
Weights = NDArray[np.uint16]

_LANES = 64  # decks walked side by side, so that the processor need not wait on any one
_FACTORS_A_FLOAT = 60  # so many 16-bit numbers multiply without overflow


@kernel
def count_by_place(decks: Columns, values: int) -> Integers:
    """[place, value]: how often each place held each value."""
    table = np.zeros((len(decks), values), np.int64)
    for place in range(len(decks)):
        for game in range(decks.shape[1]):
            table[place, np.uint16(decks[place, game])] += 1
    return table


@kernel
def count_followers(decks: Columns) -> Integers:
    """[card, the card after it]. The last card follows itself."""
    size = len(decks)
    table = np.zeros((size, size), np.int64)
    for place in range(size):
        below = min(place + 1, size - 1)
        for game in range(decks.shape[1]):
            table[np.uint16(decks[place, game]), np.uint16(decks[below, game])] += 1
    return table


@kernel
def count_steps(picks: Columns, size: int) -> Integers:
    """[place, step]: how far each pick moved from one game to the next, round the cards left."""
    table = np.zeros((len(picks), size), np.int64)
    for place in range(len(picks)):
        for game in range(picks.shape[1] - 1):
            step = picks[place, game + 1] - picks[place, game]
            table[place, np.uint16(step + (size - place) * (step < 0))] += 1
    return table


@kernel
def count_unmoved(decks: Columns) -> Counts:
    """For each game but the first, the cards that lie where they did in the game before."""
    counts = np.zeros(decks.shape[1] - 1, np.int16)
    for place in range(len(decks)):
        before, after = decks[place], decks[place, 1:]
        for game in range(len(counts)):
            counts[game] += before[game] == after[game]
    return counts


@kernel
def count_in_place(decks: Columns, start: Counts) -> Counts:
    """For each game, the places that hold what ``start`` has there."""
    counts = np.zeros(decks.shape[1], np.int16)
    for place, card in enumerate(start):
        for game in range(len(counts)):
            counts[game] += decks[place, game] == card
    return counts


@kernel
def count_neighbours(decks: Columns, step: int) -> tuple[Counts, Counts]:
    """For each game, the cards that are ``step`` more than the one above, and those less."""
    kept, descents = np.zeros(decks.shape[1], np.int16), np.zeros(decks.shape[1], np.int16)
    for place in range(1, len(decks)):
        for game in range(len(kept)):
            rise = np.int16(decks[place, game] - decks[place - 1, game])
            kept[game] += rise == np.int16(step)
            descents[game] += rise < 0
    return kept, descents


@kernel
def number_copies(decks: Columns, copies: Integers) -> Columns:
    """Each card as a number of its own. A name's copies follow one another, top one first."""
    cards, firsts = np.empty_like(decks), np.cumsum(copies) - copies
    for game in range(decks.shape[1]):
        next_copy = firsts.copy()
        for place in range(len(decks)):
            name = np.uint16(decks[place, game])
            cards[place, game] = next_copy[name]
            next_copy[name] += 1
    return cards


@kernel
def places_of(decks: Columns) -> Columns:
    """[card, game]: where each distinct card is."""
    places = np.empty_like(decks)
    for first in range(0, decks.shape[1], _LANES):
        for place in range(len(decks)):
            for game in _lanes(first, decks):
                places[np.uint16(decks[place, game]), game] = place
    return places


@kernel
def look_up(tables: Columns, indexes: Columns) -> Columns:
    """Each game's column of ``tables`` at the same game's indexes."""
    found = np.empty(indexes.shape, np.int16)
    for first in range(0, indexes.shape[1], _LANES):
        for place in range(len(indexes)):
            for game in _lanes(first, indexes):
                found[place, game] = tables[np.uint16(indexes[place, game]), game]
    return found


@inlined
def _lanes(first: int, decks: Columns) -> range:
    return range(np.uint64(first), np.uint64(min(first + _LANES, decks.shape[1])))


@kernel
def swap_picks(decks: Columns) -> Columns:
    """The picks with which Fisher-Yates from the top deals each deck; 0 leaves a card in place.

    Decks and picks are one-to-one, so those of a fair shuffle are independent and uniform,
    whatever algorithm made it.
    """
    size, picks = len(decks), np.empty_like(decks)
    card_at, place_of = np.empty(size * _LANES, np.uint16), np.empty(size * _LANES, np.uint16)
    for first in range(0, decks.shape[1], _LANES):
        for place in range(size):
            for lane in range(_LANES):
                card_at[_in(lane, place)] = place_of[_in(lane, place)] = place
        for place in range(size):
            dealt, found = (
                decks[place, first : first + _LANES],
                picks[place, first : first + _LANES],
            )
            for lane in range(len(dealt)):
                partner = place_of[_in(lane, np.uint16(dealt[lane]))]
                displaced = card_at[_in(lane, place)]
                card_at[_in(lane, partner)], place_of[_in(lane, displaced)] = displaced, partner
                found[lane] = partner - place
    return picks


@lean
def _in(lane: int, number: int | np.uint16) -> np.uint64:
    return np.uint64(number * _LANES + lane)


@kernel
def list_picks(decks: Columns) -> Columns:
    """Each card's rank among the cards not yet drawn: the Lehmer code."""
    picks = decks.copy()
    for lowest in range(0, len(decks), 64):  # the cards drawn so far are bits, a word at a time
        drawn = np.zeros(decks.shape[1], np.uint64)
        for place in range(len(decks)):
            for game in range(decks.shape[1]):
                offset = decks[place, game] - lowest
                bit = np.uint64(0 <= offset < 64) << np.uint64(offset & 63)
                picks[place, game] -= _bits_set(drawn[game] & (bit - np.uint64(offset >= 0)))
                drawn[game] |= bit
    return picks


@inlined
def _bits_set(word: np.uint64) -> np.int16:
    """The compiler knows this idiom, and makes it one instruction for many games at once.

    A loop over the bits, as in ``card_sets.count``, would keep it to one game at a time.
    """
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int16((word * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel
def are_marked(decks: Columns, marked: Mask) -> Columns:
    """``marked[decks]``, which NumPy would first widen to 64 bits a card."""
    found = np.empty(decks.shape, np.int16)
    for place in range(len(decks)):
        for game in range(decks.shape[1]):
            found[place, game] = marked[np.uint16(decks[place, game])]
    return found


@kernel
def log_weights_left(places: Columns, games: int, weights: Weights) -> Floats:
    """For two dealers, the log of the weight still undealt, summed over places and ``games``.

    ``weights`` is [place, dealer, card]. Cards come in fours, and any further games are padding.
    """
    size, width = len(weights), places.shape[1]
    left, product, logs = np.empty((2, width), np.uint16), np.ones((2, games)), np.zeros(2)
    for place in range(size):
        left[:] = 0
        for card in range(0, len(places), 4):  # four at a time: writing is the slow part
            first, second = _four(weights[place, 0], card), _four(weights[place, 1], card)
            for game in range(width):
                one = _undealt(first, places, card, game, np.int16(place))
                other = _undealt(second, places, card, game, np.int16(place))
                left[0, game] += one
                left[1, game] += other
        for dealer in range(2):
            for game in range(games):
                product[dealer, game] *= left[dealer, game]
            if (size - 1 - place) % _FACTORS_A_FLOAT == 0:
                logs[dealer] += np.log(product[dealer]).sum()
                product[dealer] = 1
    return logs


@lean
def _four(values: NDArray, first: int) -> tuple:
    return values[first], values[first + 1], values[first + 2], values[first + 3]


@lean
def _undealt(weights: tuple, places: Columns, card: int, game: int, place: np.int16) -> int:
    return (
        weights[0] * (places[card, game] >= place)
        + weights[1] * (places[card + 1, game] >= place)
        + weights[2] * (places[card + 2, game] >= place)
        + weights[3] * (places[card + 3, game] >= place)
    )


@kernel
def add_up(decks: Decks, values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """For each game, the sum of ``values[place, card]`` over as many places as that has."""
    sums = np.empty(len(decks), np.uint64)
    for game in range(len(decks)):
        total = np.uint64(0)
        for place in range(len(values)):
            total += values[place, np.uint16(decks[game, place])]
        sums[game] = total
    return sums
