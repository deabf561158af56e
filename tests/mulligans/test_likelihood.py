from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement, product
from math import comb, prod

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mulliganaudit import Deck, RedrawRule, SwapRule
from mulliganaudit.core.game import Game
from mulliganaudit.core.records import Records
from mulliganaudit.limits import MAX_CUT_HANDS
from mulliganaudit.models.card_games import GAMES
from mulliganaudit.models.catalog import RULES
from mulliganaudit.models.mulligans.likelihood.scoring import misfit, score
from tests.mulligans import brute_force

small_decks = st.sampled_from(["aabbcde", "aaabbbc", "abcdef", "aaaabb", "aabcc"])


def log_likelihoods(games, rules):
    return score(Records.of(games), rules).log_likelihoods


def assert_equals(expected, games, rule, watched):
    """Both the likelihood, and the chance of a repeat in the first draw given all before it."""
    scores = score(Records.of(list(games.values())), [rule])
    wanted = [float(expected[key]) for key in games]
    assert np.exp(scores.log_likelihoods[:, 0]) == pytest.approx(wanted, abs=1e-13)
    reached, repeated = Counter(), Counter()
    for (before, draws), chance in expected.items():
        reached[before] += chance
        repeated[before] += chance * (draws[0] in watched(before))
    first_draw = [float(repeated[before] / reached[before]) for before, _ in games]
    assert scores.repeat_chances[:, 0, 0] == pytest.approx(first_draw)


@settings(max_examples=160)
@given(
    st.one_of(brute_force.swap_rules, st.sampled_from(GAMES["gwent"].mulligans)),
    small_decks,
    st.data(),
)
def test_swap_likelihood_equals_brute_force(rule, cards, data):
    dealt = data.draw(st.permutations(cards))
    size = 3 if rule in GAMES["gwent"].mulligans else 2
    hand, library = dealt[:size], tuple(dealt[size:])
    returned = hand[: data.draw(st.integers(1, size))]
    hand_chance = prod(comb(cards.count(c), n) for c, n in Counter(hand).items()) / comb(
        len(cards), size
    )
    depth = data.draw(st.integers(1, len(library)))
    expected = Counter()
    for (drawn, order), chance in brute_force.swap(rule, library, returned).items():
        expected[drawn if rule.one_at_a_time else tuple(sorted(drawn)), order[:depth]] += (
            chance * hand_chance
        )
    assume(expected)
    deck = Deck(tuple(cards))
    games = {key: Game(deck, [hand], returned, key[0], draws=key[1]) for key in expected}
    assert_equals(expected, games, rule, lambda _: returned)


@settings(max_examples=40)
@given(brute_force.redraw_rules, small_decks, st.integers(0, 3), st.integers(1, 4))
def test_redraw_likelihood_equals_brute_force(rule, cards, mulligans, depth):
    assume(rule.cards_kept(mulligans) > 0)
    cards = cards if mulligans < 2 else "aaabbc" if mulligans == 2 else "aaaabb"  # for speed
    owed = rule.cards_dealt(mulligans) - rule.cards_kept(mulligans)
    expected = Counter()
    for (hands, library), chance in brute_force.redraw(rule, cards, mulligans).items():
        bottomed = hands[-1][:owed]
        paid = brute_force.put(library, bottomed, rule.bottomed_to) if owed else [(library, 1)]
        for order, share in paid:
            expected[hands, order[:depth]] += chance * share
    deck = Deck(tuple(cards))
    games = {key: Game(deck, key[0], bottomed=key[0][-1][:owed], draws=key[1]) for key in expected}
    assert_equals(expected, games, rule, lambda hands: hands[-1][:owed])


