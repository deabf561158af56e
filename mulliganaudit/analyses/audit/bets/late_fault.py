"""A fault that begins late, as when a patch breaks the shuffler in a log kept over months.

The games are cut into short stretches. For each stretch, one rival deals fairly until it begins and
tilts the lands in the first hand from then on. The rivals' weights are fixed before their stretches
begin and add up to 1, so their average is a martingale. An unweighted sum, as in CUSUM, is not.
"""

from typing import Any

import numpy as np

from ....core.arrays import Floats, Integers, distinct, take, totals
from ....core.tally import Counts, Tally
from ....evidence.alternatives import SIZES, each_way
from ....evidence.factors import log_mean
from ....evidence.histogram import Histogram
from ..chunk import Chunk, Dealt
from ..coverage import Shows, Stage, called
from ..settings import Settings
from .bet import Bet, Effect, Finding
from .marking import fair_logs, spread_of, that_can_vary

# Where stretches begin. One that follows n games has about 2 * sqrt(n), so they stay few.
_STARTS = np.append(0, np.arange(10, 100_000) ** 2)
_USUAL_START = 1_000  # games; the weight of all later starts falls as the root of the games


def _still_to_begin(games: Floats) -> Floats:
    """The weight of the rivals that begin after so many games."""
    return (1 + games / _USUAL_START) ** -0.5


class _LateFault(Bet):
    def count(self, chunk: Chunk, tally: Tally) -> None:
        """A stretch goes by the file and line that it begins at, and they are counted in order."""
        if not (chunk.is_in_order and len(first := chunk.first)):
            return
        played, begun = chunk.carried.get(self.name, (0, None))
        starts = _STARTS[slice(*np.searchsorted(_STARTS, [played, played + len(first)]))] - played
        places = [begun, *map(first.games.place, starts)]
        chunk.carried[self.name] = played + len(first), places[-1]
        stretch = np.repeat(np.arange(len(places)), np.diff(starts, prepend=0, append=len(first)))
        dealt = that_can_vary(Dealt.first_hands(first))
        firsts, cell = distinct([stretch, dealt.trials.codes])
        hands = map(dealt.trials.values.__getitem__, take(dealt.trials.codes, firsts).tolist())
        seen = [
            (places[at], ((*hand[:3], dealt.guarantee), hand[3]))
            for at, hand in zip(stretch[firsts].tolist(), hands, strict=True)
        ]
        tally.add(self.name, seen, cell, dealt.games, dealt.group)

    def score(self, tally: Tally, settings: Settings) -> Finding | None:
        if not (counts := tally[self.name]):
            return None
        numbers: dict[Any, int] = {}
        stretch = np.array([numbers.setdefault(place, len(numbers)) for place, _ in counts.seen])
        # A part is one group's games in one stretch. They are in order of group, then of time.
        firsts, part = distinct([counts.group, stretch[counts.cell]])
        group, games = counts.group[firsts], totals(part, len(firsts), counts.games)
        hands = Counts(
            [hand for _, hand in counts.seen], part, counts.cell, counts.games, len(games)
        )
        factors = each_way(Histogram.of(hands, fair_logs, settings.error_rate))
        before = _running(games, group) - games
        # A start takes the weight of the stretch before it, which is known by the time it begins.
        earlier = np.where(before > 0, np.roll(before, 1), 0)
        weights = _still_to_begin(earlier) - _still_to_begin(before)
        since = _running(factors[::-1], -group[::-1])[::-1]
        with np.errstate(divide="ignore"):
            rivals = log_mean(since, axis=1) + np.log(weights)[:, None]
        ends = np.flatnonzero(np.diff(group, append=-1))
        logs = np.zeros((counts.groups, len(SIZES)))
        begun = np.logaddexp.reduceat(rivals, np.append(0, ends[:-1] + 1))
        logs[group[ends]] = np.logaddexp(begun, np.log(_still_to_begin(before[ends]))[:, None])

        def describe() -> Effect:
            start = int(np.argmax(log_mean(rivals)))
            file, line = counts.seen[counts.cell[firsts[start]]][0]
            later = Counts(
                hands.seen, np.zeros_like(part), counts.cell, counts.games * (part >= start), 1
            )
            place = f"{file}, line {line:,}"
            return _effect(Histogram.of(later, fair_logs), called(tally), before[start], place)

        return Finding(logs, describe, np.bincount(group, weights, counts.groups) > 0)


def _running(values: Any, group: Integers) -> Any:
    """Cumulative sums that start again with each group. The groups must be in order."""
    sums = np.cumsum(values, axis=0)
    return sums - (sums - values)[np.searchsorted(group, group)]


def _effect(later: Histogram, what: str, games_before: int, place: str) -> Effect:
    mean, fair = later.means()
    how = f"hold {mean:.2f} {what} on average, where a fair deal gives {fair:.2f}"
    if spread := spread_of(later):
        how = f"vary {'more' if spread > 0 else 'less'} in their {what} than a fair deal's do"
    text = (
        f"Something changed after about {games_before:,} games, near {place}. The "
        f"{later.games.sum():,.0f} first hands from there on {how}. A change of deck or of mode "
        "that was not recorded looks the same."
    )
    return Effect(text, "hand-smoothing" if spread < 0 else None, is_sure=True)


BETS = [
    _LateFault(
        "a fault that begins late",
        Stage.HAND,
        {Shows.CARDS: 1 / 2, Shows.COUNTS: 1 / 8},
        is_indirect=True,
    )
]
