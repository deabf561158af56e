"""A fast way to score Gwent-like swaps: undo them, starting from the cards that were drawn.

Going forwards, every run of skipped cards must be tried. Going backwards, the top of the library
is known at each step, and a few such tops stand for all that could have led to the draws. This
covers rules that bar names and put cards back at random positions.
"""

from functools import lru_cache
from typing import Any

from ..library import Counts, changed
from ..rules import SwapRule
from ..steps import Action, ends_shuffled, swap_steps

Cards = tuple[int, ...]

OTHER = 0  # the returned names are numbered from 1, in the order of their first return

_MOST_RETURNED = 100  # each takes several levels of recursion


def can_undo(rule: SwapRule, returned: Cards, replacements: tuple[int | None, ...]) -> bool:
    complete = len(replacements) == len(returned) <= _MOST_RETURNED and None not in replacements
    return complete and rule.bars == "name" and rule.returned_to == "random"


def chance_by_undoing(
    rule: SwapRule, library: Counts, returned: Cards, replacements: Any, draws: Cards
) -> float:
    """``library`` holds the copies of each card before the swap."""
    end = _end_of_swap(rule, library, returned, replacements)
    return end.on_top(draws) if end else 0.0


class _Shuffled:
    """The library at some point of a swap. Games that began alike share these, and their work."""

    def __init__(self, left: Counts, chance: float = 1.0) -> None:
        self.left, self.size, self.chance = left, sum(left), chance
        self._known: dict[Cards, float] = {}

    def on_top(self, top: Cards) -> float:
        """The chance of the replacements so far, and that these cards are now on top."""
        if (chance := self._known.get(top)) is None:
            # Below a card that is never barred, the library is still uniform.
            known = top.index(OTHER) + 1 if OTHER in top[:-1] else len(top)
            chance = self._on_top(top[:known]) if known == len(top) else self.on_top(top[:known])
            chance = self._known[top] = chance and chance * self._next(top, known)
        return chance

    def _on_top(self, top: Cards) -> float:
        return self.chance * self._next(top, 0)

    def _next(self, top: Cards, known: int) -> float:
        """The chance of the cards past those known, from a uniform library."""
        chance = 1.0
        for place in range(known, len(top)):
            copies = self.left[top[place]] - top[:place].count(top[place])
            if copies <= 0:  # as is sure to happen before the library runs out
                return 0.0
            chance *= copies / (self.size - place)
        return chance


class _Inserted(_Shuffled):
    def __init__(self, before: _Shuffled, card: int) -> None:
        super().__init__(changed(before.left, card, 1))
        self.before, self.card = before.on_top, card

    def _on_top(self, top: Cards) -> float:
        chance = max(self.size - len(top), 0) * self.before(top)
        for place, there in enumerate(top):
            if there == self.card:
                chance += self.before(top[:place] + top[place + 1 :])
        return chance / self.size


class _Replaced(_Shuffled):
    """The replacement lay under barred cards only. ``share`` is its part of the unbarred ones."""

    def __init__(self, before: _Shuffled, card: int, barred: frozenset[int]) -> None:
        super().__init__(changed(before.left, card, -1))
        self.before, self.card, self.barred = before.on_top, card, barred
        self.share = before.left[card] / (before.size - sum(before.left[n] for n in barred))

    def _on_top(self, top: Cards) -> float:
        chance = 0.0
        for place, there in enumerate(top):
            chance += self.before((*top[:place], self.card, *top[place:]))
            if there not in self.barred:
                return chance
        # It may have lain below all that is known, as the first unbarred card there.
        return chance + self.share * self.before(top)


_shuffled, _inserted, _replaced = map(lru_cache(maxsize=2**13), (_Shuffled, _Inserted, _Replaced))


@lru_cache(maxsize=2**13)
def _end_of_swap(
    rule: SwapRule, library: Counts, returned: Cards, replacements: Cards
) -> _Shuffled | None:
    now, barred, drawn = _shuffled(library), frozenset[int](), iter(replacements)
    for action, cards in swap_steps(rule, returned):
        for card in cards:
            if action is Action.BAR:
                barred |= {card}
            elif action is not Action.REPLACE:
                now = _inserted(now, card)
            elif (replacement := next(drawn)) in barred or not now.left[replacement]:
                return None
            else:
                now = _replaced(now, replacement, barred)
    return _Shuffled(now.left, now.on_top(())) if ends_shuffled(rule) else now
