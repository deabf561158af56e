"""Hands as rows of counts: which can be dealt, how likely each is, and the ways to keep one."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.arrays import Floats
from .multisets import listing, numbers, of_size, orders
from .polynomials import order_chances

Hands = NDArray[np.int8]  # the last axis counts the copies of each card


def hands_within(copies: NDArray[np.int64], size: int) -> Hands:
    """Every hand of this size that has at most these copies of each card."""
    hands = listing(len(copies), size)[of_size(len(copies), size)]
    return hands[(hands <= copies).all(axis=1)]


def hand_chances(deck: NDArray[np.int64], hands: Hands) -> Floats:
    """The chance to be dealt each of these hands, which are all of one size."""
    return orders(hands) * order_chances(deck, int(hands[0].sum()))[numbers(hands)]


def ways_to_keep(hands: Hands, bottomed: int) -> tuple[NDArray[np.intp], Hands]:
    """For each way to bottom so many cards: its hand, in rising order, and the cards kept."""
    hand_of, kept = np.arange(len(hands)), hands
    first_allowed = np.zeros(len(hands), np.intp)  # bottoming in card order lists each way once
    for _ in range(bottomed):
        allowed = (kept > 0) & (np.arange(hands.shape[1]) >= first_allowed[:, None])
        ways, first_allowed = np.nonzero(allowed)
        hand_of, kept = hand_of[ways], kept[ways]
        kept[np.arange(len(kept)), first_allowed] -= 1
    return hand_of, kept


def distinct_hands(hands: Hands) -> tuple[Hands, NDArray[np.intp]]:
    """The different hands among these, and which of them each one is."""
    _, first, which = np.unique(numbers(hands), return_index=True, return_inverse=True)
    return hands[first], which


def laid_out(deck: ArrayLike) -> NDArray[np.uint8]:
    """A deck's cards one by one, in the format's order."""
    return np.repeat(np.arange(np.size(deck), dtype=np.uint8), np.asarray(deck))
