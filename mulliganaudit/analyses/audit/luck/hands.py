"""The hands whose lands are known, and what they already rule out."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import NormalDist
from typing import Any, Self

import numpy as np

from ....core.arrays import Floats, padded
from ....core.tally import Tally
from ....models.shuffles import smoothing
from ..coverage import LIST_START, Shows, called, marked_cards
from ..settings import USUAL_HAND, Settings
from .counts import HANDS, Held

DOUBT = 0.05  # the chance that what is said to be ruled out is true

_FEWEST_GAMES = 10
_UNSMOOTHED = 0.1  # of the hands, so that one extreme hand rules out no rough fit
_LAND_SHARES = (0.2, 0.6)  # outside them, the marked cards are something else
_WEIGHTINGS = (smoothing.power_weights, smoothing.gaussian_weights)

_fair_law = lru_cache(maxsize=2**12)(smoothing.fair_hand_law)


@dataclass(frozen=True)
class HandLuck:
    """``rows`` has a column for each field of ``Held``, and ``games`` says how often each came.

    may_be_lands: nothing that the user said tells of a game that has none.
    only_basics: the decks' lands were not named, so just the basic ones were counted.
    """

    kind: str
    may_be_lands: bool
    only_basics: bool
    rows: Any
    games: Floats

    @classmethod
    def of(cls, tally: Tally, settings: Settings) -> Self:
        """First hands if there are any, or else cards seen, or else kept hands."""
        kind = next((kind for kind, view in HANDS.items() if tally[view]), "first")
        held = tally[HANDS[kind]].pooled()
        columns = np.array(list(held), np.int64).reshape(-1, len(Held._fields)).T
        rows = Held(*columns)
        is_usual = np.all((rows.size == USUAL_HAND) | (kind is Shows.CARDS_SEEN))
        may_be_lands = settings.game_has_lands and (is_usual or called(tally) == "lands")
        games = np.array(list(held.values()), float)
        return cls(kind, bool(may_be_lands), marked_cards(tally) == LIST_START, rows, games)

    @property
    def are_first(self) -> bool:
        return self.kind == "first"

    @cached_property
    def are_of_lands(self) -> bool:
        shares = (
            self.games
            @ (self.rows.in_deck + self.rows.untyped / 2)
            / max(self.games @ self.rows.deck_size, 1)
        )
        return self.may_be_lands and bool(_LAND_SHARES[0] <= shares <= _LAND_SHARES[1])

    @property
    def noun(self) -> str:
        if self.only_basics:
            return "basic lands"
        return "lands" if self.are_of_lands else "marked cards"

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
        return [padded([_fair_law(*deck) for deck in own], float)[:, :-1] for own in self.decks]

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
        margin = _standard_errors(games) * np.sqrt(variance / games)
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


def _standard_errors(games: float) -> float:
    """Student's quantile. For very many games the normal one spares SciPy's import."""
    if games > 100_000:
        return NormalDist().inv_cdf(1 - DOUBT / 2)
    from scipy.special import stdtrit

    return stdtrit(games - 1, 1 - DOUBT / 2)


@lru_cache(maxsize=2**12)
def _log_ratios(deck: tuple[int, int, int], weights: smoothing.Weighting) -> Floats:
    fair = _fair_law(*deck)
    smoothed = smoothing.smoothed_law(fair, weights(*deck))
    return np.log(_UNSMOOTHED + (1 - _UNSMOOTHED) * smoothed / np.maximum(fair, 1e-300))
