"""The kinds of array that every layer passes around, and the ways to fold and fill their rows."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]
Objects = NDArray[np.object_]
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Coded(Generic[_Value]):
    """A column with few different values, so that each is worked on once.

    Row ``i`` holds ``values[codes[i]]``. Some row holds each of the values.
    """

    values: Sequence[_Value]
    codes: Integers

    @classmethod
    def of(cls, column: Iterable[Hashable]) -> Self:
        numbers: dict[Any, int] = {}
        codes = [numbers.setdefault(value, len(numbers)) for value in column]
        return cls(list(numbers), np.array(codes, np.int64))

    @classmethod
    def repeated(cls, value: _Value, rows: int) -> Self:
        return cls([value] if rows else [], np.broadcast_to(np.int64(0), rows))

    @classmethod
    def join(cls, columns: Sequence["Coded[Any]"]) -> Self:
        values = cls.of(chain.from_iterable(column.values for column in columns))
        starts = np.cumsum([0, *(len(column.values) for column in columns)])
        codes = [column.codes + start for column, start in zip(columns, starts, strict=False)]
        return cls(values.values, values.codes[np.concatenate(codes)])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int | np.integer) -> _Value:
        return self.values[self.codes[row]]

    def take(self, rows: NDArray[Any] | slice) -> Self:
        codes = take(self.codes, rows)
        if is_constant(codes):
            return self.repeated(self.values[codes[0]], len(codes))
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [self.values[code] for code in np.flatnonzero(used).tolist()]
        return type(self)(values, codes if used.all() else (np.cumsum(used) - 1)[codes])

    def map(self, convert: Callable[[_Value], Any], dtype: DTypeLike = object) -> NDArray[Any]:
        """Each row's value, converted."""
        return spread(np.fromiter(map(convert, self.values), dtype, len(self.values)), self.codes)

    def recoded(self, convert: Callable[[_Value], Hashable]) -> "Coded[Any]":
        """Values that are converted alike become one."""
        values: Coded[Any] = Coded.of(map(convert, self.values))
        return Coded(values.values, spread(values.codes, self.codes))


def is_constant(column: NDArray[Any]) -> bool:
    """Whether it was made by broadcasting. Such a column takes no memory and no time."""
    return column.ndim == 1 and len(column) > 0 and column.strides == (0,)


def take(column: NDArray[Any], rows: NDArray[Any] | slice) -> NDArray[Any]:
    """``column[rows]``, where a constant column stays one."""
    if isinstance(rows, slice) or not is_constant(column):
        return column[rows]
    return np.broadcast_to(
        column[:1], int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows)
    )


def spread(values: NDArray[Any], codes: Integers) -> NDArray[Any]:
    """``values[codes]``, which is constant if the codes are."""
    return np.broadcast_to(values[codes[:1]], len(codes)) if is_constant(codes) else values[codes]


def joined(parts: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """``np.concatenate``, where equal constants stay one."""
    if all(is_constant(part) and part[0] == parts[0][0] for part in parts):
        return np.broadcast_to(parts[0][:1], sum(map(len, parts)))
    return np.concatenate(parts)


def objects(values: Sequence[object]) -> Objects:
    """A one-dimensional array, even of tuples, which ``np.array`` would spread into rows."""
    return np.fromiter(values, dtype=object, count=len(values))


def padded(rows: Sequence, dtype: type = np.int64) -> Any:
    """Rows of different lengths as one table, filled up with zeros to an empty last column."""
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    table: Any = np.zeros((len(rows), lengths.max(initial=0) + 1), dtype)
    table[np.arange(table.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return table


def distinct(columns: Sequence[NDArray[Any]] | NDArray[Any]) -> tuple[Integers, Integers]:
    """The first row of each combination of small whole numbers, and each row's combination."""
    rows = len(columns[0])
    varying = [column for column in columns if not is_constant(column)]
    if not (varying and rows):
        return np.zeros(min(rows, 1), np.int64), np.broadcast_to(np.int64(0), rows)
    keys, size = np.zeros(rows, np.int64), 1
    for column in varying:
        lowest = int(column.min())
        span = int(column.max()) - lowest + 1
        if size * span >= 2**62:
            keys, size = np.unique(keys, return_inverse=True)[1], rows
        if span > 1:
            keys *= span
            keys += column
            keys -= lowest
            size *= span
    if size > 8 * rows:
        return np.unique(keys, return_index=True, return_inverse=True)[1:]
    firsts = np.full(size, rows)  # with so few combinations, nothing need be sorted
    np.minimum.at(firsts, keys, np.arange(rows))
    occurs = firsts < rows
    return firsts[occurs], keys if occurs.all() else (np.cumsum(occurs) - 1)[keys]


def totals(groups: Integers, size: int, values: NDArray[Any]) -> NDArray[Any]:
    """The rows of ``values`` added up by their group. Whole numbers stay whole."""
    sums = np.zeros((size, *values.shape[1:]), np.promote_types(values.dtype, np.int64))
    if size == 1:  # the usual case, and several times quicker
        return sums + values.sum(axis=0, dtype=sums.dtype)
    if is_constant(values):
        return sums + values[0] * np.bincount(groups, minlength=size)
    np.add.at(sums, groups, values.astype(sums.dtype, copy=False))
    return sums
