"""Sorting with a comparator that tosses a coin. The bias is the fingerprint of the algorithm."""

from functools import cmp_to_key
from random import Random

import numpy as np

from ...jit import Stream, inlined, kernel, random_bits
from .swaps import Decks, swap

_TIMSORT_MERGES_FROM = 64


@kernel
def _heads(stream: Stream) -> bool:
    return bool(random_bits(stream) >> np.uint64(63))


@inlined
def _move_up(cards: Decks, source: int, target: int) -> None:
    for place in range(source, target, -1):
        swap(cards, place, place - 1)


@kernel
def _insertion(cards: Decks, stream: Stream) -> None:
    for source in range(1, len(cards)):
        target = source
        while target > 0 and _heads(stream):
            target -= 1
        _move_up(cards, source, target)


@kernel
def _binary_insertion(cards: Decks, stream: Stream) -> None:
    """Timsort's first stage: find the opening run, then insert the rest by bisection."""
    if len(cards) < 2:
        return
    descending, run = _heads(stream), 2
    while run < len(cards) and _heads(stream):
        run += 1
    for place in range(run // 2 if descending else 0):
        swap(cards, place, run - 1 - place)
    for source in range(run, len(cards)):
        low, high = 0, source
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if _heads(stream) else (middle + 1, high)
        _move_up(cards, source, low)


@kernel
def _merge(cards: Decks, middle: int, stream: Stream) -> None:
    place = 0
    while place < middle < len(cards):
        if _heads(stream):
            _move_up(cards, middle, place)
            middle += 1
        place += 1


@kernel
def insertion_sort(decks: Decks, stream: Stream) -> None:
    for game in range(len(decks)):
        _insertion(decks[game], stream)


@kernel
def run_merging_sort(decks: Decks, stream: Stream, run: int) -> None:
    """Sort runs of this length by binary insertion, then merge them in pairs."""
    size = decks.shape[1]
    for cards in decks:
        for start in range(0, size, run):
            _binary_insertion(cards[start : start + run], stream)
        width = run
        while width < size:
            for start in range(0, size, 2 * width):
                _merge(cards[start : start + 2 * width], width, stream)
            width *= 2


def timsort(decks: Decks, stream: Stream) -> None:
    """The sort of Python and of V8. Longer decks are merged, and Python's own sort does that."""
    if decks.shape[1] < _TIMSORT_MERGES_FROM:
        run_merging_sort(decks, stream, decks.shape[1])
        return
    toss = Random(int(random_bits(stream))).random
    at_random = cmp_to_key(lambda first, second: -1 if toss() < 0.5 else 1)
    decks[:] = [sorted(cards, key=at_random) for cards in decks.tolist()]


@kernel
def _merge_all(decks: Decks, stream: Stream, start: int, middle: int, stop: int) -> None:
    for game in range(len(decks)):
        _merge(decks[game][start:stop], middle - start, stream)


def halving_merge_sort(decks: Decks, stream: Stream) -> None:
    def sort(start: int, stop: int) -> None:
        if stop - start > 1:
            middle = (start + stop) // 2
            sort(start, middle)
            sort(middle, stop)
            _merge_all(decks, stream, start, middle, stop)

    sort(0, decks.shape[1])


@kernel
def quicksort(decks: Decks, stream: Stream, pivot_at: float, in_place: bool) -> None:
    """The pivot lies this far down each part. Lomuto's partition, or one that keeps the order."""
    parts = np.empty((decks.shape[1] + 1, 2), np.int64)
    for cards in decks:
        parts[0, 0], parts[0, 1], waiting = 0, len(cards), 1
        while waiting:
            waiting -= 1
            start, stop = parts[waiting, 0], parts[waiting, 1]
            if stop - start < 2:
                continue
            pivot = start + int(pivot_at * (stop - start - 1))
            split = start + _partition(cards[start:stop], pivot - start, stream, in_place)
            parts[waiting, 1] = split
            parts[waiting + 1, 0], parts[waiting + 1, 1] = split + 1, stop
            waiting += 2


@kernel
def _partition(cards: Decks, pivot: int, stream: Stream, in_place: bool) -> int:
    last, split = len(cards) - 1, 0
    for place in range(pivot, last):
        swap(cards, place, place + 1)
    for place in range(len(cards)):
        if place == last or _heads(stream):
            if in_place:
                swap(cards, place, split)
            else:
                _move_up(cards, place, split)
            split += 1
    return split - 1


@kernel
def selection_sort(decks: Decks, stream: Stream) -> None:
    for cards in decks:
        for place in range(len(cards)):
            lowest = len(cards) - 1  # the last card to win its toss, so search from the end
            while lowest > place and _heads(stream):
                lowest -= 1
            swap(cards, place, lowest)


@kernel
def _sift_down(heap: Decks, root: int, stream: Stream) -> None:
    while 2 * root + 1 < len(heap):
        child = 2 * root + 1
        if child + 1 < len(heap) and _heads(stream):
            child += 1
        if _heads(stream):
            return
        swap(heap, root, child)
        root = child


@kernel
def heapsort(decks: Decks, stream: Stream) -> None:
    for game in range(len(decks)):
        cards = decks[game]
        for root in range(len(cards) // 2 - 1, -1, -1):
            _sift_down(cards, root, stream)
        for end in range(len(cards) - 1, 0, -1):
            swap(cards, 0, end)
            _sift_down(cards[:end], 0, stream)


@kernel
def bubble_sort(decks: Decks, stream: Stream) -> None:
    for cards in decks:
        for unsorted in range(len(cards), 1, -1):
            for place in range(1, unsorted):
                if _heads(stream):
                    swap(cards, place - 1, place)
