"""The best keep and bottoming decisions for one deck, by dynamic programming.

The last deal must be kept. Each earlier hand is kept, with its best cards put on the bottom, if
that is worth at least as much as the next deal. The player knows who goes first, so each seat has
its own policy.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .._multisets import count_up_to, listing, numbers, of_size, orders
from .._polynomials import Floats, order_chances
from .._ranking import TIE, Counts
from .model import HAND, CurveModel, Hands, Outlook
from .mulligans import MulliganPolicy, dealt_hands
from .spending import check_reach, hand_polynomials


@dataclass(frozen=True)
class Choices:
    """Keeping each hand of ``dealt_hands``, with one of the ``bottoms`` put on the bottom.

    values: by hand and bottom; -inf where the hand lacks the cards, or the deck the hand.
    spent: by hand and turn, after the best bottom.
    """

    bottoms: Hands
    values: Floats
    spent: Floats


@dataclass(frozen=True)
class BestMulligans:
    """One seat's decisions. ``choices`` and ``deal_values`` go by the mulligans taken."""

    policy: MulliganPolicy
    choices: tuple[Choices, ...]
    deal_values: tuple[float, ...]  # before the hand is seen
    outlook: Outlook


@lru_cache(maxsize=2)
def solve(model: CurveModel, deck: Counts) -> tuple[BestMulligans, ...]:
    """The solution for each of the model's seats."""
    check_reach(model)
    return tuple(_solve_seat(model, deck, seat) for seat in model.seats)


def optimal_outlook(model: CurveModel, deck: Counts) -> Outlook:
    seats = [solution.outlook for solution in solve(model, deck)]
    return Outlook(
        np.mean([seat.spent for seat in seats], axis=0),
        np.mean([seat.mulligans for seat in seats], axis=0),
    )


def hand_chances(model: CurveModel, deck: Counts) -> Floats:
    """The chance of being dealt each hand of ``dealt_hands``."""
    dealt = dealt_hands(model)
    return order_chances(model.whole_deck(deck), HAND)[numbers(dealt)] * orders(dealt)


def _solve_seat(model: CurveModel, deck: Counts, draws_first: bool) -> BestMulligans:
    by_cost = {cards: _choices(model, deck, cards, draws_first) for cards in set(model.bottomed)}
    choices = tuple(by_cost[cards] for cards in model.bottomed)
    chances = hand_chances(model, deck)
    keeps = np.ones((len(choices), len(chances)), bool)
    deal_values: list[float] = []
    outlook = Outlook(np.zeros(model.turns), np.zeros(0))  # of the deals after this one
    for deal, offered in reversed(list(enumerate(choices))):
        if deal_values:
            keeps[deal] = offered.values.max(axis=1) >= outlook.value - TIE
        kept, rejected = chances * keeps[deal], chances[~keeps[deal]].sum()
        outlook = Outlook(
            kept @ offered.spent + rejected * outlook.spent,
            np.append(kept.sum(), rejected * outlook.mulligans),
        )
        deal_values.insert(0, outlook.value)
    bottomed = np.array([offered.bottoms[offered.values.argmax(axis=1)] for offered in choices])
    policy = MulliganPolicy(keeps, np.maximum(dealt_hands(model) - bottomed, 0))
    return BestMulligans(policy, choices, tuple(deal_values), outlook)


def _choices(model: CurveModel, deck: Counts, bottomed: int, draws_first: bool) -> Choices:
    cards, dealt, whole_deck = len(model.kinds), dealt_hands(model), model.whole_deck(deck)
    bottoms = listing(cards, bottomed)[of_size(cards, bottomed)]
    kept = dealt[:, None] - bottoms
    possible = np.asarray(((kept >= 0) & (dealt <= whole_deck)[:, None]).all(axis=2))
    rows = np.full(possible.shape, -1)
    distinct, rows[possible] = np.unique(kept[possible], axis=0, return_inverse=True)
    polynomials = hand_polynomials(model, distinct, draws_first)

    turn_starts = [count_up_to(cards, draws) for draws in range(model.turns)]
    scoring = np.append(0, model.turns_in_play)[listing(cards, model.turns).sum(axis=1)]
    values, spent = np.full(possible.shape, -np.inf), np.zeros((len(dealt), model.turns))
    for hand in np.flatnonzero(possible.any(axis=1)):
        # The cards on the bottom are out of reach, so the draws come from the same library.
        chances = order_chances(whole_deck - dealt[hand], model.turns)
        weights = chances * scoring
        for bottom in np.flatnonzero(possible[hand]):
            values[hand, bottom] = np.einsum("m,m", polynomials[rows[hand, bottom]], weights)
        best = polynomials[rows[hand, values[hand].argmax()]]
        spent[hand] = np.add.reduceat(best * chances, turn_starts)
    return Choices(bottoms, values, spent)
