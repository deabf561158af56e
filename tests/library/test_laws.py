"""Laws, through the public names. The loops pick up each new statistic, game and fault."""

from dataclasses import asdict
from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mulliganaudit as ma
from mulliganaudit.models.card_games import GAMES
from mulliganaudit.models.shuffles.faults import FAULTS
from mulliganaudit.readers.sheets.roles import BY_COLUMN

GWENT = ma.Repeats(deck_size=26, hand=10, returned=3, top=3)
LANDS = ma.HandCount(deck_size=60, in_deck=24, hand=7)
KINDS = [*BY_COLUMN.values(), ma.Positions]
FIRST_RULES = [game.mulligans[0].name for game in GAMES.values()]
# The hand counts of the others are in tests/mulligans/test_guarantees.py.
FIRST_RULES = [name for name in FIRST_RULES if ma.model(name)._mulligan.has_repeats]


def assert_agrees(exact, simulated, games):
    """By chi-square, with the rare outcomes as one."""
    common = exact.probabilities * games > 5
    cells = [np.append(law[common], law[~common].sum()) for law in (simulated, exact.probabilities)]
    seen, expected = (games * cell[cells[1] > 0] for cell in cells)
    assert not simulated[exact.probabilities == 0].any()
    assert len(seen) == 1 or stats.chisquare(seen, expected).pvalue > 1e-4


def test_the_law_of_a_hand_equals_scipy():
    law, scipy = ma.model("london").law(LANDS), stats.hypergeom(60, 24, 7)
    counts = [[-1, 0, 2], [3, 7, 8]]
    for method in ("pmf", "logpmf", "cdf", "sf"):
        assert getattr(law, method)(counts) == pytest.approx(getattr(scipy, method)(counts))
        assert getattr(law, method)(3) == pytest.approx(getattr(scipy, method)(3))
    assert (law.mean(), law.std()) == pytest.approx((scipy.mean(), scipy.std()))
    assert (law.pmf(2.5), law.cdf(2.5), law.exact) == (0, law.cdf(2), True)
    crowded = ma.model("london").law(ma.HandCount(deck_size=10, in_deck=8, hand=7))
    assert crowded.support() == stats.hypergeom(10, 8, 7).support() == (5, 7)


def test_the_law_of_gwent_is_the_published_one():
    law = ma.model("gwent-m1").law(GWENT)
    assert law.probabilities.tolist() == [float(Fraction(n, 4913)) for n in (1716, 2340, 793, 64)]
    with pytest.raises(ValueError, match="read-only"):
        law.probabilities[0] = 1


def test_a_tail_below_the_range_of_a_float_keeps_its_logarithm():
    law = ma.model("london").law(ma.HandCount(deck_size=1000, in_deck=500, hand=500))
    assert law.logpmf(500) == pytest.approx(-np.log(float(comb(1000, 500))))


def test_random_outcomes_follow_the_law_and_the_seed():
    law = ma.model("gwent-m1").law(GWENT)
    drawn = law.rvs(20_000, rng=1)
    assert_agrees(law, np.bincount(drawn) / 20_000, 20_000)
    assert drawn.tolist() == law.rvs(20_000, rng=np.random.default_rng(1)).tolist()


def test_places_are_tuples_with_no_mean():
    law = ma.model("gwent-m2").law(ma.Positions(deck_size=26, hand=10, returned=3, top=3))
    assert law.pmf((0, 0, 0)) == pytest.approx(286 / 560)
    assert law.pmf([(1, 2, 3), (1, 1, 0)]) == pytest.approx([1 / (16 * 15 * 14), 0])
    assert (law.pmf(law.rvs((2, 3), rng=0)) > 0).tolist() == [[True] * 3] * 2
    assert set(law.rvs(50, rng=0)) <= set(law.outcomes)
    with pytest.raises(ma.InputError, match="no mean"):
        law.mean()


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", FIRST_RULES)
def test_every_exact_law_agrees_with_played_games(kind, name):
    model = ma.model(name)
    statistic = kind._usual(model.rule)
    if statistic._outcome_count > 1_000:
        statistic = kind._usual(model.rule, returned=2, top=3)
    simulated = model.law(statistic, simulate=4_000, rng=1)
    assert not simulated.exact
    assert_agrees(model.law(statistic), simulated.probabilities, simulated._simulated_games)


@pytest.mark.parametrize("kind", BY_COLUMN.values())
def test_every_statistic_is_read_from_a_table_scored_and_audited(kind):
    model = ma.model("gwent-m3")
    statistic = kind._usual(model.rule)
    law = model.law(statistic)
    outcomes = law.rvs(400, rng=2)
    setting = {name: value for name, value in asdict(statistic).items() if name != "copies"}
    table = pd.DataFrame({kind._column: outcomes, **setting})
    assert model.logpmf(ma.read(table)) == pytest.approx(law.logpmf(outcomes))
    assert ma.audit(table).verdict == "inconclusive"
    rigged = table.assign(**{kind._column: np.sort(outcomes)[-20]})
    assert ma.audit(rigged, confirmed=True, copies=0).verdict == "biased"


@pytest.mark.parametrize("name", FAULTS)
def test_every_fault_is_a_model_with_a_law_of_hands(name):
    model = ma.model(name)
    law = model.law(LANDS, simulate=5_000, rng=3)
    assert law.probabilities.sum() == pytest.approx(1)
    if FAULTS[name].hand_law:
        assert_agrees(model.law(LANDS), law.probabilities, 5_000)
    with pytest.raises(ma.InputError, match="fault of the shuffle"):
        model.law(GWENT)


def test_a_law_that_is_not_known_exactly_is_simulated():
    law = ma.model("sattolo").law(ma.HandCount(deck_size=4, in_deck=1, hand=1))
    assert (law.exact, law.pmf(1)) == (False, 0)  # the first card never stays on top
