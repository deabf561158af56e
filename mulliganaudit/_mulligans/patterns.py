"""The likelihood of a record under a swap rule that bars cards.

Only the returned names need the rule. All other names are one kind of card to it, and which of
them came up is plain drawing without replacement, so many games share one computation.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .game import WATCHED_DRAWS, Cards, Game
from .library import Library, advanced
from .rules import SwapRule, batches
from .swap import Swap

_OTHER = 0  # the returned names are numbered from 1, in the order of their first return


class Pattern(NamedTuple):
    """A swap as its rule sees it."""

    library: tuple[int, ...]  # copies of each number after the opening hand
    returned: tuple[int, ...]
    replacements: tuple[int | None, ...]  # None where the card was not recorded
    draws: tuple[int, ...]


class Patterns:
    """Some games, reduced once for all the rules that will score them."""

    def __init__(self, games: Sequence[Game]) -> None:
        self._games = games
        self._distinct: dict[Pattern, int] = {}
        patterns, log_rest = zip(*map(_reduce, games), strict=True)
        self._which = [self._distinct.setdefault(each, len(self._distinct)) for each in patterns]
        self._log_rest = np.array(log_rest)

    def score(self, rule: SwapRule) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        logs = np.array([log_pattern_chance(rule, each) for each in self._distinct])[self._which]
        repeats = np.array([_repeat_chances(rule, each) for each in self._distinct])[self._which]
        if not rule.one_at_a_time:  # the replacements are unordered, and all orders equally likely
            logs += [_log_orders(game.replacements) for game in self._games]
        return logs + self._log_rest, repeats


def _log_orders(cards: Cards) -> float:
    return math.lgamma(len(cards) + 1) - sum(math.lgamma(cards.count(c) + 1) for c in set(cards))


def _reduce(game: Game) -> tuple[Pattern, float]:
    """The pattern, and the log chance of the hand and of the names that the pattern hides."""
    left, hand = dict(game.deck.counts), game.hands[0]
    ways = 1  # ordered ways to pick the very cards, over the orders of equal cards in the hand
    for card in hand:
        ways = ways * left[card] // (game.deck.counts[card] - left[card] + 1)
        left[card] -= 1
    picks = math.comb(len(game.deck), len(hand))
    numbers = {name: number for number, name in enumerate(dict.fromkeys(game.returned), 1)}
    copies = [max(left[name], 0) for name in numbers]
    others = len(game.deck) - len(hand) - sum(copies)
    library = (others, *copies)
    for card in (*game.replacements, *game.draws):
        if card not in numbers:
            ways, picks = ways * max(left[card], 0), picks * max(others, 1)
            left[card] -= 1
            others -= 1
    pattern = Pattern(
        library,
        tuple([numbers[card] for card in game.returned]),
        tuple([numbers.get(card, _OTHER) for card in game.replacements]),
        tuple([numbers.get(card, _OTHER) for card in game.draws]),
    )
    return pattern, math.log(ways) - math.log(picks) if ways else -math.inf


def log_pattern_chance(rule: SwapRule, pattern: Pattern) -> float:
    names = len(pattern.library)
    # The run holds only barred cards, so it is used up by the first draw of another name.
    leading = pattern.draws[: (*pattern.draws, _OTHER).index(_OTHER)]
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


def _repeat_chances(rule: SwapRule, pattern: Pattern) -> tuple[float, ...]:
    repeats = tuple(int(name != _OTHER) for name in pattern.draws[:WATCHED_DRAWS])
    return _chances_given_repeats(rule, pattern._replace(draws=repeats))


@lru_cache(maxsize=2**14)
def _chances_given_repeats(rule: SwapRule, pattern: Pattern) -> tuple[float, ...]:
    libraries = _after_swap(rule, pattern._replace(draws=()))
    returned_names = set(range(1, 2 * len(pattern.library) + 1))
    chances = [math.nan] * WATCHED_DRAWS
    for draw, was_repeat in enumerate(pattern.draws):
        if not (total := sum(libraries.values())):
            break
        repeat = _after_draw(libraries, returned_names, 1 / total)
        chances[draw] = sum(repeat.values())
        libraries = repeat if was_repeat else _after_draw(libraries, {_OTHER}, 1 / total)
    return tuple(chances)


def _after_draw(
    libraries: dict[Library, float], cards: set[int], scale: float
) -> dict[Library, float]:
    return advanced(
        libraries,
        lambda library: [(left, p * scale) for card, left, p in library.draws() if card in cards],
    )


@lru_cache(maxsize=2**12)
def _after_swap(rule: SwapRule, pattern: Pattern) -> dict[Library, float]:
    """The libraries that fit the replacements; their chances sum to that of the replacements."""
    names = len(pattern.library)
    # A barred copy must be told from its twins, so it is numbered past the names.
    returned = [name + names * (rule.bars == "copy") for name in pattern.returned]
    swap = Swap(rule, 2 * names + 1, tuple(frozenset({n, n + names}) for n in pattern.draws))
    belief = swap.start(pattern.library + (0,) * (names + 1))
    barred: frozenset[int] = frozenset()
    replacements = iter(pattern.replacements)
    for batch in batches(rule, returned):
        barred = barred.union(batch) if rule.bars != "nothing" else barred
        belief = swap.put_back(belief, batch, "before-draw")
        for _, seen in zip(batch, replacements, strict=False):  # a record may stop early
            outcomes = swap.replacements(belief, barred)
            belief = defaultdict(float)
            for card in outcomes if seen is None else [seen]:
                for piles, chance in outcomes[card].items():
                    belief[piles] += chance
        belief = swap.put_back(belief, batch, "after-draw")
    return swap.finish(belief, returned)
