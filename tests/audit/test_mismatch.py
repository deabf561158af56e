"""Only data that someone vouches for accuses a client. Other evidence gets explanations."""

import json
import random
import shlex

import numpy as np
import pandas as pd
import pytest

from mulliganaudit import InputError, audit
from tests.audit import clients, dealers
from tests.audit.clients import decklist, lands_in, play, records
from tests.audit.reports import confirmed, explained, said

MAGIC = {"deck_size": 60, "in_deck": 24}
LIST = {"deck": decklist()}


def counts(hits, **columns):
    return pd.DataFrame({"Lands": list(hits), **columns})


def orders(games, seed, client=clients.fair, deck=None):
    dice = random.Random(seed)
    return [client(deck or decklist(), dice) for _ in range(games)]


def hands(dealt, draws=0):
    rows = [{"hands": [order[:7]], "draws": order[7 : 7 + draws]} for order in dealt]
    return pd.DataFrame(rows if draws else [{"hands": row["hands"]} for row in rows])


# Each kind gives fair games as someone wrote them down, or else a rigged client's that look alike.


def kept_hands(seed, rigged):
    games = play(200, seed, clients.smoothed, keep="any") if rigged else play(200, seed)
    return counts(lands_in(game.hands[-1]) for game in games), MAGIC


def scried_draws(seed, rigged):
    dealt = orders(200, seed)
    for order in dealt:
        for place in (9, 8, 7):
            if order[place] not in clients.LANDS:  # by the player's scry, or by the client
                order.insert(30 if rigged else 59, order.pop(place))
    return hands(dealt, draws=6), LIST


def older_list(seed, rigged):
    def buries(deck, dice):
        return sorted(clients.fair(deck, dice), key="Spell 8".__eq__)

    newer = [*decklist()[:-4], "Forest", "Forest", "Island", "Island"]
    return hands(orders(150, seed, buries) if rigged else orders(150, seed, deck=newer)), LIST


def modal_lands(seed, rigged):
    def favours(deck, dice):
        return sorted(deck, key=lambda card: dice.expovariate(1.3 if card in clients.LANDS else 1))

    dealt = orders(400, seed, favours) if rigged else orders(400, seed, deck=decklist(60, 28))
    return counts(lands_in(order[:7]) for order in dealt), MAGIC


def eight_cards(seed, rigged):
    if rigged:
        return modal_lands(seed + 1, rigged)
    return counts(lands_in(order[:8]) for order in orders(500, seed)), MAGIC


def guaranteed_basic(seed, rigged):
    dealt = orders(250, seed, deck=decklist(60, 10))
    hits = (lands_in(order[:7]) for order in dealt)
    hits = (max(n, 1) for n in hits) if rigged else filter(None, hits)
    return counts(hits), {"deck_size": 60, "in_deck": 10, "hand": 7}


def remembered_hands(seed, rigged):
    hits = np.random.default_rng(seed).hypergeometric(24, 36, 7, 5_000)
    return counts([7, 7, 7] if rigged else np.sort(hits)[-4:]), MAGIC


def each_row_twice(seed, rigged):
    dealt = orders(30, seed)
    return hands(
        random.Random(seed).choices(dealt, k=60) if rigged else np.repeat(dealt, 2, 0).tolist()
    ), LIST


def won_games(seed, rigged):
    dice, client = random.Random(seed), clients.smoothed if rigged else clients.fair
    hits = [lands_in(order[:7]) for order in orders(900, seed, client)]
    won = ["W" if dice.random() < (0.7 if 2 <= n <= 4 else 0.15) else "L" for n in hits]
    return counts(hits, **{"W/L": won}), MAGIC | ({} if rigged else {"where": {"W/L": "W"}})


def sorted_rows(seed, rigged):
    hits = [lands_in(order[:7]) for order in orders(300, seed)]
    return counts(np.repeat(hits[:30], 10) if rigged else sorted(hits)), MAGIC


def unplayed_rows(seed, rigged):
    hits = [lands_in(order[:7]) for order in orders(40, seed)] + [0] * 15
    return counts(random.Random(seed).sample(hits, 55) if rigged else hits), MAGIC


def percentages(seed, rigged):
    games = [0, 25, 25, 8, 42, 0, 0, 0] if not rigged else [0, 2, 20, 60, 18, 0, 0, 0]
    return counts(range(8), Games=games), MAGIC


