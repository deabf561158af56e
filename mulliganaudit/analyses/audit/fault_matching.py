"""Which known fault deals like the data: simulate each on the user's deck, and compare features.

A feature is an average over games, scaled so that a fair shuffle gives mean 0 and variance 1. A
fault is named only if the data leans clearly its way, and it leaves little else unexplained.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...core.deck import Deck
from ...core.marked_deck import MarkedDeck
from ...core.tally import EVERYONE, Tally
from ...jit import new_stream
from ...models.shuffles.faults import FAULTS, Shuffler, deal
from ...models.shuffles.swaps import Decks
from .finding import Test
from .hands import MARKED_SETS, Hands, count_hands
from .seen import Seen
from .tallied import tallied_in
from .views import View
from .whole_decks.orders import Orders, count_orders
from .whole_decks.shuffles import WholeDecks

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
    marked: MarkedDeck


@dataclass(frozen=True)
class Matching:
    observed: Features
    games: float
    suspects: list[_Suspect]
    describe: Callable[[MarkedDeck, Decks], Features]

    @classmethod
    def of(cls, seen: Seen, worth: float) -> "Matching | None":
        """``worth`` is how many independent games each game counts for."""
        hands = seen.hands
        if seen.shuffles:
            most = max(seen.whole_decks, key=lambda shuffles: shuffles.games)
            return cls(_of_shuffles(most), worth * most.games, _all(most.marked), _dealt_shuffles)
        if tables := [each for each in tallied_in(seen.tally) if _is_square(each.seen[0])]:
            table = max(tables, key=lambda each: each.games[0]).seen[0]
            marked = MarkedDeck(Deck(tuple(map(str, range(len(table))))), len(table) // 2)
            features = [_of_places(marked, table.T, table[0].sum())]
            return cls(features, table[0].sum(), _all(marked), _dealt_places)
        if usual := next((deck for deck, _ in hands.decks.most_common() if deck), None):
            return cls(_of_hands(hands), worth * hands.decks.total(), _all(usual), _dealt_hands)
        if Test.HAND not in hands.counts:
            return None
        # Counts alone could pass for many faults, so only the usual one is tried, with the marked
        # cards at either end of the list.
        games = seen.tally[Test.HAND].pooled()
        deck, hand, lands, *_ = max(games, key=games.__getitem__).statistic._trial()
        decks = [MarkedDeck(order, hand, lands) for order in (deck, Deck(deck.cards[::-1]))]
        naive = FAULTS["naive-swap"].variants[0]
        suspects = [_Suspect("naive-swap", naive, each) for each in decks]
        return cls(_of_hands(hands), sum(games.values()), suspects, _dealt_hands)

    def looks_fair(self) -> bool:
        return self._explains(
            [np.tile([0.0, 1.0], (len(block), 1)) for block in self.observed], np.inf
        )

    def best_fit(self, seed: int) -> str | None:
        suspects = self.suspects
        for planned in _ROUNDS:
            games = min(planned, _MOST_WORK // suspects[0].marked.size ** 2)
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


def _all(marked: MarkedDeck) -> list[_Suspect]:
    return [
        _Suspect(name, shuffler, marked)
        for name, fault in FAULTS.items()
        if not fault.by_seed
        for shuffler in fault.variants
    ]


@lru_cache(maxsize=2**9)
def _simulated(
    suspect: _Suspect, games: int, seed: int, describe: Callable[[MarkedDeck, Decks], Features]
) -> Features:
    marked, stream = suspect.marked, new_stream(seed, games)
    lands = marked.likely_lands[marked.start]
    dealt = deal(suspect.shuffler, marked.size, games, stream, hand=marked.hand, lands=lands)
    return describe(marked, marked.start[dealt])


def _dealt_shuffles(marked: MarkedDeck, decks: Decks) -> Features:
    tables = count_orders(marked, Orders.of(marked, decks))
    return _of_shuffles(WholeDecks(marked, len(decks), tables))


def _of_shuffles(shuffles: WholeDecks) -> Features:
    marked = shuffles.marked
    counts = [histogram.moments() for histogram in shuffles.histograms().values()]
    if marked.distinct:
        # Picks among m cards have mean (m - 1) / 2 and variance (m * m - 1) / 12.
        left = np.arange(marked.size, 1, -1)
        means = shuffles.tables[Test.PICKS][:, :-1] @ np.arange(marked.size) / shuffles.games
        heights = (means - (left - 1) / 2) / np.sqrt((left**2 - 1) / 12)
        counts.append(_steady(heights.sum(axis=1) / np.sqrt(len(left))))
    places = _of_places(marked, shuffles.tables[Test.POSITIONS], shuffles.games)
    return [np.concatenate(counts), places]


def _is_square(table: Floats) -> bool:
    """Of every card in every place."""
    return len(table) == table.shape[1] > 2


def _dealt_places(marked: MarkedDeck, decks: Decks) -> Features:
    return _dealt_shuffles(marked, decks)[1:]


def _of_places(marked: MarkedDeck, table: Floats, games: float) -> Floats:
    """``table`` is [place, name]."""
    # By Hoeffding's formula for sums over a permutation, these are uncorrelated with variance 1.
    by_place, by_name = _waves(np.arange(marked.size)), _waves(marked.start)
    return _steady((by_place.T @ table @ by_name).ravel() * np.sqrt(marked.size - 1) / games)


def _waves(names: NDArray[np.integer]) -> Floats:
    """[name, pattern]: centred orthonormal patterns along a list, which are equal on copies."""
    size, copies = len(names), np.bincount(names)
    waves = np.cos(np.outer(np.arange(size) + 0.5, np.arange(1, _WAVES + 1)) * np.pi / size)
    patterns = np.column_stack([waves, np.eye(size)[:, [0, -1]] - 1 / size])
    by_name = np.array([np.bincount(names, pattern) / copies for pattern in patterns.T]).T
    axes, lengths, _ = np.linalg.svd(by_name * np.sqrt(copies)[:, None], full_matrices=False)
    return axes[:, lengths > 1e-6] / np.sqrt(copies)[:, None]


def _dealt_hands(marked: MarkedDeck, decks: Decks) -> Features:
    tally, first = Tally({EVERYONE: 0}), np.zeros(len(decks), np.int64)
    count_hands(tally, marked.marks, first, decks[:, : marked.hand], first + 1, first)
    tally.add(View.DECKS, [marked], first, 1, 0)
    return _of_hands(Hands(tally))


def _of_hands(hands: Hands) -> Features:
    counts = map(hands.counts.get, MARKED_SETS)
    blocks = [histogram.moments() if histogram else np.zeros((0, 2)) for histogram in counts]
    if marked := hands.only_deck:
        held, games = hands.cards.seen[0, : len(marked.names)], hands.decks.total()
        share = marked.hand / marked.size
        spread = np.sqrt(share * (1 - share) * marked.size / (marked.size - 1))
        blocks.append(_steady(held @ _waves(marked.start) / spread / games))
    return blocks


def _steady(means: Floats) -> Floats:
    """Features whose variance a fault is taken not to change."""
    return np.column_stack([means, np.ones(len(means))])
