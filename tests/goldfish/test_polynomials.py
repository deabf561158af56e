"""The numbering of multisets and the polynomials over it, against brute force."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest

from mulliganaudit.goldfish.curve.polynomials import Moves, scores_by_turn
from mulliganaudit.goldfish.engine.branch_and_bound import _full_means
from mulliganaudit.goldfish.engine.multisets import (
    count_up_to,
    listing,
    numbers,
    of_size,
    order_chances,
    orders,
    with_card,
)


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


def test_playing_out_the_draws_gives_the_chance_of_a_run():
    """The first card scores 1 and the game goes on; any other card ends it."""
    turn = Moves(np.array([[0, -1]], np.int32), np.array([[1.0, 0.0]]))
    scores = scores_by_turn(np.array([[1, 0]], np.int8), np.array([0]), [turn, turn])
    chances = order_chances(np.array([5, 4]), 3)
    by_turn = [scores[of_size(2, size)] @ chances[of_size(2, size)] for size in (2, 3)]
    assert by_turn == pytest.approx([5 / 9 * 4 / 8, 5 / 9 * 4 / 8 * 3 / 7])


def test_raising_the_degree_keeps_the_value():
    polynomials = np.random.default_rng(0).random((2, count_up_to(4, 3)))
    chances = order_chances(np.array([4, 0, 2, 3]), 6)
    padded = np.pad(polynomials, [(0, 0), (0, len(chances) - count_up_to(4, 3))])
    on_top = (orders(listing(4, 6)) * chances)[of_size(4, 6)]
    assert _full_means(padded, 4, 6) @ on_top == pytest.approx(
        polynomials @ chances[: count_up_to(4, 3)]
    )
