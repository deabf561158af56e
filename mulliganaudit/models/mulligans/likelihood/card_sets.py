"""Sets of a record's cards as bits, for compiled code.

Bit i stands for the i-th card shown, and ``twins[i]`` holds every card with the same name. Copies
cannot be told apart, so a set matters only through how many cards of each name it has.
"""

from math import comb

import numpy as np

from ....core.arrays import Integers
from ....jit import lean
from ....limits import MAX_CUT_HAND, MAX_DECK_SIZE

CHOOSE = np.array(
    [[float(comb(n, k)) for k in range(MAX_CUT_HAND + 1)] for n in range(MAX_DECK_SIZE + 1)]
)


@lean
def count(cards: int) -> int:
    """The compiler turns this loop into one instruction."""
    total = 0
    while cards:
        cards &= cards - 1
        total += 1
    return total


@lean
def first(cards: int) -> int:
    return count((cards & -cards) - 1)


@lean
def span(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


@lean
def _lowest(cards: int, how_many: int) -> int:
    rest = cards
    for _ in range(how_many):
        rest &= rest - 1
    return cards ^ rest


@lean
def matching(pile: int, cards: int, twins: Integers) -> tuple[int, float]:
    """What a pile can supply of these cards' names, and the ways to pick all of them."""
    part, ways = 0, 1.0
    while cards:
        name = twins[first(cards)]
        wanted = count(cards & name)
        part |= _lowest(pile & name, wanted)
        ways *= CHOOSE[count(pile & name), wanted]
        cards &= ~name
    return part, ways


@lean
def next_part(part: int, whole: int, twins: Integers) -> int:
    """Step through the parts of some cards like an odometer, a wheel a name; 0 after the last."""
    while whole:
        name = twins[first(whole)]
        unused = whole & name & ~part
        if unused:
            return part | (unused & -unused)
        part &= ~name
        whole &= ~name
    return 0
