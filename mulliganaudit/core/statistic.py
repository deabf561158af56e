"""One thing that people write down about a game, and one game's value of it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..errors import InputError
from .consistency import valid_game
from .deck import Deck
from .game import Game

HIDDEN = -1  # the outcome of a game that does not show it, such as a hand that was not logged


class Trial(NamedTuple):
    """How to play a game that shows a statistic. ``most`` limits mulligans, or cards returned."""

    deck: Deck
    hand: int
    lands: frozenset[str] | None = None
    most: int = 0
    draws: int = 0


@dataclass(frozen=True)
class Statistic(ABC):
    """Its fields are its setting: all that its law depends on, besides the model.

    One that a table records has a class method ``_usual(rule, **setting)``, which fills in what is
    not given. ``_outcome`` and ``_trial`` let it be simulated under any model.
    """

    _column: ClassVar[str | None] = None  # that a table records it under, beside its setting
    _heading: ClassVar[str]  # of its outcomes, in a report
    _counts: ClassVar[str] = ""  # what it counts, to follow "3 of the"

    @property
    @abstractmethod
    def outcomes(self) -> Sequence[Any]:
        """Every value that it might take. For a count they are a range from 0."""

    def outcome(self, game: Game) -> Any:
        """Its value in a game. It is an error if the game has another setting."""
        found = self._outcome(valid_game(game))
        if found is None:
            raise InputError(f"The game does not show {self._heading.lower()} with {self}.")
        return found

    def _outcome(self, game: Game) -> Any | None:
        return None

    def _impossibility(self, outcome: Any) -> str:
        """Why no game could have this outcome, with the remedy; empty if one could."""
        if outcome in self.outcomes:
            return ""
        return (
            f"{outcome} {self._column} cannot happen with {self}. Correct the value or the setting."
        )

    def _trial(self) -> Trial:
        raise InputError(f"{self._title} cannot be simulated.")

    def _as_count(self, outcome: Any) -> "Observation":
        """What the outcome comes to, for the questions that follow one number a game."""
        return Observation(self, outcome)

    @property
    def _assumption(self) -> str:
        return f"Games with {self}."

    @property
    def _outcome_count(self) -> int:
        return len(self.outcomes)

    @property
    def _title(self) -> str:
        """Games under statistics with one title are pooled in one table of a report."""
        return self._heading


class Observation(NamedTuple):
    """A game of which only one statistic was written down."""

    statistic: Statistic
    outcome: Any
