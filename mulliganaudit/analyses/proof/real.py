"""What ``random()`` returns: an interval that narrows as the shuffler asks about it.

It is no subclass of float, whose value C code could read unseen.
"""

import functools
import math
from fractions import Fraction
from itertools import combinations, islice
from numbers import Integral
from typing import Any, NoReturn

from . import refusals
from .branch import Branch

_Exact = int | Fraction
_SIMPLE_DENOMINATOR = 10**6
_ROUNDING_ERROR = 2.0**-48  # relative, of a few steps of float arithmetic


class Uniform:
    """One draw, which on this branch is uniform between ``low`` and ``high``."""

    def __init__(self, branch: Branch) -> None:
        self.branch = branch
        self.low: _Exact = 0
        self.high: _Exact = 1
        self.ranking: list[Uniform] = []  # with the draws it was compared to, smallest first

    def chance(self) -> _Exact:
        return self.high - self.low

    def example(self, share: float) -> float:
        """A plain number that leads down the same branch."""
        if self.ranking:
            return (self.ranking.index(self) + share) / len(self.ranking)
        return float(self.low) + share * float(self.chance())

    def narrow(self, one_end: _Exact, other_end: _Exact) -> None:
        if self.ranking:  # a ranked draw is no longer uniform
            self.branch.refuse(refusals.MIXED_KEYS)
        low, high = sorted((one_end, other_end))
        self.low, self.high = max(self.low, low), min(self.high, high)

    def is_below(self, other: "Uniform") -> bool:
        if self.chance() != 1 or other.chance() != 1:
            self.branch.refuse(refusals.MIXED_KEYS)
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


class Real:
    """``scale * draw + offset``, with a scale that is not 0. Ties have no chance."""

    def __init__(self, draw: Uniform, scale: _Exact = 1, offset: _Exact = 0) -> None:
        self._draw, self._scale, self._offset = draw, scale, offset

    def _refuse(self, *_: object) -> NoReturn:
        self._draw.branch.refuse(refusals.NOT_LINEAR)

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
        return Real(self._draw, scale, offset) if scale else float(offset)

    def _ends(self) -> list[_Exact]:
        return sorted(self._scale * end + self._offset for end in (self._draw.low, self._draw.high))

    def _narrow(self, low: _Exact, high: _Exact) -> None:
        self._draw.narrow(*(Fraction(end - self._offset, self._scale) for end in (low, high)))

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Real) and other._draw is self._draw:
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
        if isinstance(other, Real):
            return self._is_below(other)
        if isinstance(other, float) and math.isinf(other):
            return other > 0
        (low, high), bound = self._ends(), self._exact(other)
        if not low < bound < high:
            return high <= bound
        below = not self._draw.branch.fork(2)
        self._narrow(low if below else high, bound)
        return below

    def _is_below(self, other: "Real") -> bool:
        if other._draw is self._draw:
            return self - other < 0
        (low, high), (other_low, other_high) = self._ends(), other._ends()
        if high <= other_low or other_high <= low:
            return high <= other_low
        if (self._scale, self._offset) != (other._scale, other._offset):
            self._draw.branch.refuse(refusals.MIXED_KEYS)
        return self._draw.is_below(other._draw) == (self._scale > 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real) and vars(self) == vars(other)

    def __le__(self, other: Any) -> bool:
        return self == other or self < other

    def __gt__(self, other: Any) -> bool:
        return not self <= other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __deepcopy__(self, _: object) -> "Real":
        return self

    __radd__, __rmul__, __trunc__ = __add__, __mul__, __int__
    __float__ = __pow__ = __rpow__ = __rtruediv__ = __hash__ = __repr__ = __format__ = _refuse


@functools.lru_cache(maxsize=1024)
def _simple_fraction(number: float) -> Fraction | None:
    """The author of ``random() < 1 / 3`` means a third, and is not to be accused by 2e-17."""
    simple = Fraction(number).limit_denominator(_SIMPLE_DENOMINATOR)
    return simple if abs(simple - Fraction(number)) <= abs(number) * _ROUNDING_ERROR else None
