"""``odds`` for a player's anecdote, against enumeration and exact fractions."""

from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from mulliganaudit import odds, simulate
from mulliganaudit.errors import NeedsAnswer

SMALL = "AAAABBBccccc"
DUALS = "Spells\n34 Opt\n\n{}\n21 Steam Vents\n5 Island\n"


def share_of_deals(seen, happens):
    deals = list(combinations(SMALL, seen))
    return sum(happens(deal.count("A"), deal.count("B")) for deal in deals) / len(deals)


def binomial_tail(chance, games, times):
    p = Fraction(chance)
    return float(1 - sum(comb(games, k) * p**k * (1 - p) ** (games - k) for k in range(times)))


def test_reference_values(cli):
    asked = "odds", "--deck-size", 60, "--want", 16, "--at-most", 0, "--seen", 20
    assert round(cli(*asked, "--json").json["probability"], 6) == 0.000420
    keys = cli(*asked, "--games", 200, "--times", 2, "--json").json
    assert round(keys["probability"], 6) == 0.003323
    assert keys["probability_per_game"] == comb(44, 20) / comb(60, 20)
    said = cli(*asked, "--games", 200, "--times", 2).prose
    assert all(words in said for words in ("1 in 2,380", "1 in 301", "about 33", "to someone"))


@pytest.mark.parametrize("seen", [1, 3, 7, 12])
@pytest.mark.parametrize(
    ("asked", "happens"),
    [
        ({"want": "A", "at_most": 1}, lambda a, b: a <= 1),
        ({"want": "A", "at_most": 9}, lambda a, b: True),
        ({"want": "A", "exactly": 0}, lambda a, b: a == 0),
        ({"want": "A", "exactly": 5}, lambda a, b: False),
        ({"want": "A|B", "exactly": 3}, lambda a, b: a + b == 3),
        ({"land_count": 4, "at_least": 2}, lambda a, b: a >= 2),
        ({"lands": ["a"], "at_least": 1, "at_most": 2}, lambda a, b: 1 <= a <= 2),
        ({"want": ["A:2", "B"]}, lambda a, b: a >= 2 and b >= 1),
        ({"want": ["lands:2", "B:2"], "lands": ["A"]}, lambda a, b: a >= 2 and b >= 2),
    ],
)
def test_cards_seen_equal_enumeration(asked, happens, seen):
    result = odds(deck=list(SMALL), seen=seen, **asked)
    assert result.probability == pytest.approx(share_of_deals(seen, happens), rel=1e-12)
    assert result.to_markdown()


@pytest.mark.parametrize(
    ("rules", "when", "seen"),
    [
        ("london", {}, 7),
        ("london", {"turn": 4}, 10),
        ("london", {"turn": 4, "on_the_draw": True}, 11),
        ("hearthstone", {"turn": 2, "mulligans": 0}, 5),
    ],
)
def test_none_is_the_complement_of_the_plain_odds(rules, when, seen):
    asked = {"rules": rules, "deck_size": 30, "want": 4, **when}
    keys = odds(**asked, at_most=0).to_dict()
    assert keys["seen"] == seen
    assert keys["probability"] == pytest.approx(1 - odds(**asked).probability)


def test_cards_seen_can_be_swept_and_joint():
    keys = odds(deck_size=40, want=4, at_most=0, seen=9, sweep=[41], joint=True).to_dict()
    assert keys["sweep"][0]["probability"] == comb(37, 9) / comb(41, 9)
    none = next(row for row in keys["joint"] if row["copies"] == [0])
    assert none["probability"] == pytest.approx(keys["probability"])


@pytest.mark.parametrize(("games", "times"), [(1, None), (30, None), (30, 4), (12, 12)])
@pytest.mark.parametrize(
    "asked",
    [
        {"want": [4, 4], "mulligans": 2},
        {"want": 4, "rules": "lorcana"},
        {"land_count": 24, "keep_lands": "3", "mulligans": 0},
        {"land_count": 24, "exactly": 24, "seen": 24},
    ],
)
def test_games_repeat_any_single_chance_to_full_precision(asked, games, times):
    once = odds(deck_size=60, **asked).probability
    keys = odds(deck_size=60, games=games, times=times, **asked).to_dict()
    assert keys["probability_per_game"] == once
    exact = binomial_tail(once, games, times or 1)
    assert keys["probability"] == pytest.approx(exact, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--want 24 --at-most 0 --seen 25", "is 1 in 86.4 million"),
        ("--want 24 --at-most 0 --seen 36", "would hardly happen to anyone"),
        ("--want 24 --at-most 0 --seen 36 --games 99 --times 99", "under 1 in 1.00e300"),
        ("--want 24 --at-most 0 --seen 37 --games 9", "cannot happen"),
        ("--want 24 --at-most 3 --games 1000", ">99.9999%"),
        ("--want 4:4", "1 in 13,932"),
    ],
)
def test_extreme_chances_are_said_as_they_are(cli, flags, words):
    assert words in cli("odds", "--deck-size", 60, *flags.split()).prose


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--want 4 --at-most 1 --mulligans 1", "which hands are kept"),
        ("--want 4 --seen 9 --rules lorcana --max-return 2", "which hands are kept"),
        ("--want 4 --exactly 1 --policy best", "which hands are kept"),
        ("--want 4 --seen 9 --turn 2", "no --turn"),
        ("--want 4 --seen 9 --on-the-draw", "no --turn"),
        ("--want 4 --seen 61", "from 1 to 60"),
        ("--want 4 --at-most 1 --turn 60", "cannot supply"),
        ("--want 61 --at-most 1", "do not fit"),
        ("--want 4 --want 4 --at-most 1", "one --want"),
        ("--at-most 1", "one --want"),
        ("--want 4:2 --at-most 3", "both say how many"),
        ("--want 4 --at-most 1 --exactly 1", "not both"),
        ("--want 4 --at-least 3 --at-most 1", "No number"),
        ("--want 4 --at-most -1", "from 0"),
        ("--want lands", "--land-count"),
        ("--land-count 24 --want lands --want land", "twice"),
        ("--land-count 24 --seen 9", "how many lands were seen"),
        ("--land-count 24 --keep-lands 2-5 --at-most 1", "one at a time"),
        ("--land-count 24 --want 4 --at-most 1", "one at a time"),
        ("--want 4 --times 2", "needs --games"),
        ("--want 4 --games 3 --times 4", "from 1 to 3"),
        ("--want 4 --games 0", "--games must"),
        ("--want 4 --games 3 --sweep 60-61", "Drop one"),
    ],
)
def test_a_question_with_no_single_meaning_is_refused(cli, flags, cause):
    run = cli("odds", "--deck-size", 60, *flags.split())
    assert (run.code, run.out) == (2, "") and cause in " ".join(run.err.split())


def test_a_list_gives_its_own_lands_or_else_they_are_asked_for(tmp_path):
    deck = DUALS.format("")
    for asked in ({"keep_lands": "2-5"}, {"at_most": 1}):
        chance = odds(deck_size=60, land_count=26, **asked).probability
        assert odds(deck=DUALS.format("Lands"), **asked).probability == chance
        with pytest.raises(NeedsAnswer, match="--lands"):
            odds(deck=deck, **asked)
    with pytest.raises(NeedsAnswer, match="--lands"):
        simulate(rules="london", deck=deck, games=2, keep_lands="2-5", output=tmp_path / "a")
    assert not odds(deck=deck, want="Opt").to_dict()["warnings"]
