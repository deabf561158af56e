from collections import Counter
from itertools import pairwise, permutations

import numpy as np
import pytest

from mulliganaudit import HandCount, model
from mulliganaudit.models.shuffles import laws

COPIES = [(1, 1), (1,) * 6, (2, 2, 2), (3, 1, 2), (4, 3), (1, 5)]


def assert_brute_force(law, copies, count):
    start = [name for name, number in enumerate(copies) for _ in range(number)]
    orders = set(permutations(start))
    assert len(orders) == laws.orders(copies)
    seen = Counter(count(order, start) for order in orders)
    assert max(seen) < len(law)
    assert np.exp(law) == pytest.approx([seen[value] / len(orders) for value in range(len(law))])


@pytest.mark.parametrize("copies", COPIES)
def test_laws_of_any_deck_equal_brute_force(copies):
    def neighbours(related):
        return lambda order, start: sum(related(*pair) for pair in pairwise(order))

    size = sum(copies)
    hits = model("fair").law(HandCount(size, copies[0], 2)).logpmf([0, 1, 2])
    for law, count in [
        (laws.in_place(copies), lambda order, start: sum(np.equal(order, start))),
        (laws.twin_neighbours(copies), neighbours(lambda above, below: above == below)),
        (laws.descents(copies), neighbours(lambda above, below: above > below)),
        (laws.changes(size, copies[0]), neighbours(lambda a, b: (a == 0) != (b == 0))),
        (hits, lambda order, start: order[:2].count(0)),
    ]:
        assert_brute_force(law, copies, count)


@pytest.mark.parametrize("size", [2, 3, 6])
def test_laws_of_distinct_cards_equal_brute_force(size):
    def cycles(order, start):
        def orbit(card):
            cards = set()
            while card not in cards:
                cards.add(card)
                card = order[card]
            return frozenset(cards)

        return len(set(map(orbit, start)))

    def kept(order, start):
        return sum(below == above + 1 for above, below in pairwise(order))

    assert_brute_force(laws.cycles(size), (1,) * size, cycles)
    assert_brute_force(laws.kept_neighbours(size), (1,) * size, kept)


def test_tails_beyond_a_float_stay_exact():
    assert laws.in_place((1,) * 300)[300] == pytest.approx(-np.log(np.arange(1, 301)).sum())