KINDS = {
    kept_hands: {"kept-hands"},
    scried_draws: {"touched-library"},
    older_list: {"other-deck"},
    modal_lands: {"other-deck"},
    eight_cards: {"other-hand", "other-deck"},
    guaranteed_basic: {"guarantee"},
    remembered_hands: {"few-rows"},
    each_row_twice: {"duplicates"},
    won_games: {"chosen-games"},
    sorted_rows: {"sorted"},
    unplayed_rows: None,
    percentages: None,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_fair_games_are_a_mismatch_with_their_cause(kind, seed):
    data, options = kind(seed, rigged=False)
    result = audit(data, **options)
    assert (result.verdict, result.suspect) == ("mismatch", None)
    assert not KINDS[kind] or KINDS[kind] & set(explained(result)[:2])
    assert "memorable" in said(result)


@pytest.mark.parametrize("kind", KINDS)
def test_the_rigged_twin_is_convicted_once_it_is_confirmed(kind):
    data, options = kind(0, rigged=True)
    result = confirmed(data, **options)
    assert (audit(data, **options).verdict, result.verdict, result.explanations) == (
        "mismatch",
        "biased",
        [],
    )


@pytest.mark.parametrize(
    ("command", "causes"),
    [
        ("kept-hands.csv MAGIC", "kept-hands"),
        ("scried-draws.csv --deck deck.txt", "touched-library"),
        ("older-list.csv --deck deck.txt", "other-deck"),
        ("modal-lands-counted.csv MAGIC", "other-deck"),
        ("eight-on-the-draw.csv MAGIC", "other-hand"),
        ("guaranteed-basic.csv --deck-size 60 --in-deck 10 --hand 7", "guarantee"),
        ("two-remembered-hands.csv MAGIC", "few-rows"),
        ("each-row-twice.csv --deck deck.txt", "duplicates"),
        ("won-games.csv MAGIC --where W/L=W", "chosen-games"),
        ("unplayed-rows.csv MAGIC", None),
        ("percentages.csv MAGIC", None),
    ],
)
def test_the_collected_sheets(cases, cli, monkeypatch, command, causes):
    monkeypatch.chdir(cases / "innocent")
    words = command.replace("MAGIC", "--deck-size 60 --in-deck 24").split()
    found = cli("audit", *words, "--json").json
    assert found["verdict"] == "mismatch"
    assert causes is None or found["explanations"][0]["code"] == causes


@pytest.mark.parametrize(
    "kind", [kept_hands, modal_lands, eight_cards, guaranteed_basic, sorted_rows, won_games]
)
def test_the_commands_in_the_report_can_be_run(kind, cli, tmp_path):
    data, options = kind(0, rigged=False)
    data.to_csv(path := tmp_path / "my games.csv", index=False)
    flags = [
        f"--{name.replace('_', '-')}={value}" for name, value in options.items() if name != "where"
    ]
    report = cli("audit", path, *flags, *(["--where", "W/L=W"] if "where" in options else [])).out
    first, *_, last = (
        shlex.split(line)[1:] for line in report.splitlines() if line.startswith("mulliganaudit ")
    )
    assert cli(*first, "--json").json["verdict"] == "inconclusive"
    assert cli(*last, "--json").json["verdict"] == "biased"


def test_the_deck_that_fits_is_named():
    result = audit(counts(np.random.default_rng(0).hypergeometric(28, 32, 7, 5_000)), **MAGIC)
    assert "They fit a deck with 28 lands" in result.explanations[0]["text"]


def test_a_card_in_every_hand_may_be_guaranteed():
    deck = [f"card {n // 2}" for n in range(29)]
    dealt = [["Quest", *order] for order in orders(60, 0, deck=deck)]
    result = audit(
        pd.DataFrame({"hands": [order[:4]]} for order in dealt),
        deck=["Quest", *deck],
        rules="hearthstone",
    )
    assert "Every first hand holds 'Quest'" in result.explanations[0]["text"]


def test_each_flag_rules_out_its_own_explanations():
    assert "kept-hands" not in explained(audit(kept_hands(0, False)[0], **MAGIC, first_hands=True))
    for kind in (sorted_rows, each_row_twice):
        data, options = kind(0, False)
        result = audit(data, **options, as_dealt=True)
        assert (result.verdict, {"sorted", "duplicates"} & set(explained(result))) == (
            "mismatch",
            set(),
        )


def test_hands_that_no_player_would_choose_are_not_put_down_to_keeping():
    hits = [
        max(pair, key=lambda n: abs(n - 2.8))
        for pair in np.random.default_rng(0).hypergeometric(24, 36, 7, (300, 2))
    ]
    result = audit(counts(hits), **MAGIC)
    assert (result.verdict, result.explanations) == ("mismatch", [])


def test_a_mulligan_column_can_rule_kept_hands_out():
    frame = clients.written("beside a mulligan count", play(600, client=clients.smoothed))
    result = audit(frame)
    assert (result.verdict, "kept-hands" in explained(result)) == ("mismatch", False)


def test_one_source_that_nobody_vouches_for_makes_a_mismatch(tmp_path):
    games = [game.record() for game in play(300, client=clients.smoothed)]
    logged = [game | {"game_id": f"arena-{n:016x}"} for n, game in enumerate(games, 1)]
    stored = dealers.write_records(tmp_path / "stored.jsonl", logged)
    typed = dealers.write_records(tmp_path / "typed.jsonl", [next(play(1, 9)).record()])
    assert (audit(stored).verdict, audit([stored, typed]).verdict) == ("biased", "mismatch")
    assert audit([stored, typed], gate=True).verdict == "biased"
    assert audit(dataset="gwent-2018").verdict == "biased"


@pytest.mark.parametrize("column", ["won", "Num Mulligans", "colour", "mood"])
def test_a_column_that_may_follow_the_deal_gives_at_most_a_mismatch(column):
    data, _ = won_games(0, rigged=False)
    data = data.rename(columns={"W/L": column})
    for choice in ({"by": column}, {"where": {column: "W"}}):
        result = confirmed(data, **MAGIC, **choice)
        assert (result.verdict, explained(result)) == ("mismatch", ["chosen-games"])
        assert "biased" not in {group.verdict for group in result.groups.values()}
        assert confirmed(data, **MAGIC, **choice, before_deal=True).verdict == "biased"
        with pytest.raises(InputError, match="--before-deal"):
            audit(data, **MAGIC, **choice, gate=True)


@pytest.mark.parametrize(
    "column", ["Player", "patch", "Date", "week", "seat", "win_streak", "previous_result"]
)
def test_a_column_that_comes_before_the_deal_may_accuse(column):
    data, _ = kept_hands(0, rigged=True)
    assert (
        confirmed(data.assign(**{column: data.index % 2}), **MAGIC, by=column).verdict == "biased"
    )


def test_luck_claims_no_more_than_the_verdict():
    data, _ = kept_hands(0, rigged=True)
    for sheet in (data, data[:30]):
        result = audit(sheet, **MAGIC)
        assert result.to_dict()["first_hands"]["smoothing"] == "open"
        assert "look smoothed" not in said(result)
    assert confirmed(data, **MAGIC).to_dict()["first_hands"]["smoothing"] == "likely"


def fair_shuffles(games=120):
    return dealers.dealt(dealers.fair, range(1, 41), games)


@pytest.mark.parametrize("block", [slice(None), slice(30, 90)])
def test_a_pasted_block_of_shuffles_is_a_mismatch(block, cli, tmp_path):
    twice = np.concatenate([fair_shuffles(), fair_shuffles()[block]])
    result = audit(twice)
    assert (result.verdict, explained(result)) == ("mismatch", ["duplicates"])
    assert "from number 121 on" in said(result)
    assert audit(twice, as_dealt=True).verdict == "biased"
    np.savetxt(tmp_path / "decks.txt", twice, fmt="%d")
    assert cli("audit", "--gate", tmp_path / "decks.txt").code == 3


def test_copies_that_were_shuffled_in_or_sorted_in_are_a_mismatch_too():
    twice = np.concatenate([fair_shuffles()] * 2)
    for rows in (np.random.default_rng(0).permutation(twice), np.array(sorted(twice.tolist()))):
        assert explained(audit(rows)) == ["duplicates"]


def test_sorted_shuffles_are_a_mismatch_that_passes_without_their_order():
    rows = np.array(sorted(fair_shuffles(2_000).tolist()))
    assert explained(audit(rows)) == ["sorted"]
    assert audit(rows, ignore="row-order", tolerance=0.1).verdict == "fair"
    assert audit(rows, as_dealt=True).verdict == "biased"
    faulty = sorted(dealers.dealt(dealers.sattolo, range(1, 41), 500).tolist())
    assert audit(np.array(faulty)).verdict == "biased"


def test_identical_shuffles_in_a_row_are_a_repeated_seed():
    result = audit(fair_shuffles().repeat(np.where(np.arange(120) % 10, 1, 4), axis=0))
    assert (result.verdict, result.suspect) == ("biased", "repeated-seed")


def test_a_pasted_block_of_records_is_explained():
    frame = records(play(120))
    assert explained(audit(pd.concat([frame, frame[30:90]], ignore_index=True)))[0] == "duplicates"


def hearthstone_games(games, typos):
    deck, dice = [f"D{card // 3}" for card in range(30)], random.Random(0)
    orders = [dice.sample(deck, 7) for _ in range(games)]
    rows = [{"hands": [o[:4]], "returned": o[:3], "replacements": o[4:]} for o in orders]
    for row in range(20, 20 + typos):
        swap = {"returned": ["D1"] * 3, "replacements": ["D1", "D5", "D7"]}
        rows[row] = {"hands": [["D1", "D1", "D1", f"D{dice.randrange(2, 10)}"]], **swap}
    return pd.DataFrame(rows).assign(deck=[deck] * games, rules="hearthstone")


def test_one_row_that_decides_is_named_and_an_error_rate_excuses_it():
    result = audit(hearthstone_games(41, 1))
    assert (result.verdict, explained(result)) == ("mismatch", ["few-rows"])
    assert "line 21" in result.explanations[0]["text"]
    assert confirmed(hearthstone_games(41, 1)).suspect == "unknown"
    assert confirmed(hearthstone_games(41, 1), error_rate=0.01).verdict == "inconclusive"
    assert confirmed(hearthstone_games(41, 12), error_rate=0.01).verdict == "biased"


def test_possible_but_absurd_rows_are_named_too():
    frame = pd.DataFrame(
        {"deck_size": 99, "in_deck": 8, "hand": 7, "hits": [0, 1, 0, 0, 1] * 3 + [7, 7]}
    )
    assert "line 17" in json.dumps(audit(frame).explanations[0])
    assert audit(frame, error_rate=0.02).verdict == "inconclusive"
