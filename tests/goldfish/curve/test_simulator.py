"""The compiled simulator, against the plain baseline game by game and against exact values."""

import numpy as np
import pytest

from benchmarks import plain_curve as plain
from mulliganaudit import goldfish
from mulliganaudit.goldfish.catalog import find_format
from mulliganaudit.goldfish.engine.simulation import simulate, simulate_change
from mulliganaudit.jit import new_stream
from mulliganaudit.models.catalog import RULES

PUBLISHED = (6, 12, 13, 0, 13, 8, 7, 39)


def shuffles(deck, games, deals):
    listed = np.repeat(np.arange(9, dtype=np.uint8), (*deck, 1))
    return np.random.default_rng(0).permuted(np.tile(listed, (games, deals, 1)), axis=2)


def plain_game(libraries, rules):
    """The kept hand, the seven cards dealt, and the library under them."""
    for mulligans, library in enumerate(libraries):
        cards = [plain.COMMANDER_CARDS[card] for card in library]
        if hand := plain.kept_hand(cards[:7], mulligans, rules):
            return hand, cards[:7], cards[7:]
    raise AssertionError("the last hand must be kept")


@pytest.mark.parametrize("deck", [PUBLISHED, (12, 12, 9, 8, 6, 6, 25, 20), (2,) * 6 + (16, 70)])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"commander": 1, "rock_cost": 1, "turns": 20},
        {"commander": 6, "rock_cost": 3, "six_drop_worth": 7.5, "on_the_draw": False},
    ],
)
def test_each_game_scores_as_in_the_plain_baseline(deck, settings):
    rules, libraries = plain.Rules(**settings), shuffles(deck, 1500, 5)
    played = find_format("commander", settings).player(deck)(1500, new_stream(0), libraries)
    games = [plain_game(game, rules) for game in libraries[:, :, :27].tolist()]
    expected = [plain.play_hand(hand, draws, rules.on_the_draw, rules) for hand, _, draws in games]
    assert played.scores == pytest.approx(expected)


@pytest.mark.parametrize("fault", ["bottomed-on-top", "bottomed-shuffled"])
def test_bottomed_cards_come_back_as_the_fault_has_it(fault):
    deck, rules = (10, 10, 10, 10, 10, 20, 10, 18), plain.Rules(free_mulligans=0)
    libraries, random = shuffles(deck, 6000, 4), np.random.default_rng(1)
    expected = []
    for game in libraries.tolist():
        hand, dealt, library = plain_game(game, rules)
        back = [card for card in hand for _ in range(dealt.count(card) - hand[card])]
        mixed, under = (back, library) if fault == "bottomed-on-top" else (back + library, [])
        if back:
            random.shuffle(mixed)
        expected.append(plain.play_hand(hand, mixed + under, True, rules))
    format = find_format("commander", {"rules": RULES[f"london-{fault}"]})
    gaps = format.player(deck)(6000, new_stream(0), libraries).scores - expected
    assert abs(gaps.mean()) < 3.5 * gaps.std() / len(gaps) ** 0.5
    fair = find_format("commander", {"rules": RULES["london"]}).player(deck)
    assert fair(6000, new_stream(0), libraries).scores != pytest.approx(gaps + expected), (
        "the fault changes games"
    )


@pytest.mark.parametrize(
    ("format", "deck", "settings"),
    [
        ("commander", PUBLISHED, {}),
        ("commander", PUBLISHED, {"mulligan": "optimal", "turns": 4}),
        ("curve-40", (2, 7, 7, 4, 3, 17), {}),
        ("curve-60", (3, 10, 10, 7, 4, 26), {"mulligan": "optimal"}),
    ],
)
def test_simulation_agrees_with_the_exact_figures(format, deck, settings):
    exact = goldfish.evaluate(format, deck, **settings).to_dict()
    played = goldfish.evaluate(format, deck, simulate=2_000_000, **settings).to_dict()
    assert played["method"] == "simulated"
    assert played["value"] == pytest.approx(exact["value"], abs=3.5 * played["standard_error"])
    assert played["mana_spent"] == pytest.approx(exact["mana_spent"], abs=0.007)
    assert played["mulligan_chances"] == pytest.approx(exact["mulligan_chances"], abs=0.0015)


def test_a_seed_gives_one_result_on_any_number_of_threads():
    one, two = (
        simulate(find_format("commander", {}), PUBLISHED, 200_000, 5, threads=n) for n in (1, 2)
    )
    assert one.value == two.value


def test_common_random_numbers_take_most_of_the_noise_out_of_a_difference():
    format, other = find_format("commander", {}), (6, 12, 12, 0, 13, 8, 7, 40)
    change = simulate_change(format, PUBLISHED, other, 100_000, 0)
    apart = 2**0.5 * simulate(format, PUBLISHED, 100_000, 0).standard_error
    assert change.standard_error < apart / 3
    exact = format.value(other) - format.value(PUBLISHED)
    assert change.value == pytest.approx(exact, abs=3.5 * change.standard_error)
