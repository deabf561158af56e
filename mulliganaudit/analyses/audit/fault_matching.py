"""Which known fault deals like the data: simulate each on the user's deck, and compare features.

A feature is an average over games, scaled so that a fair shuffle gives mean 0 and variance 1. A
fault is named only if the data leans clearly its way, and it leaves little else unexplained.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Coded, Floats
from ...core.deck import Deck
from ...core.games import Games
from ...core.records import Records
from ...core.tally import Tally
from ...jit import new_stream
from ...models.shuffles.faults import FAULTS, Shuffler, deal
from ...models.shuffles.swaps import Decks
from ...readers.options import ReadLog
from .bets.hand import EACH_CARD, SETS_IN_HAND
from .bets.published import tallied_in
from .bets.whole_shuffles import Shuffles, shuffles_in
from .chunk import DealtDeck, chunks_of
from .coverage import decks_in, only_deck
from .orders import count_shuffles
from .settings import Settings

Features = list[Floats]  # blocks of rows of (mean, variance); each block must fit by itself

_ROUNDS = (500, 6_000, 60_000)  # games simulated; each round drops the faults that cannot fit
_MOST_WORK = 250_000_000  # games of a round times the deck size squared, as some sorts cost
_WAVES = 8  # smooth patterns along the list, and along the deck
_LEAST_VARIANCE = 0.25
_UNEXPLAINED = 0.1  # the share of the departure from fair that a fault may leave
_CLEAR_LEAN = 4.5  # standard errors
_RARE_PENALTY = 8.0  # in chi-square, for a fault that programs seldom have


@dataclass(frozen=True)
class _Suspect:
    fault: str
    shuffler: Shuffler
    deck: DealtDeck


@dataclass(frozen=True)
class Matching:
    observed: Features
    games: float
    suspects: list[_Suspect]
    describe: Callable[[DealtDeck, Decks], Features]

    @classmethod
    def of(cls, tally: Tally, worth: float) -> "Matching | None":
        """``worth`` is how many independent games each game counts for.

        A count of lands alone could pass for many faults, and is matched with none.
        """
        if shuffles := [each for _, each in shuffles_in(tally)]:
            most = max(shuffles, key=lambda each: each.games)
            return cls(_of_shuffles(most), worth * most.games, _all(most.deck), _dealt_shuffles)
        if tables := [each for each in tallied_in(tally) if _is_square(each.seen[0])]:
            table = max(tables, key=lambda each: each.games[0]).seen[0]
            deck = DealtDeck(Deck(tuple(map(str, range(len(table))))), len(table) // 2)
            features = [_of_places(deck, table.T, table[0].sum())]
            return cls(features, table[0].sum(), _all(deck), _dealt_places)
        decks = decks_in(tally)
        if usual := next((deck for deck, _ in decks.most_common() if deck), None):
            features = _of_hands(tally, only_deck(tally), decks.total())
            return cls(features, worth * decks.total(), _all(usual), _dealt_hands)
        return None

    def looks_fair(self) -> bool:
        return self._explains(
            [np.tile([0.0, 1.0], (len(block), 1)) for block in self.observed], np.inf
        )

    def best_fit(self, seed: int) -> str | None:
        suspects = self.suspects
        for planned in _ROUNDS:
            games = min(planned, _MOST_WORK // suspects[0].deck.size ** 2)
            models = {each: _simulated(each, games, seed, self.describe) for each in suspects}
            suspects = [each for each in suspects if self._explains(models[each], games)]
            alone = len({each.fault for each in suspects}) == 1 and planned > _ROUNDS[0]
            if not suspects or alone or games >= 10 * self.games:
                break
        likely = [each for each in suspects if self._lean(models[each]) >= _CLEAR_LEAN]
        if not likely:
            return None
        return min(likely, key=lambda each: self._cost(each.fault, models[each], games)).fault

    def _pairs(self, model: Features) -> list[tuple[Floats, Floats, Floats]]:
        """The observed means, with the model's means and variances, for the blocks in both."""
        return [
            (seen[:, 0], dealt[:, 0], np.maximum(dealt[:, 1], _LEAST_VARIANCE))
            for seen, dealt in zip(self.observed, model, strict=False)
            if len(seen) == len(dealt)
        ]

    def _explains(self, model: Features, simulated: float) -> bool:
        noise = 1 / self.games + 1 / simulated
        for seen, mean, variance in self._pairs(model):
            # Four standard deviations of a chi-square whose terms are somewhat correlated.
            luck = noise * (len(seen) + 4 * np.sqrt(4 * len(seen)))
            if np.sum((seen - mean) ** 2 / variance) > luck + _UNEXPLAINED * np.sum(
                seen**2 / variance
            ):
                return False
        return True

    def _lean(self, model: Features) -> float:
        """Standard errors by which the data lies from fair in the model's direction."""
        seen, mean, _ = np.concatenate(self._pairs(model), axis=1)
        reaches_halfway = seen @ mean > 0.4 * mean @ mean
        return float(seen @ mean * np.sqrt(self.games / (mean @ mean))) if reaches_halfway else 0.0

    def _cost(self, fault: str, model: Features, simulated: int) -> float:
        """Minus twice the log of a normal likelihood times a prior."""
        seen, mean, variance = np.concatenate(self._pairs(model), axis=1)
        misfit = (seen - mean) ** 2 / variance / (1 / self.games + 1 / simulated) + np.log(variance)
        prior = 2 * np.log(len(FAULTS[fault].variants)) + _RARE_PENALTY * FAULTS[fault].rare
        return float(misfit.sum() + prior)


