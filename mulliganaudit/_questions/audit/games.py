"""What game records show after the first hand: later hands, the mulligan and the draws."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, pairwise, repeat
from operator import sub
from typing import Self

import numpy as np

from ..._core.game import Game
from ..._core.rows import Integers
from ..._evidence.alternatives import SIZES, Floats
from ..._evidence.log_scale import log_sum
from ..._models.mulligans.rules import RedrawRule, Rule
from .finding import Finding, Test, any_of
from .histograms import Strata, count_finding, share_finding
from .marked_deck import CardSet, Layout

LAND, LIST_START, STREAK, RICH, COPY, SENT_BACK = DRAW_EVENTS = (
    "A draw is a land or marked card",
    "A draw comes from the first 40% of the list",
    "A draw is of the same kind, marked or not, as the draw before it",
    "A draw is of the kind, marked or not, that the hand was rich in",
    "A draw is a copy of a card in the hand",
    "A draw has the name of a card that the mulligan sent back",
)
# For a mistake in the mulligan, the sizes stand for the share of games that it strikes.
_SHARES = SIZES / SIZES.max()
_USUAL_MISTAKES = 8
_PATTERNS_KEPT = 2**14

Step = tuple[int, int, int, bool]  # cards left, of which marked, one drawn, and whether it was


@dataclass
class GameTally:
    """Each card is scored given all that the game had shown, so choices and concessions cancel.

    draws: for each of ``DRAW_EVENTS``, the draws by their ``Step``.
    mistakes: for each wrong implementation, its log factor at each of ``_SHARES``.
    """

    draws: defaultdict[str, Strata] = field(default_factory=lambda: defaultdict(Strata))
    later_hands: Strata = field(default_factory=Strata)
    come_back: Strata = field(default_factory=Strata)
    mistakes: dict[str, Floats] = field(default_factory=dict)
    mulligans: int = 0

    def add(self, game: Game, rule: Rule, layout: Layout, count: int) -> None:
        if isinstance(rule, RedrawRule) and rule.rejected_to == "shuffle":
            for rejected, hand in pairwise(game.hands):
                for strata, cards in (
                    (self.later_hands, layout.land_set),
                    (self.come_back, CardSet.of(game.deck, rejected)),
                ):
                    strata.games[layout.size, cards.in_deck, len(hand), cards.among(hand)] += count
        if game.draws and (gone := _out_of_library(game, rule)) is not None:
            self._add_draws(game, gone, layout, count)

    def _add_draws(self, game: Game, gone: Sequence[str], layout: Layout, count: int) -> None:
        library, lands = layout.size - len(gone), layout.land_set
        draws = game.draws[:library]

        def follow(cards: CardSet) -> tuple[int, int, tuple[bool, ...]]:
            hits = tuple(map(cards.names.__contains__, draws))
            return library, cards.in_deck - cards.among(gone), hits

        by_land = follow(lands)
        rich = by_land[1] * layout.size < library * lands.in_deck
        events = {
            LAND: _steps(*by_land),
            LIST_START: _steps(*follow(layout.list_start_set)),
            STREAK: _streaks(*by_land),
            RICH: _steps(*by_land) if rich else _opposites(*by_land),
            COPY: _steps(*follow(CardSet.of(layout.deck, gone))),
        }
        if sent_back := game.hands[-2] if game.hands[1:] else game.returned:
            events[SENT_BACK] = _steps(*follow(CardSet.of(layout.deck, sent_back)))
        for event, keys in events.items():
            # A game's keys differ in the cards left, so none is lost in a mapping.
            self.draws[event].games.update(keys if count == 1 else dict.fromkeys(keys, count))

    def add_mistakes(self, mistakes: Sequence[Rule], log_ratios: Floats, counts: Integers) -> None:
        """``log_ratios[game, mistake]``: how much likelier the game is than under the rules."""
        with np.errstate(divide="ignore"):
            spared, struck = np.log1p(-_SHARES)[:, None], np.log(_SHARES)[:, None]
        for mistake, ratios in zip(mistakes, log_ratios.T, strict=True):
            factors = (np.logaddexp(spared, struck + ratios) * counts).sum(axis=1)
            self.mistakes[mistake.name] = self.mistakes.get(mistake.name, 0) + factors
        self.mulligans += int(counts.sum())

    def merge(self, other: Self) -> None:
        for event, strata in other.draws.items():
            self.draws[event].merge(strata)
        self.later_hands.merge(other.later_hands)
        self.come_back.merge(other.come_back)
        for name, factors in other.mistakes.items():
            self.mistakes[name] = self.mistakes.get(name, 0) + factors
        self.mulligans += other.mulligans

    def findings(self) -> list[Finding]:
        """A test that has had no data yet still takes its share, so the weights never change."""
        views = [
            share_finding(Test.DRAWS, self.draws[event].histogram(), event)
            if self.draws.get(event)
            else Finding(Test.DRAWS)
            for event in DRAW_EVENTS
        ]
        return [any_of(Test.DRAWS, views), self._mistake_finding(), *self._later_findings()]

    def _later_findings(self) -> list[Finding]:
        if not self.later_hands:
            return [Finding(Test.LATER_HANDS), Finding(Test.REPEATS)]
        where = "hands after a mulligan"
        lands, returned = self.later_hands.histogram(), self.come_back.histogram()
        back = count_finding(Test.REPEATS, returned, "rejected cards or their copies", where)
        seen, fair = returned.means()
        return [
            count_finding(Test.LATER_HANDS, lands, "lands or marked cards", where),
            replace(back, suspect="partial-shuffle" if seen > fair else None),
        ]

    def _mistake_finding(self) -> Finding:
        if not self.mistakes:
            return Finding(Test.MULLIGAN)
        names, factors = list(self.mistakes), np.array(list(self.mistakes.values()))
        best, share = np.unravel_index(np.argmax(factors), factors.shape)
        how_often = "" if _SHARES[share] == 1 else f", in about 1 game in {1 / _SHARES[share]:.0f}"
        effect = f"The cards seen after mulligans are likelier under {names[best]}{how_often}."
        # The weights stay as they are when games under a second rule bring more mistakes.
        mixed = log_sum(factors, axis=0) - np.log(max(len(names), _USUAL_MISTAKES))
        return Finding(Test.MULLIGAN, mixed, effect, names[best] if _SHARES[share] >= 0.5 else None)


@lru_cache(maxsize=_PATTERNS_KEPT)
def _steps(library: int, marked: int, hits: tuple[bool, ...]) -> list[Step]:
    left = accumulate(hits, sub, initial=marked)
    return list(zip(range(library, 0, -1), left, repeat(1), hits, strict=False))


@lru_cache(maxsize=_PATTERNS_KEPT)
def _opposites(library: int, marked: int, hits: tuple[bool, ...]) -> list[Step]:
    return _steps(library, library - marked, tuple(not hit for hit in hits))


@lru_cache(maxsize=_PATTERNS_KEPT)
def _streaks(library: int, marked: int, hits: tuple[bool, ...]) -> list[Step]:
    """Each draw after the first, scored for being of the same kind as the one before."""
    by_kind = _opposites(library, marked, hits), _steps(library, marked, hits)
    return [by_kind[before][draw] for draw, before in enumerate(hits[:-1], 1)]


def _out_of_library(game: Game, rule: Rule) -> Sequence[str] | None:
    """The cards that cannot be drawn, where the rules leave all others in a uniform order."""
    if isinstance(rule, RedrawRule):
        plain = (rule.rejected_to, rule.bottomed_to, rule.scry) == ("shuffle", "bottom", False)
        return game.hands[-1] if plain or len(game.hands) == 1 else None
    if not game.returned:
        return game.hands[0]
    # Random places are as good as a shuffle unless skipped cards were left lying on top.
    scattered = rule.returned_to == "random" and (rule.bars == "nothing" or rule.skipped == "aside")
    mixed_in = rule.put_back == "at-end" and (rule.returned_to == "shuffle" or scattered)
    reshuffled = rule.final_shuffle or mixed_in
    if not reshuffled or len(game.replacements) < len(game.returned):
        return None
    return list((Counter([*game.hands[0], *game.replacements]) - Counter(game.returned)).elements())
