import numpy as np
import pytest

from mulliganaudit.evidence.bounds import Events, bound, confidence_sequence, games_for_bound
from mulliganaudit.models.shuffles.smoothing import fair_hand_law


def test_the_sequence_covers_a_drifting_average_at_every_look():
    random = np.random.default_rng(0)
    chances = np.linspace(0.1, 0.7, 200)
    seen = np.cumsum(random.random((500, 200)) < chances, axis=1)
    games = np.arange(1, 201)
    low, high = confidence_sequence(seen, games, 0.2)
    average = np.cumsum(chances) / games
    assert ((average < low) | (average > high)).any(axis=1).mean() <= 0.2
    assert (high - low)[:, -1].mean() < 0.25


def test_the_bound_covers_a_planted_error_and_is_not_much_more():
    fair = fair_hand_law(60, 24, 7)
    true = fair + 0.03 * np.array([0, 0, -1, 1, 0, 0, 0, 0])
    seen = np.random.default_rng(0).multinomial(50_000, true, size=1_000)
    bounds = bound([Events(np.full(8, 50_000), seen, 50_000 * fair)], 0.05)
    assert (bounds >= 0.03).mean() >= 0.95
    assert bounds.max() < 0.05


def test_the_planned_games_pass_as_often_as_promised():
    fair = fair_hand_law(60, 24, 7)
    games = games_for_bound([fair], alpha=0.001, tolerance=0.025, power=0.8)
    seen = np.random.default_rng(1).multinomial(games, fair, size=4_000)
    bounds = bound([Events(np.full(8, games), seen, games * fair)], 0.001)
    assert (bounds <= 0.025).mean() == pytest.approx(0.8, abs=0.06)
