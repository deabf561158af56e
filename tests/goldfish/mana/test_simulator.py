"""The simulator deals real cards, and shares no probability code with the exact chances."""

import math

import pytest

from benchmarks.bench_mana import four_colours
from mulliganaudit import goldfish

from .decks import ISLAND, PLAINS, SWAMP, WILDS, Land, table

GAMES = 200_000
ESPER = table(
    {
        PLAINS: 4,
        ISLAND: 4,
        SWAMP: 1,
        Land("WU", types="WU"): 2,
        Land("UB", tapped=True, types="UB"): 2,
        Land("WB", tapped=True): 3,
        Land(finds="WU"): 4,
        WILDS: 2,
        Land("C"): 2,
        Land(): 1,
    },
    dict.fromkeys(["B", "3", "UU", "1(W/B)(W/B)", "WUB", "WWUU", "2BBB", "WWUUUBB"], 4),
    "3,Two Faces,1WU,Sorcery // Land,U,yes",
)


def assert_simulation_matches(deck, games, **game):
    exact, played = goldfish.mana(deck, **game), goldfish.mana(deck, simulate=games, **game)
    assert (exact.method, played.method) == ("exact", "simulated")
    for name, card in exact.cards.items():
        enough = card["on_curve"] / card["given_lands"]
        for key, tries in (("on_curve", games), ("given_lands", games * enough)):
            error = math.sqrt(card[key] * (1 - card[key]) / tries)
            assert played.cards[name][key] == pytest.approx(card[key], abs=4 * error + 1e-12), name


@pytest.mark.parametrize(
    "game",
    [{}, {"mulligans": 0}, {"mulligans": 1, "on_the_draw": True}, {"rules": "commander"}],
    ids=str,
)
def test_simulation_matches_exact(game):
    assert_simulation_matches(ESPER, GAMES, **game)


def test_simulation_matches_exact_where_lands_are_often_bottomed():
    lands = {PLAINS: 10, ISLAND: 8, Land("WU", tapped=True): 8, SWAMP: 8, Land(finds="WU"): 4}
    lands[Land("B", tapped=True, types="U")] = 6
    assert_simulation_matches(table(lands, {"WWUU": 8, "1WUB": 4, "WWB": 4}), GAMES)


def test_simulation_matches_exact_on_the_benchmarks_deck():
    assert_simulation_matches(four_colours(), GAMES // 2)


def test_a_seed_fixes_the_games():
    first, again, other = (goldfish.mana(ESPER, simulate=2_000, seed=s).cards for s in (1, 1, 2))
    assert first == again != other


def test_a_few_games_do_not_settle_who_falls_short():
    deck = table({PLAINS: 14, SWAMP: 11}, {"W": 35})
    for games, codes in ((50, ["simulation-noise"]), (GAMES, [])):
        warnings = goldfish.mana(deck, simulate=games).to_dict()["warnings"]
        assert [each["code"] for each in warnings] == codes


def test_a_spell_out_of_exact_reach_is_simulated_and_named(monkeypatch):
    deck = table({PLAINS: 9, ISLAND: 9, Land("WU"): 6}, {"W": 32, "WWUU": 4})
    exact = goldfish.mana(deck).cards["Spell WWUU"]["on_curve"]
    monkeypatch.setattr("mulliganaudit.goldfish.mana_base.payments._MOST_PARTS", 4)
    result = goldfish.mana(deck)
    card = result.cards["Spell WWUU"]
    assert card["on_curve"] == pytest.approx(exact, abs=4 * card["standard_error"])
    assert (result.method, result.cards["Spell W"]["games"]) == ("simulated", None)
    (warning,) = result.to_dict()["warnings"]
    assert warning["code"] == "simulated"
    assert "Spell WWUU" in warning["text"]
