"""Signs that rows were pasted twice, or sorted, after they were dealt.

They are sought only once the evidence is decisive, so they can withhold an accusation and never
raise one.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.arrays import Integers, Mask
from ...core.games import Games
from .bets.repeated_deals import MIXER, Hashes

_WINDOWS = (3, 16)  # rows; deals seldom repeat by chance, and counts often do
_MOST_COPIES = 5
_MARGINS = (16.0, 4.0)  # against a match by chance, in natural logarithms: for counts, and deals
_FEWEST_DOUBLED = 20
_NEARLY_ALL = 0.9
_LAG = 13  # rows this far apart are alike in a sorted file, but not under a short memory
_ALIKE = 4.0  # standard deviations


def pasted_rows(hashes: Hashes, *, of_counts: bool = False, is_sorted: bool = False) -> Mask:
    """The rows that seem to be copies of earlier ones.

    Equal deals side by side are a repeated seed, unless sorting put them there.
    """
    earlier, times = _matches(hashes)
    again = earlier >= 0
    if again.sum() < _WINDOWS[0]:
        return np.zeros(len(hashes), bool)
    # Only a change of value tells: a sorted file is full of runs that match.
    surprise = np.log(len(hashes) / times) * (hashes != np.roll(hashes, 1))
    for window in _WINDOWS:
        if (block := _blocks(hashes, window, surprise, times <= _MOST_COPIES, of_counts)).any():
            return block
    if of_counts:
        second = np.arange(len(hashes)) % 2 == 1
        twins = np.mean((hashes == np.roll(hashes, 1))[second]) > _NEARLY_ALL
        changes = np.count_nonzero(surprise) >= _FEWEST_DOUBLED
        return second & twins & changes
    doubled = np.sum(~again) >= _FEWEST_DOUBLED and np.mean(times % 2 == 0) > 0.95
    apart = is_sorted or np.mean((np.arange(len(hashes)) - earlier)[again] > 1) > 0.5
    return again & (doubled and apart and np.median(times) == 2)


def _blocks(hashes: Hashes, window: int, surprise: Any, rare: Mask, of_counts: bool) -> Mask:
    windows = np.zeros(max(len(hashes) - window + 1, 0), np.uint64)
    for place in range(window):
        windows = (windows ^ windows >> np.uint64(32)) * MIXER + hashes[place:][: len(windows)]
    earlier, times = _matches(windows)
    # Deals that go round and round are a generator's cycle. Counts cannot show one.
    copied = (earlier >= 0) & ((times <= _MOST_COPIES) | of_counts)
    back = np.where(copied, np.arange(len(windows)) - earlier, 0)
    edges = np.flatnonzero(np.diff(back, prepend=0, append=0))
    starts, ends = edges[:-1], edges[1:] + window - 1
    once = np.minimum(ends, starts + back[starts])  # a short pattern tells only once
    total, common = (np.append(0, np.cumsum(values)) for values in (surprise, ~rare))
    margin = np.where(common[once] > common[starts], *_MARGINS)
    # Of the pairs of places, one matches so unlikely a run by chance once in e**margin files.
    unlikely = total[once] - total[starts] > np.log(len(hashes) ** 2 / 2) + margin
    pasted = np.zeros(len(hashes), bool)
    for block in np.flatnonzero(unlikely & (back[starts] >= window)):
        pasted[starts[block] : ends[block]] = True
    return pasted


def _matches(values: Hashes) -> tuple[Integers, Integers]:
    """For each value: the first place that holds it, or -1 at that place; and how many do."""
    _, first, which, times = np.unique(values, True, True, True)
    return np.where(first[which] < np.arange(len(values)), first[which], -1), times[which]


def shuffles_look_sorted(tables: list[Games]) -> bool:
    """A handful of shuffles always may be."""
    by_deck: dict[tuple, list[Games]] = {}
    for games in tables:
        if games.whole_decks and games.ordered:
            by_deck.setdefault(games.layout, []).append(games)
    return any(_look_sorted(Games.join(parts)) for parts in by_deck.values())


def _look_sorted(games: Games) -> bool:
    assert games.records is not None and games.first_hands is not None
    cards, lands, decks = games.records.cards, games.first_hands.hits, games.records.decks
    columns = [*np.ascontiguousarray(cards.T), *([lands] if lands.any() else [])]
    # A sorted column never goes back to a value, in whatever order its values come.
    if any(np.count_nonzero(np.diff(c)) < np.count_nonzero(np.bincount(c)) for c in columns):
        return True
    names = list(decks.lists[0].deck.counts)
    keys: tuple[Callable, ...] = names.index, str, str.casefold, lambda name: (len(name), name)
    for key in keys:
        ranks = np.argsort([names.index(name) for name in sorted(names, key=key)]).astype(np.int16)
        for steps in (np.diff(ranks[cards[:1_000]], axis=0)[:, ::way] for way in (1, -1)):
            turns = np.sign(steps[np.arange(len(steps)), np.argmax(steps != 0, axis=1)])
            if abs(turns.sum()) >= (2 * _NEARLY_ALL - 1) * np.count_nonzero(turns):
                return True
    chance, pairs = np.sum((decks.copies[0] / decks.sizes[0]) ** 2), max(len(cards) - _LAG, 0)
    echoes = (cards[_LAG:] == cards[:pairs]).sum(axis=0).max()
    if echoes > pairs * chance + _ALIKE * (np.sqrt(pairs * chance * (1 - chance)) + 1):
        return True
    # Sorting makes neighbours alike, where a pity timer makes them differ.
    lands = lands - lands.mean()
    return bool(lands[1:] @ lands[:-1] * np.sqrt(len(lands)) > _ALIKE * (lands @ lands))
