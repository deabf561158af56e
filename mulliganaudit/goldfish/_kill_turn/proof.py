"""The proof of the best deck: sieve all decks with ever later horizons, then value those left."""

from collections.abc import Callable
from itertools import chain

import numpy as np

from ..._limits import MAX_DECKS_SIEVED, MAX_DECKS_VALUED
from ..._progress import progress
from .._decks import all_decks, count_decks
from .._format import Limits, OutOfReach
from .._ranking import Counts, Ranking
from .bounds import Decks, Sieve
from .deals import Floats
from .exact import PRINTED
from .policy import NOT_WON

_SAMPLE = 500  # decks that find the first horizon worth a pass over all decks
_USEFUL_GAIN = 0.3  # turns by which the best bound must beat its horizon
_FEW = 6  # decks: to value so many costs about as much as one more horizon


def prove(sieve: Sieve, value: Callable[[Counts], float], limits: Limits, ranking: Ranking) -> None:
    if (legal := count_decks(limits)) > MAX_DECKS_SIEVED:
        raise OutOfReach(
            f"A proof covers at most {MAX_DECKS_SIEVED:,} decks, and there are {legal:,}; "
            "limits on the counts would leave fewer."
        )
    counts = np.fromiter(chain.from_iterable(all_decks(limits)), np.uint8)
    left = _Contenders(counts.reshape(legal, -1), value, ranking)
    try:
        horizon = _first_horizon(sieve, left) if legal > _FEW else NOT_WON
        while len(left.decks) > _FEW and horizon <= NOT_WON:
            task = f"Bounding {len(left.decks):,} decks by turn {horizon}"
            with progress(task, len(left.decks)) as advance:
                left.bounds = sieve.bounds(left.decks, horizon, advance)
            left.value_best(ranking.places if len(ranking.best) < ranking.places else 1)
            horizon += 1
    except OutOfReach:
        if len(left.decks) > MAX_DECKS_VALUED:
            raise
    if len(left.decks) > MAX_DECKS_VALUED:
        raise OutOfReach(f"No bound tells {len(left.decks):,} of the decks from the best.")
    with progress("Valuing the decks that no bound excludes", before := len(left.decks)) as advance:
        while len(left.decks):
            left.value_best(1)
            advance(before - (before := len(left.decks)))


class _Contenders:
    """The decks that are neither valued nor excluded yet."""

    def __init__(self, decks: Decks, value: Callable[[Counts], float], ranking: Ranking) -> None:
        self.decks = decks
        self.bounds: Floats = np.zeros(len(decks))
        self._value, self._ranking = value, ranking

    def offer(self, counts: Decks) -> None:
        deck = tuple(counts.tolist())
        self._ranking.offer(deck, self._value(deck))

    def value_best(self, count: int) -> None:
        """Value the decks with the lowest bounds, and drop all that the ranking then excludes."""
        best = np.argsort(self.bounds, kind="stable")[:count]
        for counts in self.decks[best]:
            self.offer(counts)
        stays = self.bounds <= self._ranking.cutoff + PRINTED  # a value may be that much too low
        stays[best] = False
        self._ranking.covered += int(np.count_nonzero(~stays))
        self.decks, self.bounds = self.decks[stays], self.bounds[stays]


def _first_horizon(sieve: Sieve, left: _Contenders) -> int:
    """The first that some decks beat. One of them is valued, so that Ctrl-C has an answer."""
    sample = left.decks[np.random.default_rng(0).integers(len(left.decks), size=_SAMPLE)]
    with progress("Looking for the fastest wins, turn") as advance:
        for horizon in range(2, NOT_WON):
            bounds = sieve.bounds(sample, horizon, lambda decks: None)
            advance(1)
            if bounds.min() <= horizon - _USEFUL_GAIN:
                left.offer(sample[bounds.argmin()])
                return horizon
    return NOT_WON
