"""The rules of a curve format, and what a deck can expect under them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._core.arrays import Floats
from .._hands import Hands
from .._ranking import Counts

HAND = 7
MOST_BOTTOMED = 3  # a hand of four is always kept

# The kinds of card. A drop's kind is its cost, and no card is of kind 0.
DEAREST, ROCK, LAND, SOL_RING = 6, 7, 8, 9
_NAMES = {ROCK: "Signet (mana rock)", LAND: "Land", SOL_RING: "Sol Ring"}


@dataclass(frozen=True, kw_only=True)
class CurveModel:
    """All that the polynomials depend on.

    listed: the kinds of card whose counts make a deck.
    deck_size: the cards shuffled, with Sol Ring and without the commander.
    commander: its cost, or 0 for none.
    pairs: two drops that use all the mana go before one that does not.
    seats: whether there is a draw on turn 1, for each of the equally likely seats.
    """

    listed: tuple[int, ...]
    deck_size: int
    sol_ring: bool = False
    commander: int = 0
    pairs: bool = False
    free_mulligans: int = 0
    seats: tuple[bool, ...] = (False, True)
    turns: int = 7
    rock_cost: int = 2
    six_drop_worth: float = 6.2

    @property
    def kinds(self) -> tuple[int, ...]:
        return (*self.listed, SOL_RING) if self.sol_ring else self.listed

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(_NAMES.get(kind, f"{kind}-drop") for kind in self.kinds)

    @property
    def bottomed(self) -> tuple[int, ...]:
        """The cards to put on the bottom, by the number of mulligans taken."""
        return (0,) * self.free_mulligans + tuple(range(MOST_BOTTOMED + 1))

    @property
    def turns_in_play(self) -> Floats:
        """By the turn on which a drop is cast: how many turns it scores."""
        return np.arange(self.turns, 0.0, -1)

    def whole_deck(self, deck: Counts) -> NDArray[np.int64]:
        return np.array((*deck, 1) if self.sol_ring else deck, np.int64)

    def held(self, hands: Hands, kind: int) -> Hands:
        """Copies of one kind in each hand: none, if the format has no such card."""
        return hands[..., self.kinds.index(kind)] if kind in self.kinds else hands[..., 0] * 0


@dataclass(frozen=True)
class Outlook:
    """The mean worth of the drops cast on each turn, and the chance of each number of mulligans."""

    spent: Floats
    mulligans: Floats

    @property
    def value(self) -> float:
        """Compounded mana: the worth in play, summed over the turns."""
        return float(self.spent.cumsum().sum())
