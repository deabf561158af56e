"""How a part of the games (a source, a period) may differ from the others.

A tilt multiplies each outcome's chance by exp(shift * z + stretch * z2), where z and z2 are the
outcome and its square made orthonormal under the usual law. So one tilt means the same in every
deck, a small shift moves the mean by that many standard deviations, and a part that only plays
other decks does not differ.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import logsumexp, softmax

from ....core.arrays import Floats, Integers
from ..counts import Counts
from .estimates import NEVER

FEATURES = 2


@dataclass(frozen=True)
class Tilts:
    """The usual law of each set-up, and its features. The set-up is the last axis, for speed."""

    log_laws: Floats  # [outcome, set-up]
    features: Floats  # [feature, outcome, set-up]

    @classmethod
    def around(cls, laws: Floats) -> Self:
        basis = [np.ones(laws.shape)]
        for power in range(1, FEATURES + 1):
            feature = basis[0] * np.arange(laws.shape[1]) ** power
            for earlier in basis:
                feature -= earlier * (laws * earlier * feature).sum(axis=1, keepdims=True)
            size = np.sqrt((laws * feature**2).sum(axis=1, keepdims=True))
            # With two possible outcomes there is no spread to change, and with one, no mean.
            basis.append(np.where(laws > 0, feature, 0) / np.where(size > 1e-9, size, np.inf))
        return cls(np.log(laws.T.clip(NEVER)), np.array(basis[1:]).transpose(0, 2, 1))

    def of(self, setups: Integers) -> "Tilts":
        return Tilts(np.take(self.log_laws, setups, -1), np.take(self.features, setups, -1))

    def logits(self, tilts: Any) -> Any:
        """[outcome, set-up], from an array or a tensor of tilts [set-up, feature]."""
        return (tilts.T[:, None] * self.features).sum(axis=0) + self.log_laws

    def summarise(self, counts: Counts) -> tuple[Floats, Floats]:
        """All that the likelihood needs: games [part, set-up] and sums [part, feature]."""
        games = np.zeros((len(counts.part_starts), self.log_laws.shape[1]))
        games[counts.part, counts.setup] = counts.games.sum(axis=1)
        sums = np.einsum("ro,for->rf", counts.games, self.of(counts.setup).features)
        return games, np.add.reduceat(sums, counts.part_starts)


class Likelihood:
    """Of every part of several splits, relative to the usual law. No part may be empty."""

    def __init__(self, usual: Tilts, games: Floats, sums: Floats) -> None:
        """``games`` is [split, part, set-up] and ``sums`` is [split, part, feature]."""
        self.sums = sums
        flat = games.reshape(-1, games.shape[-1])
        self._owners, setups = np.nonzero(flat)
        self._games = flat[self._owners, setups]
        self._usual = usual.of(setups)
        self._starts = np.searchsorted(self._owners, np.arange(len(flat)))

    def __call__(self, tilts: Floats) -> Floats:
        """Log likelihoods [split, part]."""
        log_norms = logsumexp(self._logits(tilts), axis=0)
        return (tilts * self.sums).sum(axis=-1) - self._by_part(log_norms)

    def derivatives(self, tilts: Floats) -> tuple[Floats, Floats]:
        """The gradient, and the information."""
        laws, features = softmax(self._logits(tilts), axis=0), self._usual.features
        means = (laws * features).sum(axis=1)
        centred = features - means[:, None]
        information = np.einsum("or,for,gor->fgr", laws, centred, centred)
        return self.sums - self._by_part(means), self._by_part(information)

    def _logits(self, tilts: Floats) -> Floats:
        return self._usual.logits(tilts.reshape(-1, FEATURES)[self._owners])

    def _by_part(self, per_game: Floats) -> Floats:
        totals = np.add.reduceat(per_game * self._games, self._starts, axis=-1).T
        return totals.reshape(*self.sums.shape[:2], *totals.shape[1:])
