"""Small changes to a deck: more or fewer lands, and one card for another."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...progress import progress
from ..engine.decks import TIE, Counts, cross
from ..engine.simulation import CLEAR, simulate, simulate_change
from .format import CurveFormat
from .model import CardKind, CurveModel

_LAND_SHARES = (0.25, 0.55)
_LANDS_AROUND = 3
_SWAPS = 5
_SCREENING_GAMES = 50_000
_LAND_GAMES = 200_000
_SWAP_GAMES = 300_000


Mixture = dict[Counts, float]  # decks, with chances that sum to 1


@dataclass(frozen=True)
class Change:
    gain: float
    standard_error: float | None  # None if exact

    @property
    def is_clear(self) -> bool:
        return self.gain > CLEAR * (self.standard_error or 0) + TIE


@dataclass(frozen=True)
class CardSwap:
    cut: CardKind
    added: CardKind
    change: Change


@dataclass(frozen=True)
class Tuning:
    lands: int
    by_lands: dict[int, Change]
    swaps: list[CardSwap]  # the best few that clearly gain, the best first

    @property
    def best_lands(self) -> int:
        """Of those tried. The deck's own number wins a tie."""
        best = max(self.by_lands, key=lambda lands: self.by_lands[lands].gain)
        return best if self.by_lands[best].is_clear else self.lands


def tuned(format: CurveFormat, deck: Counts, *, exact: bool, seed: int) -> Tuning:
    model, format = format.model, replace(format, near=deck)
    lands = sum(deck[card] for card in model.where(lambda kind: kind.land))
    mixtures = dict(_by_lands(model, deck, lands))
    swapped = [other for other in cross(deck, format.limits) if _is_sensible(model, deck, other)]
    if exact:
        decks = [deck, *swapped, *(other for mixture in mixtures.values() for other in mixture)]
        gains = _exact_gains(format, decks)
        by_lands = {
            count: Change(sum(share * gains[other] for other, share in mixture.items()), None)
            for count, mixture in mixtures.items()
        }
        changes = {other: Change(gains[other], None) for other in swapped}
    else:
        with progress("Trying other numbers of lands", len(mixtures)) as advance:
            by_lands = {}
            for count, mixture in mixtures.items():
                by_lands[count] = _simulated_change(format, deck, mixture, _LAND_GAMES, seed + 1)
                advance(1)
        changes = _simulated_swaps(format, deck, swapped, seed)
    ranked = sorted(changes, key=lambda other: -round(changes[other].gain, 9))
    swaps = [CardSwap(*_exchange(model, deck, other), changes[other]) for other in ranked]
    return Tuning(lands, by_lands, [swap for swap in swaps if swap.change.is_clear][:_SWAPS])


def _exchange(model: CurveModel, deck: Counts, other: Counts) -> tuple[CardKind, CardKind]:
    """The kind cut and the kind added."""
    more = np.subtract(other, deck)
    return model.listed[more.argmin()], model.listed[more.argmax()]


def _is_sensible(model: CurveModel, deck: Counts, other: Counts) -> bool:
    """A second Mana Crypt cannot be had, and nobody asks for a tapped land or a blank."""
    _, added = _exchange(model, deck, other)
    return added.is_ramp or added.worth > 0 or (added.land and not added.tapped)


def _by_lands(model: CurveModel, deck: Counts, lands: int) -> Iterator[tuple[int, Mixture]]:
    """Untapped lands come and go first, and the spells keep their proportions."""
    places = model.where(lambda kind: kind.land)[::-1]
    spells, size = np.array(deck), sum(deck)
    spells[places] = 0
    low, high = (round(share * model.deck_size) for share in _LAND_SHARES)
    fewest, most = min(low, lands - _LANDS_AROUND), max(high, lands + _LANDS_AROUND)
    for count in range(max(fewest, 0), min(most, size) + 1) if spells.any() else [lands]:
        tapped = min(lands - deck[model.land], count)
        mixture: Mixture = {}
        for scaled, share in _roundings(spells.tolist(), size - count):
            for place, copies in zip(places, (count - tapped, tapped), strict=False):
                scaled[place] = copies
            mixture[tuple(scaled)] = share
        yield count, mixture


def _roundings(counts: Sequence[int], total: int) -> Iterator[tuple[list[int], float]]:
    """Whole counts with this total, whose weighted mean is in exact proportion to the given ones.

    One rounding would favour whichever spell it kept, by more than a land is worth. This is
    systematic sampling, with every offset that gives other counts.
    """
    own = max(sum(counts), 1)
    ends = np.cumsum([0, *counts]) * total
    offsets = sorted({*(-ends % own).tolist(), own})
    for offset, later in pairwise(offsets):
        yield np.diff((ends + offset) // own).tolist(), (later - offset) / own


def _exact_gains(format: CurveFormat, decks: Sequence[Counts]) -> dict[Counts, float]:
    """Over the first deck."""
    values, distinct = {}, list(dict.fromkeys(decks))
    with progress("Valuing nearby decks", len(distinct)) as advance:
        for deck, value in zip(distinct, format.values(distinct), strict=True):
            values[deck] = value
            advance(1)
    return {deck: value - values[decks[0]] for deck, value in values.items()}


def _simulated_change(
    format: CurveFormat, deck: Counts, mixture: Mixture, games: int, seed: int
) -> Change:
    """Each deck of the mixture has a seed of its own, so that the variances add."""
    gain = variance = 0.0
    for number, (other, share) in enumerate(mixture.items()):
        if other != deck:
            part = simulate_change(format, deck, other, math.ceil(share * games), seed + number)
            gain += share * part.value
            variance += (share * part.standard_error) ** 2
    return Change(gain, math.sqrt(variance))


def _simulated_swaps(
    format: CurveFormat, deck: Counts, swapped: Sequence[Counts], seed: int
) -> dict[Counts, Change]:
    """The leaders of a short trial were picked for their luck too, so they play new games."""
    trial, finalists = {}, min(2 * _SWAPS, len(swapped))
    with progress("Trying one-card swaps", len(swapped) + finalists) as advance:
        for other in swapped:
            trial[other] = simulate(format, other, _SCREENING_GAMES, seed).value
            advance(1)
        changes = {}
        for other in sorted(swapped, key=lambda other: -trial[other])[:finalists]:
            changes[other] = _simulated_change(format, deck, {other: 1}, _SWAP_GAMES, seed + 1)
            advance(1)
    return changes
