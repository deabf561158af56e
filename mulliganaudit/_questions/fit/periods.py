"""The values of a time column, put in order and gathered into periods."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..._core.arrays import Integers
from ..._errors import InputError, quoted

_VERSION_COLUMN = re.compile("patch|version|build|release")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](?:\d{4}|\d\d)(?!\d)")
_MONTH_NAME = re.compile(r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.IGNORECASE)
_YEARLESS_DATE = re.compile(rf"{_MONTH_NAME.pattern}|^\d\d?[/-]\d\d?\b", re.IGNORECASE)
_DIGITS = re.compile("[0-9]{1,18}")


@dataclass(frozen=True)
class Periods:
    """Each period's first and last value, and the period of each cell."""

    firsts: list[str]
    lasts: list[str]
    of_cell: Integers

    @classmethod
    def of(cls, column: str, times: pd.Series, games: pd.Series, most: int) -> Self:
        """Every distinct time is a period, or else there are ``most``, of about equal games."""
        label, labels = pd.factorize(times)
        labels = np.asarray(labels, dtype=object)
        rank = _ranks(column, labels.tolist())
        period = rank
        if rank.max() >= most:
            at_rank = np.bincount(rank[label], games)
            earlier = (np.cumsum(at_rank) - at_rank) / at_rank.sum()
            period = np.unique((earlier * most).astype(int), return_inverse=True)[1][rank]
        in_order = pd.Series(labels, period).iloc[np.argsort(rank)].groupby(level=0)
        return cls(in_order.first().tolist(), in_order.last().tolist(), period[label])


def _ranks(column: str, labels: list[str]) -> Integers:
    """Equal times have one rank, however they are spelled."""
    if not _VERSION_COLUMN.search(column):
        numbers = pd.to_numeric(pd.Series(labels), errors="coerce")
        if numbers.notna().all():
            return _ranked(numbers)
        dates = pd.to_datetime(labels, format="ISO8601", errors="coerce", utc=True)
        if dates.hasnans:
            dates = _other_dates(column, labels)
        if dates is not None:
            return _ranked(dates)
    return _numbered_ranks(column, labels)


def _other_dates(column: str, labels: list[str]) -> Any:
    """Left to itself, pandas puts the day or the month first label by label, and guesses years."""
    numeric = [_DAY_AND_MONTH.match(label) for label in labels]
    if all(numeric):
        first, second = np.array([found.groups() for found in numeric if found], dtype=int).T
        day_first = [
            order for order, month in ((True, second), (False, first)) if month.max() <= 12
        ]
    elif all(_MONTH_NAME.search(label) and re.search(r"\d{4}", label) for label in labels):
        day_first = [True]
    else:
        return None
    readings = [
        pd.to_datetime(labels, format="mixed", dayfirst=order, errors="coerce", utc=True)
        for order in day_first
    ]
    if not readings or readings[0].hasnans:
        raise InputError(f"Not every value of {column} is a date. Write them as 2024-02-01.")
    if not np.array_equal(_ranked(readings[0]), _ranked(readings[-1])):
        raise InputError(
            f"In {column}, dates such as {quoted(labels[0])} may have the day or the month "
            "first, and their order depends on which. Write them as 2024-02-01."
        )
    return readings[0]


def _numbered_ranks(column: str, labels: Sequence[str]) -> Integers:
    """Such as "week 9" and "week 10", or 1.9 and 1.10.2: alike but for their numbers."""
    shapes = [re.sub(r"#(\.#)+", "#", _DIGITS.sub("#", label.casefold())) for label in labels]
    usual = Counter(shapes).most_common(1)[0][0]
    for label, shape in zip(labels, shapes, strict=True):
        if shape != usual or "#" not in shape or _YEARLESS_DATE.search(label):
            raise InputError(
                f"Cannot place {quoted(label)} in time among the values of {column}. Use numbers, "
                "dates such as 2024-02-01, or one pattern such as 'week 3'. To compare groups "
                "that have no order, use `fit sources`."
            )
    numbers = [tuple(map(int, _DIGITS.findall(label))) for label in labels]
    # "W03 2024" has its year last, and the year must count first.
    years_last = all(len(parts) == 2 and parts[0] <= 53 and parts[1] > 1900 for parts in numbers)
    return _ranked(pd.Series([parts[::-1] if years_last else parts for parts in numbers]))


def _ranked(keys: Any) -> Integers:
    return pd.factorize(keys, sort=True)[0]
