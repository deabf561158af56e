"""What game records show after the first hand: later hands, the mulligan and the draws."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise, repeat
from operator import sub
from typing import Self

import numpy as np

from .._evidence.alternatives import SIZES, Floats, log_sum
from .._mulligans.game import Game
from .._mulligans.rules import RedrawRule, Rule
from .finding import Finding, Test, any_of
from .histograms import Strata, count_finding, share_finding
from .layout import CardSet, Layout

LAND, LIST_START, STREAK, RICH, COPY = DRAW_EVENTS = (
    "A draw is a land or marked card",
    "A draw comes from the first 40% of the list",
    "A draw is of the same kind, marked or not, as the draw before it",
    "A draw is of the kind, marked or not, that the hand was rich in",
    "A draw is a copy of a card in the hand",
)
# For a mistake in the mulligan, the sizes stand for the share of games that it strikes.
_SHARES = SIZES / SIZES.max()
_USUAL_MISTAKES = 8


@dataclass
class GameTally:
    """Each card is scored given all that the game had shown, so choices and concessions cancel.

    draws: for each of ``DRAW_EVENTS``, draws by (cards left, of which in the event, 1, hit).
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
            self._add_draws(game.draws[: layout.size - len(gone)], gone, layout, count)

    def _add_draws(
        self, draws: Sequence[str], gone: Sequence[str], layout: Layout, count: int
    ) -> None:
        cards_left = range(layout.size - len(gone), 0, -1)

        def follow(cards: CardSet) -> list[tuple[int, int, int, bool]]:
            hits = [card in cards.names for card in draws]
            left = accumulate(hits, sub, initial=cards.in_deck - cards.among(gone))
            return list(zip(cards_left, left, repeat(1), hits, strict=False))

        lands = layout.land_set
        by_land = follow(lands)
        by_spell = [(cards, cards - left, 1, not hit) for cards, left, _, hit in by_land]
        rich = lands.among(gone) * layout.size > len(gone) * lands.in_deck
        events = {
            LAND: by_land,
            LIST_START: follow(layout.list_start_set),
            STREAK: [
                (by_land if by_land[at - 1][-1] else by_spell)[at] for at in range(1, len(by_land))
            ],
            RICH: by_land if rich else by_spell,
            COPY: follow(CardSet.of(layout.deck, gone)),
        }
        for event, keys in events.items():
            # A game's keys differ in the cards left, so none is lost in a mapping.
            self.draws[event].games.update(keys if count == 1 else dict.fromkeys(keys, count))

    def add_mistakes(self, mistakes: Sequence[Rule], log_ratios: Floats, counts: Floats) -> None:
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


def _out_of_library(game: Game, rule: Rule) -> Sequence[str] | None:
    """The cards that cannot be drawn, where the rules leave all others in a uniform order."""
    if isinstance(rule, RedrawRule):
        plain = (rule.rejected_to, rule.bottomed_to, rule.scry) == ("shuffle", "bottom", False)
        return game.hands[-1] if plain or len(game.hands) == 1 else None
    if not game.returned:
        return game.hands[0]
    reshuffled = rule.final_shuffle or (rule.returned_to, rule.put_back) == ("shuffle", "at-end")
    if not reshuffled or len(game.replacements) < len(game.returned):
        return None
    return list((Counter([*game.hands[0], *game.replacements]) - Counter(game.returned)).elements())
