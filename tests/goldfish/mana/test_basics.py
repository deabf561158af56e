from itertools import product

import pytest

from mulliganaudit import InputError, goldfish

from .decks import BASICS, FOREST, ISLAND, MOUNTAIN, PLAINS, SWAMP, WILDS, Land, table

TRIOME = Land("WUB", tapped=True, types="WUB")
CASES = {
    "two colours": ({PLAINS: 12, ISLAND: 2}, {Land("WU"): 3}, {"W": 8, "1UU": 9, "2WU": 6}),
    "a colour with no basic": ({PLAINS: 9, SWAMP: 0}, {Land("WB"): 6}, {"1W": 10, "BB": 15}),
    "fetch lands": (
        {PLAINS: 1, ISLAND: 1, SWAMP: 6},
        {WILDS: 2, Land(finds="WU"): 3, TRIOME: 2, Land("C"): 2},
        {"WW": 6, "1U": 6, "1(U/B)(U/B)": 4, "WUB": 4, "3BB": 3},
    ),
    "colours lost by bottoming": (
        {PLAINS: 8, ISLAND: 1, SWAMP: 1},
        {TRIOME: 8, Land("UB"): 7},
        {"WWUU": 6, "UUBB": 5, "1WWWB": 4},
    ),
}


def warnings_of(result):
    return [each["code"] for each in result.to_dict()["warnings"]]


@pytest.mark.parametrize("game", [{}, {"rules": "commander", "mulligans": 2}], ids=str)
@pytest.mark.parametrize("case", CASES)
def test_the_best_split_is_the_best_of_every_split(case, game):
    basics, others, spells = CASES[case]
    back, places = "2,Two Faces,1W,Instant // Land,W,yes", sum(basics.values())

    def check(split, **options):
        lands = dict(zip(basics, split, strict=True)) | others
        return goldfish.mana(table(lands, spells, back), **game, **options)

    splits = [s for s in product(range(places + 1), repeat=len(basics)) if sum(s) == places]
    values = {split: check(split).mean_on_curve for split in splits}
    result = check(basics.values(), optimize=True)
    found = tuple(result.deck.get(BASICS[basic.makes], 0) for basic in basics)
    best = result.to_dict()["optimized"]
    assert found != tuple(basics.values())
    assert values[found] == pytest.approx(max(values.values()), abs=1e-12)
    assert best["mean_on_curve"] == pytest.approx(values[found], abs=1e-12)
    assert (best["certified"], best["splits"]) == (True, len(splits))
    assert sum(result.deck.values()) == result.deck_size


def test_a_list_that_ties_for_best_is_left_alone():
    result = goldfish.mana(table({PLAINS: 20, ISLAND: 4}, {"3": 36}), optimize=True)
    assert result.deck == {"Plains": 20, "Island": 4, "Spell 3": 36}
    assert "Keep the basic lands as they are" in result.to_markdown()


def test_the_lists_own_names_for_its_basics_are_kept():
    rows = "4,Snow-Covered Island,,Basic Snow Land - Island,U,no"
    result = goldfish.mana(table({PLAINS: 20}, {"W": 18, "U": 18}, rows), optimize=True)
    assert (result.deck["Plains"], result.deck["Snow-Covered Island"]) == (12, 12)


def test_giving_up_on_a_colour_comes_with_a_caution():
    result = goldfish.mana(table({PLAINS: 23, SWAMP: 1}, {"WW": 35, "5B": 1}), optimize=True)
    assert "Swamp" not in result.deck
    assert warnings_of(result) == ["colour-dropped"]


def test_a_search_that_is_cut_short_claims_no_proof(monkeypatch):
    monkeypatch.setattr("mulliganaudit.goldfish.mana_base.basics._MOST_VALUED", 0)
    result = goldfish.mana(table({PLAINS: 20, ISLAND: 4}, {"WU": 36}), optimize=True)
    assert not result.to_dict()["optimized"]["certified"]
    assert warnings_of(result) == ["not-proven"]
    assert "proven over" not in result.to_markdown()


@pytest.mark.parametrize(
    ("lands", "spells", "lacking"),
    [({Land("WU"): 24}, {"WU": 36}, "basic land"), ({PLAINS: 40}, {}, "spell")],
)
def test_nothing_to_optimize(lands, spells, lacking):
    assert f"has no {lacking}" in goldfish.mana(table(lands, spells), optimize=True).to_markdown()


def test_too_many_splits_are_refused():
    lands = dict.fromkeys([PLAINS, ISLAND, SWAMP, MOUNTAIN, FOREST], 80)
    with pytest.raises(InputError, match="1,093,567,501 ways"):
        goldfish.mana(table(lands, {"WUBRG": 600}), optimize=True)


def test_a_spell_out_of_exact_reach_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("mulliganaudit.goldfish.mana_base.payments._MOST_PARTS", 4)
    with pytest.raises(InputError, match="'Spell WWUU' can be paid in too many ways"):
        goldfish.mana(table({PLAINS: 12, ISLAND: 12}, {"W": 32, "WWUU": 4}), optimize=True)
