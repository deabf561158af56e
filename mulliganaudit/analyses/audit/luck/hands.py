"""The hands whose lands are known: which hands they are, and what they already rule out."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any, Self, cast

import numpy as np
from scipy.special import stdtrit

from ....core.arrays import Floats
from ....core.records import by_name
from ....core.statistic import HIDDEN
from ....models.shuffles import smoothing
from ..counting_luck import Held
from ..readings import OF_HANDS
from ..seen import Seen
from ..settings import USUAL_HAND
from ..views import Habit, View
from ..written_hands import Fate

MANA_TROUBLE = {"screws": [0, 1], "floods": [5, 6, 7]}  # the lands among seven cards
DOUBT = 0.05  # the chance that what is said to be ruled out is true

_FEWEST_GAMES = 10
_UNSMOOTHED = 0.1  # of the hands, so that one extreme hand rules out no rough fit
_LAND_SHARES = (0.2, 0.6)  # outside them, the marked cards are something else
_WEIGHTINGS = (smoothing.power_weights, smoothing.gaussian_weights)

_fair_law = lru_cache(maxsize=2**12)(smoothing.fair_hand_law)


class Written(Enum):
    FIRST = auto()
    REJECTED = auto()  # first hands, as those beside a mulligan are not ones to keep
    CARDS_SEEN = auto()
    KEPT = auto()


@dataclass(frozen=True)
class HandLuck:
    """``rows`` has a column for each field of ``Held``, and ``games`` says how often each came."""

    written: Written
    rows: Any
    games: Floats
    kept_only: bool = False

    @classmethod
    def of(cls, seen: Seen) -> Self:
        held = {row: n for row, n in seen.tally[View.HELD].pooled().items() if row.hits != HIDDEN}
        kept_only = all(row.kept_only for row in held)
        held = {row: games for row, games in held.items() if kept_only or not row.kept_only}
        rows = cast(Any, Held(*np.array(list(held), np.int64).reshape(-1, len(Held._fields)).T))
        games, habits = np.array(list(held.values()), float), seen.habits & OF_HANDS
        if kept_only:
            written = Written.KEPT
        elif habits == {Habit.MULLIGAN_BESIDE_HAND} and _were_rejected(rows, games):
            written = Written.REJECTED
        elif habits == {Habit.CARDS_SEEN}:
            written = Written.CARDS_SEEN
        else:
            written = Written.KEPT if habits else Written.FIRST
        return cls(written, rows, games, kept_only)

    def counts(self, row: Held) -> bool:
        return row.hits != HIDDEN and not row.kept_only

    @property
    def are_first(self) -> bool:
        return self.written in (Written.FIRST, Written.REJECTED)

    @cached_property
    def are_of_lands(self) -> bool:
        shares = (
            self.games
            @ (self.rows.in_deck + self.rows.untyped / 2)
            / max(self.games @ self.rows.deck_size, 1)
        )
        return bool(_LAND_SHARES[0] <= shares <= _LAND_SHARES[1])

    @property
    def are_of_magic(self) -> bool:
        return self.are_of_lands and bool(np.all(self.rows.size == USUAL_HAND))

    @property
    def untyped(self) -> float:
        """The share of the decks' cards that may be lands too."""
        return float(self.games @ self.rows.untyped / max(self.games @ self.rows.deck_size, 1))

    @property
    def means(self) -> Floats:
        return self.rows.size * self.rows.in_deck / self.rows.deck_size

    @cached_property
    def decks(self) -> list[list[tuple[int, int, int]]]:
        """Each row's with the fewest lands that it may have, and with the most if those differ."""
        rows = self.rows
        ends = (rows.in_deck, rows.in_deck + rows.untyped)[: 1 + rows.untyped.any()]
        return [
            list(map(tuple, np.transpose([rows.deck_size, n, rows.size]).tolist())) for n in ends
        ]

    @cached_property
    def laws(self) -> list[Floats]:
        return [by_name([_fair_law(*deck) for deck in own], float)[:, :-1] for own in self.decks]

    @cached_property
    def mean_limits(self) -> tuple[float, float] | None:
        """How far from fair the true average of a first hand may still lie, in lands.

        It is Student's interval, but hands are never taken to vary less than fair ones.
        """
        rows, games = self.rows, self.games.sum()
        if not self.are_first or games < _FEWEST_GAMES:
            return None
        errors = rows.hits - self.means
        error, counts = self.games @ errors / games, np.arange(self.laws[0].shape[1])
        seen, fair = (errors - error) ** 2, self.laws[0] @ counts**2 - self.means**2
        variance = max(self.games @ seen, self.games @ fair) / (games - 1)
        margin = stdtrit(games - 1, 1 - DOUBT / 2) * np.sqrt(variance / games)
        unseen = self.games @ (rows.untyped * rows.size / rows.deck_size) / games
        return float(error - unseen - margin), float(error + margin)

    @cached_property
    def log_for_smoothing(self) -> tuple[float, float] | None:
        """The least and the most log factor of a known smoothing over a fair deal."""
        if not (self.are_first and self.are_of_magic):
            return None
        logs = [
            self.games
            @ [
                _log_ratios(deck, weights)[hits]
                for deck, hits in zip(own, self.rows.hits, strict=True)
            ]
            for own in self.decks
            for weights in _WEIGHTINGS
        ]
        return float(min(logs)), float(max(logs))

    @property
    def smoothing(self) -> str | None:
        if self.log_for_smoothing is None:
            return None
        least, most = self.log_for_smoothing
        if most <= np.log(DOUBT):
            return "ruled out"
        return "likely" if least >= -np.log(DOUBT) else "open"


def trouble_chance(row: Held) -> float:
    """The highest that the deck's untyped cards allow."""
    lands = range(row.in_deck, row.in_deck + row.untyped + 1)
    counts = [count for each in MANA_TROUBLE.values() for count in each]
    return max(_fair_law(row.deck_size, n, row.size)[counts].sum() for n in lands)


def _were_rejected(rows: Any, games: Floats) -> bool:
    """Nearly all kept hands are near the deck's share of lands, and many rejected ones are not."""
    marked = games * (rows.fate == Fate.MULLIGANED)
    far = np.abs(rows.hits - rows.size * rows.in_deck / rows.deck_size) > 1.5
    odd, others = marked @ far, games - marked
    excess = odd / max(marked.sum(), 1) - others @ far / max(others.sum(), 1)
    return bool(odd >= 2 and (excess > 0.5 or (excess > 0.3 and odd >= 4)))


@lru_cache(maxsize=2**12)
def _log_ratios(deck: tuple[int, int, int], weights: smoothing.Weighting) -> Floats:
    fair = _fair_law(*deck)
    smoothed = smoothing.smoothed_law(fair, weights(*deck))
    return np.log(_UNSMOOTHED + (1 - _UNSMOOTHED) * smoothed / np.maximum(fair, 1e-300))
