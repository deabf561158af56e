"""The steps of the battery that walk through each deck. Cards are the numbers of their names."""

import numpy as np
from numpy.typing import NDArray

from .._jit import kernel
from .._shuffles.swaps import Decks

Integers = NDArray[np.int64]

# Three ways to write an order of distinct cards as one pick a place. Each is one-to-one, so the
# picks of a fair shuffle are independent and uniform, whatever algorithm made it.
PICK_CODES = ("swapping from the top", "swapping from the bottom", "drawing from the list")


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
    card_at, place_of = np.empty(size, np.uint16), np.empty(size, np.uint16)
    for game in range(len(decks)):
        for place in range(size):
            card_at[place] = place_of[place] = place
        for place in range(size):
            partner, displaced = place_of[np.uint16(decks[game, place])], card_at[place]
            card_at[partner], place_of[displaced] = displaced, partner
            picks[game, place] = partner - place
    return picks


def list_picks(decks: Decks) -> Decks:
    """Each card's rank among the cards not yet drawn: the Lehmer code."""
    by_place = np.ascontiguousarray(decks.T)  # so that each step runs along all games at once
    return np.ascontiguousarray(_lower_cards_below(by_place).T)


@kernel
def _lower_cards_below(by_place: Decks) -> Decks:
    lower = np.zeros_like(by_place)
    for place in range(len(by_place)):
        cards, counts = by_place[place], lower[place]
        for below in range(place + 1, len(by_place)):
            others = by_place[below]
            for game in range(len(cards)):
                counts[game] = np.int16(counts[game] + np.int16(others[game] < cards[game]))
    return lower


@kernel
def log_ratio_to_fair(decks: Decks, weights: NDArray[np.int32]) -> float:
    """The log likelihood ratio of a dealer that fills each place by ``weights[name, place]``.

    Going up from the bottom, ``left[place]`` gathers the weights of the cards still undealt there.
    """
    size = decks.shape[1]
    left, total = np.empty(weights.shape[1], np.int32), 0.0
    for game in range(len(decks)):
        left[:] = 0
        ratio = 1.0
        for place in range(size - 1, -1, -1):
            name = np.uint16(decks[game, place])
            for other in range(len(left)):
                left[other] += weights[name, other]
            ratio *= weights[name, place] * (size - place) / left[place]
        total += np.log(ratio)
    return total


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
