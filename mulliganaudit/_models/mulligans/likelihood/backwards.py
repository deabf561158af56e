"""A fast way to score Gwent-like swaps: undo them, starting from the cards that were drawn.

Going forwards, every run of skipped cards must be tried. Going backwards, the top of the library
is known at each step, and a few such tops stand for all that could have led to the draws. This
covers rules that bar names and put cards back at random positions.
"""

from collections import defaultdict
from math import perm, prod

from ..rules import SwapRule, batches, ends_shuffled

Cards = tuple[int, ...]
_Tops = dict[Cards, float]


def can_unwind(rule: SwapRule) -> bool:
    return rule.bars == "name" and rule.returned_to == "random"


def chance_by_unwinding(
    rule: SwapRule, library: Cards, returned: Cards, replacements: Cards, draws: Cards
) -> float:
    """``library`` holds the copies of each card before the swap. No replacement is missing."""
    steps: list[tuple[int, frozenset[int] | None, float]] = []  # an insertion has nothing barred
    left, size, barred = list(library), sum(library), frozenset[int]()
    drawn = iter(replacements)

    def insert(cards: Cards, when: str) -> None:
        nonlocal size
        for card in cards if when == rule.put_back else ():
            size += 1
            left[card] += 1
            steps.append((card, None, size))

    for batch in map(tuple, batches(rule, returned)):
        barred = barred.union(batch)
        insert(batch, "before-draw")
        for _, card in zip(batch, drawn, strict=False):
            if card in barred or not left[card]:
                return 0.0
            steps.append((card, barred, left[card] / (size - sum(left[name] for name in barred))))
            size -= 1
            left[card] -= 1
        insert(batch, "after-draw")
    insert(returned, "at-end")

    if ends_shuffled(rule):
        return prod(p for _, bars, p in steps if bars is not None) * _on_top(tuple(left), draws)
    tops = {draws: 1.0}
    for card, bars, number in reversed(steps):
        tops = (
            _undo_insertion(tops, card, number)
            if bars is None
            else _undo_draw(tops, card, bars, number)
        )
    return sum(chance * _on_top(library, top) for top, chance in tops.items())


def _undo_insertion(tops: _Tops, card: int, places: float) -> _Tops:
    before: _Tops = defaultdict(float)
    for top, chance in tops.items():
        before[top] += chance * max(places - len(top), 0) / places
        for place, there in enumerate(top):
            if there == card:
                before[top[:place] + top[place + 1 :]] += chance / places
    return before


def _undo_draw(tops: _Tops, card: int, barred: frozenset[int], share: float) -> _Tops:
    """The replacement lay under barred cards only. ``share`` is its part of the unbarred ones."""
    before: _Tops = defaultdict(float)
    for top, chance in tops.items():
        for place, there in enumerate(top):
            before[(*top[:place], card, *top[place:])] += chance
            if there not in barred:
                break
        else:  # it lay below all that is known, and only had to be the first unbarred card there
            before[top] += chance * share
    return before


def _on_top(library: Cards, top: Cards) -> float:
    left, ways = list(library), 1
    for card in top:
        ways *= left[card]
        left[card] -= 1
    return ways / perm(sum(library), len(top)) if ways else 0.0
