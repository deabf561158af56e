import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from mulliganaudit.analyses.plan.separation import Contest

TRUE = [Fraction(n, 4913) for n in (1716, 2340, 793, 64)]
RIVAL = [Fraction(n, 560) for n in (286, 234, 39, 1)]
FORBIDDING = [Fraction(n, 10) for n in (5, 4, 1, 0)]


@pytest.mark.parametrize("rival", [RIVAL, FORBIDDING])
@pytest.mark.parametrize(("games", "factor"), [(1, 2), (4, 3), (6, 10)])
def test_power_equals_brute_force(rival, games, factor):
    chance = 0
    for results in product(range(4), repeat=games):
        mine, theirs = (math.prod(law[result] for result in results) for law in (TRUE, rival))
        chance += mine * (mine >= factor * theirs)
    assert Contest.of(TRUE, rival).power(games, factor) == pytest.approx(float(chance), abs=1e-6)


@pytest.mark.parametrize("gap", [Fraction(1, 10), Fraction(1, 100), Fraction(1, 1000)])
def test_simulated_studies_of_the_planned_length_have_the_planned_power(gap):
    rival = [TRUE[0] + gap, TRUE[1] - gap * 9 / 10, TRUE[2] - gap / 10, TRUE[3]]
    games = Contest.of(TRUE, rival).games_needed(100, 0.8)
    true, rival = np.array(TRUE, float), np.array(rival, float)
    studies = np.random.default_rng(0).multinomial(games, true, 100_000)
    assert np.mean(studies @ np.log(true / rival) >= np.log(100)) == pytest.approx(0.8, abs=0.01)


def test_closed_forms():
    certain, even = [Fraction(1), Fraction(0)], [Fraction(1, 2)] * 2
    assert Contest.of(certain, even).games_needed(128, 0.8) == 7  # a factor of 2 a game
    assert Contest.of(even, certain).games_needed(100, 0.9) == 4  # 1 - 2^-4 is the first above 0.9
    assert Contest.of(certain, certain[::-1]).games_needed(100, 0.8) == 1
    assert Contest.of(TRUE, TRUE).games_needed(100, 0.8) is None
