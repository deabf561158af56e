"""Planted faults are caught and named, from each kind of data."""

import random

import numpy as np
import pandas as pd
import pytest

from mulliganaudit.jit import new_stream
from mulliganaudit.models.shuffles.faults import FAULTS, deal
from tests.audit import dealers
from tests.audit.reports import confirmed as audit
from tests.observations.reading import NO_COPIES

POKER = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]
PLAYSETS = [f"card {card // 4}" for card in range(40)]


@pytest.mark.parametrize(
    ("shuffler", "cards", "games", "suspect"),
    [
        (dealers.sattolo, range(1, 41), 12, "sattolo"),
        (dealers.sattolo, PLAYSETS, 1_500, "sattolo"),
        (dealers.sattolo, POKER, 1_000, "sattolo"),  # from an order that the audit is not told
        (dealers.sattolo_twice, range(1, 41), 60, "sattolo-twice"),
        (dealers.naive, range(1, 41), 600, "naive-swap"),
        (dealers.naive, PLAYSETS, 1_500, "naive-swap"),
        (dealers.naive, range(3), 20_000, "naive-swap"),
        (dealers.python_sort, range(1, 41), 600, "random-sort"),
        (dealers.quicksort, range(1, 41), 600, "random-sort"),
        (dealers.riffles, range(1, 41), 20, "too-few-riffles"),
        (dealers.small_seed, range(1, 41), 600, "repeated-seed"),
        (dealers.best_of_two, range(1, 41), 600, "hand-smoothing"),
        (lambda cards, dice: cards, range(1, 41), 5, "partial-shuffle"),
        (dealers.favourite_card, range(1, 41), 1_500, "unknown"),
    ],
)
def test_whole_shuffles_name_their_fault(shuffler, cards, games, suspect):
    result = audit(dealers.dealt(shuffler, cards, games))
    assert (result.verdict, result.suspect) == ("biased", suspect)


@pytest.mark.parametrize("games", [300, 4_000])
def test_seeds_from_a_counter_are_named(games):
    decks = [dealers.from_counter(list(range(1, 41)), seed) for seed in range(games)]
    assert audit(np.array(decks)).suspect == "adjacent-seeds"


@pytest.mark.parametrize(
    ("shuffler", "suspect"), [(dealers.sattolo, "sattolo"), (dealers.naive, "naive-swap")]
)
def test_a_shuffler_run_on_its_own_last_output_is_named(shuffler, suspect):
    dice, cards = random.Random(0), list(range(1, 41))
    assert audit(np.array([shuffler(cards, dice)[:] for _ in range(300)])).suspect == suspect


@pytest.mark.parametrize(
    ("faults", "games", "suspect"),
    [
        ({"reshuffle": False}, 200, "london-no-shuffle"),
        ({"shuffler": dealers.naive}, 2_000, "naive-swap"),
        ({"shuffler": dealers.best_of_two}, 600, "hand-smoothing"),
    ],
)
def test_game_records_name_their_fault(tmp_path, faults, games, suspect):
    dice, cards = random.Random(0), dealers.decklist(40, 16)
    records = [dealers.play(cards, dice, **faults) for _ in range(games)]
    result = audit(dealers.write_records(tmp_path / "games.jsonl", records))
    assert (result.verdict, result.suspect) == ("biased", suspect)


def test_repeated_opening_hands_name_the_seed(tmp_path):
    hands = dealers.dealt(dealers.small_seed, POKER, 400)[:, :7].tolist()
    records = [{"deck": POKER, "hands": [hand]} for hand in hands]
    result = audit(dealers.write_records(tmp_path / "games.jsonl", records))
    assert result.suspect == "repeated-seed"


def test_a_top_card_that_lingers_is_caught():
    decks = dealers.dealt(dealers.fair, range(1, 41), 1_000).tolist()
    for before, deck in zip(decks[::4], decks[1::4], strict=True):
        deck.insert(0, deck.pop(deck.index(before[0])))
    result = audit(np.array(decks))
    assert (result.verdict, result.tests["successive games"] > 10) == ("biased", True)


def test_draws_that_follow_the_hand_are_caught(tmp_path):
    def flood(cards, dice):
        order = dealers.fair(cards, dice)
        if order[:7].count("Forest") > 2 and dice.random() < 0.3:
            order.insert(7, order.pop(order.index("Forest", 7)))
        return order

    dice = random.Random(0)
    records = [dealers.play(dealers.decklist(), dice, shuffler=flood) for _ in range(4_000)]
    result = audit(dealers.write_records(tmp_path / "games.jsonl", records))
    assert (result.verdict, max(result.tests, key=result.tests.get)) == (
        "biased",
        "draws given the hand",
    )


def hand_counts(shuffler, games=3_000):
    hits = (dealers.dealt(shuffler, range(60), games)[:, :7] < 24).sum(axis=1)
    return pd.DataFrame({"deck_size": 60, "in_deck": 24, "hand": 7, "hits": hits})


def test_hand_counts_name_only_what_they_can_tell_apart():
    assert audit(hand_counts(dealers.best_of_two)).suspect == "hand-smoothing"
    assert audit(hand_counts(dealers.naive)).suspect == "unknown"


