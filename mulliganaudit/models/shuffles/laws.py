"""Exact laws of counts under a fair shuffle, as natural logarithms indexed by the count.

``copies`` holds the copies of each name. Orders are counted in whole numbers, so the laws stay
exact in tails far below the range of a float.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import comb, factorial, inf, log, prod

import numpy as np
from numpy.typing import NDArray

LogLaw = NDArray[np.float64]


def from_ways(ways: Sequence[int]) -> LogLaw:
    total = log(sum(ways))
    return np.array([log(way) - total if way else -inf for way in ways])


def orders(copies: Sequence[int]) -> int:
    """How many orders of the deck can be told apart."""
    return factorial(sum(copies)) // prod(map(factorial, copies))


def in_place(copies: Sequence[int]) -> LogLaw:
    """Places that hold the name that they started with, from the rook polynomial."""
    rooks = _product([comb(m, k) ** 2 * factorial(k) for k in range(m + 1)] for m in copies)
    return _exactly([ways * factorial(sum(copies) - k) for k, ways in enumerate(rooks)])


def kept_neighbours(cards: int) -> LogLaw:
    """Distinct cards that are still followed by the next card of the list."""
    return _exactly([comb(cards - 1, k) * factorial(cards - k) for k in range(cards)])


def twin_neighbours(copies: Sequence[int]) -> LogLaw:
    """Cards followed by a copy of themselves: glue each name's copies into blocks (Lah numbers)."""
    glued = _product(
        [comb(m - 1, k) * factorial(m) // factorial(m - k) for k in range(m)] for m in copies
    )
    return _exactly([ways * factorial(sum(copies) - k) for k, ways in enumerate(glued)])


def descents(copies: Sequence[int]) -> LogLaw:
    """Cards followed by an earlier name: MacMahon's formula, Eulerian for distinct cards."""
    cards = sum(copies)
    names = Counter(copies).items()
    ways = [prod(comb(m + k, m) ** alike for m, alike in names) for k in range(cards)]
    for _ in range(cards + 1):
        ways = [after - before for before, after in pairwise([0, *ways])]
    return from_ways(ways)


def cycles(cards: int) -> LogLaw:
    """Cycles of the permutation: Stirling numbers of the first kind."""
    return from_ways(_product([k, 1] for k in range(cards)))


def changes(cards: int, marked: int) -> LogLaw:
    """Neighbours of which just one is marked, which is the runs less one (Wald and Wolfowitz)."""

    def splits(count: int, runs: int) -> int:
        return comb(count - 1, runs - 1) if count and runs else int(count == runs)

    halves = [(runs // 2, runs - runs // 2) for runs in range(1, cards + 1)]
    return from_ways(
        [
            splits(marked, few) * splits(cards - marked, many)
            + splits(marked, many) * splits(cards - marked, few)
            for few, many in halves
        ]
    )


def _product(polynomials: Iterable[list[int]]) -> list[int]:
    total = np.array([1], dtype=object)
    for polynomial in polynomials:
        total = np.convolve(total, np.array(polynomial, dtype=object))
    return list(total)


def _exactly(at_least: list[int]) -> LogLaw:
    """Inclusion and exclusion: the generating function of "these k at least", taken at x - 1."""
    ways: list[int] = []
    for term in reversed(at_least):
        ways = [lower - same for lower, same in zip([term, *ways], [*ways, 0], strict=True)]
    return from_ways(ways)
