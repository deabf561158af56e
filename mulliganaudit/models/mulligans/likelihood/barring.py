"""The chance of a swap under a rule that bars cards, as far as the rule can see it.

Only the returned names need the rule. All other names are one kind of card to it, so many games
share one computation.
"""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from ..library import Library, advanced
from ..rules import SwapRule
from ..steps import Action, swap_steps
from ..swap import Swap
from .backwards import OTHER, can_undo, chance_by_undoing


class Pattern(NamedTuple):
    """A swap as its rule sees it."""

    library: tuple[int, ...]  # copies of each number after the opening hand
    returned: tuple[int, ...]
    replacements: tuple[int | None, ...]  # None where the card was not recorded
    draws: tuple[int, ...]


def log_pattern_chance(rule: SwapRule, pattern: Pattern) -> float:
    library, returned, replacements, draws = pattern
    if can_undo(rule, returned, replacements):
        chance = chance_by_undoing(rule, library, returned, replacements, draws)
        return math.log(chance) if chance else -math.inf
    names = len(pattern.library)
    # The run holds only barred cards, so it is used up by the first draw of another name.
    leading = pattern.draws[: (*pattern.draws, OTHER).index(OTHER)]
    libraries = _after_swap(rule, pattern._replace(draws=leading))
    log_chance = 0.0
    for name in (*pattern.draws, None):
        total = sum(libraries.values())
        if not total:
            return -math.inf
        log_chance += math.log(total)  # taken out at each draw, so that long games do not underflow
        if name is not None:
            libraries = _after_draw(libraries, {name, name + names}, 1 / total)
    return log_chance


def _after_draw(
    libraries: dict[Library, float], cards: set[int], scale: float
) -> dict[Library, float]:
    return advanced(
        libraries,
        lambda library: [(left, p * scale) for card, left, p in library.draws() if card in cards],
    )


@lru_cache(maxsize=2**8)
def _after_swap(rule: SwapRule, pattern: Pattern) -> dict[Library, float]:
    """The libraries that fit the replacements; their chances sum to that of the replacements."""
    names = len(pattern.library)
    # A barred copy must be told from its twins, so it is numbered past the names.
    returned = [name + names * (rule.bars == "copy") for name in pattern.returned]
    swap = Swap(rule, 2 * names + 1, tuple(frozenset({n, n + names}) for n in pattern.draws))
    belief = swap.start(pattern.library + (0,) * (names + 1))
    barred: frozenset[int] = frozenset()
    replacements = iter(pattern.replacements)
    for action, cards in swap_steps(rule, returned):
        barred = barred.union(cards) if action is Action.BAR else barred
        if action is not Action.REPLACE:
            belief = swap.follow(belief, [(action, cards)])
            continue
        for _, seen in zip(cards, replacements, strict=False):  # a record may stop early
            outcomes = swap.replacements(belief, barred)
            belief = defaultdict(float)
            for card in outcomes if seen is None else [seen]:
                for piles, chance in outcomes[card].items():
                    belief[piles] += chance
    return {piles.library: chance for piles, chance in belief.items()}
