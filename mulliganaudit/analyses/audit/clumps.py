"""Copies of a card that come together: the pairs of them among some cards, and their exact law."""

from dataclasses import dataclass
from functools import lru_cache, reduce
from math import comb
from typing import Any

import numpy as np

from ...core.arrays import Floats, Integers, distinct
from ...core.marking import PLAYSET
from ...core.records import NO_CARD, size_of
from ...core.statistic import Observation, Statistic
from ...core.tally import Tally
from ...evidence.histogram import Histogram
from .finding import Finding, Sign, Test, no_data, of_counts

_MOST_PAIRS = 8  # more count as this many
_MOST_CARDS = 20


@dataclass(frozen=True)
class Pairs(Statistic):
    """Among so many ``cards``. ``names`` counts the deck's with two, three and four copies."""

    deck_size: int
    cards: int
    names: tuple[int, ...]

    _heading = "Pairs"

    @property
    def outcomes(self) -> range:
        return range(_MOST_PAIRS + 1)


def count_pairs(
    tally: Tally,
    copies: Integers,
    deck: Integers,
    hands: Any,
    games: Integers,
    group: Integers,
) -> None:
    """``copies`` is [deck, name]."""
    names = np.array([(copies == each).sum(axis=1) for each in range(2, PLAYSET + 1)])
    if not names.any() or hands.shape[1] > _MOST_CARDS:
        return
    cards, pairs = size_of(hands), np.zeros(len(hands), np.int64)
    places = np.ascontiguousarray(hands.T)
    scarce = (copies[deck, places] <= PLAYSET) & (places != NO_CARD)
    for gap in range(1, len(places)):
        pairs += (scarce[gap:] & (places[gap:] == places[:-gap])).sum(axis=0)
    columns = [copies.sum(axis=1)[deck], cards, *names[:, deck], np.minimum(pairs, _MOST_PAIRS)]
    firsts, cell = distinct(columns)
    seen = [
        Observation(Pairs(size, held, tuple(counts)), outcome)
        for size, held, *counts, outcome in np.array(columns).T[firsts].tolist()
    ]
    tally.add(Test.CLUMPED, seen, cell, games * names[:, deck].any(axis=0), group)


def pairs_finding(tally: Tally, typos: float) -> Finding:
    if not tally[Test.CLUMPED]:
        return no_data(Test.CLUMPED, len(tally.groups))
    histogram = Histogram.of(tally[Test.CLUMPED], log_law, typos)
    finding = of_counts(Test.CLUMPED, histogram, Sign.AVERAGE, Test.CLUMPED)
    seen, fair = histogram.means()
    return finding.suspecting("clumped-copies" if seen > fair else None)


@lru_cache(maxsize=2**14)
def log_law(pairs: Pairs) -> Floats:
    kinds = (_ways(copies, names, pairs.cards) for copies, names in enumerate(pairs.names, 2))
    ways = reduce(_together, kinds)
    others = pairs.deck_size - sum(copies * names for copies, names in enumerate(pairs.names, 2))
    law = np.array([float(comb(others, pairs.cards - held)) for held in range(len(ways))]) @ ways
    with np.errstate(divide="ignore"):
        return np.log(law / law.sum())


@lru_cache(maxsize=2**12)
def _ways(copies: int, names: int, most: int) -> Floats:
    """[cards taken, pairs among them], from so many names with so many copies each."""
    if names > 1:
        return _together(_ways(copies, names // 2, most), _ways(copies, names - names // 2, most))
    ways = np.zeros((most + 1, _MOST_PAIRS + 1))
    for taken in range(min(copies * names, most) + 1):
        ways[taken, comb(taken, 2)] = comb(copies, taken)
    return ways


def _together(one: Floats, other: Floats) -> Floats:
    (cards, pairs), (more_cards, more_pairs) = np.nonzero(one), np.nonzero(other)
    taken, found = np.add.outer(cards, more_cards), np.add.outer(pairs, more_pairs)
    cells = taken * one.shape[1] + np.minimum(found, _MOST_PAIRS)
    ways = np.outer(one[cards, pairs], other[more_cards, more_pairs])
    sums: Any = np.bincount(cells.ravel(), ways.ravel(), one.size)
    return sums[: one.size].reshape(one.shape)