@pytest.mark.parametrize("seed", range(4))
def test_games_from_a_pool_of_seeds_are_not_blamed_on_the_swaps(seed):
    deck = ["Forest"] * 12 + ["Island"] * 12 + [f"spell {card // 4}" for card in range(36)]
    dice = random.Random(seed)
    pool = [dice.sample(deck, 19) for _ in range(300)]
    games = [
        {"deck": deck, "hands": [top[:7]], "draws": top[7:]} for top in dice.choices(pool, k=600)
    ]
    result = audit(pd.DataFrame(games))
    assert result.suspect == "repeated-seed"
    assert "the same as an earlier one" in " ".join(repr(result).split())


def test_a_suspect_from_hands_alone_comes_with_its_lookalikes():
    decks = dealers.dealt(dealers.naive, range(60), 2_000)
    deck = list(map(str, range(60)))
    games = pd.DataFrame([{"deck": deck, "hands": [list(map(str, top))]} for top in decks[:, :7]])
    assert "Hands show only the top" in repr(audit(games))
    assert "Hands show only the top" not in repr(audit(decks))


def test_a_missing_last_swap_is_described():
    def stops_early(cards, dice):
        for place in range(len(cards) - 1, 1, -1):
            partner = dice.randrange(place + 1)
            cards[place], cards[partner] = cards[partner], cards[place]
        return cards

    dice = random.Random(0)
    result = audit(np.array([stops_early(list(range(52)), dice) for _ in range(300)]))
    said = " ".join(repr(result).split())
    assert "with 2 cards left, one of them is picked 100.0% of the time" in said


def test_kept_hands_show_smoothing_only_when_the_total_is_known():
    for shuffler, verdict in ((dealers.fair, "inconclusive"), (dealers.best_of_two, "biased")):
        games = hand_counts(shuffler)
        kept = games.hits.between(2, 4)
        with_total = audit(games.assign(hits=games.hits.where(kept)), kept_only=True)
        assert (with_total.verdict, with_total.bound) == (verdict, None)
        without = audit(games[kept], kept_only=True)
        assert (without.verdict, without.bound, without.log10_evidence) == ("inconclusive", None, 0)
        assert "a picky player" in " ".join(repr(without).split())


@pytest.mark.parametrize("flagged", [True, False])
def test_games_that_hide_their_rejected_hands_are_not_called_smoothed(tmp_path, flagged):
    dice = random.Random(0)
    records = [dealers.play(dealers.decklist(), dice) for _ in range(2_000)]
    for record in records:
        hands = record["hands"]
        record |= {"hands": hands[-1:], "mulligans": len(hands) - 1, "kept_only": flagged}
    result = audit(dealers.write_records(tmp_path / "games.jsonl", records))
    assert (result.verdict, result.bound) == ("inconclusive", None)


def test_repeats_are_judged_against_the_rules():
    gwent = [197, 217, 73, 13]
    assert audit(tally=gwent, **NO_COPIES).suspect == "gwent-m1"
    assert audit(tally=gwent, rules="gwent-m1", **NO_COPIES).verdict == "inconclusive"
    assert audit(tally=[28_600, 23_400, 3_900, 100], **NO_COPIES).verdict == "fair"
    assert audit(tally=[900, 0, 0, 100], **NO_COPIES).suspect == "unknown"


def test_a_row_that_the_rules_cannot_deal_is_named():
    result = audit(tally=[90, 10, 0, 0], rules="force-of-will", returned=3, top=3, copies=0)
    assert (result.verdict, result.to_dict()["log10_evidence"]) == ("biased", None)
    assert "force-of-will cannot bring back 1" in " ".join(repr(result).split())


@pytest.mark.parametrize(
    ("name", "suspect"),
    [
        ("fair-xmage", None),
        ("fair-securerandom", None),
        ("sattolo", "sattolo"),
        ("sattolo-twice", "sattolo-twice"),
        ("naive-swap", "naive-swap"),
        ("random-sort", "random-sort"),
        ("clock-seed", "repeated-seed"),
        ("counter-seed", "adjacent-seeds"),
    ],
)
def test_real_shufflers(real_data, name, suspect):
    result = audit(real_data / "shuffles" / f"{name}.txt.gz")
    assert (result.games, result.suspect) == (20_000, suspect)
    assert result.verdict == ("biased" if suspect else "fair")


def test_real_arena_modes(real_data):
    groups = audit(real_data / "arena-hand-counts.csv", by="mode").groups
    assert {mode: (group.verdict, group.suspect) for mode, group in groups.items()} == {
        "best-of-one": ("biased", "hand-smoothing"),
        "best-of-three": ("fair", None),
        "play-queue": ("biased", "hand-smoothing"),
    }


def test_real_kept_hands(real_data):
    result = audit(real_data / "17lands" / "stx-2021.csv.gz")
    assert (result.verdict, result.suspect, result.bound) == ("biased", "hand-smoothing", None)


@pytest.mark.parametrize("fault", FAULTS)
def test_every_known_fault_is_caught_and_named(fault):
    result = audit(deal(fault, 60, 6_000, new_stream(1)))
    assert (result.verdict, result.suspect) == ("biased", fault)
