"""What the automaton asks of a way to play."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..hands import Hands

LAST_TURN = 50
NOT_WON = LAST_TURN + 1  # the score of a game that is still going after the last turn

# A position is a game at a moment when it needs a card from the library, as a row of bytes.
# The bytes after these two are the policy's own.
Positions = NDArray[np.uint8]
TURN, WANTS = 0, 1
# WANTS is one of these, or else the card that is searched for.
DRAW, OVER = 254, 255


class Policy(Protocol):
    def opened(self, hands: Hands) -> Positions:
        """Play on from each kept hand."""

    def continued(self, positions: Positions, cards: NDArray[np.intp]) -> Positions:
        """Play on, now that each position has its card. One past the last card means none."""
