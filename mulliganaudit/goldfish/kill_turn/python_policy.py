"""A policy written as a Python function of one turn.

The function may draw in mid-turn, where the engine has to follow every card that could come. So it
is stopped at a draw that has no card yet, and later run again from the start of the turn.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError, quoted, unknown
from ..engine.distinct_rows import blank_rows
from ..engine.multisets import Hands
from .automaton import DRAW, NOT_WON, OVER, TURN, WANTS, Positions

_MOST_CARDS_A_TURN = 250


class _CardWanted(BaseException):  # so that a policy's own ``except Exception`` lets it through
    def __init__(self, wants: int) -> None:
        self.wants = wants


class Turn:
    """One turn, after its draw, for a policy to play by changing ``hand``, ``board`` and ``life``.

    number: 1 on the first turn.
    hand: copies by card name.
    board: whatever the policy counts from turn to turn, under any keys.
    life: the opponent's. The game is won if the turn ends with it at 0 or less.
    """

    __slots__ = ("_cards", "_coming", "board", "hand", "life", "number")

    def __init__(self, paused: "_Paused", cards: tuple[str, ...], coming: Sequence[int]) -> None:
        self.number, self.life = paused.turn, paused.life
        self.hand = dict(zip(cards, paused.hand, strict=True))
        self.board: Counter[Hashable] = Counter(dict(paused.board))
        self._cards, self._coming = cards, iter(coming)

    def draw(self) -> str | None:
        """Move the top card to the hand and give its name; None if the library is empty."""
        return self._take(DRAW)

    def search(self, card: str) -> bool:
        """Move a copy of the card from the library to the hand, if there is one, and shuffle."""
        if card not in self._cards:
            raise unknown("card to search for:", card, self._cards)
        return self._take(self._cards.index(card)) is not None

    def _take(self, wants: int) -> str | None:
        if (card := next(self._coming, None)) is None:
            raise _CardWanted(wants)
        if card == len(self._cards):
            return None
        self.hand[self._cards[card]] += 1
        return self._cards[card]


class _Paused(NamedTuple):
    """The start of a turn, and the cards that the turn has been given so far."""

    turn: int
    life: int
    hand: tuple[int, ...]
    board: frozenset[tuple[Hashable, int]] = frozenset()
    given: tuple[int, ...] = ()


class PythonPolicy:
    """The ``Policy`` of a function. A position's second half is the number of a paused turn."""

    def __init__(
        self, play: Callable[[Turn], object], cards: tuple[str, ...], life: int, on_the_draw: bool
    ) -> None:
        self._play, self._cards, self._life, self._on_the_draw = play, cards, life, on_the_draw
        self._paused: list[_Paused] = []
        self._numbers: dict[_Paused, int] = {}

    def opened(self, hands: Hands) -> Positions:
        starts = (_Paused(1, self._life, tuple(hand)) for hand in hands.tolist())
        return _positions([self._run(start, ()) for start in starts])

    def continued(self, positions: Positions, cards: NDArray[np.intp]) -> Positions:
        paused = map(self._paused.__getitem__, positions.view(np.uint32)[:, 1].tolist())
        moves = zip(paused, cards.tolist(), strict=True)
        return _positions([self._run(start, (*start.given, card)) for start, card in moves])

    def _run(self, start: _Paused, given: tuple[int, ...]) -> tuple[int, int, int]:
        """Play on: the turn reached, what it wants, and the number of the paused turn."""
        if len(given) > _MOST_CARDS_A_TURN:
            raise InputError(f"The policy never stops drawing or searching on turn {start.turn}.")
        turn = Turn(start, self._cards, given)
        try:
            if start.turn > 1 or self._on_the_draw:
                turn.draw()
            self._play(turn)
        except _CardWanted as stop:
            return start.turn, stop.wants, self._number(start._replace(given=given))
        if turn.life <= 0:
            return start.turn, OVER, 0
        if start.turn + 1 == NOT_WON:
            return NOT_WON, OVER, 0
        hand = tuple(turn.hand.values())
        if tuple(turn.hand) != self._cards or min(hand) < 0:
            raise InputError(
                f"On turn {start.turn} the policy left the hand {quoted(turn.hand)}. It must keep "
                "a count of 0 or more for each of the format's cards, in their order."
            )
        board = frozenset([entry for entry in turn.board.items() if entry[1]])
        return start.turn + 1, DRAW, self._number(_Paused(start.turn + 1, turn.life, hand, board))

    def _number(self, paused: _Paused) -> int:
        if (number := self._numbers.setdefault(paused, len(self._paused))) == len(self._paused):
            self._paused.append(paused)
        return number


def _positions(stops: list[tuple[int, int, int]]) -> Positions:
    turns, wants, numbers = np.array(stops, np.int64).reshape(-1, 3).T
    positions = blank_rows(len(stops), 8)
    positions[:, TURN], positions[:, WANTS] = turns, wants
    positions.view(np.uint32)[:, 1] = numbers
    return positions
