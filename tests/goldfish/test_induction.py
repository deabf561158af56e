"""Backward induction and the hands that it works on, against trying everything."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from mulliganaudit.goldfish.engine.decks import laid_out
from mulliganaudit.goldfish.engine.multisets import hand_chances, hands_within, ways_to_keep
from mulliganaudit.models.mulligans.induction import Offer, chances_reached, deal_values

HANDS = 3
OPEN = np.ones(HANDS, bool)


def mean_score(offers, keeps):
    """Forward from the first deal, with these decisions on all but the last."""
    keeps = [*map(np.array, keeps), OPEN]
    rejected = [offer.chances[~keep].sum() for offer, keep in zip(offers, keeps, strict=True)]
    kept = [offer.kept[keep].sum() for offer, keep in zip(offers, keeps, strict=True)]
    return chances_reached(rejected[:-1]) @ kept


@pytest.mark.parametrize("higher_is_better", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_the_value_is_that_of_the_best_allowed_policy(higher_is_better, seed):
    random, offers = np.random.default_rng(seed), []
    for _ in range(4):
        chances, forced = random.dirichlet(np.ones(HANDS)), random.integers(4, size=HANDS)
        kept = chances * random.random(HANDS)
        offers.append(Offer(chances, kept, forced != 0, forced != 1, higher_is_better))
    allowed = [
        [
            keep
            for keep in product([False, True], repeat=HANDS)
            if np.where(keep, offer.may_keep, offer.may_reject).all()
        ]
        for offer in offers[:-1]
    ]
    scores = [mean_score(offers, keeps) for keeps in product(*allowed)]
    value, *mulligans = deal_values(offers)
    assert value == pytest.approx(max(scores) if higher_is_better else min(scores))
    keeps = [offer.keeps(later, 0) for offer, later in zip(offers, mulligans, strict=False)]
    assert mean_score(offers, keeps) == pytest.approx(value)


def test_a_hand_that_ties_with_a_mulligan_is_kept():
    chances = np.full(HANDS, 1 / HANDS)
    offer = Offer(chances, chances * [5 - 1e-6, 5 - 1e-12, 5], OPEN, OPEN, higher_is_better=True)
    assert offer.keeps(5.0, 1e-9).tolist() == [False, True, True]


def parts(counts, size):
    """How often each part of this size comes up, among all choices of real cards."""
    chosen = combinations(laid_out(counts).tolist(), size)
    return Counter(tuple(map(cards.count, range(len(counts)))) for cards in chosen)


def test_hands_their_chances_and_the_ways_to_keep_them():
    deck = np.array([3, 0, 1, 5])
    hands, dealt = hands_within(deck, 4), parts(deck, 4)
    chances = dict(zip(map(tuple, hands.tolist()), hand_chances(deck, hands), strict=True))
    assert chances == pytest.approx({hand: ways / dealt.total() for hand, ways in dealt.items()})
    hand_of, kept = ways_to_keep(hands, 2)
    for number, hand in enumerate(hands):
        assert sorted(map(tuple, kept[hand_of == number].tolist())) == sorted(parts(hand, 2))
