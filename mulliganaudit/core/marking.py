"""Sets of cards that are marked before the deal, for many decks at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Self

import numpy as np

from .arrays import Integers, Mask
from .deck import Deck
from .records import by_name

MARKED_SHARE = 0.4  # the usual share of lands
# The most copies of a scarce name. Commoner ones, such as basic lands, would drown these out.
PLAYSET = 4

_BASIC_LAND = re.compile(r"(snow-covered )?(plains|island|swamp|mountain|forest|wastes)")


@lru_cache(maxsize=2**16)
def is_basic_land(name: str) -> bool:
    return bool(_BASIC_LAND.fullmatch(name.strip().casefold()))


def leading(copies: Integers) -> Mask:
    """The first 40% of each list, as nearly as can be without telling copies apart."""
    running = np.cumsum(copies, axis=-1)
    last = np.argmin(np.abs(running - MARKED_SHARE * running[..., -1:]), axis=-1)
    return np.arange(copies.shape[-1]) <= last[..., None]


@dataclass(frozen=True)
class Marks:
    """Each set is [deck, name], with names in list order.

    named: the decks whose lands are known.
    has_lands: those too that have basic lands.
    declared: the set whose counts the audit's bound covers: the lands, or else the list's start.
    likely_lands: the lands, or else the basic lands, the commonest card or the list's start.
    """

    copies: Integers
    named: Mask
    has_lands: Mask
    list_start: Mask
    list_end: Mask
    declared: Mask
    likely_lands: Mask

    @classmethod
    def of(cls, decks: Sequence[tuple[Deck, frozenset[str] | None]]) -> Self:
        copies = by_name([deck.counts.values() for deck, _ in decks])
        named = np.array([lands is not None for _, lands in decks])[:, None]
        tests = [is_basic_land if lands is None else lands.__contains__ for _, lands in decks]
        lands = by_name([[*map(t, d.counts)] for t, (d, _) in zip(tests, decks, strict=True)]) > 0
        # Names are in the order of their first copies. From the end, their last copies decide.
        last = by_name(
            [dict(zip(deck.cards, count(1), strict=False)).values() for deck, _ in decks]
        )
        from_end = np.argsort(-last, axis=1)
        start, end = leading(copies), np.zeros_like(lands)
        np.put_along_axis(end, from_end, leading(np.take_along_axis(copies, from_end, 1)), 1)
        commonest = np.arange(copies.shape[1]) == copies.argmax(axis=1)[:, None]
        is_common = copies.max(axis=1) >= np.maximum(2, copies.sum(axis=1) / 5)
        guess = np.where(is_common[:, None], commonest, start)
        has_lands = named | lands.any(axis=1, keepdims=True)
        sets = start, end, np.where(named, lands, start), np.where(has_lands, lands, guess)
        return cls(copies, named[:, 0], has_lands[:, 0], *sets)

    @property
    def sets(self) -> tuple[Mask, ...]:
        return self.declared, self.likely_lands, self.list_start, self.list_end

    def in_deck(self, chosen: Mask) -> Integers:
        return (self.copies * chosen).sum(axis=1)
