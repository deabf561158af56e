"""Published tallies against their fair chances: places in a deck, or any listed outcomes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import gammaln, logsumexp, xlogy

from ...core.arrays import Floats, Mask
from ...core.rows import Listing
from ...core.tally import Tally
from ...evidence.alternatives import SIZES, log_odds_steps, mix, shifted
from ...evidence.bounds import Events
from ...evidence.dirichlet import log_rising
from ...evidence.factors import log_mean
from ...evidence.histogram import Histogram
from .finding import Departure, Finding, Sign, Test, all_of, found

_HALVINGS = 100


@dataclass(frozen=True)
class Tallied:
    """``seen`` is [group, card, outcome]. Outcomes that are not places have one row for a card."""

    listing: Listing
    seen: Floats

    @cached_property
    def games(self) -> Floats:
        return self.seen[:, 0].sum(axis=1)

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        return np.array(self.listing.low), np.array(self.listing.high)

    @cached_property
    def fair(self) -> Floats:
        """[group, card, outcome]: the chances within the limits that suit the games best."""
        return _likeliest(self.seen, *self.limits)

    @property
    def deviations(self) -> Floats:
        """In standard deviations, from the fair counts."""
        expected = self.fair * self.games[:, None, None]
        return (self.seen - expected) / np.sqrt(np.maximum(expected * (1 - self.fair), 1e-12))

    def finding(self, typos: float) -> Finding:
        """The rows share their shuffles, so their factors are averaged, and never multiplied."""
        bets = [self._one_outcome(typos)] + ([] if typos else [self._any_other()])
        if self.listing.cards:
            laws, rows = np.log(self.listing.low), self.seen.reshape(-1, self.seen.shape[-1])
            places = replace(Histogram.of_table(rows, laws, apart=True), typos=typos)
            bets.append(shifted(places).reshape(bets[0].shape))
        pooled = replace(self, seen=self.seen.sum(axis=0, keepdims=True))
        _, card, outcome = np.unravel_index(np.abs(pooled.deviations).argmax(), pooled.seen.shape)
        about = {"outcome": self.listing.names[outcome], "card": (*self.listing.cards, None)[card]}
        share = pooled.seen[0, card, outcome] / pooled.games[0]
        departure = Departure(Sign.LISTED, share, pooled.fair[0, card, outcome], about)
        test = Test.POSITIONS if self.listing.cards else Test.LISTED
        return found(test, log_mean(mix(*bets), axis=1), departure, self.games > 0)

    def events(self) -> Events:
        """The error is taken from the end of each interval that is furthest from the games."""
        (low, high), seen, games = self.limits, self.seen[:, 0], self.games[:, None]
        furthest = np.where(seen > games * (low + high) / 2, low, high)
        return Events(games + 0 * seen, seen, games * furthest)

    def _one_outcome(self, typos: float) -> Floats:
        """Each bet is against the end of the interval that is hardest on it."""
        low, high = (limit[:, None] * (1 - typos) for limit in self.limits)
        steps = log_odds_steps(np.mean(self.limits, axis=0))
        seen, games = self.seen[..., None], self.games[:, None, None, None]
        higher = steps * seen - games * np.log1p((high + typos) * np.expm1(steps))
        lower = -steps * seen - games * np.log1p(low * np.expm1(-steps))
        return logsumexp([higher, lower], axis=(0, 3)) - np.log(2 * len(steps))

    def _any_other(self) -> Floats:
        """A Dirichlet prior, over the likeliest of the fair laws (Wasserman and others 2020)."""
        middle = np.maximum(np.mean(self.limits, axis=0), 1e-250)
        middle /= middle.sum()
        trust, games = 1 / (middle @ middle) / SIZES**2, self.games[:, None, None]
        gains = log_rising(np.outer(middle, trust), self.seen[..., None], gammaln).sum(axis=2)
        suited = (xlogy(self.seen, self.fair) - self.seen * np.log(middle)).sum(axis=2)
        return gains - log_rising(trust, games, gammaln) - suited[..., None]


def tallied_in(tally: Tally) -> list[Tallied]:
    return [
        Tallied(v, 1.0 * tally.sums(v))
        for v in tally.views
        if isinstance(v, Listing) and tally.sums(v).any()
    ]


def tallied_findings(tally: Tally, typos: float) -> list[Finding]:
    findings = [each.finding(typos) for each in tallied_in(tally)]
    tests = dict.fromkeys(finding.name for finding in findings)
    joined = (all_of([each for each in findings if each.name == test]) for test in tests)
    return [replace(finding, weight=finding.ran) for finding in joined]


def with_places(tally: Tally) -> Mask:
    """A mere cut of the deck passes any test of places."""
    games = [each.games for each in tallied_in(tally) if each.listing.cards]
    return sum(games, np.zeros(len(tally.groups))) > 0


def _likeliest(seen: Floats, low: Floats, high: Floats) -> Floats:
    """Each chance is in proportion to its count, as far as its limits allow."""
    if (low == high).all():
        return low + 0 * seen
    small, large = (np.full((*seen.shape[:-1], 1), end) for end in (-80.0, 80.0))
    counts = seen + 1e-12  # what was never seen takes up any chance that is left
    for _ in range(_HALVINGS):
        middle = (small + large) / 2
        short = np.clip(counts * np.exp(middle), low, high).sum(axis=-1, keepdims=True) < 1
        small, large = np.where(short, middle, small), np.where(short, large, middle)
    return np.clip(counts * np.exp(large), low, high)
