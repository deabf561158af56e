"""Fair games are never called biased, however people write them down. Smoothed ones still are."""

import io
import random

import numpy as np
import pandas as pd
import pytest

from mulliganaudit import InputError, audit, compare, fit
from tests.audit import clients, dealers
from tests.audit.clients import HABITS, play, records, written

CONCEDING = {"stop": "short of lands"}


def codes(result):
    return [warning["code"] for warning in result.to_dict()["warnings"]]


def said(result):
    return " ".join(repr(result).split())


@pytest.mark.parametrize("habit", HABITS)
def test_fair_games_are_not_accused_and_the_reading_is_named(habit):
    result = audit(written(habit, play(1_500, **CONCEDING)))
    assert (result.verdict, result.games, result.log10_evidence < 1) == (
        "inconclusive",
        1_500,
        True,
    )
    assert codes(result)[0] in ("kept-hands", "cards-seen", "sorted-draws", "no-rules")
    assert any(flag in said(result) for flag in ("--first-hands", "--as-dealt", "--rules"))


# No row of that one is sure to be a first hand, or a count of cards seen from one.
@pytest.mark.parametrize("habit", [each for each in HABITS if each != "cards seen of kept hands"])
def test_smoothing_shows_through_every_habit(habit):
    result = audit(written(habit, play(600, client=clients.smoothed, **CONCEDING)))
    assert (result.verdict, result.suspect) == ("biased", "hand-smoothing")


@pytest.mark.parametrize("habit", HABITS | clients.PLAINLY)
def test_false_alarms_are_rare_under_peeking(habit):
    assert (
        sum(dealers.habit_alarms(habit, seed, games=60, every=20, alpha=0.25) for seed in range(8))
        <= 2
    )


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        *(
            (f"{name}.csv", [])
            for name in (
                "cards-seen-until-conceding",
                "kept-hands-of-six",
                "kept-hands-with-a-mulligans-column",
                "rejected-hands-left-blank",
            )
        ),
        *(
            (f"{name}.jsonl", ["--deck", "../sheets/deck.txt"])
            for name in (
                "draws-sorted-by-name",
                "kept-hand-without-its-bottomed-cards",
                "last-hand-only-with-bottomed",
            )
        ),
    ],
)
def test_the_collected_habits(real_data, cli, monkeypatch, name, flags):
    monkeypatch.chdir(real_data.parent / "cases" / "habits")
    found = cli("audit", name, *flags, "--json").json
    assert (found["verdict"], found["games"]) == ("inconclusive", 150)


def first_hands(games, client=clients.fair):
    return pd.DataFrame(g.row(g.hands[0], mulligans=g.mulligans) for g in play(games, 3, client))


def test_first_hands_beside_a_mulligan_can_still_be_fair():
    frame = first_hands(3_000)
    result, plain = (
        audit(each, tolerance=0.07) for each in (frame, frame.drop(columns="mulligans"))
    )
    assert (result.verdict, result.bound) == ("fair", plain.bound)
    assert "read as first hands" in said(result)


def test_a_flag_or_a_header_says_that_hands_are_first_hands():
    def more_extremes(deck, dice, last):
        offers = [clients.fair(deck, dice) for _ in range(2)]
        return max(offers, key=lambda order: abs(clients.lands_in(order[:7]) - 2.8))

    frame = first_hands(300, more_extremes)
    assert audit(frame).verdict == "inconclusive"
    assert audit(frame, first_hands=True).verdict == "biased"
    assert audit(frame.rename(columns={"hits": "Lands in first hand"})).verdict == "biased"
    with pytest.raises(InputError, match="opposite"):
        audit(frame, first_hands=True, kept_only=True)


def test_kept_only_hides_the_hands_beside_a_mulligan():
    frame = written("beside a mulligan count", play(1_500))
    assert audit(frame, kept_only=True).log10_evidence == pytest.approx(audit(frame).log10_evidence)


@pytest.mark.parametrize("habit", ["hands of six", "last hand without bottomed"])
def test_a_free_mulligan_leaves_no_bet(habit):
    games = play(1_500, deck=clients.decklist(99, 38), free=1)
    result = audit(written(habit, games))
    assert (result.verdict, result.tests.get("kept hands")) == ("inconclusive", None)
    assert "no-first-hands" in codes(result)


def test_sizes_that_the_game_deals_are_no_trace():
    dice = np.random.default_rng(0)
    hand = dice.choice([3, 4], 3_000)
    frame = pd.DataFrame({"hand": hand, "hits": dice.hypergeometric(12, 18, hand)})
    for rules in ({}, {"rules": "hearthstone"}):
        result = audit(frame, deck_size=30, in_deck=12, tolerance=0.07, **rules)
        assert (result.verdict, codes(result)) == ("fair", [])


