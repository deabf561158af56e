"""Curve formats with other cards: dear drops, two commanders, tapped lands and slow mana."""

import numpy as np
import pytest

from mulliganaudit import InputError, goldfish
from mulliganaudit.goldfish.catalog import find_format
from mulliganaudit.goldfish.curve.play import card_rows
from mulliganaudit.goldfish.curve.simulator import play_out
from tests.goldfish.curve import plain_kinds as plain
from tests.goldfish.curve.plain_kinds import Card, drop

LAND, TAPPED = Card("Land", land=True), Card("Gate", land=True, tapped=True)
ELF, GROWTH = Card("Elf", 1, mana=1, tapped=True), Card("Growth", 2, mana=1, tapped=True)
SIGNET, INGOT = Card("Signet", 2, mana=1), Card("Ingot", 3, mana=1)
DYNAMO, RING = Card("Dynamo", 4, mana=3), Card("Ring", 1, mana=2)
EVERY = [*map(drop, range(9)), ELF, GROWTH, SIGNET, INGOT, DYNAMO, RING, TAPPED, LAND]


@pytest.fixture
def format_of(tmp_path):
    def write(cards, **rules):
        (tmp_path / "mine.toml").write_text(plain.toml(cards, **rules))
        return tmp_path / "mine.toml"

    return write


def played(format, hands, draws):
    model = find_format(format, {}).model
    kept = np.array([np.bincount(hand, minlength=len(model.kinds)) for hand in hands], np.int8)
    turns = play_out(model, kept, card_rows(model)[np.array(draws).T].copy())
    return model.turns_in_play @ list(turns)


@pytest.mark.parametrize(("commanders", "pairs"), [([], False), ([3, 7], True), ([2, 2], True)])
def test_each_game_scores_as_in_plain_python(format_of, commanders, pairs):
    weights = np.array([1] * 15 + [4, 6]) / 25
    games = np.random.default_rng(0).choice(len(EVERY), (500, 16), p=weights)
    format = format_of(EVERY, commanders=commanders, pairs=pairs, turns=9)
    expected = [
        plain.score([*cards[:7], *map(drop, commanders)], cards[7:], pairs)
        for cards in ([EVERY[card] for card in game] for game in games)
    ]
    assert played(format, games[:, :7], games[:, 7:]).tolist() == expected


@pytest.mark.parametrize(
    ("hand", "score"),
    [
        ([LAND, LAND, drop(1), drop(2)], 3 + 2 * 2),
        ([TAPPED, LAND, drop(2)], 2 * 2),  # the tapped land goes first
        ([TAPPED, LAND, drop(1), drop(2)], 3 + 2),  # unless that would lose the 1-drop
        ([TAPPED, TAPPED, drop(2)], 2),
        ([LAND, ELF, drop(1)], 2),  # the elf cannot pay for it on turn 1
        ([LAND, LAND, ELF, drop(3)], 2 * 3),
    ],
)
def test_three_turns_worked_by_hand(format_of, hand, score):
    places = [EVERY.index(card) for card in hand]
    assert played(format_of(EVERY, turns=3), [places], [[0, 0, 0]]) == [score]


@pytest.mark.parametrize("mulligan", ["fixed", "optimal"])
def test_exact_values_agree_with_simulation(format_of, mulligan):
    cards = [drop(2), drop(4), drop(7), ELF, INGOT, TAPPED, LAND]
    format, deck = format_of(cards, commanders=[3, 8], turns=6), (12, 9, 5, 7, 3, 9, 15)
    exact = goldfish.evaluate(format, deck, mulligan=mulligan)
    games = goldfish.evaluate(format, deck, mulligan=mulligan, simulate=1_000_000)
    assert exact.method == "exact"
    assert games.value == pytest.approx(exact.value, abs=3.5 * games.standard_error)


def test_cards_that_a_deck_lacks_change_nothing_however_many_kinds_there_are(format_of):
    own = [drop(2), drop(5), ELF, LAND]
    narrow = goldfish.evaluate(format_of(own, turns=2), (20, 10, 6, 24))
    deck = {"2-drop": 20, "5-drop": 10, "Elf": 6, "Land": 24}
    wide = goldfish.evaluate(format_of([*EVERY[:10], TAPPED, LAND], turns=2), deck)
    assert wide.method == "exact"
    assert wide.value == pytest.approx(narrow.value, abs=1e-12)


def test_too_many_kinds_are_simulated_and_say_so(format_of):
    own = goldfish.evaluate(format_of([drop(2), drop(5), ELF, LAND]), (20, 10, 6, 24))
    wide = goldfish.evaluate(format_of(EVERY), {"2-drop": 20, "5-drop": 10, "Elf": 6, "Land": 24})
    assert [caution["code"] for caution in wide.to_dict()["warnings"]] == ["simulated"]
    assert wide.value == pytest.approx(own.value, abs=3.5 * wide.standard_error)


def test_a_partner_takes_a_card_of_the_deck_and_is_cast_too():
    lands_only = {"deck": {"Land": 98}, "sol_ring": False, "turns": 4}
    result = goldfish.evaluate("commander", commander=2, partner=3, **lands_only)
    assert result.value == pytest.approx(2 * 3 + 3 * 2)


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ([drop(2), TAPPED], "one untapped land"),
        ([drop(2), Card("Bear", 2), LAND], "Two drops cost 2"),
        ([drop(9), LAND], "from 0 to 8"),
        ([drop(2), Card("Lotus", 5, mana=3), LAND], "from 0 to 4"),
        ([ELF, LAND], "No deck could score"),
    ],
)
def test_cards_that_the_model_cannot_play_are_refused(format_of, cards, message):
    with pytest.raises(InputError, match=message):
        goldfish.optimize(format_of(cards))
