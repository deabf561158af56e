"""Shuffles made of swaps and riffles. Each kernel reorders every row of ``decks`` in place."""

import numpy as np
from numpy.typing import NDArray

from ...jit import Stream, inlined, kernel, random_below, random_bits, random_unit

Decks = NDArray[np.int16]  # a deck a row, top card first

# The linear congruential generator of drand48 and java.util.Random.
_MULTIPLIER, _INCREMENT, _STATE_MASK = 0x5DEECE66D, 0xB, 2**48 - 1


@inlined
def swap(cards: Decks, first: int, second: int) -> None:
    cards[first], cards[second] = cards[second], cards[first]


@inlined
def _fisher_yates(cards: Decks, stream: Stream) -> None:
    for place in range(len(cards) - 1, 0, -1):
        swap(cards, place, random_below(stream, place + 1))


@kernel
def fair(decks: Decks, stream: Stream, start: int, stop: int) -> None:
    """A uniform shuffle of the places from ``start`` up to ``stop``."""
    for game in range(len(decks)):
        _fisher_yates(decks[game, start:stop], stream)


@kernel
def sattolo(decks: Decks, stream: Stream, passes: int) -> None:
    for cards in decks:
        for _ in range(passes):
            for place in range(len(cards) - 1, 0, -1):
                swap(cards, place, random_below(stream, place))


@kernel
def naive_swap(decks: Decks, stream: Stream, from_top: bool, steps: int, reach: int) -> None:
    """Each card in turn, for so many steps, swaps with any of the first ``reach`` places."""
    size = decks.shape[1]
    for cards in decks:
        for step in range(steps):
            place = step % size if from_top else size - 1 - step % size
            swap(cards, place, random_below(stream, reach))


@kernel
def rounded(decks: Decks, stream: Stream) -> None:
    for cards in decks:
        for place in range(len(cards) - 1, 0, -1):
            swap(cards, place, int(random_unit(stream) * place + 0.5))


@kernel
def modulo(decks: Decks, stream: Stream, from_top: bool, values: int) -> None:
    """Fisher-Yates on a generator with so few ``values`` that the remainders are uneven."""
    for cards in decks:
        for left in range(len(cards), 1, -1):
            pick = random_below(stream, values) % left
            if from_top:
                swap(cards, len(cards) - left, len(cards) - left + pick)
            else:
                swap(cards, left - 1, pick)


@kernel
def random_swaps(decks: Decks, stream: Stream, swaps: int) -> None:
    for cards in decks:
        for _ in range(swaps):
            swap(cards, random_below(stream, len(cards)), random_below(stream, len(cards)))


@kernel
def few_seeds(decks: Decks, stream: Stream, seeds: int) -> None:
    reseeded = np.empty(1, np.uint64)
    for cards in decks:
        reseeded[0] = random_below(stream, seeds)
        _fisher_yates(cards, reseeded)


@kernel
def counted_seeds(decks: Decks, stream: Stream) -> None:
    first_seed = random_below(stream, 2**40)
    for game, cards in enumerate(decks):
        state = first_seed + game
        for place in range(len(cards) - 1, 0, -1):
            state = (state * _MULTIPLIER + _INCREMENT) & _STATE_MASK
            swap(cards, place, (state >> 17) % (place + 1))


@kernel
def riffle(decks: Decks, stream: Stream, riffles: int) -> None:
    """Gilbert-Shannon-Reeds: a coin for each place says which packet its card falls from."""
    size = decks.shape[1]
    packets, from_upper = np.empty(size, np.int16), np.empty(size, np.int64)
    for cards in decks:
        for _ in range(riffles):
            upper = lower = 0
            for place in range(size):
                packets[place] = cards[place]
                from_upper[place] = random_bits(stream) >> np.uint64(63)
                lower += from_upper[place]
            for place in range(size):
                cards[place] = packets[upper if from_upper[place] else lower]
                upper += from_upper[place]
                lower += 1 - from_upper[place]


def naive_swap_places(size: int, *, from_top: bool) -> NDArray[np.float64]:
    """The exact chance that one naive pass leaves each card (row) in each place (column)."""
    chances = np.eye(size)
    for place in range(size):
        # The card in hand goes anywhere; any other card is its partner with chance 1 / size.
        in_hand = chances[:, [place]].copy()
        chances *= 1 - 1 / size
        chances += in_hand / size
        chances[:, place] = 1 / size
    return chances if from_top else chances[::-1, ::-1]