@pytest.mark.parametrize("blank", ["", ",,,", "60,24,7,", "60,24,7,rejected"])
def test_every_way_to_leave_a_row_blank_gives_the_same_evidence(tmp_path, blank):
    games = [*play(600), *play(1, keep="any")]
    lines = [blank if g.mulligans else f"60,24,7,{clients.lands_in(g.hands[0])}" for g in games]
    (path := tmp_path / "hands.csv").write_text(
        "\n".join(["deck_size,in_deck,hand,hits", "60,24,7,3", *lines])
    )
    expected = written("blank rows", games)
    expected = audit(pd.concat([expected.head(1).assign(hits=3), expected]))
    assert audit(path).log10_evidence == pytest.approx(expected.log10_evidence)


def test_blank_rows_at_the_foot_may_be_games_unless_their_numbers_run_on():
    frame = written("blank rows", play(1_500))
    frame.insert(0, "game", frame.index + 1)
    for sheet in (frame, frame.drop(columns="game")):
        assert (
            audit(sheet.loc[frame.hits.isna().sort_values(kind="stable").index]).verdict
            == "inconclusive"
        )
    sheet = first_hands(400, clients.smoothed).drop(columns="mulligans")
    sheet.insert(0, "game", sheet.index + 1)
    result = audit(sheet.assign(hits=sheet.hits.where(sheet.game <= 150)))
    assert (result.verdict, result.games, result.skipped) == ("biased", 150, 250)


def test_a_blank_row_may_be_followed_by_the_hand_that_its_game_kept():
    rows = []
    for game in play(20_000, keep="only 3"):
        rows += [game.row(game.hands[0]) | {"hits": None}] * bool(game.mulligans)
        rows.append(game.row(game.hands[-1]))
    assert audit(pd.DataFrame(rows)).log10_evidence < 1


def test_counted_rows_may_leave_the_rejected_hands_blank():
    frame = written("blank rows", play(600))
    counted = frame.value_counts(dropna=False).reset_index()
    assert audit(counted).log10_evidence == pytest.approx(
        audit(frame, kept_only=True).log10_evidence
    )


def test_double_spacing_is_no_trace(tmp_path):
    text = first_hands(60).drop(columns="mulligans").to_csv(index=False)
    (path := tmp_path / "hands.csv").write_text(text.replace("\n", "\n\n"))
    assert (audit(path).games, codes(audit(path))) == (60, [])


@pytest.mark.parametrize(
    ("by", "session"),
    [
        (["hits"], 1),
        (["mulled", "hits"], 1),
        (["mulled"], 1),
        *((["session", "hits"], n) for n in (2, 3, 2.5, 6)),
    ],
)
def test_sorted_rows_still_pass(by, session):
    frame = first_hands(4_000).assign(session=np.arange(4_000) // session)
    frame = frame.assign(mulled=frame.pop("mulligans") > 0).sort_values(by, kind="stable")
    result = audit(frame.drop(columns="mulled"), tolerance=0.06)
    assert (result.verdict, codes(result)) == ("fair", ["sorted-rows"])


@pytest.mark.parametrize("habit", ["beside a mulligan count", "hands of six", "draws by name"])
def test_many_small_files_are_read_as_one(habit):
    frame = written(habit, play(450))
    parts = [frame[start : start + 3] for start in range(0, 450, 3)]
    assert audit(parts).log10_evidence == pytest.approx(audit(frame).log10_evidence, abs=0.3)


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("NumMulligans", lambda game: game.mulligans),
        ("redraws", lambda game: game.mulligans or ""),
        ("kept_at", lambda game: len(game.kept)),
        ("Kept first?", lambda game: "no" if game.mulligans else "yes"),
        ("cards_bottomed", lambda game: len(game.bottomed)),
    ],
)
def test_other_words_for_a_mulligan(tmp_path, column, cell):
    games = list(play(600))
    counts = pd.DataFrame(game.row(game.hands[-1], **{column: cell(game)}) for game in games)
    logged = [
        g.record(hands=g.hands[-1:], bottomed=None, draws=None, **{column: cell(g)}) for g in games
    ]
    for data in (counts, pd.DataFrame(logged), dealers.write_records(tmp_path / "log", logged)):
        assert (audit(data).verdict, codes(audit(data))[0]) == ("inconclusive", "kept-hands")


def test_cards_bottomed_do_not_show_a_free_mulligan():
    games = play(1_500, deck=clients.decklist(99, 38), free=1)
    frame = pd.DataFrame(game.row(game.hands[-1], bottomed=len(game.bottomed)) for game in games)
    assert "no-first-hands" in codes(audit(frame))


