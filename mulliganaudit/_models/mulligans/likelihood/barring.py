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

from ...._core.game import WATCHED_DRAWS, Cards, Game
from ..library import Library, advanced
from ..rules import SwapRule, batches
from ..swap import Swap
from .backwards import can_unwind, chance_by_unwinding

_OTHER = 0  # the returned names are numbered from 1, in the order of their first return


class Pattern(NamedTuple):
    """A swap as its rule sees it."""

    library: tuple[int, ...]  # copies of each number after the opening hand
    returned: tuple[int, ...]
    replacements: tuple[int | None, ...]  # None where the card was not recorded
    draws: tuple[int, ...]


class Patterns:
    """Some games, reduced once for all the rules that will score them.

    Unless cards go to the bottom, the first draw of another name shows that the run on top is used
    up. The library is uniform from there on, so the pattern ends there too.
    """

    def __init__(self, games: Sequence[Game], to_bottom: bool) -> None:
        self._games = games
        self._distinct: dict[Pattern, int] = {}
        reduced = [_reduce(game, to_bottom) for game in games]
        patterns, log_rest, late_repeats = zip(*reduced, strict=True)
        self._which = [self._distinct.setdefault(each, len(self._distinct)) for each in patterns]
        self._log_rest, self._late_repeats = np.array(log_rest), np.array(late_repeats)

    def score(self, rule: SwapRule) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        scores = np.array([_scores(rule, each) for each in self._distinct])[self._which]
        logs, repeats = scores[:, 0] + self._log_rest, scores[:, 1:]
        if not rule.one_at_a_time:  # the replacements are unordered, and all orders equally likely
            logs += [_log_orders(game.replacements) for game in self._games]
        return logs, np.where(np.isnan(repeats), self._late_repeats, repeats)


def _log_orders(cards: Cards) -> float:
    return math.lgamma(len(cards) + 1) - sum(math.lgamma(cards.count(c) + 1) for c in set(cards))


def _reduce(game: Game, to_bottom: bool) -> tuple[Pattern, float, list[float]]:
    """The pattern; the log chance of all that it leaves out; the repeat chances after its end."""
    counts, hand = game.deck.counts, game.hands[0]
    left, deck_size = dict(counts), len(game.deck.cards)
    ways, picks = 1, math.comb(deck_size, len(hand))  # whole numbers, whose ratio is the chance
    for card in hand:
        ways = ways * left[card] // (counts[card] - left[card] + 1)
        left[card] -= 1
    numbers = {name: number for number, name in enumerate(dict.fromkeys(game.returned), 1)}
    copies = [max(left[name], 0) for name in numbers]
    others = deck_size - len(hand) - sum(copies)
    draws = [numbers.get(card, _OTHER) for card in game.draws]
    end = len(draws) if to_bottom or _OTHER not in draws else draws.index(_OTHER) + 1
    pattern = Pattern(
        (others, *copies),
        tuple([numbers[card] for card in game.returned]),
        tuple([numbers.get(card, _OTHER) for card in game.replacements]),
        tuple(draws[:end]),
    )
    for card in game.returned:
        left[card] += 1
    for card in (*game.replacements, *game.draws[:end]):
        if card not in numbers:
            ways, picks = ways * max(left[card], 0), picks * max(others, 1)
            others -= 1
        left[card] -= 1
    late_repeats = [math.nan] * WATCHED_DRAWS
    for draw, card in enumerate(game.draws[end:], end):
        library = max(deck_size - len(hand) - draw, 1)
        if draw < WATCHED_DRAWS:
            late_repeats[draw] = 1 - others / library
        ways, picks = ways * max(left[card], 0), picks * library
        left[card] -= 1
        others -= card not in numbers
    return pattern, math.log(ways) - math.log(picks) if ways else -math.inf, late_repeats


@lru_cache(maxsize=2**16)
def _scores(rule: SwapRule, pattern: Pattern) -> tuple[float, ...]:
    """The log chance, then the chance of a repeat in each watched draw."""
    repeats = [math.nan] * WATCHED_DRAWS
    for draw in range(min(len(pattern.draws), WATCHED_DRAWS)):
        before = pattern.draws[:draw]
        reached = log_pattern_chance(rule, pattern._replace(draws=before))
        other = log_pattern_chance(rule, pattern._replace(draws=(*before, _OTHER)))
        repeats[draw] = 1 - math.exp(other - reached)
    return log_pattern_chance(rule, pattern), *repeats


@lru_cache(maxsize=2**17)
def log_pattern_chance(rule: SwapRule, pattern: Pattern) -> float:
    library, returned, replacements, draws = pattern
    seen = tuple(card for card in replacements if card is not None)
    if can_unwind(rule) and len(seen) == len(returned):
        chance = chance_by_unwinding(rule, library, returned, seen, draws)
        return math.log(chance) if chance else -math.inf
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
