"""A player who is looking for cards: what is the same under every rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from ..library import Counts, Library, advanced, changed, check_states, minus, stack
from ..rules import Rule

Option = tuple[float, Counts]  # the chance of success, and the cards sent back to get it
_Drawing = tuple[Library, Counts]


@dataclass(frozen=True)
class Search:
    """copies, needed: of each wanted card, how many the deck has and how many must be held.
    draws: the cards drawn after the mulligans.
    most: the most mulligans, or under a swap rule the most cards returned.
    best: play the best possible policy, and not the one that keeps the pieces.
    """

    rule: Rule
    deck_size: int
    copies: Counts
    needed: Counts
    draws: int
    most: int
    best: bool


class Seeker:
    """Cards are numbered: the wanted ones, all others as one, then a barred twin of each.

    ``missing`` holds how many more of each are needed. In a list of options, the one that keeps
    the pieces comes first, and it is the only one unless the search is for the best.
    """

    def __init__(self, search: Search) -> None:
        self.search, self.other = search, len(search.copies)
        twins = (0,) * (self.other + 1)
        self.deck = (*search.copies, search.deck_size - sum(search.copies), *twins)
        self.needed = (*search.needed, 0, *twins)
        self.kinds = len(self.deck)
        self.nothing = (0,) * self.kinds
        self.by_drawing = cache(self._by_drawing)
        self._steps = 0

    def missing(self, hand: Counts) -> Counts:
        return tuple(max(0, short) for short in minus(self.needed, hand))

    def spare(self, hand: Counts, cards: int) -> Counts:
        """Up to so many cards that are not needed: the others first, then surplus copies."""
        chosen = list(self.nothing)
        for card in range(self.other, -1, -1):
            chosen[card] = min(max(0, hand[card] - self.needed[card]), cards - sum(chosen))
        return tuple(chosen)

    def settled(self, missing: Counts) -> list[int]:
        """The wanted cards that are now as good as any other."""
        return [card for card in range(self.other) if not missing[card]]

    def count_step(self, steps: int = 1) -> None:
        self._steps += steps
        check_states(self._steps)

    def _by_drawing(self, library: Library, missing: Counts) -> float:
        """The chance that the game's draws supply what is missing."""
        if sum(missing) > self.search.draws:
            return 0.0
        states = {(library, missing): 1.0}
        for _ in range(self.search.draws):
            self.count_step(len(states))
            states = advanced(states, self._draw)
        return sum(chance for (_, left), chance in states.items() if not any(left))

    def _draw(self, state: _Drawing) -> Iterator[tuple[_Drawing, float]]:
        library, missing = state
        if not any(missing):
            yield (stack(), missing), 1.0
            return
        for card, left, chance in library.merged(self.settled(missing), self.other).draws():
            yield (left, after_finding(missing, card)), chance


def after_finding(missing: Counts, card: int) -> Counts:
    return changed(missing, card, -1) if missing[card] else missing


def parts_of(hand: Counts, fewest: int, most: int) -> list[Counts]:
    parts = product(*(range(min(held, most) + 1) for held in hand))
    return [part for part in parts if fewest <= sum(part) <= most]
