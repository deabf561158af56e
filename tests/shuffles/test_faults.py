from itertools import product

import numpy as np
import pytest

from mulliganaudit import Deck, InputError
from mulliganaudit.jit import new_stream
from mulliganaudit.models.shuffles import smoothing
from mulliganaudit.models.shuffles.faults import FAULTS, deal, deal_games
from mulliganaudit.models.shuffles.swaps import naive_swap_places
from tests.audit import dealers


def places(decks):
    return np.array([np.bincount(column, minlength=decks.shape[1]) for column in decks.T]) / len(
        decks
    )


@pytest.mark.parametrize("size", [1, 2, 9, 70])
def test_every_variant_deals_each_card_once(size):
    for fault in FAULTS.values():
        for shuffler in fault.variants:
            assert (np.sort(deal(shuffler, size, 20, new_stream(0))) == np.arange(size)).all()


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("fair", dealers.fair),
        ("sattolo", dealers.sattolo),
        ("naive-swap", dealers.naive),
        ("too-few-riffles", dealers.riffles),
    ],
)
def test_compiled_shufflers_match_plain_python(name, plain):
    compiled = places(deal(name, 8, 200_000, new_stream(0)))
    assert compiled == pytest.approx(places(dealers.dealt(plain, range(8), 10_000)), abs=0.014)


def test_naive_swap_places_equal_brute_force():
    counts = np.zeros((4, 4))
    for partners in product(range(4), repeat=4):
        cards = list(range(4))
        for place, partner in enumerate(partners):
            cards[place], cards[partner] = cards[partner], cards[place]
        counts[cards, range(4)] += 1
    assert naive_swap_places(4, from_top=True) == pytest.approx(counts / 4**4)


def test_naive_swap_gives_the_reference_hands():
    chances = naive_swap_places(60, from_top=True)
    assert chances[:24, :7].sum() == pytest.approx(3.2375, abs=5e-5)
    assert chances[-24:, :7].sum() == pytest.approx(2.3618, abs=5e-5)


@pytest.mark.parametrize("variant", [0, 1])
def test_the_smoother_deals_its_exact_law(variant):
    weights = (smoothing.power_weights, smoothing.gaussian_weights)[variant](40, 17, 7)
    law = smoothing.smoothed_law(smoothing.fair_hand_law(40, 17, 7), weights)
    shuffler, lands = FAULTS["hand-smoothing"].variants[variant], np.arange(40) < 17
    hands = deal(shuffler, 40, 40_000, new_stream(0), lands=lands)[:, :7]
    assert np.bincount((hands < 17).sum(axis=1), minlength=8) / 40_000 == pytest.approx(
        law, abs=0.01
    )
    assert law[3] == pytest.approx(0.56, abs=0.01)


def test_faulty_games_follow_their_seed():
    deck = Deck(dealers.decklist())
    first, again, other = (list(deal_games("sattolo", deck, 3, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert (len(first), len(first[0].hands[0]), len(first[0].draws)) == (3, 7, 10)
    with pytest.raises(InputError, match="Did you mean 'sattolo'"):
        next(deal_games("satolo", deck, 1))
