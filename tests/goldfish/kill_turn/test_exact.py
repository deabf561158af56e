import random
from dataclasses import replace
from statistics import fmean, stdev

import pytest

from benchmarks import plain_killturn
from mulliganaudit import RedrawRule, goldfish
from mulliganaudit.goldfish.kill_turn import exact
from mulliganaudit.goldfish.kill_turn.words import spelled
from tests.goldfish.kill_turn import brute_force

LONDON = RedrawRule(name="small", hand=3)
PARIS = replace(LONDON, penalty="fewer")
RULES = [PARIS, LONDON, replace(PARIS, scry=True), replace(LONDON, scry=True, free_mulligans=1)]

KNOWN = [
    ("strong", "15,11,0,14,20", 4.220856, 1e-6),
    ("strong", "16,11,0,13,20", 4.220923, 1e-6),
    ("weak", "10,13,4,12,21", 5.674214, 1e-6),
    ("bolts", "44,16", 4.910193, 1e-6),
    ("forty-life", "11,13,9,3,24", 5.831003, 1e-6),
    ("goblin-guide", "26,0,0,16,18", 3.5042, 1e-4),
    ("lotus-petal", "0,23,26,0,11", 3.9250, 1e-4),
    ("memnite", "0,0,60,0,0", 4, 0),
    ("memnite", "17,4,18,7,14", 4.2036, 1e-4),
    ("emissary", "14,10,14,0,22", 4.1915, 1e-4),
    ("ball-lightning", "14,9,11,0,26", 4.2130, 1e-4),
    ("splinter-twin", "0,12,13,35", 4.3183, 1e-4),
]


@pytest.mark.parametrize(("name", "deck", "value", "within"), KNOWN)
def test_values_computed_independently(name, deck, value, within):
    result = goldfish.evaluate(name, deck).to_dict()
    assert result["method"] == "exact"
    assert result["value"] == pytest.approx(value, abs=within)
    turns = result["kill_turns"]
    assert sum(turns.values()) == pytest.approx(1, abs=1e-7)
    assert sum(int(turn) * p for turn, p in turns.items()) == pytest.approx(result["value"])
    assert sum(result["mulligans"]) == pytest.approx(1)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("on_the_draw", [False, True])
def test_brute_force_under_each_mulligan(rule, on_the_draw):
    format = brute_force.tiny_format(rule, on_the_draw=on_the_draw)
    for deck in (2, 2, 1, 3), (1, 3, 2, 2), (4, 0, 0, 4), (0, 4, 2, 2):
        expected = brute_force.mean_kill_turn(deck, rule, on_the_draw)
        assert goldfish.evaluate(format, deck).value == pytest.approx(float(expected), abs=1e-9)


def test_plain_baseline_playing_by_the_keep_table():
    deck = (0, 4, 4, 4, 0, 18, 0, 6, 24)
    result = goldfish.evaluate("four-copy-limit", deck)
    table = result.to_frame()
    kept = set(table.hand[table.keep])
    library = plain_killturn.decklist(plain_killturn.STRONG + plain_killturn.WEAK, deck)

    def keeps(hand):
        names = [card.name for card in hand]
        return spelled([names.count(name) for name in result.deck], list(result.deck)) in kept

    random.seed(1)
    turns = [plain_killturn.play_game(library, keeps) for _ in range(15_000)]
    assert abs(fmean(turns) - result.value) < 4 * stdev(turns) / len(turns) ** 0.5


def test_fixed_rule_is_that_of_the_plain_baseline():
    deck = (15, 11, 0, 14, 20)
    random.seed(2)
    library = plain_killturn.decklist(plain_killturn.STRONG, deck)
    turns = [plain_killturn.play_game(library) for _ in range(15_000)]
    fixed = goldfish.evaluate("strong", deck, mulligan="fixed").value
    assert abs(fmean(turns) - fixed) < 4 * stdev(turns) / len(turns) ** 0.5
    assert fixed > 4.220856 + 0.02


def test_bolts_keep_one_to_three_lands():
    lines = goldfish.evaluate("bolts", "44,16").to_dict()["keep_table"]
    for mulligans in range(3):
        mine = [line for line in lines if line["mulligans"] == mulligans]
        assert [line["decision"] for line in mine] == ["mulligan", "keep", "mulligan"]
        assert mine[1]["lands"] == [1, 2, 3]


def test_keep_table_words_agree_with_each_hand():
    result = goldfish.evaluate("strong", "15,11,0,14,20")
    [line] = [
        line
        for line in result.to_dict()["keep_table"]
        if (line["mulligans"], line["lands"]) == (0, [4])
    ]
    assert line["decision"] == "keep only with 1+ Savannah Lions and 1+ Putrid Leech"
    hands = result.to_frame().query("mulligans == 0")
    for row in hands[hands.hand.str.contains("4 City")].itertuples():
        assert row.keep == ("Lions" in row.hand and "Leech" in row.hand)


def test_a_loose_bracket_holds_the_value_and_is_said(monkeypatch):
    monkeypatch.setattr(exact, "_LAST_THRESHOLD", 1e-10)
    result = goldfish.evaluate("strong", "15,11,0,14,20")
    assert result.value < 4.2208558 < result.value + result.error_bound
    assert "or at most" in repr(result)


def test_out_of_reach_is_simulated_and_says_so(monkeypatch):
    monkeypatch.setattr(exact, "MAX_KILL_TURN_MOVES", 10)
    result = goldfish.evaluate("bolts", "44,16")
    assert result.method == "simulated"
    assert result.to_dict()["mulligan"] == "fixed"
    monkeypatch.undo()
    fixed = goldfish.evaluate("bolts", "44,16", mulligan="fixed").value
    assert abs(result.value - fixed) < 4 * result.standard_error


def test_advice_weighs_a_hand_against_a_mulligan():
    deck = (2, 2, 1, 3)
    format = brute_force.tiny_format(LONDON)
    hand = goldfish.evaluate(format, deck, hand="Bear,Land,Tutor", mulligans=1).to_dict()["hand"]
    after = brute_force.mean_kill_turn(deck, LONDON, mulligans=2)
    assert hand["value_if_mulligan"] == pytest.approx(float(after))
    assert hand["keep"]
    assert hand["bottom"] == {"Bear": 0, "Tutor": 1, "Peek": 0, "Land": 0}
    assert "Mulligan. " in repr(goldfish.evaluate("bolts", "44,16", hand="7,0"))


def test_a_mean_that_rests_on_unfinished_games_says_so():
    assert "100.0% of games are not won" in repr(goldfish.evaluate("bolts", "60,0"))
    assert "Caution" not in repr(goldfish.evaluate("bolts", "44,16"))
