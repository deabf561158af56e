"""Mulligans carried out on real cards. It shares no probability code with the exact laws.

A library is an array of cards with its top at the end, so a draw moves nothing. Each step takes
the library's size and returns the new one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit import Stream, lean, random_below
from .rules import SwapRule

Pile = NDArray[np.int64]

BOTTOM, RANDOM, SHUFFLE, TOP, CUT = range(5)
WAYS = {"bottom": BOTTOM, "random": RANDOM, "shuffle": SHUFFLE, "top": TOP, "cut": CUT}


class Switches(NamedTuple):
    """A swap rule in the form that compiled code can read."""

    way: int
    before_draw: bool
    after_draw: bool
    bars: bool
    skipped_aside: bool
    final_shuffle: bool

    @classmethod
    def of(cls, rule: SwapRule) -> "Switches":
        return cls(
            WAYS[rule.returned_to],
            rule.put_back == "before-draw",
            rule.put_back == "after-draw",
            rule.bars != "nothing",
            rule.skipped == "aside",
            rule.final_shuffle,
        )


@lean
def shuffle(cards: Pile, start: int, end: int, stream: Stream) -> None:
    for last in range(end - 1, start, -1):
        partner = start + random_below(stream, last - start + 1)
        cards[last], cards[partner] = cards[partner], cards[last]


@lean
def _insert(library: Pile, size: int, card: int, place: int) -> int:
    # One pass of fixed length: a loop that stopped at a random place would be mispredicted.
    below = library[0]
    for at in range(size + 1):
        here = library[at]
        library[at] = below if at > place else here
        below = here
    library[place] = card
    return size + 1


@lean
def put_back(
    library: Pile, size: int, cards: Pile, start: int, end: int, way: int, stream: Stream
) -> int:
    """Put ``cards[start:end]`` back. Cards that stay together get a random order."""
    count = end - start
    for card in range(start, end):
        place = random_below(stream, size + 1) if way == RANDOM else 0 if way == BOTTOM else size
        size = _insert(library, size, cards[card], place)
    if way != RANDOM:
        lowest = size - count if way in (TOP, CUT) else 0
        shuffle(library, lowest, count if way == BOTTOM else size, stream)
    if way == CUT:
        for _ in range(random_below(stream, size)):
            _insert(library, size - 1, library[size - 1], 0)
    return size


@lean
def swap_cards(
    rule: Switches,
    library: Pile,
    size: int,
    aside: Pile,
    set_aside: int,
    barred: Pile,
    hand: Pile,
    start: int,
    end: int,
    stream: Stream,
) -> tuple[int, int]:
    """Replace ``hand[start:end]`` together; return the sizes of the library and the aside pile.

    ``barred`` is indexed by card: copies that are barred together must be equal cards.
    """
    waiting = set_aside
    for held in range(start, end):
        barred[hand[held]] = rule.bars
        aside[set_aside] = hand[held]
        set_aside += 1
    returned_end = set_aside
    if rule.before_draw:
        size = put_back(library, size, aside, waiting, returned_end, rule.way, stream)
    for held in range(start, end):
        place = size - 1
        while barred[library[place]]:
            place -= 1
        hand[held] = library[place]
        for skipped in range(place + 1, size):
            if rule.skipped_aside:
                aside[set_aside] = library[skipped]
                set_aside += 1
            else:
                library[skipped - 1] = library[skipped]
        size = place if rule.skipped_aside else size - 1
    if rule.after_draw:
        size = put_back(library, size, aside, waiting, returned_end, rule.way, stream)
    if rule.before_draw or rule.after_draw:  # only the skipped cards stay aside
        for skipped in range(returned_end, set_aside):
            aside[skipped - (end - start)] = aside[skipped]
        set_aside -= end - start
    return size, set_aside


@lean
def finish_swap(
    rule: Switches, library: Pile, size: int, aside: Pile, set_aside: int, stream: Stream
) -> int:
    if set_aside:
        size = put_back(library, size, aside, 0, set_aside, rule.way, stream)
    if rule.final_shuffle:
        shuffle(library, 0, size, stream)
    return size
