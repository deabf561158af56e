"""The numbering of multisets and the polynomials over it, against brute force."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest

from mulliganaudit.goldfish._branch_and_bound import _full_means
from mulliganaudit.goldfish._multisets import (
    count_up_to,
    listing,
    numbers,
    of_size,
    orders,
    with_card,
)
from mulliganaudit.goldfish._polynomials import before_draw, order_chances


@pytest.mark.parametrize(("cards", "size"), [(1, 4), (2, 0), (3, 5), (6, 3)])
def test_each_multiset_has_one_number_and_smaller_ones_come_first(cards, size):
    listed = listing(cards, size)
    every = [held for held in product(range(size + 1), repeat=cards) if sum(held) <= size]
    assert sorted(map(tuple, listed.tolist())) == every
    assert numbers(listed).tolist() == list(range(count_up_to(cards, size)))
    assert (listed[of_size(cards, size)].sum(axis=1) == size).all()
    for card, one in enumerate(np.eye(cards, dtype=int)):
        assert (with_card(cards, size)[card] == numbers(listed + one)).all()


@pytest.mark.parametrize("deck", [(3, 1, 2), (0, 5, 1), (2, 0, 0)])
def test_order_chances_equal_counting_every_shuffle(deck):
    shuffles = list(permutations(np.repeat(range(3), deck).tolist()))
    tops = Counter(shuffle[:size] for shuffle in shuffles for size in range(min(sum(deck), 4) + 1))
    seen = listing(3, 4)
    expected = [tops[tuple(np.repeat(range(3), held))] / len(shuffles) for held in seen]
    assert order_chances(np.array(deck), 4) == pytest.approx(expected, abs=1e-15)


def test_orders_count_distinct_permutations():
    assert orders([[2, 1, 2], [0, 0, 0]]).tolist() == [len(set(permutations("aabcc"))), 1]


def test_stepping_back_through_draws_gives_the_chance_of_a_run():
    """State 0 has drawn only the first card so far; any other card ends the game."""
    polynomial = np.ones((1, 1))
    for degree in range(3):
        polynomial = before_draw(polynomial, np.array([[0, -1]]), degree)
    chance = polynomial[0] @ order_chances(np.array([5, 4]), 3)
    assert chance == pytest.approx(5 / 9 * 4 / 8 * 3 / 7)


def test_raising_the_degree_keeps_the_value():
    polynomials = np.random.default_rng(0).random((2, count_up_to(4, 3)))
    chances = order_chances(np.array([4, 0, 2, 3]), 6)
    padded = np.pad(polynomials, [(0, 0), (0, len(chances) - count_up_to(4, 3))])
    on_top = (orders(listing(4, 6)) * chances)[of_size(4, 6)]
    assert _full_means(padded, 4, 6) @ on_top == pytest.approx(
        polynomials @ chances[: count_up_to(4, 3)]
    )
