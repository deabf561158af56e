"""Each total against a fair deal, with the chance of as low and of as high a one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ....core.arrays import Floats, padded
from ....core.tally import Tally
from ....evidence.goodness import multinomial_p
from ....evidence.tails import (
    Tails,
    bounded_tail,
    exact_tails,
    longest_run,
    run_chance,
    stopped_tail,
)
from ..bets.mulligan import RETURNS
from ..bets.published import Tallied, tallied_in
from ..bets.repeats import written_repeats
from ..bets.yes_or_no import HANDS_WITH_ANY, none_or_any
from ..coverage import GAMES, Shows, Stage
from ..settings import Settings
from .counts import BAD_HANDS, BAD_RETURNS, DRAWN, DROPS, MANA_TROUBLE, MOST_IN_A_ROW, TURNS, stakes
from .hands import DOUBT, HandLuck

Method = Literal["exact", "bound", "approximate"]

_USUAL_DRAWS = 7  # a game; they only tune a bound
_RETURN_VARIANCE = 0.3  # the same, of the returned cards that a game draws
_ENOUGH_EXPECTED = 10  # in each cell, for the chi-square law


@dataclass(frozen=True)
class Figure:
    """among: the games or the draws that it is a total of.
    tails: None where the hands were kept ones.
    looks: how many tails were looked at to find it; only the high one is bad luck if that is 1.
    """

    name: str
    observed: float
    expected: float
    among: int
    tails: Tails | None
    method: Method | None
    looks: int = 1
    about: Any = None

    @property
    def is_low(self) -> bool:
        return self.looks > 1 and self.observed < self.expected

    @property
    def chance(self) -> float:
        """Of faring as badly, or worse."""
        return self.tails[not self.is_low] if self.tails else 1.0

    def keys(self) -> dict[str, Any]:
        at_most, at_least = self.tails or (None, None)
        totals = {"observed": self.observed, "expected": self.expected, "among": self.among}
        return totals | {"at_most": at_most, "at_least": at_least, "method": self.method}


@dataclass(frozen=True)
class Luck:
    """Of games that are one group. ``vouched``: the hands are sure to be as they were dealt."""

    tally: Tally
    settings: Settings
    vouched: bool

    @cached_property
    def hands(self) -> HandLuck:
        return HandLuck.of(self.tally, self.settings)

    @property
    def smoothing(self) -> str | None:
        """Kept hands look smoothed too, so it is likely only of hands that someone vouches for."""
        if self.hands.log_for_smoothing is None:
            return None
        least, most = self.hands.log_for_smoothing
        if most <= np.log(DOUBT):
            return "ruled out"
        return "likely" if self.vouched and least >= -np.log(DOUBT) else "open"

    @cached_property
    def figures(self) -> list[Figure]:
        of_hands = self._of_hands, self._of_any
        parts = *of_hands, self._of_draws, self._of_returns, self._streak, self._of_tallies
        return [figure for part in parts for figure in part()]

    @property
    def worst(self) -> Figure | None:
        return min((f for f in self.figures if f.tails), key=lambda f: f.chance, default=None)

    @property
    def looks(self) -> int:
        return sum(figure.looks for figure in self.figures if figure.tails)

    @property
    def chance_of_any(self) -> float:
        """At most the chance that some figure is as unusual as the worst (Bonferroni)."""
        return min(self.looks * self.worst.chance, 1.0) if self.worst else 1.0

    def _of_hands(self) -> Iterator[Figure]:
        hands = self.hands
        if not len(hands.games):
            return
        rows, games, among = hands.rows, hands.games, int(hands.games.sum())
        total, expected = int(games @ rows.hits), float(games @ hands.means)
        if hands.kind is Shows.KEPT:
            yield Figure("first_hand_lands", total, expected, among, None, None, 2)
        elif hands.kind is Shows.CARDS_SEEN:
            staked = float(games @ list(map(stakes, rows.deck_size, rows.size)))
            gain = rows.deck_size / np.maximum(rows.deck_size - rows.size, 1)
            excess = games @ ((rows.hits - hands.means) * gain)
            tails = _stopped(excess, excess, staked, 3 * _USUAL_DRAWS * among)
            yield Figure("lands_seen", total, expected, int(games @ rows.size), tails, "bound", 2)
        else:
            yield self._total("first_hand_lands", hands.laws, games, rows.hits, looks=2)
            for name, counts in MANA_TROUBLE.items() if hands.are_of_magic else ():
                chances = [law[:, counts].sum(axis=1) for law in hands.laws]
                laws = [np.column_stack([1 - chance, chance]) for chance in chances]
                yield self._total(name, laws, games, np.isin(rows.hits, counts))

    def _of_any(self) -> Iterator[Figure]:
        if hands := self.tally[HANDS_WITH_ANY.name].pooled():
            laws = np.exp([none_or_any(deal) for deal, _ in hands])
            games, held = np.array(list(hands.values()), float), [held for _, held in hands]
            yield self._total("hands_with_any", [laws], games, held, looks=2)

    @staticmethod
    def _total(name: str, laws: list[Floats], games: Floats, counts: Any, looks: int = 1) -> Figure:
        """``laws`` are those with the fewest lands that the decks may have, and with the most."""
        total, expected = int(games @ counts), float(games @ laws[0] @ np.arange(laws[0].shape[1]))
        at_most, at_least = np.max([exact_tails(law, games, total) for law in laws], axis=0)
        method: Method = "exact" if len(laws) == 1 else "bound"
        return Figure(name, total, expected, int(games.sum()), (at_most, at_least), method, looks)

    def _of_draws(self) -> Iterator[Figure]:
        tally = self.tally
        if (sums := tally.sums(DRAWN)).ndim < 2 or not sums[0, 1]:
            return
        _, draws, lands, expected, over_fewest, over_most, staked = sums[0]
        tails = _stopped(over_fewest, over_most, staked, _USUAL_DRAWS * tally.total(GAMES))
        yield Figure("drawn_lands", round(lands), expected, round(draws), tails, "bound", 2)
        if (drops := tally.sums(DROPS)).ndim < 2 or not self.hands.may_be_lands:
            return
        for turn, sums in zip(TURNS, drops[0], strict=True):
            games, fair, missed, fair_with_most, missed_with_most = sums
            if games:
                at_most = bounded_tail(games - missed, games - fair_with_most, games)
                tails = at_most, bounded_tail(missed_with_most, fair, games)
                name = f"missed_land_drop_{turn}"
                yield Figure(name, missed, fair, round(games), tails, "bound", about=turn)

    def _of_returns(self) -> Iterator[Figure]:
        tally, fair = self.tally, self.settings.fair_mulligan
        if repeats := written_repeats(tally).pooled():
            laws = padded([fair._exact(each).probabilities for each, _ in repeats], float)
            games, counts = np.array(list(repeats.values()), float), [n for _, n in repeats]
            yield self._total("returned_drawn", [laws], games, counts)
        elif (sums := tally.sums(RETURNS)).ndim > 1 and sums[0, 2].sum() > 0:
            draws, back, expected = sums[0].sum(axis=1)
            variance = _RETURN_VARIANCE * tally.total(Stage.MULLIGAN)

            def gain(way: int) -> Callable[[Floats], Floats]:
                share = expected / draws
                return lambda bet: way * bet * back - draws * np.log1p(share * np.expm1(way * bet))

            tails = stopped_tail(gain(-1), variance), stopped_tail(gain(1), variance)
            yield Figure("returned_drawn", round(back), expected, round(draws), tails, "bound")

    def _streak(self) -> Iterator[Figure]:
        of_hands = self.hands.are_first and self.hands.are_of_magic
        view = BAD_HANDS if of_hands else BAD_RETURNS
        games = self.hands.games.sum() if of_hands else written_repeats(self.tally).games.sum()
        if (
            not (listed := self.tally.listed(view))
            or not 2 <= len(listed[0]) == games <= MOST_IN_A_ROW
        ):
            return
        chances, longest = listed[1], longest_run(listed[2])
        tails = 1 - run_chance(chances, longest + 1), run_chance(chances, longest)
        reached = [1.0]
        while reached[-1] > 1e-6 and len(reached) <= min(games, 1_000):
            reached.append(run_chance(chances, len(reached)))
        method: Method = "bound" if len(self.hands.laws) > 1 else "exact"
        yield Figure("worst_streak", longest, sum(reached[1:]), int(games), tails, method, 1, view)

    def _of_tallies(self) -> Iterator[Figure]:
        if not (tallies := tallied_in(self.tally)):
            return
        from scipy.special import betainc  # the binomial's own functions overflow past 2**31 games

        table = max(tallies, key=lambda each: each.games[0])
        seen, fair, games = table.seen[0], table.fair[0], round(table.games[0])
        if whole := _whole_tally(table):
            yield whole
        low = np.where(seen < games, betainc(games - seen, seen + 1, 1 - fair), 1)
        high = np.where(seen > 0, betainc(seen, games - seen + 1, fair), 1)
        at = np.unravel_index(np.minimum(low, high).argmin(), seen.shape)
        about = (*table.listing.cards, "")[at[0]], table.listing.names[at[1]]
        totals = round(seen[at]), games * fair[at], games
        yield Figure(
            "rarest_outcome",
            *totals,
            (float(low[at]), float(high[at])),
            "exact",
            2 * seen.size,
            about,
        )


def _stopped(over_fewest: float, over_most: float, staked: float, usual_stakes: float) -> Tails:
    """A draw is a land or it is not, so its variance is at most 1/4 (Hoeffding 1963)."""

    def tail(excess: float) -> float:
        return stopped_tail(lambda bet: bet * excess - bet**2 * staked / 8, usual_stakes / 4)

    return tail(-over_fewest), tail(over_most)


def _whole_tally(table: Tallied) -> Figure | None:
    """Pearson's statistic. In a table of every card, both rows and columns have fixed sums."""
    from scipy.special import chdtrc

    seen, expected = table.seen[0], table.fair[0] * table.games[0]
    cards, outcomes = len(seen), int(np.count_nonzero(expected[0]))
    if cards not in (1, outcomes):
        return None
    statistic = float(np.sum((seen - expected)[expected > 0] ** 2 / expected[expected > 0]))
    statistic, free = statistic * (1 - (cards > 1) / cards), (outcomes - 1) ** (1 + (cards > 1))
    if expected[expected > 0].min() >= _ENOUGH_EXPECTED or cards > 1:
        chance, exact = float(chdtrc(free, statistic)), False
    else:
        chance, exact = multinomial_p(tuple(seen[0].astype(int)), tuple(table.fair[0, 0]), 0)
    games = round(table.games[0])
    return Figure(
        "tally", statistic, free, games, (1 - chance, chance), "exact" if exact else "approximate"
    )
