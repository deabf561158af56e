"""How far two sheets agree beyond what chance would do, in natural logarithms."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from math import lgamma, log
from operator import attrgetter

from .traces import Sheet, Trace

View = Callable[[Trace], Hashable]  # the part of a game that is compared

SURE = 12.0  # chance does as much once in 160,000 times
RARE = 9.0  # of one game
CARDS: View = attrgetter("cards")

_OFTEN = 5  # times, from which a game's own frequency says more than a fair deal's


class Chance:
    """That the two sheets hold different games from one client, which need not be fair."""

    def __init__(self, old: Sheet, new: Sheet, view: View = CARDS) -> None:
        self._old, self._new, self._view = old, new, view
        self._times = Counter(map(view, [*old.games, *new.games]))
        self._games = len(old.games) + len(new.games)
        # Of all the pairs of places at which a run could begin, some agree by chance.
        self.starts = log(len(old.games) * len(new.games))

    def surprise(self, game: Trace) -> float:
        times = self._times[self._view(game)]
        seen = log(self._games / times)
        if self._view is not CARDS:
            return min(seen, game.surprise)
        return seen if times >= _OFTEN else game.surprise

    def is_rare(self, game: Trace) -> bool:
        return self.surprise(game) > max(RARE, self.starts + 1)

    def against_run(self, games: Sequence[Trace], *, at_top: bool) -> float:
        """Sorted sheets have long runs in common, and so do their sorted parts."""
        if self._old.is_sorted and self._new.is_sorted:
            return 0.0
        steps = zip(games, [None, *games], strict=False)
        changes = (game for game, last in steps if not last or last.cards != game.cards)
        return max(sum(map(self.surprise, changes)) - (0 if at_top else self.starts), 0.0)

    def against_any_order(self) -> float:
        """The Bayes factor for the new sheet being the old, less some games and with some more."""
        old, new = self._old.times, self._new.times
        lost, added = old - new, new - old
        which = sum(_log_choose(old[cards], times) for cards, times in lost.items())
        which -= _log_choose(old.total(), lost.total())
        how_many = -sum(log((n + 1) * (n + 2)) for n in (lost.total(), added.total()))
        return how_many + which + self._log_dealing(added) - self._log_dealing(new)

    def _log_dealing(self, games: Counter[int]) -> float:
        one_of = {game.cards: game for game in self._new.games}
        each = (n * self.surprise(one_of[cards]) + lgamma(n + 1) for cards, n in games.items())
        return lgamma(games.total() + 1) - sum(each)


def _log_choose(of: int, chosen: int) -> float:
    return lgamma(of + 1) - lgamma(chosen + 1) - lgamma(of - chosen + 1)