@pytest.mark.parametrize(
    "write",
    [
        lambda game: game.record(bottomed=game.bottomed[:1]),
        lambda game: game.record(
            hands=game.hands[:: max(game.mulligans, 1)], mulligans=game.mulligans
        ),
    ],
)
def test_later_hands_are_not_judged_if_their_cards_chose_which_can_be(write):
    result = audit(pd.DataFrame(map(write, play(3_000))))
    assert (result.verdict, "mulligans-left-out" in codes(result)) == ("inconclusive", True)


def test_commander_games_with_no_rules_pass():
    games = play(2_000, deck=clients.decklist(99, 38), free=1)
    assert (
        audit(pd.DataFrame(game.record(rules=None) for game in games), tolerance=0.08).verdict
        == "fair"
    )


def test_a_whole_hand_swapped_is_no_redraw_without_a_shuffle():
    deck = clients.decklist(30, 12)
    orders = dealers.dealt(clients.fair, deck, 500).tolist()
    frame = pd.DataFrame({"deck": deck, "hands": [order[:3], order[3:6]]} for order in orders)
    assert (audit(frame).verdict, audit(frame, rules="london").verdict) == (
        "inconclusive",
        "biased",
    )


@pytest.mark.parametrize(
    "is_sorted", [lambda number: number % 7 == 0, lambda number: number > 2_000]
)
def test_draws_that_only_some_games_have_sorted(is_sorted):
    games = (
        HABITS["draws by name"](g) if is_sorted(n) else g.record()
        for n, g in enumerate(play(3_000))
    )
    assert codes(audit(pd.DataFrame(games))) == ["sorted-draws"]


def test_a_size_of_hand_cannot_choose_the_games_that_accuse():
    frame = written("hands of six", play(600))
    for choice in ({"by": "hand"}, {"where": {"hand": 7}}):
        with pytest.raises(InputError, match="--before-deal"):
            audit(frame, **choice)


def test_a_stream_sorted_by_its_mulligans_is_not_stopped_early(cli, monkeypatch):
    text = written("beside a mulligan count", play(1_000)).sort_values("mulligans").to_csv()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    found = cli("audit", "-", "--json").json
    assert (found["verdict"], found["games"]) == ("inconclusive", 1_000)


def test_as_dealt_takes_the_order_at_its_word():
    frame = written("lands last", play(100))
    assert audit(frame, as_dealt=True).verdict == "biased"


def test_sorted_draws_still_show_too_many_lands():
    def flooded(deck, dice, last):
        order = clients.fair(deck, dice)
        return order[:7] + sorted(
            order[7:], key=lambda card: dice.expovariate(1 + (card in clients.LANDS))
        )

    result = audit(written("draws by name", play(200, client=flooded, **CONCEDING)))
    assert (result.verdict, result.suspect) == ("biased", "rigged-draws")


def pasted(kind):
    games = list(play(120))
    if kind == "shuffles":
        return pd.DataFrame(dealers.dealt(dealers.fair, range(1, 41), 120))
    return records(games) if kind == "records" else first_hands(120, clients.smoothed)


@pytest.mark.parametrize("kind", ["records", "shuffles", "counts"])
@pytest.mark.parametrize("block", [slice(None), slice(30, 90)])
def test_a_pasted_block_is_refused_by_name(kind, block):
    frame = pasted(kind)
    twice = pd.concat([frame, frame[block]], ignore_index=True)
    with pytest.raises(InputError, match=r"pasted twice.*line 12[01].*--as-dealt"):
        audit(twice)
    assert audit(twice, as_dealt=True).verdict == "biased"


def test_copies_that_were_shuffled_in_are_refused_too():
    with pytest.raises(InputError, match="pasted twice"):
        audit(pd.concat([pasted("shuffles")] * 2).sample(frac=1, random_state=0).to_numpy())


@pytest.mark.parametrize("kind", ["records", "shuffles"])
def test_identical_deals_in_a_row_are_a_repeated_seed(kind):
    frame = pasted(kind)
    times = np.where(np.arange(len(frame)) % 10, 1, 4)
    result = audit(frame.loc[frame.index.repeat(times)].reset_index(drop=True))
    assert (result.verdict, result.suspect) == ("biased", "repeated-seed")


@pytest.mark.parametrize("column", ["mulled", "took_mulligan", "screwed", "Kept?", "colour"])
def test_groups_that_follow_from_the_deal_are_refused(column):
    frame = first_hands(300)
    frame[column] = frame.pop("mulligans") > 0
    with pytest.raises(InputError, match=r"depends on the cards.*--before-deal"):
        audit(frame, by=column)
    assert audit(frame, by=column, before_deal=True, first_hands=True).verdict == "biased"


