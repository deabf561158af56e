"""What each kept hand goes on to score, as a polynomial that serves every deck.

A term is a multiset of cards other than the untapped land, and stands for the product of
falling(count, copies). The library has a fixed size, so the lands are whatever else it holds.
Written in the counts of the deck less the bottomed cards, the terms are worth the same to every
hand, and all hands of many decks are valued by one product of matrices.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...jit import kernel
from ..hands import Hands
from ..multisets import listing, with_card
from ..polynomials import order_chances
from .model import HAND, CurveModel
from .moves import moves_from


class Terms:
    """The multisets that a game can draw, smaller ones first.

    added: by card and term, the term with one more of that card. A second Sol Ring leads to -1.
    """

    def __init__(self, model: CurveModel) -> None:
        self.cards = np.delete(np.arange(len(model.kinds)), model.land)
        self._turns = model.turns
        every = listing(len(self.cards), model.turns)
        self._possible = np.asarray((every <= model.most_seen(model.turns)[self.cards]).all(axis=1))
        self.copies = every[self._possible]
        self.sizes = self.copies.sum(axis=1)
        places = np.where(self._possible, self._possible.cumsum() - 1, -1)
        added = with_card(len(self.cards), model.turns - 1)
        self.added = places[added[:, self._possible[: added.shape[1]]]].astype(np.int32, order="C")

    def up_to(self, size: int) -> int:
        return int((self.sizes <= size).sum())

    def worth(self, counts: NDArray[np.int64]) -> Floats:
        """Of each term, for these counts of ``cards``."""
        falling = np.cumprod(np.append(1.0, counts.sum() - np.arange(self._turns)))
        return order_chances(counts, self._turns)[self._possible] * falling[self.sizes]


@lru_cache(maxsize=1)
def terms_of(model: CurveModel) -> Terms:
    return Terms(model)


def hand_polynomials(model: CurveModel, hands: Hands, draws_first: bool) -> Floats:
    """By kept hand and term: its compounded mana."""
    terms, turns = terms_of(model), moves_from(model, hands, draws_first)
    later = np.zeros((1, 2))
    for turn in reversed(range(model.turns)):
        successors, worth = turns.pop()
        draws, library = model.turns - turn, model.deck_size - HAND - turn
        # Terms that no deck can draw land in a spare last column.
        earlier = np.zeros((len(successors), terms.up_to(draws) + 1))
        scored, sizes = worth * model.turns_in_play[turn], terms.sizes[: terms.up_to(draws - 1)]
        added = (terms.added % earlier.shape[1]).view(np.uint32)
        cards = model.land, terms.cards
        _before_draw(earlier, later, successors, scored, *cards, added, sizes, library)
        later = earlier
    later[:, -1] = 0
    _count_kept_cards_too(later, hands[:, terms.cards], terms.added, terms.copies.T.copy())
    return later[:, :-1]


@kernel
def _before_draw(
    earlier: Floats,
    later: Floats,
    successors: NDArray[np.int32],
    scored: Floats,
    land: int,
    cards: NDArray[np.int64],
    added: NDArray[np.uint32],
    sizes: NDArray[np.int64],
    library: int,
) -> None:
    """Each draw is a land, plus the difference that another card makes, by that card's chance."""
    share = 1 / library
    for state in range(len(successors)):
        terms, after_land = earlier[state], later[successors[state, land]]
        for term in range(len(sizes)):
            terms[term] = after_land[term] * (1 - sizes[term] * share)
        terms[0] += scored[state, land]
        for other, card in enumerate(cards):
            if successors[state, card] < 0:
                continue
            after_card, longer = later[successors[state, card]], added[other]
            for term in range(len(sizes)):
                terms[longer[term]] += (after_card[term] - after_land[term]) * share
            terms[longer[0]] += (scored[state, card] - scored[state, land]) * share


@kernel
def _count_kept_cards_too(
    polynomials: Floats, hands: Hands, added: NDArray[np.int32], copies: NDArray[np.int8]
) -> None:
    """From the library's counts to those with the hand, a card at a time.

    This uses falling(n - 1, m) = falling(n, m) - m * falling(n - 1, m - 1).
    """
    for hand in range(len(hands)):
        terms = polynomials[hand]
        for card in range(len(added)):
            for _ in range(hands[hand, card]):
                for term in range(added.shape[1] - 1, -1, -1):
                    terms[term] -= (copies[card, term] + 1) * terms[added[card, term]]
