from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mulliganaudit.evidence import goodness
from mulliganaudit.evidence.dirichlet import CONCENTRATIONS, none_of_these
from mulliganaudit.evidence.goodness import binomial_tail, multinomial_p

cells = st.lists(st.tuples(st.integers(0, 5), st.integers(1, 9)), min_size=1, max_size=4)


@given(cells.filter(lambda pairs: any(count for count, _ in pairs)))
def test_exact_p_equals_listing_every_tally(pairs):
    counts, weights = zip(*pairs, strict=True)
    law, games = np.array(weights) / sum(weights), sum(counts)
    tallies = [t for t in product(range(games + 1), repeat=len(counts)) if sum(t) == games]
    chances = stats.multinomial.pmf(tallies, games, law)
    expected = chances[chances <= stats.multinomial.pmf(counts, games, law) * (1 + 1e-9)].sum()
    assert multinomial_p(counts, tuple(law), 0) == (pytest.approx(expected), True)


def test_simulated_p_is_near_the_chi_square_on_large_counts():
    counts, law = (20_150, 29_800, 50_050), (0.2, 0.3, 0.5)
    p, exact = goodness.multinomial_p(counts, law, 0)
    assert not exact
    assert p == pytest.approx(stats.chisquare(counts, np.array(law) * 100_000).pvalue, abs=0.02)


@pytest.mark.parametrize(("hits", "trials"), [(3, 100), (20, 500), (500, 500)])
def test_binomial_tail_equals_scipy(hits, trials):
    assert binomial_tail(hits, trials, 0.01) == pytest.approx(
        stats.binom.sf(hits - 1, trials, 0.01)
    )


def test_dirichlet_factors_equal_scipy():
    counts, law = np.array([7, 0, 12]), np.array([0.5, 0.2, 0.3])
    expected = [
        stats.dirichlet_multinomial.logpmf(counts, trust * law, 19)
        - stats.multinomial.logpmf(counts, 19, law)
        for trust in CONCENTRATIONS
    ]
    assert none_of_these(counts, law) == pytest.approx(expected)