def test_a_verdict_that_only_groups_give_begins_with_its_condition():
    frame, dice = first_hands(2_000).drop(columns="mulligans"), random.Random(0)
    frame["mood"] = [dice.random() < (0.8 if 2 <= hits <= 4 else 0.2) for hits in frame.hits]
    assert codes(audit(frame, by="mood"))[0] == "groups-only"


@pytest.mark.parametrize("column", ["win_streak", "previous_result", "wins_so_far"])
def test_earlier_games_may_group_this_one(column):
    frame = first_hands(1_000).drop(columns="mulligans")
    frame[column] = frame.hits.between(2, 4).rolling(3).sum().shift().fillna(0)
    result = audit(frame, by=column)
    assert (result.verdict, len(result.groups)) == ("inconclusive", 4)


def hearthstone_games(games, typos):
    deck, dice = [f"D{card // 3}" for card in range(30)], random.Random(0)
    orders = [dice.sample(deck, 7) for _ in range(games)]
    rows = [{"hands": [o[:4]], "returned": o[:3], "replacements": o[4:]} for o in orders]
    for row in range(20, 20 + typos):
        swap = {"returned": ["D1"] * 3, "replacements": ["D1", "D5", "D7"]}
        rows[row] = {"hands": [["D1", "D1", "D1", f"D{dice.randrange(2, 10)}"]], **swap}
    return pd.DataFrame(rows).assign(deck=[deck] * games, rules="hearthstone")


def test_one_row_that_decides_is_named_first_and_an_error_rate_excuses_it():
    result = audit(hearthstone_games(41, 1))
    assert (result.verdict, result.suspect, codes(result)[0]) == ("biased", "unknown", "few-games")
    assert said(result).index("line 21") < said(result).index("Biased")
    assert audit(hearthstone_games(41, 1), error_rate=0.01).verdict == "inconclusive"
    assert audit(hearthstone_games(41, 12), error_rate=0.01).verdict == "biased"


def test_a_possible_but_absurd_row_is_named_too():
    frame = pd.DataFrame(
        {"deck_size": 99, "in_deck": 8, "hand": 7, "hits": [0, 1, 0, 0, 1] * 3 + [7, 7]}
    )
    result = audit(frame.sort_values("hits"))
    assert (result.verdict, "line 16" in result.to_dict()["warnings"][0]["text"]) == (
        "biased",
        True,
    )
    assert audit(frame.sort_values("hits"), error_rate=0.02).verdict == "inconclusive"


def test_two_remembered_games_begin_with_those_not_written_down():
    result = audit(
        pd.DataFrame({"deck_size": 60, "in_deck": 16, "hand": 20, "hits": [0], "count": 2})
    )
    assert said(result).index("not written down") < said(result).index("Biased")
    assert "1 in 2,380" in said(result)  # 0.000420


def test_typos_at_the_error_rate_raise_no_alarm_however_many_games():
    law = np.bincount(np.random.default_rng(0).hypergeometric(24, 36, 7, 990_000), minlength=8)
    frame = pd.DataFrame({"hits": range(8), "count": law + 10_000 * (np.arange(8) == 7)})
    setting = {"deck_size": 60, "in_deck": 24, "hand": 7}
    assert audit(frame, **setting).verdict == "biased"
    assert audit(frame, **setting, error_rate=0.01).verdict == "fair"
    assert (
        audit(first_hands(300, clients.smoothed), first_hands=True, error_rate=0.01).verdict
        == "biased"
    )


def gwent_repeats(copies, games=1_000):
    """A full shuffle of 16 cards and the 3 returned, less three replacements of other names."""
    return np.bincount(
        np.random.default_rng(0).hypergeometric(3 + copies, 13 - copies, 3, games)
    ).tolist()


def test_compare_warns_first_when_the_counts_suggest_copies():
    result = compare(tally=gwent_repeats(3))
    assert (result.best, codes(result)[0]) == ("gwent-m1", "maybe-copies")
    assert "maybe-copies" not in codes(compare(tally=gwent_repeats(3), copies=[1, 1, 1]))
    assert "maybe-copies" not in codes(compare(tally=gwent_repeats(3), copies=[0, 0, 0]))
    assert "maybe-copies" not in codes(compare(tally=gwent_repeats(0)))


@pytest.mark.pymc
def test_a_fit_warns_of_hands_beside_a_mulligan():
    assert "maybe-kept-hands" in codes(fit("mixture", first_hands(50), draws=10))
