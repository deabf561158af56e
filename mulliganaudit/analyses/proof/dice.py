"""The ``rng`` that a shuffler is given.

The standard library builds every other method on three, so those keep their own checks and rules.
"""

import math
import operator
import random
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NoReturn

from . import refusals
from .branch import Branch
from .real import Real, Uniform
from .whole import Pick, Whole

_MOST_TRIED = 128  # values of a draw that are tried one by one from the start
_MOST_BITS = 256
_MOST_DRAWS = 10_000
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples are never equal or round


class Dice(random.Random):
    """Follows a branch, and can then repeat that run with plain numbers."""

    def __init__(self, branch: Branch) -> None:
        self.gauss_next = None
        self._branch = branch
        self._start()

    def _start(self) -> None:
        self._draws: list[tuple[int | None, int | Pick | Uniform]] = []  # each with its size
        self._repeating: Iterator[tuple[int | None, float]] | None = None

    def _repeat(self) -> list[float]:
        """Give the next run plain numbers that should lead down the same branch."""
        numbers = [
            (size, draw if isinstance(draw, int) else draw.example(0.1 + 0.8 * (at * _GOLDEN % 1)))
            for at, (size, draw) in enumerate(self._draws, 1)
        ]
        self._repeating = iter(numbers)
        return [number for _, number in numbers]

    def _used_up(self) -> bool:
        return next(self._repeating or iter(()), None) is None

    def _chance(self) -> Fraction:
        shares = [draw.chance() for _, draw in self._draws if not isinstance(draw, int)]
        return Fraction(
            math.prod(share.numerator for share in shares),
            math.prod(share.denominator for share in shares) * self._branch.one_in,
        )

    def _draw(self, size: int | None) -> Any:
        """A whole number below ``size``, or with no size a real one below 1."""
        if self._repeating is not None:
            size_before, number = next(self._repeating, (0, 0))
            if size_before != size:
                self._branch.refuse(refusals.UNSTEADY)
            return number
        if len(self._draws) == _MOST_DRAWS:
            self._branch.refuse(refusals.ENDLESS)
        if size is None:
            self._draws.append((size, uniform := Uniform(self._branch)))
            return Real(uniform)
        if size > 1 << _MOST_BITS:
            self._branch.refuse(refusals.TOO_WIDE)
        if size > _MOST_TRIED:
            self._draws.append((size, pick := Pick(self._branch, size)))
            return Whole(pick)
        self._draws.append((size, value := self._branch.choose(size)))
        return value

    def random(self) -> float:
        return self._draw(None)

    def getrandbits(self, bits: int, /) -> int:
        return self._draw(1 << operator.index(bits))

    def _randbelow(self, size: int) -> int:
        if size < 1:
            raise ValueError("empty range")
        return self._draw(int(size))

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        self._branch.refuse(refusals.RESEEDS)

    seed = getstate = setstate = _refuse
