"""The searches, against proven best decks."""

import math
from types import SimpleNamespace

import pytest

from mulliganaudit.goldfish.catalog import find_format
from mulliganaudit.goldfish.engine import search as _search
from mulliganaudit.goldfish.engine.decks import DeckRanking, Limits

FORMAT = find_format("curve-40", {})


@pytest.fixture(scope="module")
def best_value():
    ranking = DeckRanking(True, 1)
    FORMAT.prove(FORMAT.limits, ranking)
    return ranking.best[0][1]


def test_the_exact_search_finds_the_proven_best(best_value):
    ranking = DeckRanking(True, 3)
    _search.search(FORMAT, FORMAT.limits, ranking, exact=True, seed=0)
    assert ranking.best[0][1] == best_value
    assert 0 < ranking.covered < 2000


def test_the_search_follows_a_score_where_lower_is_better_past_a_local_optimum():
    def value(deck):
        return min(math.dist(deck, (10, 10, 10)) + 1, 2 * math.dist(deck, (27, 2, 1)))

    ranking, limits = DeckRanking(False, 1), Limits(30, (0, 0, 0), (30, 30, 30))
    _search.search(
        SimpleNamespace(values=lambda decks: map(value, decks)), limits, ranking, exact=True, seed=0
    )
    assert ranking.best == [((27, 2, 1), 0)]


def test_the_simulated_search_comes_close(best_value, monkeypatch):
    monkeypatch.setattr(_search, "_FIRST_SAMPLE", 1000)
    ranking = DeckRanking(True, 3)
    _search.search(FORMAT, FORMAT.limits, ranking, exact=False, seed=0)
    assert FORMAT.value(ranking.best[0][0]) > best_value - 0.15


def test_the_articles_search_comes_close_within_its_limits(monkeypatch):
    monkeypatch.setattr(_search, "_FIRST_SAMPLE", 2000)
    limits = Limits(40, (5, 0, 0, 0, 0, 0), (40, 40, 40, 40, 1, 40))
    proven, found = DeckRanking(True, 1), DeckRanking(True, 3)
    FORMAT.prove(limits, proven)
    _search.article_search(FORMAT, limits, found, seed=0)
    assert all(limits.allow(deck) for deck, _ in found.best)
    assert FORMAT.value(found.best[0][0]) > proven.best[0][1] - 0.1


def test_an_interrupted_search_leaves_its_best_so_far(monkeypatch):
    simulate, played = _search.simulate, []

    def interrupted(*arguments):
        if len(played) >= 10:
            raise KeyboardInterrupt
        played.append(simulate(*arguments))
        return played[-1]

    monkeypatch.setattr(_search, "simulate", interrupted)
    monkeypatch.setattr(_search, "_FIRST_SAMPLE", 100)
    ranking = DeckRanking(True, 3)
    with pytest.raises(KeyboardInterrupt):
        _search.search(FORMAT, FORMAT.limits, ranking, exact=False, seed=0)
    assert len(ranking.best) == 3
    assert ranking.covered >= 3
