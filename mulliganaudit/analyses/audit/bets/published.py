"""Published tallies against their fair chances: places in a deck, or any listed outcomes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....core.arrays import Floats
from ....core.games import Listing
from ....core.tally import Tally
from ....errors import quoted
from ....evidence.alternatives import SIZES, log_odds_steps, mix, shifted
from ....evidence.bounds import Events
from ....evidence.dirichlet import log_rising
from ....evidence.factors import log_mean, log_sum
from ....evidence.histogram import Histogram
from ..coverage import Shows, Stage
from ..settings import Settings
from .bet import Bet, Bounded, Effect, Finding, all_of, how_often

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
        return Finding(log_mean(mix(*bets), axis=1), self._effect, self.games > 0)

    def _effect(self) -> Effect:
        _, card, at = np.unravel_index(np.abs(self.deviations).argmax(), self.seen.shape)
        name, cards = self.listing.names[at], self.listing.cards
        often = how_often(self.seen[0, card, at] / self.games[0], self.fair[0, card, at])
        if not cards:
            return Effect(f"The outcome {quoted(name)} comes {often}")
        which = f"Card {quoted(cards[card])}" if cards[card] else "The card"
        return Effect(f"{which} is {'on top' if name == 'place 1' else f'in {name}'} {often}")

    def events(self) -> Events:
        """The error is taken from the end of each interval that is furthest from the games."""
        (low, high), seen, games = self.limits, self.seen[:, 0], self.games[:, None]
        furthest = np.where(seen > games * (low + high) / 2, low, high)
        return Events(np.broadcast_to(games, seen.shape), seen, games * furthest)

    def _one_outcome(self, typos: float) -> Floats:
        """Each bet is against the end of the interval that is hardest on it."""
        low, high = (limit[:, None] * (1 - typos) for limit in self.limits)
        steps = log_odds_steps(np.mean(self.limits, axis=0))
        seen, games = self.seen[..., None], self.games[:, None, None, None]
        higher = steps * seen - games * np.log1p((high + typos) * np.expm1(steps))
        lower = -steps * seen - games * np.log1p(low * np.expm1(-steps))
        return log_sum(np.array([higher, lower]), (0, 3)) - np.log(2 * len(steps))

    def _any_other(self) -> Floats:
        """A Dirichlet prior, over the likeliest of the fair laws (Wasserman and others 2020)."""
        middle = np.maximum(np.mean(self.limits, axis=0), 1e-250)
        middle /= middle.sum()
        trust, games = 1 / (middle @ middle) / SIZES**2, self.games[:, None, None]
        gains = log_rising(np.outer(middle, trust), self.seen[..., None]).sum(axis=2)
        suited = (self.seen * np.log(np.maximum(self.fair, 1e-300) / middle)).sum(axis=2)
        return gains - log_rising(trust, games) - suited[..., None]


def tallied_in(tally: Tally) -> list[Tallied]:
    return [
        Tallied(v, 1.0 * tally.sums(v))
        for v in tally.views
        if isinstance(v, Listing) and tally.sums(v).any()
    ]


def _likeliest(seen: Floats, low: Floats, high: Floats) -> Floats:
    """Each chance is in proportion to its count, as far as its limits allow."""
    if (low == high).all():
        return np.broadcast_to(low, seen.shape)
    small, large = (np.full((*seen.shape[:-1], 1), end) for end in (-80.0, 80.0))
    counts = seen + 1e-12  # what was never seen takes up any chance that is left
    for _ in range(_HALVINGS):
        middle = (small + large) / 2
        short = np.clip(counts * np.exp(middle), low, high).sum(axis=-1, keepdims=True) < 1
        small, large = np.where(short, middle, small), np.where(short, large, middle)
    return np.clip(counts * np.exp(large), low, high)


@dataclass(eq=False)
class _Published(Bet):
    of_places: bool

    def _tallies(self, tally: Tally) -> list[Tallied]:
        return [each for each in tallied_in(tally) if bool(each.listing.cards) == self.of_places]

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        return all_of([each.finding(settings.error_rate) for each in self._tallies(tally)])

    def bounded(self, tally: Tally, settings: Settings) -> list[Bounded]:
        tallies = [] if self.of_places else self._tallies(tally)
        return [Bounded(self.stage, each.events()) for each in tallies]


BETS = [
    _Published("card by position", Stage.HAND, {Shows.OWN: 1}, of_places=True),
    _Published("listed outcomes", Stage.HAND, {Shows.OWN: 1}, of_places=False),
]
