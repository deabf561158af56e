"""Tallies with a column for each outcome, in which a column that is not there counts as 0."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise

from ....models.catalog import LONDON
from ...cells import number_or_none, span_or_none
from ..casting import Casting, Offer
from ..header import Header, Kind
from ..roles import number_in


def of_wide(
    table: Casting, stem: str, settings: Iterable[str], more: Iterable[Offer] = ()
) -> Header | None:
    """A mistyped heading would lose all the games of one outcome, which looks just like bias."""
    if (header := table.cast(Kind.WIDE, stem, settings, more)) is None:
        return None
    for column, outcome in _in_place_of_missing(table, header, stem):
        if column not in header.roles.values() and any(map(number_or_none, table.filled(column))):
            return replace(header, stray=(column, f"{stem}{outcome}"))
    return header


def _in_place_of_missing(table: Casting, header: Header, stem: str) -> Iterator[tuple[int, int]]:
    """The columns that stand where a missing outcome's would, each with that outcome."""
    spans = []
    for role in header.outcomes:
        column = header.roles[role]
        spans.append((column, *(span_or_none(table.written[column]) or (number_in(role),) * 2)))
    for (left, _, most), (right, fewest, _) in pairwise(spans):
        if fewest > most + 1:
            yield from ((at, most + 1) for at in range(min(left, right) + 1, max(left, right)))
    # Labels and totals stand at the ends, so there the heading must look like its neighbour's.
    (first, fewest, _), (last, _, most) = spans[0], spans[-1]
    if fewest > 0 and _is_like(table, first - 1, first):
        yield first - 1, fewest - 1
    hand = table.options.flags.get("hand", LONDON.hand)
    if stem == "lands_" and most < hand and _is_like(table, last + 1, last):
        yield last + 1, most + 1


def _is_like(table: Casting, column: int, neighbour: int) -> bool:
    return 0 <= column < len(table.headings) and bool(
        get_close_matches(table.headings[column], [table.headings[neighbour]], cutoff=0.7)
    )
