"""The kept hands of a block of rows, checked against their decks."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Integers
from ...limits import MAX_DECK_SIZE
from ...models.catalog import LONDON
from .blocks import Cells

HAND = LONDON.hand
BROKEN = "the row has the wrong number of columns"
NOT_WHOLE = "a count of cards or of mulligans is not a whole number"


@dataclass(frozen=True)
class Hands:
    """The rows of ``cells`` at ``rows`` are usable, and each other array has an entry for those.

    fingerprints: a number that differs between almost any two hands.
    problems: what is wrong with each of the other lines.
    """

    cells: Cells
    rows: Integers
    deck_size: Integers
    lands_in_deck: Integers
    lands_in_hand: Integers
    mulligans: Integers
    fingerprints: Integers
    problems: dict[int, str]

    @classmethod
    def of(
        cls,
        cells: Cells,
        cards: tuple[str, ...],
        is_land: NDArray[np.bool_],
        weights: NDArray[np.float32],
    ) -> Self:
        in_hand, in_deck, mulligans = cells.in_hand, cells.in_deck, cells.mulligans
        with np.errstate(all="ignore"):  # a cell may hold anything
            hand_size, deck_size = in_hand.sum(axis=0), in_deck.sum(axis=0)
            beyond_deck = in_hand > in_deck
            # Newer files show the seven cards dealt, older ones the cards kept.
            fits_mulligans = (hand_size == HAND) | (hand_size == HAND - mulligans)
            unreadable = ~(whole(in_hand) & whole(in_deck) & whole(mulligans[None]))
        odd_deck = (deck_size < HAND) | (deck_size > MAX_DECK_SIZE)
        usable = ~(unreadable | odd_deck | beyond_deck.any(axis=0))
        usable &= fits_mulligans & (mulligans <= HAND)

        def problem(row: int) -> str:
            if unreadable[row]:
                return NOT_WHOLE
            if odd_deck[row]:
                return f"the deck has {deck_size[row]:.0f} cards"
            if beyond_deck[card := beyond_deck[:, row].argmax(), row]:
                return (
                    f"the hand holds {in_hand[card, row]:.0f} of {cards[card]}, but the deck "
                    f"holds {in_deck[card, row]:.0f}"
                )
            return f"the hand has {hand_size[row]:.0f} cards after {mulligans[row]:.0f} mulligans"

        problems = dict.fromkeys(cells.broken, BROKEN)
        problems |= {int(cells.lines[row]): problem(int(row)) for row in np.flatnonzero(~usable)}
        with np.errstate(all="ignore"):
            columns = (
                deck_size,
                in_deck[is_land].sum(axis=0),
                in_hand[is_land].sum(axis=0),
                mulligans,
                np.einsum("c,cr->r", weights, in_hand),
            )
        size, lands, held, taken, prints = (column[usable].astype(np.int64) for column in columns)
        return cls(cells, np.flatnonzero(usable), size, lands, held, taken, prints, problems)


def whole(counts: NDArray[np.float32]) -> NDArray[np.bool_]:
    return (counts.astype(np.uint16) == counts).all(axis=0)
