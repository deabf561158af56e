"""Telling positions that have no header from whole shuffles of a small deck."""

from collections import Counter
from collections.abc import Sequence

from ..options import ReadOptions

MOST_RETURNED = 10
_NARROW = 5  # as wide as hand counts with their count


def are_positions(rows: Sequence[Sequence[int]], options: ReadOptions) -> bool:
    """Every shuffle holds the same cards. Positions vary, and only their zeros repeat.

    Most rows decide, so that a typo in one is reported by the right reader.
    """
    if not rows or not 0 < len(rows[0]) <= MOST_RETURNED:
        return False
    if options.flags.keys() & {"returned", "top"}:
        return True
    if options.deck is not None:
        return False
    cards, alike = Counter(tuple(sorted(row)) for row in rows).most_common(1)[0]
    if 2 * alike > len(rows) and len(set(cards)) == len(cards) > 1:
        return False
    if len(rows[0]) <= _NARROW and max(map(max, rows)) > _NARROW:
        return True  # no small deck: they are positions, or will be refused as such
    places = ([place for place in row if place] for row in rows)
    return 2 * sum(len(set(found)) == len(found) for found in places) > len(rows)
