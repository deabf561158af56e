"""Two decks in successive rows that got one permutation, as when both players share a seed.

The earlier deal shows which places of its list went where. A rival dealer favours the cards at the
same places of the later list. It is a proper law, given the earlier deal.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from math import comb, log
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Integers
from ...core.deck import Deck
from ...core.tally import Tally
from ...evidence.alternatives import now_and_then
from ...evidence.factors import log_mean
from .finding import Departure, Finding, Sign, Test, found, no_data
from .sorting import RowOrder
from .views import View

_FIRST_LINES, _LATER_LINES = 128, 24  # the latter each time that the lines double
_LONGEST_DECK = 120
_DOUBT = 0.03  # the weight of a card that the earlier deal does not point to
_IN_STEP = np.array([2, 4, 8, 16, _LONGEST_DECK])
_LIKE = log(20)


class Deal(NamedTuple):
    """Cards are the numbers of their names. A whole shuffle has an empty ``hand``."""

    deck: Deck
    hand: Integers
    in_order: Integers
    group: int


@dataclass
class Neighbours:
    """Some deals of a source, which may arrive deck by deck, and what they have taught.

    A whole shuffle may start from an order that we are not told, so each pair of decks also learns
    which of their names share places.
    """

    deals: dict[int, Deal] = field(default_factory=dict)
    scored: set[int] = field(default_factory=set)
    learned: dict[tuple[Deck, Deck], Floats] = field(default_factory=dict)

    def watched(self, lines: Integers) -> Integers:
        """Ten matches are enough to tell, and a look at every row would double the time."""
        since = lines - 2 ** np.log2(np.maximum(lines, 1)).astype(np.int64)
        return np.flatnonzero(
            (lines < _FIRST_LINES)
            | (since < _LATER_LINES)
            | (np.arange(len(lines)) < _FIRST_LINES - len(self.deals))
        )

    def add(self, tallies: list[Tally], deals: dict[int, Deal], order: RowOrder) -> None:
        """The first tally takes all the cards, and a second one the hands without the draws."""
        self.deals |= {n: deal for n, deal in deals.items() if len(deal.deck) <= _LONGEST_DECK}
        ratios, groups = [], []
        for line in sorted(self.deals.keys() - self.scored):
            # One line between the two may be blank.
            before, deal = self.deals.get(line - 1) or self.deals.get(line - 2), self.deals[line]
            if before is None or before.deck == deal.deck:
                continue
            self.scored.add(line)
            order.add_turn(_spelled(before), _spelled(deal))
            ratios.append(
                _of_games(before, deal) if len(deal.hand) else self._of_shuffles(before, deal)
            )
            groups.append(deal.group)
        for tally, logs in zip(tallies, np.transpose(ratios), strict=False):
            sums = np.column_stack([np.ones(len(logs)), logs > _LIKE, now_and_then(logs)])
            tally.add_sums(View.NEIGHBOURS, sums, np.array(groups))

    def _of_shuffles(self, before: Deal, deal: Deal) -> Floats:
        decks, both = (before.deck, deal.deck), min(len(before.deck), len(deal.deck))
        learned = self.learned.setdefault(decks, np.zeros([len(deck.counts) for deck in decks]))
        copies, ratios = _copies(deal.deck), []
        for same in _same_places(*decks):
            shared = (same + learned) / (same + learned).sum(axis=1, keepdims=True).clip(1e-9)
            for way in (1, -1):  # a shuffle may fill either end first
                hints = shared[before.in_order[::way][:both]] / copies
                if len(before.deck) != len(deal.deck):
                    hints = _loosened(hints, len(deal.deck))
                logs = _card_by_card(hints, copies, deal.in_order[::way][:both])
                # Two shuffles may keep in step for only the first few cards.
                ratios.append(log_mean(np.cumsum(logs)[np.minimum(_IN_STEP, both) - 1]))
        np.add.at(learned, (before.in_order[:both], deal.in_order[:both]), 1)
        return np.array([log_mean(ratios)])


def shared_seed_finding(tally: Tally) -> Finding:
    sums = tally.sums(View.NEIGHBOURS)
    if sums.ndim < 2:
        return no_data(Test.SHARED_SEED, len(tally.groups))
    about = {"pairs": int(sums[:, 0].sum()), "alike": int(sums[:, 1].sum())}
    departure = Departure(Sign.SHARED_SEED, 0, 0, about, "repeated-seed")
    return found(Test.SHARED_SEED, sums[:, 2:], departure, sums[:, 0] > 0)


def _of_games(before: Deal, deal: Deal) -> Floats:
    copies, ratios = _copies(deal.deck), []
    both = min(len(before.in_order), len(deal.in_order)) * (len(before.hand) == len(deal.hand))
    left = copies - np.bincount(deal.hand, minlength=len(copies))
    for same in _same_places(before.deck, deal.deck):
        hints = same / _copies(before.deck)[:, None] / copies
        in_hand = hints[before.hand].sum(axis=0).clip(0, 1)
        odds = (in_hand + _DOUBT / 3) / (1 - in_hand + _DOUBT)
        # A hand's chance is the product of its cards' odds, over that sum for all hands.
        sums = np.eye(len(deal.hand) + 1)[0]
        for each in np.repeat(odds, copies).tolist():
            sums[1:] += each * sums[:-1]
        hands = log(comb(len(deal.deck), len(deal.hand)))
        of_hand = np.log(odds[deal.hand]).sum() - log(sums[-1]) + hands
        of_draws = _card_by_card(hints[before.in_order[:both]], left, deal.in_order[:both])
        ratios.append([of_hand + of_draws.sum(), of_hand])
    return log_mean(ratios, axis=0)


def _loosened(hints: Floats, cards: int) -> Floats:
    """Decks of two sizes use the same random numbers, but may use one a little sooner or later."""
    places = np.arange(len(hints))
    near = np.exp(-np.abs(places - places[:, None]) / (0.3 + places[:, None] / 2))
    return near / near.sum(axis=1, keepdims=True) @ hints + 0.5 / cards


def _card_by_card(hints: Floats, copies: Integers, cards: Integers) -> Floats:
    """For each card, its log chance when dealt by ``hints`` [place, name], over its fair chance."""
    dealt = np.eye(len(copies))[cards]
    left, weights = copies - dealt.cumsum(axis=0) + dealt, hints + _DOUBT / copies.sum()
    return np.log((weights * dealt).sum(axis=1) * left.sum(axis=1) / (weights * left).sum(axis=1))


@lru_cache(maxsize=16)
def _same_places(one: Deck, other: Deck) -> list[Floats]:
    """[name in one, name in the other]: the places of their lists that they share.

    Lists of two lengths are matched place by place, and again with one stretched to the other.
    """
    first, second = ([deck._numbers[card] for card in deck.cards] for deck in (one, other))
    shares = np.zeros((1 + (len(first) != len(second)), len(one.counts), len(other.counts)))
    both = min(len(first), len(second))
    np.add.at(shares[0], (first[:both], second[:both]), 1)
    for stretched in shares[1:]:
        pieces = np.repeat(first, len(second)), np.repeat(second, len(first))
        np.add.at(stretched, pieces, 1 / len(second))
    return list(shares)


def _copies(deck: Deck) -> Integers:
    return np.array(list(deck.counts.values()))


def _spelled(deal: Deal) -> list[str]:
    names = list(deal.deck.counts)
    return [names[card] for card in (deal.hand if len(deal.hand) else deal.in_order[:7])]
