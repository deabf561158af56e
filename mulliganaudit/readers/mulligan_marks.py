"""Columns and keys, beside a hand, that say whether a mulligan was taken."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Coded, Integers
from ..core.games import NOT_SAID
from ..models.catalog import LONDON
from .cells import as_label, is_empty, number_or_none, switch_or_none

_TAKEN = re.compile(
    r".*mul(l(?!e[rt])|ig).*|m|muls?|(.*_)?(redraws?|redrawn|redrew|swaps|swapped|replaced|returned)"
)
_COUNTED = re.compile(r"(num_|number_of_)?mull(igan)?s(_taken)?")
_PAID = re.compile(r"(.*_)?bottomed")
_KEPT = re.compile(
    r"(.*_)?(kept|keep)(_at|_first|_(the_|this_|your_)?(first_|opening_)?hand|_it|_size|_hand_size|_cards|_?[0-9])?|final_(hand_)?size|.*mull.*_to"
)
_OF_SOMETHING_ELSE = re.compile(r"opp.*|.*(free|rules?|type|allowed|max).*|kept_only")
_MOST_TAKEN = 3  # a larger number is likelier to be the size of the hand that was kept
_NOTHING = ("none", "keep", "kept", "k")


def is_mark(name: str) -> bool:
    fits = _TAKEN.fullmatch(name) or _PAID.fullmatch(name) or _KEPT.fullmatch(name)
    return bool(fits) and not _OF_SOMETHING_ELSE.fullmatch(name)


def mulligans_in(columns: Iterable[tuple[str, Coded[Any]]], rows: int) -> Integers:
    """For each row, the most that any of these named columns says."""
    said = [
        np.array([_says(name, cell) for cell in _unticked(name, column.values)], np.int64)[
            column.codes
        ]
        for name, column in columns
    ]
    return np.max(said, axis=0) if said else np.broadcast_to(np.int64(NOT_SAID), rows)


def _unticked(name: str, cells: Sequence[object]) -> Sequence[object]:
    """Where kept hands get a tick, the others were not kept."""
    said = {switch_or_none(cell) for cell in cells if not is_empty(cell)}
    is_ticked = said == {True} and _KEPT.fullmatch(name) and "mull" not in name
    return ["no" if is_empty(cell) else cell for cell in cells] if is_ticked else cells


def _says(name: str, cell: object) -> int:
    """At least how many were taken. Any remark that is not plainly a no may mean one.

    A count of the cards kept or bottomed does not show a free mulligan, so it never says 0.
    """
    text = as_label(cell).casefold()
    number, no = number_or_none(text), switch_or_none(text.split(",")[0]) is False
    if _COUNTED.fullmatch(name) and number is not None and number <= _MOST_TAKEN:
        return number
    if not _KEPT.fullmatch(name):
        none = NOT_SAID if _PAID.fullmatch(name) else 0
        return none if number == 0 or no or text in _NOTHING or is_empty(text) else 1
    if number is not None and number > 1:  # the cards that were kept
        return 1 if number < LONDON.hand else NOT_SAID
    rejected = (no and "mull" not in name) or text.startswith("mull") or text == "m"
    return 1 if rejected else NOT_SAID
