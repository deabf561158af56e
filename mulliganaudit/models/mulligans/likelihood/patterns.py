"""Records reduced to the patterns that a barring rule sees, once for all the rules that score them.

Which of the other names came up is plain drawing without replacement. And unless cards go to the
bottom, the first draw of another name shows that the run on top is used up. The library is uniform
from there on, so the pattern ends there too.
"""

import math
from array import array
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice, takewhile

import numpy as np

from ....core.arrays import Floats, Integers, distinct
from ....core.game import WATCHED_DRAWS
from ....core.records import Records, Shape, each_card
from ..rules import SwapRule
from .barring import OTHER, Pattern, log_pattern_chance

_ENDED = -1


class Patterns:
    def __init__(self, records: Records, shape: Shape, to_bottom: bool) -> None:
        shown = records.first_cards(shape.first_draw + shape.draws)
        hand, returned, replacements, draws = np.split(
            shown, np.cumsum([*shape.hands, *shape[1:3]]), 1
        )
        self._games, self._left = np.arange(len(records)), records.copies.copy()
        self._log_rest = np.zeros(len(records))  # the chance of all that the pattern leaves out
        self._log_orders = _log_orders(replacements)
        for dealt, card in enumerate(hand.T):
            self._draw(card, True, records.deck_size - dealt)
        self._log_rest += _log_orders(hand)

        numbers = np.zeros_like(self._left)
        for card in returned.T:
            known = numbers[self._games, card]
            numbers[self._games, card] = np.where(known, known, numbers.max(axis=1) + 1)
        library = np.zeros((len(records), shape.returned + 1), np.int64)
        in_library = np.maximum(each_card(self._left, returned), 0)
        library[self._games[:, None], each_card(numbers, returned)] = in_library
        size = records.deck_size - shape.hands[0]
        others = library[:, OTHER] = size - library.sum(axis=1)

        self._left += records.held(returned)
        for card in replacements.T:
            other = numbers[self._games, card] == OTHER
            self._draw(card, other, others)
            others = others - other
        drawn, ended = each_card(numbers, draws), np.zeros(len(records), bool)
        self._late_repeats = np.full((len(records), WATCHED_DRAWS), np.nan)
        for draw, card in enumerate(draws.T):
            other = drawn[:, draw] == OTHER
            if draw < WATCHED_DRAWS:
                self._late_repeats[ended, draw] = (1 - others / np.maximum(size - draw, 1))[ended]
            self._draw(card, other | ended, np.where(ended, size - draw, others))
            drawn[ended, draw] = _ENDED
            others, ended = others - other, ended | (other & (not to_bottom))

        parts = library, each_card(numbers, returned), each_card(numbers, replacements), drawn
        # As bytes, patterns and their scores are quick to look up and to put together.
        patterns = np.hstack(parts).astype(np.int16)
        self._sizes = shape.returned, shape.replacements
        firsts, self._which = distinct(patterns.T)
        self._distinct = patterns[firsts].view(f"V{patterns[0].nbytes}").ravel().tolist()

    def score(self, rule: SwapRule) -> tuple[Floats, Floats]:
        scores = np.frombuffer(b"".join(map(_scorer(rule, *self._sizes), self._distinct)))
        scores = scores.reshape(len(self._distinct), -1)[self._which]
        logs, repeats = scores[:, 0] + self._log_rest, scores[:, 1:]
        if not rule.one_at_a_time:  # the replacements are unordered, and all orders equally likely
            logs += self._log_orders
        return logs, np.where(np.isnan(repeats), self._late_repeats, repeats)

    def _draw(self, card: Integers, scored: np.ndarray | bool, among: Integers) -> None:
        with np.errstate(divide="ignore"):
            chance = np.maximum(self._left[self._games, card], 0) / np.maximum(among, 1)
            self._log_rest += np.where(scored, np.log(chance), 0)
        self._left[self._games, card] -= 1


def _log_orders(cards: Integers) -> Floats:
    """Of each row's cards, where copies cannot be told apart."""
    logs = np.zeros(len(cards))
    for place in range(cards.shape[1]):
        logs += np.log((place + 1) / (cards[:, : place + 1] == cards[:, [place]]).sum(axis=1))
    return logs


@lru_cache(maxsize=64)
def _scorer(rule: SwapRule, returns: int, replaced: int) -> Callable[[bytes], bytes]:
    return lru_cache(maxsize=2**13)(partial(_scores, rule, returns, replaced))


def _scores(rule: SwapRule, returns: int, replaced: int, pattern: bytes) -> bytes:
    """The log chance, then the chance of a repeat in each watched draw."""
    cards = iter(array("h", pattern))
    library, returned, replacements = (
        tuple(islice(cards, n)) for n in (returns + 1, returns, replaced)
    )
    draws = tuple(takewhile(_ENDED.__ne__, cards))

    def log_chance(*drawn: int) -> float:
        return log_pattern_chance(rule, Pattern(library, returned, replacements, drawn))

    repeats = [math.nan] * WATCHED_DRAWS
    for draw in range(min(len(draws), WATCHED_DRAWS)):
        repeats[draw] = 1 - math.exp(log_chance(*draws[:draw], OTHER) - log_chance(*draws[:draw]))
    return array("d", [log_chance(*draws), *repeats]).tobytes()
