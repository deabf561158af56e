"""Stand-ins for the random numbers that have too many values to try one by one.

``random()`` gives an interval that narrows as the shuffler asks about it. It is no subclass of
float, whose value C code could read unseen.

A wide integer, such as ``getrandbits(32)``, is split by a remainder, a quotient or a comparison
into a few evenly spaced runs, which can be counted. Any other use tries the values one by one.
"""

import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import combinations, islice
from numbers import Integral
from typing import Any, NoReturn

from . import branches
from .branches import WIDEST_FORK, Branch

_Exact = int | Fraction
_SIMPLE_DENOMINATOR = 10**6
_ROUNDING_ERROR = 2.0**-48  # relative, of a few steps of float arithmetic


class RealDraw:
    """One draw, which on this branch is uniform between ``low`` and ``high``."""

    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        self.low: _Exact = 0
        self.high: _Exact = 1
        self.ranking: list[RealDraw] = []  # with the draws it was compared to, smallest first

    def chance(self) -> _Exact:
        return self.high - self.low

    def example(self, share: float) -> float:
        """A plain number that leads down the same branch."""
        if self.ranking:
            return (self.ranking.index(self) + share) / len(self.ranking)
        return float(self.low) + share * float(self.chance())

    def narrow(self, one_end: _Exact, other_end: _Exact) -> None:
        if self.ranking:  # a ranked draw is no longer uniform
            self.branch.refuse(branches.MIXED_KEYS)
        low, high = sorted((one_end, other_end))
        self.low, self.high = max(self.low, low), min(self.high, high)

    def is_below(self, other: "RealDraw") -> bool:
        if self.chance() != 1 or other.chance() != 1:
            self.branch.refuse(branches.MIXED_KEYS)
        if other not in self.ranking:
            # Two rankings of independent draws interleave in each way equally often.
            mine, theirs = list(self.ranking or [self]), list(other.ranking or [other])
            size = len(mine) + len(theirs)
            way = self.branch.choose(math.comb(size, len(mine)))
            places = next(islice(combinations(range(size), len(mine)), way, None))
            merged = [(mine if place in places else theirs).pop(0) for place in range(size)]
            for draw in merged:
                draw.ranking = merged
        return self.ranking.index(self) < self.ranking.index(other)


class RandomReal:
    """``scale * draw + offset``, with a scale that is not 0. Ties have no chance."""

    def __init__(self, draw: RealDraw, scale: _Exact = 1, offset: _Exact = 0) -> None:
        self._draw, self._scale, self._offset = draw, scale, offset

    def _refuse(self, *_: object) -> NoReturn:
        self._draw.branch.refuse(branches.NOT_LINEAR)

    def _exact(self, number: Any) -> _Exact:
        if isinstance(number, int | Fraction):
            return number
        if isinstance(number, Integral):
            return int(number)
        if not (isinstance(number, float) and math.isfinite(number)):
            self._refuse()
        meant = _simple_fraction(number)
        self._draw.branch.rounded |= meant is None
        return Fraction(number) if meant is None else meant

    def _with(self, scale: _Exact, offset: _Exact) -> Any:
        return RandomReal(self._draw, scale, offset) if scale else float(offset)

    def _ends(self) -> list[_Exact]:
        return sorted(self._scale * end + self._offset for end in (self._draw.low, self._draw.high))

    def _narrow(self, low: _Exact, high: _Exact) -> None:
        self._draw.narrow(*(Fraction(end - self._offset, self._scale) for end in (low, high)))

    def __add__(self, other: Any) -> Any:
        if isinstance(other, RandomReal) and other._draw is self._draw:
            return self._with(self._scale + other._scale, self._offset + other._offset)
        return self._with(self._scale, self._offset + self._exact(other))

    def __mul__(self, other: Any) -> Any:
        factor = self._exact(other)
        return self._with(self._scale * factor, self._offset * factor)

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * Fraction(1, self._exact(other))

    def __floordiv__(self, other: Any) -> float:
        return float(math.floor(self / other))

    def __mod__(self, other: Any) -> Any:
        return self - math.floor(self / other) * self._exact(other)

    def __floor__(self) -> int:
        low, high = self._ends()
        whole = math.floor(low)
        if (ways := math.ceil(high) - whole) > 1:
            whole += self._draw.branch.fork(ways)
            self._narrow(whole, whole + 1)
        return whole

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        whole = math.floor(self)
        return whole + (whole < 0)

    def __round__(self, digits: int | None = None) -> float:
        if digits is None:
            return math.floor(self + Fraction(1, 2))
        unit = Fraction(10) ** -digits
        return float(round(self / unit) * unit)

    def __lt__(self, other: Any) -> bool:
        if isinstance(other, RandomReal):
            return self._is_below(other)
        if isinstance(other, float) and math.isinf(other):
            return other > 0
        (low, high), bound = self._ends(), self._exact(other)
        if not low < bound < high:
            return high <= bound
        below = not self._draw.branch.fork(2)
        self._narrow(low if below else high, bound)
        return below

    def _is_below(self, other: "RandomReal") -> bool:
        if other._draw is self._draw:
            return self - other < 0
        (low, high), (other_low, other_high) = self._ends(), other._ends()
        if high <= other_low or other_high <= low:
            return high <= other_low
        if (self._scale, self._offset) != (other._scale, other._offset):
            self._draw.branch.refuse(branches.MIXED_KEYS)
        return self._draw.is_below(other._draw) == (self._scale > 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RandomReal) and vars(self) == vars(other)

    def __le__(self, other: Any) -> bool:
        return self == other or self < other

    def __gt__(self, other: Any) -> bool:
        return not self <= other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __deepcopy__(self, _: object) -> "RandomReal":
        return self

    __radd__, __rmul__, __trunc__ = __add__, __mul__, __int__
    __float__ = __pow__ = __rpow__ = __rtruediv__ = __hash__ = __repr__ = __format__ = _refuse


@functools.lru_cache(maxsize=1024)
def _simple_fraction(number: float) -> Fraction | None:
    """The author of ``random() < 1 / 3`` means a third, and is not to be accused by 2e-17."""
    simple = Fraction(number).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if abs(simple - Fraction(number)) <= abs(number) * _ROUNDING_ERROR else None


class IntegerDraw:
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
    plain: Callable[[Any, Any], Any], counted: Callable[["RandomInteger", int], Any] | None = None
) -> Callable[["RandomInteger", Any], Any]:
    """An operator that tries each value, unless ``counted`` has an answer for this integer."""

    def apply(self: "RandomInteger", other: Any) -> Any:
        answer = counted(self, other) if counted and type(other) is int else None
        return plain(int(self), other) if answer is None else answer

    return apply


def _reflected(plain: Callable[[Any, Any], Any]) -> Callable[["RandomInteger", Any], Any]:
    return lambda self, other: plain(other, int(self))


class RandomInteger:
    """``scale * draw + offset``, with a positive scale."""

    def __init__(self, draw: IntegerDraw, scale: int = 1, offset: int = 0) -> None:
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

    def _plus(self, term: int) -> "RandomInteger":
        return RandomInteger(self._draw, self._scale, self._offset + term)

    def _times(self, factor: int) -> "RandomInteger | None":
        if factor <= 0:
            return None
        return RandomInteger(self._draw, self._scale * factor, self._offset * factor)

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
            self._draw.branch.refuse(branches.TOO_WIDE)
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

    def __deepcopy__(self, _: object) -> "RandomInteger":
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(int(self), name)
