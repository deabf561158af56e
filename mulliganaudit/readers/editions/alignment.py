"""The stretches that two sequences have in common, in order."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_FEW_PAIRS = 20_000  # of equal items, each of which costs difflib a step
_PAIRS_AN_ITEM = 3
_WIDEST = 64


class Run(NamedTuple):
    old: int
    new: int
    size: int


def common_runs(old: Sequence[int], new: Sequence[int]) -> list[Run]:
    """A common start, and then the longest first."""
    differing = (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    start = next(differing, min(len(old), len(new)))
    runs = [Run(0, 0, start)] if start else []
    return runs + _between(old, new, range(start, len(old)), range(start, len(new)))


def gaps_of(runs: Sequence[Run], old: int, new: int) -> list[tuple[range, range]]:
    """What lies before each run, and after the last, in sequences of these lengths."""
    before, after = [Run(0, 0, 0), *runs], [*runs, Run(old, new, 0)]
    return [
        (range(a.old + a.size, b.old), range(a.new + a.size, b.new))
        for a, b in zip(before, after, strict=True)
    ]


def _between(old: Sequence[int], new: Sequence[int], olds: range, news: range) -> list[Run]:
    """Where few values recur, as counts of lands do, whole windows are matched first."""
    a, b = list(old[olds.start : olds.stop]), list(new[news.start : news.stop])
    width = 1
    while _pairs(a, b) > max(_FEW_PAIRS, _PAIRS_AN_ITEM * (len(a) + len(b))):
        if width == _WIDEST:
            return []
        a, b = (list(map(hash, zip(each, each[width:], strict=False))) for each in (a, b))
        width *= 2
    runs: list[Run] = []
    for i, j, size in SequenceMatcher(None, a, b, autojunk=False).get_matching_blocks()[:-1]:
        last = runs[-1] if runs else Run(0, 0, 0)
        overlap = max(last.old + last.size - i, last.new + last.size - j, 0)
        runs.append(Run(i + overlap, j + overlap, size + width - 1 - overlap))
    gaps = gaps_of(runs, len(olds), len(news)) if runs and width > 1 else []
    runs = [Run(olds.start + i, news.start + j, size) for i, j, size in runs]
    for own, other in gaps:
        runs += _between(old, new, olds[own.start : own.stop], news[other.start : other.stop])
    return sorted(runs)


def _pairs(old: Sequence[int], new: Sequence[int]) -> int:
    return sum(map(Counter(old).__getitem__, new))
