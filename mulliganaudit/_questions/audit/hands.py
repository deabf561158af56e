"""Opening hands, from any source: their tally, their tests and the events of the bound."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..._core.rows import HIDDEN, HandCounts
from ..._errors import quoted
from ..._evidence.alternatives import SIZES, favoured
from ..._evidence.bounds import NO_EVENTS, Events
from ..._evidence.log_scale import log_sum
from .finding import Finding, Test, shares
from .histograms import Strata, count_finding, kept_finding
from .marked_deck import Layout, Mask

_CARD_STEPS = np.minimum(3 * SIZES[:, None], 6.0)  # in log odds; a card's own spread is about 1/3
_USUAL_NAMES = 30
_WORDS = {
    Test.LIKELY_LANDS: "basic lands or commonest cards",
    Test.LIST_START: "cards in the first 40% of the list",
    Test.LIST_END: "cards in the last 40% of the list",
}


@lru_cache(maxsize=2**12)
def marked_sets(layout: Layout) -> dict[Test, Mask]:
    """The sets of cards that are counted in each hand, leaving out any that repeats another."""
    sets = {Test.HAND: layout.marked}
    others = {
        Test.LIKELY_LANDS: layout.likely_lands,
        Test.LIST_START: layout.list_start,
        Test.LIST_END: layout.list_end,
    }
    for test, chosen in others.items():
        if not any((chosen == known).all() or (chosen != known).all() for known in sets.values()):
            sets[test] = chosen
    return {test: chosen for test, chosen in sets.items() if chosen.any() and not chosen.all()}


@dataclass
class HandTally:
    """counts: the marked cards in each first hand, for each marked set.
    cards: the copies of each name dealt into hands, by the name's place in its list.
    layouts: the games of each deck whose cards are known.
    kept: first hands from sources that hide the rejected ones.
    unjudged: kept hands from sources that do not say how many hands were rejected.
    words: what the declared set is called.
    """

    counts: defaultdict[Test, Strata] = field(default_factory=lambda: defaultdict(Strata))
    cards: Events = NO_EVENTS
    layouts: Counter[Layout] = field(default_factory=Counter)
    kept: Strata = field(default_factory=Strata)
    unjudged: int = 0
    words: set[str] = field(default_factory=set)

    def add_counts(self, rows: HandCounts) -> None:
        self.words.add("marked cards")
        columns = rows.kept_only, rows.deck_size, rows.in_deck, rows.hand, rows.hits
        # One number a row makes finding the distinct rows a plain sort.
        keys = np.ravel_multi_index(
            [*columns[:-1], rows.hits + 1], [int(c.max()) + 2 for c in columns]
        )
        _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
        games = np.zeros(len(first), np.int64)
        np.add.at(games, kinds, rows.counts)
        distinct = zip(*(column[first].tolist() for column in columns), games.tolist(), strict=True)
        for kept_only, size, marked, hand, hits, count in distinct:
            if count and kept_only:
                self.kept.games[size, marked, hand, hits] += count
            elif count and 0 < marked < size and 0 < hand < size:  # or else the count is certain
                self.counts[Test.HAND].games[size, marked, hand, hits] += count

    def add_hands(
        self, layout: Layout, hands: NDArray[np.int16], weights: NDArray[np.int64]
    ) -> None:
        """Hands of one deck, a row each, and the games that each row stands for."""
        games = int(weights.sum())
        if len(layout.names) == 1 or layout.hand in (0, layout.size) or not games:
            return
        self.words.add("cards from the first 40% of the list" if layout.lands is None else "lands")
        self.layouts[layout] += games
        by_place = np.ascontiguousarray(hands.T, dtype=np.intp)
        for test, chosen in marked_sets(layout).items():
            stratum = layout.size, layout.in_deck(chosen), layout.hand
            for hits, count in enumerate(
                np.bincount(chosen[by_place].sum(axis=0), weights).tolist()
            ):
                if count:
                    self.counts[test].games[*stratum, hits] += int(count)
        seen = np.bincount(by_place.ravel(), np.tile(weights, layout.hand), len(layout.names))
        trials = layout.copies.astype(float) * games
        self.cards += Events(trials, seen.astype(float), trials * layout.hand / layout.size)

    def add_kept(self, layout: Layout, hand: Sequence[str] | None, count: int) -> None:
        """A first hand that was kept, or None for one that was rejected and not logged."""
        self.words.add("basic lands or marked cards" if layout.lands is None else "lands")
        lands = layout.land_set
        hits = HIDDEN if hand is None else lands.among(hand)
        self.kept.games[layout.size, lands.in_deck, layout.hand, hits] += count

    @property
    def hides_some(self) -> bool:
        return any(key[-1] == HIDDEN for key in self.kept.games)

    @property
    def hides_total(self) -> bool:
        """Kept hands with no trace of a rejected one: the total number of games is unknown."""
        return bool(self.kept) and not self.hides_some

    def merge(self, other: Self) -> None:
        for test, strata in other.counts.items():
            self.counts[test].merge(strata)
        self.cards += other.cards
        self.layouts.update(other.layouts)
        if other.hides_total:
            # Dropping these is safe: games with a hidden hand among them only lean to fair.
            self.unjudged += other.kept.games.total()
        else:
            self.kept.merge(other.kept)
        self.unjudged += other.unjudged
        self.words |= other.words

    @property
    def marked_words(self) -> str:
        return next(iter(self.words)) if len(self.words) == 1 else "marked cards"

    @property
    def kept_only(self) -> bool:
        return bool(self.kept or self.unjudged)

    def findings(self) -> list[Finding]:
        found = [self._card_finding()] if self.layouts else []
        for test in (Test.HAND, *_WORDS) if self.layouts else self.counts:
            what = _WORDS.get(test, self.marked_words)
            strata = self.counts.get(test)
            found.append(count_finding(test, strata.histogram(), what) if strata else Finding(test))
        if self.kept_only:
            kept = self.kept and kept_finding(self.kept.histogram(), self.marked_words)
            found.append(kept or Finding(Test.KEPT_HANDS))
        return found

    def events(self) -> list[Events]:
        families = [self.counts[Test.HAND].histogram().events] if Test.HAND in self.counts else []
        if self.layouts:
            # A list too short to have a name at some place deals it fairly: never.
            trials = np.maximum(self.cards.trials, self.layouts.total())
            families.append(Events(trials, self.cards.seen, self.cards.expected))
        return families

    def _card_finding(self) -> Finding:
        # Copies compete for the hand, so they vary less than independent trials (Hoeffding 1963).
        cards, fair = self.cards, self.cards.expected / self.cards.trials
        factors = favoured(cards.seen, cards.trials, fair, _CARD_STEPS)
        # The weights add up to 1 over a list of any length, as a longer one may yet come.
        places = np.arange(len(fair)) + _USUAL_NAMES
        weights = _USUAL_NAMES / (places * (places + 1))
        card = int(np.argmax(factors.max(axis=0)))
        name = f"Name {card + 1} of each decklist"
        if len(self.layouts) == 1:
            name = f"Card {quoted(next(iter(self.layouts)).names[card])}"
        seen, expected = shares(cards.seen[card] / cards.trials[card], fair[card])
        effect = f"{name} is in the hand {seen} of the time, where a fair shuffle gives {expected}."
        if cards.trials[card] > self.layouts.total():
            effect = f"Each copy of {effect[0].lower()}{effect[1:]}"
        return Finding(Test.ONE_CARD, log_sum(factors + np.log(weights)), effect)
