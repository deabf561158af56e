"""Deals that come again: the mark of a generator that starts from the same seed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Integers, totals
from ...core.deck import Deck
from ...core.records import NO_CARD, each_card, size_of
from ...evidence.alternatives import from_a_pool
from .finding import Departure, Finding, Sign, Test, found, no_data

Prints = NDArray[np.uint64]

MIXER = np.uint64(0x9E3779B97F4A7C15)
_FALSE_MATCH = 2.0**-64  # the chance that two different deals share a fingerprint
_SMALL_POOL = 1 / 50  # of all deals; a shuffler that makes more is biased in some other way
_CLEAR_LEAD = 3  # times the log Bayes factor of any other test


class Batch(NamedTuple):
    """For each deal: 64 bits that stand for it and for its deck, its fair chance and its group.

    All but the first may be one value for all.
    """

    prints: Prints
    deck: Any
    chance: Any
    group: Any


def name_prints(decks: Sequence[Deck], names: int) -> Prints:
    """[deck, name]: random bits, the same in every process and unrelated between decks."""
    texts = ("\0".join(deck.cards).encode(errors="replace") for deck in decks)
    seeds = b"".join(hashlib.blake2b(text, digest_size=8).digest() for text in texts)
    # SplitMix64 from each deck's hash, for all decks at once.
    bits = np.frombuffer(seeds, "<u8")[:, None] + np.arange(names, dtype=np.uint64) * MIXER
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(multiplier)
    return bits ^ bits >> np.uint64(31)


def hand_chances(copies: Integers, hands: Integers) -> Floats:
    """The fair chance of each hand, in any order. ``copies`` is [game, name]."""
    hands, size = np.sort(hands, axis=1)[:, ::-1], copies.sum(axis=1)
    chances, held, in_deck = np.ones(len(hands)), np.zeros(len(hands)), each_card(copies, hands)
    for place, card in enumerate(hands.T):
        held = (held + 1) * (card == hands[:, place - 1]) if place else held
        chance = (in_deck[:, place] - held) / np.maximum(size - place, 1) * (place + 1) / (held + 1)
        chances *= np.where(card == NO_CARD, 1, chance)
    return chances


def hands_as_deals(prints: Prints, copies: Integers, hands: Integers, group: Integers) -> Batch:
    """``prints`` and ``copies`` are [game, name]. A hand of another size is of another deck."""
    cards: Any = each_card(prints, hands) * (hands != NO_CARD)
    deck = prints[:, 0] + size_of(hands).astype(np.uint64)
    return Batch(cards.sum(axis=1), deck, hand_chances(copies, hands), group)


@dataclass
class Deals:
    what: str
    batches: list[Batch] = field(default_factory=list)

    def merge(self, other: Self, rows: Integers) -> None:
        """``rows`` holds the group here for each of the other's."""
        for batch in other.batches:
            self.batches.append(batch._replace(group=rows[batch.group] if rows.any() else 0))

    def of_group(self, row: int) -> "Deals":
        own = slice(*np.searchsorted(self._all.group, [row, row + 1]))
        prints, deck, chance, _ = (column[own] for column in self._all)
        return Deals(self.what, [Batch(prints, deck, chance, 0)] if len(prints) else [])

    def finding(self, groups: int) -> Finding:
        if not len(self):
            return no_data(Test.REPEATED, groups)
        (deal, times), (deck, games) = self._again(self._all.prints), self._again(self._all.deck)
        chances, group = self._all.chance[deal] + _FALSE_MATCH, self._all.group
        logs = totals(group[deal], groups, from_a_pool(times, chances))
        logs -= totals(group[deck], groups, from_a_pool(games, 1.0))
        from_pool = len(times) and np.mean(chances) * self.worth * len(self) < _SMALL_POOL
        about = {"again": int(np.sum(times - 1)), "games": len(self), "what": self.what}
        departure = Departure(Sign.SAME_DEALS, 0, 0, about, "repeated-seed" if from_pool else None)
        return found(Test.REPEATED, logs, departure, np.bincount(group, minlength=groups) > 0)

    def __len__(self) -> int:
        return sum(len(batch.prints) for batch in self.batches)

    @property
    def worth(self) -> float:
        """Of each deal, in independent ones (from Kish's effective size)."""
        times = self._again(self._all.prints)[1]
        return len(self) / (len(self) + float(np.sum(times * (times - 1.0))))

    @cached_property
    def _all(self) -> Batch:
        """In order of group. No deal may be added afterwards."""
        none = Batch(np.zeros(0, np.uint64), np.uint64(0), 0.0, 0)
        columns = zip(*(np.broadcast_arrays(*b) for b in (none, *self.batches)), strict=True)
        every = Batch(*map(np.concatenate, columns))
        order = np.argsort(every.group, kind="stable") if every.group.any() else slice(None)
        return Batch(*(column[order] for column in every))

    def _again(self, prints: Prints) -> tuple[Integers, Integers]:
        """Of each print that comes more than once within a group: one place, and how often."""
        keys = prints + self._all.group.astype(np.uint64) * MIXER
        in_order = np.sort(keys)  # far quicker than finding places, and usually enough
        if np.all(in_order[1:] != in_order[:-1]):
            return np.zeros(0, np.int64), np.zeros(0, np.int64)
        if in_order[0] == in_order[-1]:  # the decks, where there is only one
            return np.array([0]), np.array([len(keys)])
        _, first, times = np.unique(keys, return_index=True, return_counts=True)
        return first[times > 1], times[times > 1]


def blaming_the_seed(again: Finding, others: list[Finding]) -> Finding:
    """Hands are so few that even a small pool of seeds deals a good share of them.

    It shows instead by repeats that far outweigh all else: a biased deal fails other tests too.
    """
    rival = max((other.log_factor for other in others), default=0.0)
    leads = again.log_factor > _CLEAR_LEAD * max(rival, 1.0)
    return again.suspecting("repeated-seed") if leads else again