def all_records(rule, deck):
    """Every record, possible or not, of a player who chooses and concedes by the cards."""
    names = list(deck.counts)

    def hands(size):
        return list(combinations_with_replacement(names, size))

    def with_draws(**parts):
        for first in names:
            rests = [()] if first == "a" else product(names, repeat=1)
            yield from (Game(deck, **parts, draws=(first, *rest)) for rest in rests)

    def offered(so_far):
        for hand in hands(rule.cards_dealt(len(so_far), 3)):
            mulligans = len(so_far)
            if "c" in hand or mulligans in (2, rule.max_mulligans):
                bottomed = hand[rule.cards_kept(mulligans, 3) :]
                if rule.scry and mulligans:
                    yield Game(deck, [*so_far, hand])
                else:
                    yield from with_draws(hands=[*so_far, hand], bottomed=bottomed)
            else:
                yield from offered([*so_far, hand])

    if isinstance(rule, RedrawRule):
        yield from offered([])
        return
    for hand in hands(3):
        returned = [card for card in hand if card != "a"][:2]
        ordered = product(names, repeat=len(returned))
        for drawn in ordered if rule.one_at_a_time else hands(len(returned)):
            yield from with_draws(hands=[hand], returned=returned, replacements=drawn)


@pytest.mark.parametrize("name", RULES)
def test_the_likelihoods_of_all_records_sum_to_one(name):
    deck = Deck(tuple("aaaaabbbcc"))
    rule = replace(RULES[name], redraw_holds=(1, 2)) if name == "eternal" else RULES[name]
    games = [replace(game, lands=frozenset("c")) for game in all_records(rule, deck)]
    assert np.exp(log_likelihoods(games, [rule])).sum() == pytest.approx(1, abs=1e-12)


def test_a_record_that_stops_early_has_the_chance_of_all_its_endings():
    deck, rule = Deck(tuple("aaabbcde")), RULES["gwent-m1"]
    stopped = Game(deck, ["abc"], "ab", "d")
    endings = [Game(deck, ["abc"], "ab", "d" + card) for card in "abcde"]
    assert np.exp(log_likelihoods([stopped], [rule])).sum() == pytest.approx(
        np.exp(log_likelihoods(endings, [rule])).sum()
    )


def test_many_barred_copies_and_long_records_stay_exact():
    deck = Deck.from_counts({"land": 24, "a": 4, "b": 4} | {f"x{n}": 4 for n in range(7)})
    draws = ["land", "a", "land", "land", "b", "x4"] + ["land"] * 10
    game = Game(deck, [["land", "a", "b", "x0"]], ["land", "a", "b"], ["x1", "x2", "x3"], (), draws)
    shuffled = SwapRule(name="s", hand=4, one_at_a_time=True, bars="name", final_shuffle=True)
    m1, m3, reference = log_likelihoods([game], [RULES["gwent-m1"], RULES["gwent-m3"], shuffled])[0]
    assert m3 == pytest.approx(reference) and np.isfinite(m1) and m1 != pytest.approx(m3)


def test_the_shape_of_a_record_can_rule_a_model_out():
    game = Game(Deck(tuple("abcdefgh")), ["abc", "de"])
    london, paris = log_likelihoods([game], [RULES["london"], RULES["paris"]])[0]
    assert london == -np.inf and paris == pytest.approx(-np.log(comb(8, 3) * comb(8, 2)))
    assert "deals 3 cards as hand 2" in misfit(game, RULES["london"])


def test_records_are_shortened_alike_for_all_models_and_it_is_said():
    deck, rules = Deck(tuple("abcdefghij")), [RULES["london"], RULES["london-one-cut"]]
    scores = score(
        Records.of([Game(deck, ["abcdefg"] * 7), Game(deck, ["abc", "abd"], draws="e")]), rules
    )
    assert scores.log_likelihoods[0, 0] == pytest.approx(-MAX_CUT_HANDS * np.log(comb(10, 7)))
    assert scores.log_likelihoods[1, 0] == pytest.approx(-2 * np.log(comb(10, 3)))
    assert sorted(scores.shortened.values()) == [[0], [1]]


def test_draws_to_the_end_of_a_tiny_library_are_scored():
    rule, library, hand = GAMES["gwent"].mulligans[1], tuple("bfc"), tuple("dae")
    expected = Counter()
    for (drawn, order), chance in brute_force.swap(rule, library, hand[:2]).items():
        expected[drawn, order] += chance / comb(6, 3)
    deck = Deck(tuple("abcdef"))
    games = {key: Game(deck, [hand], hand[:2], key[0], draws=key[1]) for key in expected}
    assert rule.name == "gwent-m1b"
    assert_equals(expected, games, rule, lambda _: hand[:2])
