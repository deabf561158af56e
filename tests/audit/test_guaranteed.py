"""Audits under a guarantee: honest games pass, and those that break it or are rigged do not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mulliganaudit as ma
from tests.audit.reports import confirmed

POCKET = [f"card {place // 2}" for place in range(20)]
HYPOTHESES = ["pocket-redeal", "pocket-first", "pocket-replace"]
BASICS = ["card 3", "card 8"]
ETERNAL = {"power": 25} | {f"unit {n}": 2 for n in range(25)}


def counts(name, games, *, setting=(20, 4, 5), seed=1):
    hits = ma.model(name).law(ma.HandCount(*setting)).rvs(games, rng=seed)
    return pd.DataFrame(
        dict(zip(["deck_size", "in_deck", "hand"], setting, strict=True), hits=hits)
    )


def pocket(games, name="pocket-redeal", seed=1):
    return ma.model(name).sample(POCKET, games, lands=BASICS, rng=seed)


@pytest.mark.parametrize("name", HYPOTHESES)
def test_hand_counts_pass_under_their_own_hypothesis_alone(name):
    rows = counts(name, 20_000)
    audit = confirmed(rows, rules=name)
    assert audit.verdict == "fair"
    assert f"against {name} alone" in " ".join(str(audit).split())
    assert not any(audit.luck.values())
    other = confirmed(rows, rules="pocket-redeal" if name != "pocket-redeal" else "pocket-first")
    assert (other.verdict, other.suspect) == ("biased", "unknown")


@pytest.mark.parametrize("name", HYPOTHESES)
def test_compare_tells_the_hypotheses_apart_from_hand_counts(name):
    models = ma.compare(counts(name, 1_000), models=HYPOTHESES).to_dict()["models"]
    assert models[name]["posterior"] > 0.999
    assert models[name]["fit_p"] > 0.001


def test_false_alarms_are_as_rare_as_promised():
    audits = (
        confirmed(pocket(150, "pocket-first", seed), rules="pocket-first") for seed in range(40)
    )
    assert sum(audit.log10_evidence > 1 for audit in audits) <= 4


def test_a_broken_guarantee_is_biased_unless_it_may_be_a_typo():
    rows = counts("fair", 100)
    audit = confirmed(rows, rules="pocket-redeal")
    assert (audit.verdict, audit.suspect) == ("biased", "broken-guarantee")
    assert audit.stages["hand"]["log10_evidence"] == np.inf
    rows = counts("pocket-redeal", 300)
    rows.loc[7, "hits"] = 0
    assert "One row decides" in str(ma.audit(rows, rules="pocket-redeal"))
    assert confirmed(rows, rules="pocket-redeal", error_rate=0.01).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("name", "deck", "marked", "lapse"),
    [
        ("eternal", ETERNAL, ["power"], {"redraw_holds": ()}),
        ("arkham", POCKET, BASICS, {"guarantee": "none"}),
        ("hearthstone-quest", POCKET, BASICS[:1], {"guarantee": "none"}),
    ],
)
def test_records_that_break_a_guarantee_are_biased(name, deck, marked, lapse):
    games = ma.model(replace(ma.model(name).rule, **lapse)).sample(deck, 200, lands=marked, rng=1)
    audit = confirmed(games, rules=name)
    assert (audit.verdict, audit.suspect) == ("biased", "broken-guarantee")


def test_a_favoured_basic_and_rigged_draws_are_found():
    games = pocket(1_200)
    favoured = [g for at, g in enumerate(games) if at % 2 or BASICS[0] in g.hands[0]]
    assert confirmed(favoured, rules="pocket-redeal").tests["each card in the hand"] > 3
    starved = [g for at, g in enumerate(games) if at % 2 or g.draws[0] in BASICS]
    assert confirmed(starved, rules="pocket-redeal").tests["draws given the hand"] > 3


def test_with_the_basics_not_named_only_the_draws_are_judged():
    games = [replace(game, lands=None) for game in pocket(2_000, "pocket-first")]
    audit = confirmed(games, rules="pocket-redeal", tolerance=0.5)
    assert (audit.verdict, audit.stages["hand"]["log10_evidence"]) == (
        "inconclusive",
        pytest.approx(0),
    )
    assert "--lands" in str(audit)
    assert confirmed(games, rules="pocket-redeal", lands=BASICS).verdict == "biased"


def test_forced_redraws_may_be_listed_or_not():
    setting = 60, 12, 7
    for dealer in ("fair", "pokemon"):
        assert confirmed(counts(dealer, 20_000, setting=setting), rules="pokemon").verdict == "fair"
    deck, stuck = {"basic": 8, "energy": 52}, ["energy"] * 7
    games = ma.model("pokemon").sample(deck, 600, lands="basic", rng=1)
    listed = [replace(g, hands=[stuck] * (at % 3) + g.hands) for at, g in enumerate(games)]
    audit = confirmed([*listed, replace(games[0], hands=[stuck], draws=())], rules="pokemon")
    assert audit.games == 600
    assert audit.log10_evidence == pytest.approx(confirmed(games, rules="pokemon").log10_evidence)
    played_on = replace(games[0], hands=[stuck])
    assert confirmed([*games, played_on], rules="pokemon").verdict == "biased"


def test_kept_hands_and_cards_seen_raise_no_alarm():
    rows = counts("eternal", 20_000, setting=(75, 25, 7))
    rejected = ~rows.hits.between(2, 4)
    rows["mulligans"] = 1 * rejected
    rows.loc[rejected, "hits"] = np.random.default_rng(1).integers(2, 5, rejected.sum())
    assert confirmed(rows, rules="eternal", kept_only=True).verdict == "inconclusive"
    for extra in ([3], [0, 1, 2, 3]):
        seen = [
            g.hands[0] + g.draws[: extra[at % len(extra)]] for at, g in enumerate(pocket(3_000))
        ]
        rows = pd.DataFrame(
            [(len(s), sum(c in BASICS for c in s)) for s in seen], columns=["hand", "hits"]
        )
        audit = confirmed(rows, rules="pocket-redeal", deck_size=20, in_deck=4, tolerance=0.5)
        assert audit.verdict == "inconclusive"


def test_a_count_that_cannot_vary_shows_no_fairness():
    rows = counts("arkham", 20_000, setting=(33, 2, 5))
    assert confirmed(rows, rules="arkham").verdict == "inconclusive"


def test_a_likely_guarantee_explains_a_mismatch():
    quests = ma.model("hearthstone-quest").sample(POCKET[1:], 100, lands=POCKET[:1], rng=1)
    for rules, audit in {
        "pocket-first": ma.audit(counts("pocket-first", 1_000)),
        "hearthstone-quest": ma.audit(quests, rules="hearthstone"),
    }.items():
        assert (audit.verdict, audit.explanations[0]["code"]) == ("mismatch", "guarantee")
        assert f"--rules {rules}" in audit.explanations[0]["text"]


def test_smoothing_is_not_fitted_to_guaranteed_hands():
    with pytest.raises(ma.InputError, match="guarantee"):
        ma.fit("smoothing", [replace(game, rules="pocket-first") for game in pocket(50)])


def test_whole_shuffles_are_refused():
    orders = np.random.default_rng(1).permuted(np.tile(np.arange(20), (50, 1)), axis=1)
    with pytest.raises(ma.InputError, match="guarantee"):
        confirmed(orders, rules="pocket-first")


@pytest.mark.parametrize(
    ("rule", "heading"),
    [
        ("pocket-redeal", "Basics"),
        ("pokemon", "Basic Pokémon in opening hand"),
        ("eternal", "power_in_hand"),
    ],
)
def test_a_column_may_be_named_by_the_guaranteed_kind(tmp_path, rule, heading):
    (tmp_path / "hands.csv").write_text(f"Game,{heading}\n1,2\n2,1\n3,1\n", "utf-8")
    found = ma.read(tmp_path / "hands.csv", rules=rule, in_deck=4)
    assert [each.outcome for each in found] == [2, 1, 1]


def test_the_fit_of_guaranteed_records_is_judged_on_their_first_hands():
    deck = {"Pikachu": 4, "Other": 16}
    games = ma.model("pocket-first").sample(deck, 500, lands=["Pikachu"], rng=1)
    assert ma.compare(games, models="pocket-first,pocket-redeal").best_fits
    assert not ma.compare(games, models="pocket-replace,pocket-redeal").best_fits


def test_a_plan_under_a_guarantee_is_for_what_an_audit_takes():
    assert ma.plan(rules="pocket-first", tolerance=0.05).to_dict()["record"] == "hand-counts"
