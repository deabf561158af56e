"""Optimal mulligans, against trying every decision."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import plain_curve as plain
from mulliganaudit import goldfish
from tests.goldfish.curve.oracle import Oracle

DECK = (0, 25, 0, 0, 20, 0, 13, 40)


@pytest.fixture(scope="module")
def oracle():
    return Oracle(plain.COMMANDER_CARDS, (*DECK, 1), plain.Rules(turns=3))


def test_the_commander_value_equals_that_of_trying_every_decision(oracle):
    result = goldfish.evaluate("commander", DECK, turns=3, mulligan="optimal").to_dict()
    assert result["value"] == pytest.approx(oracle.value(optimal=True), abs=1e-9)
    assert result["fixed_value"] == pytest.approx(oracle.value(), abs=1e-9)
    assert result["gain"] == pytest.approx(result["value"] - result["fixed_value"])
    assert sum(result["mulligan_chances"]) == pytest.approx(1)


def test_each_seat_has_its_own_best_policy():
    deck = (5, 10, 8, 0, 0, 17)
    oracle = Oracle(plain.CURVE_CARDS, deck, replace(plain.CURVE_RULES, turns=3))
    value = goldfish.evaluate("curve-40", deck, turns=3, mulligan="optimal").value
    assert value == pytest.approx(oracle.value(optimal=True), abs=1e-9)


@settings(max_examples=12)
@given(st.lists(st.integers(0, 40), min_size=5, max_size=5))
def test_the_optimal_policy_never_scores_below_the_fixed_one(cuts):
    edges = [0, *sorted(cuts), 40]
    deck = [edges[card + 1] - edges[card] for card in range(6)]
    fixed = goldfish.evaluate("curve-40", deck, turns=3)
    assert goldfish.evaluate("curve-40", deck, turns=3, mulligan="optimal").value >= (
        fixed.value - 1e-12
    )


@pytest.mark.parametrize(
    ("dealt", "mulligans", "keep", "bottom"),
    [
        ((2, 2, 5, 5, "Land", "Land", "Land"), 3, True, {"5-drop": 2}),
        ((5, 5, 5, 5, 5, "Land", "Signet"), 0, False, {}),
        ((2, 5, 5, 5, "Sol Ring", "Land", "Land"), 2, True, {"5-drop": 1}),
    ],
)
def test_advice_gives_the_values_of_keeping_and_of_a_mulligan(
    oracle, dealt, mulligans, keep, bottom
):
    hand = [f"{card}-drop" if isinstance(card, int) else card for card in dealt]
    result = goldfish.evaluate("commander", DECK, turns=3, hand=hand, mulligans=mulligans)
    assert result.to_dict()["advice"] == [
        {
            "on_the_draw": True,
            "keep": keep,
            "bottom": bottom,
            "keep_value": pytest.approx(oracle.best_keep(dealt, mulligans, True)),
            "mulligan_value": pytest.approx(oracle.deal_value(mulligans + 1, True, optimal=True)),
        }
    ]
    assert ("Keep" if keep else "Mulligan") in repr(result).splitlines()[2]


def test_the_last_hand_is_kept_in_both_seats():
    hand = ["5-drop"] * 3 + ["4-drop"] * 4
    result = goldfish.evaluate("curve-40", (2, 7, 7, 4, 3, 17), turns=3, hand=hand, mulligans=3)
    assert result.to_dict()["keep"] is True
    assert [seat["mulligan_value"] for seat in result.to_dict()["advice"]] == [None, None]
    assert "last hand allowed" in " ".join(repr(result).split())