def _all(deck: DealtDeck) -> list[_Suspect]:
    return [
        _Suspect(name, shuffler, deck)
        for name, fault in FAULTS.items()
        if not fault.by_seed
        for shuffler in fault.variants
    ]


@lru_cache(maxsize=2**9)
def _simulated(
    suspect: _Suspect, games: int, seed: int, describe: Callable[[DealtDeck, Decks], Features]
) -> Features:
    deck, stream = suspect.deck, new_stream(seed, games)
    lands = deck.likely_lands[deck.start]
    dealt = deal(suspect.shuffler, deck.size, games, stream, hand=deck.hand, lands=lands)
    return describe(deck, deck.start[dealt])


def _dealt_shuffles(deck: DealtDeck, decks: Decks) -> Features:
    return _of_shuffles(Shuffles(deck, count_shuffles(deck, decks, None, picks_watched=0)))


def _of_shuffles(shuffles: Shuffles) -> Features:
    deck = shuffles.deck
    counts = [histogram.moments() for histogram in shuffles.histograms().values()]
    if deck.distinct:
        # Picks among m cards have mean (m - 1) / 2 and variance (m * m - 1) / 12.
        left = np.arange(deck.size, 1, -1)
        means = shuffles.tables["picks"][:, :-1] @ np.arange(deck.size) / shuffles.games
        heights = (means - (left - 1) / 2) / np.sqrt((left**2 - 1) / 12)
        counts.append(_steady(heights.sum(axis=1) / np.sqrt(len(left))))
    return [np.concatenate(counts), _of_places(deck, shuffles.tables["positions"], shuffles.games)]


def _is_square(table: Floats) -> bool:
    """Of every card in every place."""
    return len(table) == table.shape[1] > 2


def _dealt_places(deck: DealtDeck, decks: Decks) -> Features:
    return _dealt_shuffles(deck, decks)[1:]


def _of_places(deck: DealtDeck, table: Floats, games: float) -> Floats:
    """``table`` is [place, name]."""
    # By Hoeffding's formula for sums over a permutation, these are uncorrelated with variance 1.
    by_place, by_name = _waves(np.arange(deck.size)), _waves(deck.start)
    return _steady((by_place.T @ table @ by_name).ravel() * np.sqrt(deck.size - 1) / games)


def _waves(names: NDArray[np.integer]) -> Floats:
    """[name, pattern]: centred orthonormal patterns along a list, which are equal on copies."""
    size, copies = len(names), np.bincount(names)
    waves = np.cos(np.outer(np.arange(size) + 0.5, np.arange(1, _WAVES + 1)) * np.pi / size)
    patterns = np.column_stack([waves, np.eye(size)[:, [0, -1]] - 1 / size])
    by_name = np.array([np.bincount(names, pattern) / copies for pattern in patterns.T]).T
    axes, lengths, _ = np.linalg.svd(by_name * np.sqrt(copies)[:, None], full_matrices=False)
    return axes[:, lengths > 1e-6] / np.sqrt(copies)[:, None]


def _dealt_hands(deck: DealtDeck, decks: Decks) -> Features:
    tally, ones = Tally(), np.ones(len(decks), np.int64)
    records = Records.of_shuffles(deck.marks.lists[0], decks, deck.hand)
    rows = {"files": Coded.repeated("", len(decks)), "lines": ones, "counts": ones}
    games = Games(records=records, whole_decks=True, **rows)  # type: ignore[arg-type]
    for chunk in chunks_of(games, tally.numbers([()])[ones - 1], Settings(), ReadLog(), {}):
        for bet in (EACH_CARD, *SETS_IN_HAND):
            bet.count(chunk, tally)
    return _of_hands(tally, deck, len(decks))


def _of_hands(tally: Tally, deck: DealtDeck | None, games: int) -> Features:
    counts = (bet.histogram(tally) for bet in SETS_IN_HAND)
    blocks = [histogram.moments() if histogram else np.zeros((0, 2)) for histogram in counts]
    if deck:
        held, share = EACH_CARD.events(tally).seen[0, : len(deck.names)], deck.hand / deck.size
        spread = np.sqrt(share * (1 - share) * deck.size / (deck.size - 1))
        blocks.append(_steady(held @ _waves(deck.start) / spread / games))
    return blocks


def _steady(means: Floats) -> Floats:
    """Features whose variance a fault is taken not to change."""
    return np.column_stack([means, np.ones(len(means))])
