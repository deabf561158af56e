"""A random whole number with too many values to try, such as ``getrandbits(32)``.

A remainder, a quotient or a comparison splits its values into a few evenly spaced runs, which can
be counted. Any other use tries the values one by one.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from . import refusals
from .branch import WIDEST_FORK, Branch


class Pick:
    """One draw below ``size``, which on this branch is one of ``count`` evenly spaced values."""

    def __init__(self, branch: Branch, size: int) -> None:
        self.branch, self.size = branch, size
        self.first, self.step, self.count = 0, 1, size

    def chance(self) -> Fraction:
        return Fraction(self.count, self.size)

    def example(self, share: float) -> int:
        """A plain number that leads down the same branch."""
        return self.first + self.step * int(self.count * Fraction(share))

    def split_at(self, cut: int) -> bool:
        """Whether it is among its ``cut`` lowest values."""
        if not 0 < cut < self.count:
            return cut > 0
        if self.branch.fork(2):
            self.first, self.count = self.first + cut * self.step, self.count - cut
            return False
        self.count = cut
        return True

    def thin(self, period: int) -> None:
        """Keep one value in every ``period``."""
        skipped = self.branch.fork(min(period, self.count))
        self.first += skipped * self.step
        self.step *= period
        self.count = (self.count - skipped - 1) // period + 1


def _shortcut(
    plain: Callable[[Any, Any], Any], counted: Callable[["Whole", int], Any] | None = None
) -> Callable[["Whole", Any], Any]:
    """An operator that tries each value, unless ``counted`` has an answer for this integer."""

    def apply(self: "Whole", other: Any) -> Any:
        answer = counted(self, other) if counted and type(other) is int else None
        return plain(int(self), other) if answer is None else answer

    return apply


def _reflected(plain: Callable[[Any, Any], Any]) -> Callable[["Whole", Any], Any]:
    return lambda self, other: plain(other, int(self))


class Whole:
    """``scale * draw + offset``, with a positive scale."""

    def __init__(self, draw: Pick, scale: int = 1, offset: int = 0) -> None:
        self._draw, self._scale, self._offset = draw, scale, offset

    @property
    def _lowest(self) -> int:
        return self._scale * self._draw.first + self._offset

    @property
    def _spacing(self) -> int:
        return self._scale * self._draw.step

    def __index__(self) -> int:
        self._draw.thin(self._draw.count)
        return self._lowest

    def _plus(self, term: int) -> "Whole":
        return Whole(self._draw, self._scale, self._offset + term)

    def _times(self, factor: int) -> "Whole | None":
        if factor <= 0:
            return None
        return Whole(self._draw, self._scale * factor, self._offset * factor)

    def _below(self, bound: int) -> bool:
        return self._draw.split_at(-((self._lowest - bound) // self._spacing))

    def _equals(self, value: int) -> bool:
        return not self._below(value) and self._below(value + 1)

    def _remainder(self, divisor: int) -> int | None:
        if divisor <= 0:
            return None
        self._draw.thin(divisor // math.gcd(divisor, self._spacing))
        return self._lowest % divisor

    def _quotient(self, divisor: int) -> int | None:
        if divisor <= 0:
            return None
        low = self._lowest // divisor
        high = (self._lowest + self._spacing * (self._draw.count - 1)) // divisor
        if min(high - low, self._draw.count) > WIDEST_FORK:
            self._draw.branch.refuse(refusals.TOO_WIDE)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (low, middle - 1) if self._below(middle * divisor) else (middle, high)
        return low

    def _masked(self, mask: int) -> int | None:
        return None if mask & (mask + 1) else self._remainder(mask + 1)

    __add__ = _shortcut(operator.add, _plus)
    __radd__ = _shortcut(lambda value, other: other + value, _plus)
    __sub__ = _shortcut(operator.sub, lambda self, term: self._plus(-term))
    __mul__ = __rmul__ = _shortcut(operator.mul, _times)
    __mod__ = _shortcut(operator.mod, _remainder)
    __floordiv__ = _shortcut(operator.floordiv, _quotient)
    __rshift__ = _shortcut(operator.rshift, lambda self, bits: self._quotient(1 << bits))
    __and__ = __rand__ = _shortcut(operator.and_, _masked)
    __lt__ = _shortcut(operator.lt, _below)
    __le__ = _shortcut(operator.le, lambda self, bound: self._below(bound + 1))
    __gt__ = _shortcut(operator.gt, lambda self, bound: not self._below(bound + 1))
    __ge__ = _shortcut(operator.ge, lambda self, bound: not self._below(bound))
    __eq__ = _shortcut(operator.eq, _equals)
    __truediv__, __divmod__ = _shortcut(operator.truediv), _shortcut(divmod)
    __xor__ = __rxor__ = _shortcut(operator.xor)
    __or__ = __ror__ = _shortcut(operator.or_)
    __lshift__, __rsub__ = _shortcut(operator.lshift), _reflected(operator.sub)

    def __neg__(self) -> int:
        return -int(self)

    def __abs__(self) -> Any:
        return -self if self._below(0) else self

    def __bool__(self) -> bool:
        return not self._equals(0)

    def __hash__(self) -> int:
        return int(self).__hash__()  # a call of hash() would be taken for the shuffler's

    def __repr__(self) -> str:
        return repr(int(self))

    def __format__(self, spec: str) -> str:
        return format(int(self), spec)

    def __deepcopy__(self, _: object) -> "Whole":
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(int(self), name)
