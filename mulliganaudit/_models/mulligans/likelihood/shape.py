"""Records of one shape, as arrays that compiled code can read."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...._core.game import Game

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]


class Shape(NamedTuple):
    """How many cards each part of a record holds. Its cards are listed in this order."""

    hands: tuple[int, ...]
    returned: int
    replacements: int
    bottomed: int
    draws: int

    @property
    def first_draw(self) -> int:
        return sum(self.hands) + self.returned + self.replacements + self.bottomed


class Records(NamedTuple):
    """[game, card shown]: a number for the card's name, and its copies in that game's deck."""

    names: Integers
    in_deck: Integers
    deck_sizes: Integers


def as_arrays(games: Sequence[Game]) -> Records:
    shown: list[str] = []
    copies: list[int] = []
    for game in games:
        cards = [*chain(*game.hands), *game.returned, *game.replacements, *game.bottomed]
        cards += game.draws
        shown += cards
        copies += map(game.deck.counts.__getitem__, cards)
    numbers = {name: number for number, name in enumerate(set(shown))}
    return Records(
        np.fromiter(map(numbers.__getitem__, shown), np.int64, len(shown)).reshape(len(games), -1),
        np.fromiter(copies, np.int64, len(shown)).reshape(len(games), -1),
        np.array([len(game.deck.cards) for game in games]),
    )
