"""Tails of totals, against convolution, enumeration and simulation."""

from functools import reduce
from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, hypergeom

from mulliganaudit.evidence.tails import (
    bounded_tail,
    exact_tails,
    longest_run,
    run_chance,
    stopped_tail,
)


@pytest.mark.parametrize("games", [(1, 0, 0), (2, 1, 3), (40, 25, 5)])
def test_exact_tails_equal_those_of_a_convolution(games):
    laws = np.array([hypergeom.pmf(range(8), n, k, 7) for n, k in ((60, 24), (40, 2), (10, 8))])
    law = reduce(np.convolve, np.repeat(laws, games, axis=0))
    for total in range(len(law)):
        wanted = law[: total + 1].sum(), law[total:].sum()
        found = exact_tails(laws, np.array(games, float), total)
        assert found == pytest.approx(wanted, rel=1e-7, abs=1e-300), total


@pytest.mark.parametrize("deviations", [-30, -2, 0, 0.5, 12])
@pytest.mark.parametrize(("games", "chance"), [(10**9, 0.14), (10**7, 0.001)])
def test_far_tails_of_many_games_keep_their_digits(games, chance, deviations):
    total = round(games * chance + deviations * (games * chance) ** 0.5)
    wanted = binom.cdf(total, games, chance), binom.sf(total - 1, games, chance)
    found = exact_tails(np.array([[1 - chance, chance]]), np.array([1.0 * games]), total)
    assert found == pytest.approx(wanted, rel=1e-5, abs=0)


def test_the_chance_of_a_run_equals_enumeration():
    chances = np.array([0.2, 0.5, 0.1, 0.9, 0.3, 0.3, 0.6, 0.4])
    found = np.zeros(10)
    for happened in map(np.array, product([False, True], repeat=8)):
        found[longest_run(happened)] += np.where(happened, chances, 1 - chances).prod()
    assert [run_chance(chances, n) for n in range(10)] == pytest.approx(found[::-1].cumsum()[::-1])


def test_a_bound_on_shares_is_above_the_binomial_tail_and_near_it():
    exact = binom.sf(34, 100, 0.2)
    assert exact < bounded_tail(35, 20, 100) < 10 * exact


def test_the_stopped_tail_holds_for_a_player_who_stops_at_the_worst_moment():
    walks = np.random.default_rng(0).choice([-0.5, 0.5], (600, 400)).cumsum(axis=1)
    draws = np.arange(1, 401)
    chances = []
    for walk in walks:
        at = np.argmax(walk / (100 + draws))
        chances.append(stopped_tail(lambda b, x=walk[at], n=at + 1: b * x - b**2 * n / 8, 25))
    for level in (0.02, 0.1, 0.3):
        assert level / 3 < np.mean(np.array(chances) <= level) <= level * 1.15
