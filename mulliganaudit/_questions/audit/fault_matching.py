"""Which known fault deals like the data: simulate each on the user's deck, and compare features.

A feature is an average over games, scaled so that a fair shuffle gives mean 0 and variance 1. A
fault is named only if the data leans clearly its way, and it leaves little else unexplained.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..._core.deck import Deck
from ..._evidence.alternatives import Floats
from ..._jit import new_stream
from ..._models.shuffles.faults import FAULTS, Shuffler, deal
from ..._models.shuffles.swaps import Decks
from .finding import Test
from .hands import HandTally
from .marked_deck import Layout
from .tally import Tally
from .whole_decks.orders import Orders, count_orders
from .whole_decks.shuffles import ShuffleTally

Features = list[Floats]  # blocks of rows of (mean, variance); each block must fit by itself

_ROUNDS = (500, 6_000, 60_000)  # games simulated; each round drops the faults that cannot fit
_MOST_WORK = 250_000_000  # games of a round times the deck size squared, as some sorts cost
_WAVES = 8  # smooth patterns along the list, and along the deck
_LEAST_VARIANCE = 0.25
_UNEXPLAINED = 0.1  # the share of the departure from fair that a fault may leave
_CLEAR_LEAN = 4.5  # standard errors
_RARE_PENALTY = 8.0  # in chi-square, for a fault that programs seldom have
_RARE = ("short-range", "partial-shuffle", "modulo-bias", "rounding-bias")
_BY_SEED = ("repeated-seed", "adjacent-seeds")  # each single deal of these is fair


@dataclass(frozen=True)
class _Suspect:
    fault: str
    shuffler: Shuffler
    layout: Layout


@dataclass(frozen=True)
class Lineup:
    observed: Features
    games: float
    suspects: list[_Suspect]
    describe: Callable[[Layout, Decks], Features]

    @classmethod
    def of(cls, tally: Tally, worth: float) -> "Lineup | None":
        """``worth`` is how many independent games each game counts for."""
        hands = tally.first_hands
        if tally.shuffles:
            most = max(tally.shuffles.values(), key=lambda shuffles: shuffles.games)
            return cls(_of_shuffles(most), worth * most.games, _all(most.layout), _dealt_shuffles)
        if hands.layouts:
            layout, games = hands.layouts.most_common(1)[0][0], hands.layouts.total()
            return cls(_of_hands(hands), worth * games, _all(layout), _dealt_hands)
        if Test.HAND not in hands.counts:
            return None
        # Counts alone could pass for many faults, so only the usual one is tried, with the marked
        # cards at either end of the list.
        histogram = hands.counts[Test.HAND].histogram()
        size, marked, hand, _ = hands.counts[Test.HAND].games.most_common(1)[0][0]
        cards = ("marked",) * marked + ("other",) * (size - marked)
        layouts = [
            Layout(Deck(order), hand, frozenset(["marked"])) for order in (cards, cards[::-1])
        ]
        suspects = [
            _Suspect("naive-swap", FAULTS["naive-swap"].variants[0], each) for each in layouts
        ]
        return cls(_of_hands(hands), histogram.games, suspects, _dealt_hands)

    def looks_fair(self) -> bool:
        return self._explains(
            [np.tile([0.0, 1.0], (len(block), 1)) for block in self.observed], np.inf
        )

    def best_fit(self, seed: int) -> str | None:
        suspects = self.suspects
        for planned in _ROUNDS:
            games = min(planned, _MOST_WORK // suspects[0].layout.size ** 2)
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
        prior = 2 * np.log(len(FAULTS[fault].variants)) + _RARE_PENALTY * (fault in _RARE)
        return float(misfit.sum() + prior)


def _all(layout: Layout) -> list[_Suspect]:
    return [
        _Suspect(name, shuffler, layout)
        for name, fault in FAULTS.items()
        if name not in _BY_SEED
        for shuffler in fault.variants
    ]


@lru_cache(maxsize=2**9)
def _simulated(
    suspect: _Suspect, games: int, seed: int, describe: Callable[[Layout, Decks], Features]
) -> Features:
    layout, stream = suspect.layout, new_stream(seed, games)
    lands = layout.likely_lands[layout.start]
    dealt = deal(suspect.shuffler, layout.size, games, stream, hand=layout.hand, lands=lands)
    return describe(layout, layout.start[dealt])


def _dealt_shuffles(layout: Layout, decks: Decks) -> Features:
    tables = count_orders(layout, Orders.of(layout, decks))
    return _of_shuffles(ShuffleTally(layout, len(decks), tables))


def _of_shuffles(tally: ShuffleTally) -> Features:
    layout = tally.layout
    counts = [histogram.moments() for histogram in tally.histograms().values()]
    if layout.distinct:
        # Picks among m cards have mean (m - 1) / 2 and variance (m * m - 1) / 12.
        left = np.arange(layout.size, 1, -1)
        means = tally.tables[Test.PICKS][:, :-1] @ np.arange(layout.size) / tally.games
        heights = (means - (left - 1) / 2) / np.sqrt((left**2 - 1) / 12)
        counts.append(_steady(heights.sum(axis=1) / np.sqrt(len(left))))
    # By Hoeffding's formula for sums over a permutation, these are uncorrelated with variance 1.
    by_place, by_name = _waves(np.arange(layout.size)), _waves(layout.start)
    places = by_place.T @ tally.tables[Test.POSITIONS] @ by_name * np.sqrt(layout.size - 1)
    return [np.concatenate(counts), _steady(places.ravel() / tally.games)]


def _waves(names: NDArray[np.integer]) -> Floats:
    """[name, pattern]: centred orthonormal patterns along a list, which are equal on copies."""
    size, copies = len(names), np.bincount(names)
    waves = np.cos(np.outer(np.arange(size) + 0.5, np.arange(1, _WAVES + 1)) * np.pi / size)
    patterns = np.column_stack([waves, np.eye(size)[:, [0, -1]] - 1 / size])
    by_name = np.array([np.bincount(names, pattern) / copies for pattern in patterns.T]).T
    axes, lengths, _ = np.linalg.svd(by_name * np.sqrt(copies)[:, None], full_matrices=False)
    return axes[:, lengths > 1e-6] / np.sqrt(copies)[:, None]


def _dealt_hands(layout: Layout, decks: Decks) -> Features:
    hands = HandTally()
    hands.add_hands(layout, decks[:, : layout.hand], np.ones(len(decks), int))
    return _of_hands(hands)


def _of_hands(hands: HandTally) -> Features:
    tests = (Test.HAND, Test.LIKELY_LANDS, Test.LIST_START, Test.LIST_END)
    blocks = [
        hands.counts[test].histogram().moments() if test in hands.counts else np.zeros((0, 2))
        for test in tests
    ]
    if len(hands.layouts) == 1:
        ((layout, games),) = hands.layouts.items()
        share = layout.hand / layout.size
        spread = np.sqrt(share * (1 - share) * layout.size / (layout.size - 1))
        blocks.append(_steady(hands.cards.seen @ _waves(layout.start) / spread / games))
    return blocks


def _steady(means: Floats) -> Floats:
    """Features whose variance a fault is taken not to change."""
    return np.column_stack([means, np.ones(len(means))])
