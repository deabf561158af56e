"""Counting decks and branch and bound, against trying every deck."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from mulliganaudit.goldfish.engine.branch_and_bound import branch_and_bound
from mulliganaudit.goldfish.engine.decks import (
    DeckRanking,
    Limits,
    all_decks,
    count_decks,
    cross,
    even_deck,
    star,
)
from mulliganaudit.goldfish.engine.multisets import listing, order_chances, orders

DEGREE = 4


@st.composite
def limits(draw):
    bounds = draw(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 7)), min_size=1, max_size=4))
    fewest, most = zip(*((low, low + spread) for low, spread in bounds), strict=True)
    return Limits(draw(st.integers(sum(fewest), sum(most))), fewest, most)


@given(limits())
def test_decks_are_counted_and_listed_as_by_brute_force(limits):
    legal = [deck for deck in product(*(range(n + 1) for n in limits.most)) if limits.allow(deck)]
    assert list(all_decks(limits)) == legal
    assert count_decks(limits) == len(legal)
    centre = even_deck(limits)
    gaps = {deck: np.abs(np.subtract(deck, centre)) for deck in legal}
    assert centre in legal
    assert sorted(cross(centre, limits)) == [deck for deck in legal if gaps[deck].sum() == 2]
    assert list(all_decks(star(centre, limits))) == [d for d in legal if gaps[d].max() <= 1]


def test_the_number_of_commander_decks():
    assert count_decks(Limits(98, (0,) * 8, (98,) * 8)) == 22_760_723_700


@given(limits(), st.booleans(), st.integers(0, 1000))
def test_the_proof_ranks_as_trying_every_deck_does(limits, higher_is_better, seed):
    assume(limits.size >= DEGREE)
    random, cards = np.random.default_rng(seed), len(limits.most)
    seen = listing(cards, DEGREE)
    polynomial = random.random(len(seen)) * orders(seen)

    def value(deck):
        return float(polynomial @ order_chances(np.array(deck), DEGREE))

    def bound(means):
        best = (np.max if higher_is_better else np.min)(means[:, 0], axis=1)
        bounds.extend(best)
        return best

    bounds, proven, tried = [], DeckRanking(higher_is_better, 3), DeckRanking(higher_is_better, 3)
    order = random.permutation(cards).tolist()
    branch_and_bound(
        polynomial[None], DEGREE, limits, proven, order=order, bound=bound, value=value
    )
    for deck in all_decks(limits):
        tried.offer(deck, value(deck))
    assert proven.best == tried.best
    assert proven.covered == count_decks(limits)
    if cards > 1:  # the bound on a single deck is its value
        assert min(abs(bound - tried.best[0][1]) for bound in bounds) == pytest.approx(0, abs=1e-12)
