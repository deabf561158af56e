"""Game records into tallies: which rule is each game's fair law, and what each may be used for."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..._core.deck import Deck
from ..._core.game import Cards, Game
from ..._core.rows import Games, Integers
from ..._errors import quoted
from ..._evidence.alternatives import Floats
from ..._models.catalog import LONDON, RULES, mistakes_of
from ..._models.mulligans.rules import RedrawRule, Rule
from ..._reading.options import ReadLog, Skipped
from .games import GameTally
from .hands import HandTally
from .marked_deck import Layout, layout_of
from .repeated import Deals
from .settings import Settings

# A game that the rules cannot deal decides the verdict by itself. This log ratio stands for its
# infinite one, and only picks among the mistakes.
_RULED_OUT = 50.0


@dataclass
class RecordTally:
    """hands, deals: first hands from records that hide none.
    kept: first hands from records that hide the rejected ones.
    as_kept: the hands of ``hands`` again, in case the source turns out to hide rejected ones.
    logs_rejected: some record shows a rejected hand.
    ruled_out: games that the rules cannot deal and a mistake can.
    """

    hands: HandTally = field(default_factory=HandTally)
    deals: Deals = field(default_factory=Deals)
    kept: HandTally = field(default_factory=HandTally)
    as_kept: HandTally = field(default_factory=HandTally)
    logs_rejected: bool = False
    later: GameTally = field(default_factory=GameTally)
    ruled_out: list[Skipped] = field(default_factory=list)

    def add(self, rows: Games, settings: Settings, log: ReadLog) -> None:
        first_hands: dict[Layout, list[int]] = defaultdict(list)
        games, counts = rows.games.tolist(), rows.counts.tolist()
        mulliganed: dict[Rule, list[int]] = defaultdict(list)
        for row, (game, count) in enumerate(zip(games, counts, strict=True)):
            rule = settings.rule or _rule_of(game)
            hides_first = (game.mulligans or 0) >= len(game.hands) and not game.returned
            if game.kept_only or hides_first:
                self._add_kept(game, rule or LONDON, settings, count)
                continue
            layout = _layout(game, len(game.hands[0]), settings)
            first_hands[layout].append(row)
            if not self.logs_rejected:
                self.logs_rejected = len(game.hands) > 1
                self.as_kept.add_kept(layout, game.hands[0], count)
            if len(game.hands) == 1 and not game.returned:
                self.later.add(game, LONDON, layout, count)  # with no mulligan, all rules agree
            elif rule is None:
                log.warn(_first_hand_only(game))
            else:
                mulliganed[rule].append(row)
        for layout, members in first_hands.items():
            hands = [games[row].hands[0] for row in members]
            self._add_hands(layout, hands, rows.counts[members], rows.ordered)
        for rule, members in mulliganed.items():
            self._add_mulligans(rows.take(np.array(members)), rule, settings, log)

    def _add_kept(self, game: Game, rule: Rule, settings: Settings, count: int) -> None:
        layout = _layout(game, min(settings.hand or rule.hand, len(game.deck)), settings)
        whole = len(game.hands[-1]) == layout.hand
        # Where the number is missing, a free mulligan would leave no trace.
        traceless = isinstance(rule, RedrawRule) and rule.cards_kept(1) == rule.hand
        mulliganed = game.bottomed or (traceless if game.mulligans is None else game.mulligans)
        first = whole and not (mulliganed or game.set_aside) and len(game.hands) == 1
        self.kept.add_kept(layout, game.hands[0] if first else None, count)
        if first and not game.returned:
            self.later.add(game, LONDON, layout, count)

    def _add_hands(
        self, layout: Layout, named: list[Cards], counts: Integers, single: bool
    ) -> None:
        hands = np.array([[layout.numbers[card] for card in hand] for hand in named], np.int16)
        self.hands.add_hands(layout, hands, counts)
        if single and layout.hand:  # a counted row is no deal that came again
            prints = layout.fingerprints[hands].sum(axis=1)
            decks = Counter({int(layout.fingerprints[0]): len(hands)})
            self.deals.add(prints, _hand_chances(layout, hands), decks)

    def _add_mulligans(self, rows: Games, rule: Rule, settings: Settings, log: ReadLog) -> None:
        from ..._models.mulligans.likelihood.scoring import log_likelihoods, misfit

        mistakes = mistakes_of(rule)
        scores = log_likelihoods(rows.games.tolist(), [rule, *mistakes])
        possible = np.isfinite(scores)
        for row, game in enumerate(rows.games):
            place = rows.file, int(rows.lines[row])
            if possible[row, 0]:
                layout = _layout(game, len(game.hands[0]), settings)
                self.later.add(game, rule, layout, int(rows.counts[row]))
            elif possible[row].any() and not misfit(game, rule):
                self.ruled_out.append(Skipped(*place, f"{rule.name} cannot deal this game"))
            else:
                # Leaving the whole game out would drop just the hands that players reject.
                possible[row] = False
                reason = misfit(game, rule) or f"{rule.name} and its mistakes cannot deal it"
                log.skip(*place, f"only its first hand was judged: {reason}", int(rows.counts[row]))
        scored = possible.any(axis=1)
        with np.errstate(invalid="ignore"):
            ratios = scores[scored, 1:] - scores[scored, :1]
        ratios = np.nan_to_num(ratios, nan=-np.inf, posinf=_RULED_OUT, neginf=-np.inf)
        self.later.add_mistakes(mistakes, ratios, rows.counts[scored])

    def merge(self, other: Self) -> None:
        if other.as_kept.kept and other.kept.hides_some and not other.logs_rejected:
            # Only the games with a mulligan said that they hide a hand; the rest were kept too.
            everything = HandTally(words=other.kept.words)
            everything.kept.games = other.as_kept.kept.games + other.kept.kept.games
            self.hands.merge(everything)
        else:
            self.hands.merge(other.hands)
            self.hands.merge(other.kept)
            self.deals.merge(other.deals)
        self.later.merge(other.later)
        self.ruled_out += other.ruled_out


def _rule_of(game: Game) -> Rule | None:
    if game.rules is not None:
        return RULES.get(game.rules.strip().lower())
    if game.returned:
        return None
    return LONDON if len(game.hands[-1]) == len(game.hands[0]) else RULES["paris"]


def _first_hand_only(game: Game) -> str:
    rules = "no rules" if game.rules is None else f"the unknown rules {quoted(game.rules)}"
    return f"Games with {rules} were judged by their first hand only. Give --rules."


def _layout(game: Game, hand: int, settings: Settings) -> Layout:
    # An order that the source does not vouch for might have come from the deal itself.
    deck = game.deck if game.list_order_known else _alphabetical(game.deck)
    return layout_of(deck, hand, settings.lands or game.lands)


@lru_cache(maxsize=2**12)
def _alphabetical(deck: Deck) -> Deck:
    return Deck(tuple(sorted(deck.cards)))


def _hand_chances(layout: Layout, hands: NDArray[np.int16]) -> Floats:
    """The fair chance of each hand, in any order."""
    hands = np.sort(hands, axis=1)
    chances, held = np.ones(len(hands)), np.zeros(len(hands))
    for place in range(layout.hand):
        held = (held + 1) * (hands[:, place] == hands[:, place - 1]) if place else held
        copies_left = layout.copies[hands[:, place]] - held
        chances *= copies_left / (layout.size - place) * (place + 1) / (held + 1)
    return chances
