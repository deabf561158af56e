"""Opening hands, from any source: how they are counted, their tests and the bound's events."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import logsumexp

from ...core.arrays import Floats, Integers, Mask, distinct, totals
from ...core.marked_deck import MarkedDeck
from ...core.marking import Marks
from ...core.records import NO_CARD, Records, size_of
from ...core.tally import Tally
from ...evidence.alternatives import SIZES, favoured, mix, too_often
from ...evidence.any_order import RIVALS, Rival, whatever_the_order
from ...evidence.bounds import Events
from ...evidence.factors import log_mean
from ...evidence.histogram import Histogram
from ...models.statistics.hand_count import HandCount, dealt, hand_counts
from .finding import Departure, Finding, Sign, Test, found, no_data, of_counts
from .views import Marking, View, against_fair

_CARD_STEPS = np.minimum(3 * SIZES, 6.0)  # in log odds; a card's own spread is about 1/3
_USUAL_NAMES = 30
_FAR_BEYOND = 100
MARKED_SETS = (Test.HAND, Test.LIKELY_LANDS, Test.LIST_START, Test.LIST_END)


def count_hands(
    tally: Tally,
    marks: Marks,
    deck: Integers,
    hands: Any,
    games: Integers,
    group: Integers,
    held: Any = None,
) -> Mask:
    """Add first hands whose cards are known. Returns those that could have come out otherwise.

    held: [group, name], the cards in all hands of one deck, if a row stands for all those of its
        group that have as many cards of each marked set.
    """
    size, hand = marks.copies.sum(axis=1), size_of(hands)
    varies = (np.count_nonzero(marks.copies, axis=1) > 1)[deck] & (hand > 0) & (hand < size[deck])
    if not varies.all():
        deck, hands, games, group, hand = (c[varies] for c in (deck, hands, games, group, hand))
    for test, (chosen, is_new) in zip(MARKED_SETS, _marked_sets(marks), strict=True):
        rows = np.flatnonzero(is_new[deck])
        own, hits = deck[rows], chosen[deck[rows, None], hands[rows]].sum(axis=1)
        seen, cell = hand_counts(size[own], marks.in_deck(chosen)[own], hand[rows], hits)
        tally.add(test, seen, cell, games[rows], group[rows])
    tally.add(
        View.MARKING, [Marking.LIST_START, Marking.LANDS], 1 * marks.named[deck], games, group
    )

    firsts, alike = distinct([group, deck, hand])
    names, own = marks.copies.shape[1], deck[firsts]
    if held is None:
        cells = np.where(hands == NO_CARD, names - 1, hands) + names * alike[:, None]
        held = np.bincount(cells.ravel(), np.repeat(games, hands.shape[1]), names * len(firsts))
    copies = marks.copies[own] * totals(alike, len(firsts), 1.0 * games)[:, None]
    cards = copies, held.reshape(-1, names), copies * hand[firsts, None] / size[own, None]
    tally.add_sums(View.CARDS, np.stack(cards, axis=1)[..., :-1], group[firsts])
    return varies


def count_unshuffled(
    tally: Tally, records: Records, chances: Floats, games: Integers, group: Integers
) -> None:
    """The first hands that are just one end of their list, and how many a fair deal would give."""
    # Names are numbered in list order, so most hands are ruled out by their lowest and highest.
    hands, names = records.hand(0), np.count_nonzero(records.copies, axis=1)
    size, lowest = size_of(hands), np.where(hands == NO_CARD, names[:, None], hands).min(axis=1)
    near_an_end = np.flatnonzero((hands.max(axis=1) < size) | (lowest >= names - size))
    rows = [
        row
        for row, game in zip(near_an_end.tolist(), records.games[near_an_end], strict=True)
        if sorted(game.hands[0])
        in (sorted(game.deck.cards[: size[row]]), sorted(game.deck.cards[-size[row] :]))
    ]
    sums = np.column_stack([games, games * chances])
    tally.add_sums(View.UNSHUFFLED, sums[rows], group[rows])


def _marked_sets(marks: Marks) -> list[tuple[Mask, Mask]]:
    """Each set, and the decks in which it can vary and says more than the sets before it."""
    sets, absent = [], marks.copies == 0
    earlier = [np.zeros_like(absent)]
    for chosen in marks.sets:
        same = [((chosen == side) | absent).all(axis=1) for s in earlier for side in (s, ~s)]
        sets.append((chosen, ~np.any(same, axis=0)))
        earlier.append(chosen)
    return sets


@dataclass(frozen=True)
class Hands:
    """The first hands of a tally."""

    tally: Tally
    typos: float = 0.0

    @cached_property
    def counts(self) -> dict[Test, Histogram]:
        """Of the marked cards in each hand, for each marked set that was seen."""
        return {t: against_fair(self.tally[t], self.typos) for t in MARKED_SETS if self.tally[t]}

    @cached_property
    def kept(self) -> Histogram | None:
        return against_fair(self.tally[View.KEPT], self.typos) if self.tally[View.KEPT] else None

    @cached_property
    def decks(self) -> Counter[MarkedDeck | None]:
        return Counter(self.tally[View.DECKS].pooled())

    @property
    def only_deck(self) -> MarkedDeck | None:
        return next(iter(self.decks)) if len(self.decks) == 1 else None

    @property
    def markings(self) -> set[Marking]:
        markings = set(self.tally[View.MARKING].seen)
        return {Marking.LEARNED} if Marking.LEARNED in markings else markings

    @property
    def unjudged(self) -> int:
        return int(self.tally.sums(View.UNJUDGED).sum())

    @property
    def unshuffled(self) -> float:
        """The share of hands that are one end of their list; 0 unless it is far beyond chance."""
        sums, games = self.tally.sums(View.UNSHUFFLED), self.decks.total()
        found, chances = sums.sum(axis=0) if sums.ndim > 1 else (0, 0)
        fair = chances / max(found, 1)
        return (
            found / games
            if found > 2 and found / games > min(_FAR_BEYOND * fair, (1 + fair) / 2)
            else 0
        )

    @property
    def kept_only(self) -> Mask:
        no_bet = self.tally.sums(View.UNJUDGED) + self.tally.sums(View.NO_SURE_HAND)
        return self.tally[View.KEPT].by_group() + no_bet > 0

    @property
    def set_ups(self) -> Counter[HandCount]:
        games: Counter[HandCount] = Counter()
        for view in (View.KEPT, View.CARDS_SEEN, Test.HAND):
            for (count, _), seen in self.tally[view].pooled().items():
                games[dealt(count)] += seen
        return games

    @cached_property
    def cards(self) -> Events:
        """[group, place of a name in its list]: its copies that were dealt into hands."""
        return Events(*self.tally.sums(View.CARDS).swapaxes(0, 1))

    def findings(self) -> list[Finding]:
        known, groups = self.tally[View.DECKS].by_group() > 0, len(self.tally.groups)
        findings = []
        if self.decks:
            card = one_card(Test.ONE_CARD, Sign.CARD_IN_HAND, self.cards, self)
            findings.append(replace(card, weight=known, ran=known))
        for test in MARKED_SETS:
            counts = self.counts.get(test)
            finding = of_counts(test, counts, Sign.COUNT, test) if counts else no_data(test, groups)
            findings.append(replace(finding, weight=known | finding.ran))
        kept = _kept_finding(self.kept) if self.kept else no_data(Test.KEPT_HANDS, groups)
        seen = in_any_order(Test.CARDS_SEEN, View.CARDS_SEEN, self)
        return [*findings, replace(kept, weight=self.kept_only), replace(seen, weight=seen.ran)]

    def events(self) -> list[Events]:
        families = [self.counts[Test.HAND].events] if Test.HAND in self.counts else []
        if self.decks:
            # A list too short to have a name at some place deals it fairly: never.
            games, trials = self.tally[View.DECKS].by_group()[:, None], self.cards.trials
            families.append(replace(self.cards, trials=np.maximum(trials, games) * (trials > 0)))
        return families


def in_any_order(test: Test, view: View, hands: Hands) -> Finding:
    """Of the marked cards among as many as each player chose to see."""
    if not (counts := hands.tally[view]):
        return no_data(test, len(hands.tally.groups))
    logs = whatever_the_order(counts, hands.typos)
    rival = RIVALS[int(logs.sum(axis=0).max(axis=1).argmax())]
    suspect = "hand-smoothing" if rival is Rival.STEADIER else None
    departure = Departure(
        Sign.ANY_ORDER, *against_fair(counts).means(), {"what": view, "rival": rival}, suspect
    )
    return found(test, log_mean(logs, axis=1), departure, counts.by_group() > 0)


def one_card(test: Test, sign: Sign, cards: Events, hands: Hands) -> Finding:
    """Some one name is favoured or shunned. ``cards`` is [group, place of a name in its list]."""
    # Copies compete for the hand, so they vary less than independent trials (Hoeffding 1963).
    fair = np.clip(cards.expected / np.maximum(cards.trials, 1), 0, 1)
    factors = favoured(cards.seen, cards.trials, fair, _CARD_STEPS, hands.typos)
    # The weights add up to 1 over a list of any length, as a longer one may yet come.
    places = np.arange(fair.shape[1]) + _USUAL_NAMES
    weights = _USUAL_NAMES / (places * (places + 1)) * (cards.trials > 0)
    logs: Floats = logsumexp(factors, axis=1, b=weights[..., None])
    at = np.unravel_index(np.argmax(np.where(weights, factors.max(axis=2), -np.inf)), fair.shape)
    # One list may be dealt in hands of two sizes.
    lists = {tuple(deck.names) if deck else () for deck in hands.decks}
    names = lists.pop() if len(lists) == 1 else ()
    about = {
        "place": at[1] + 1,
        "card": names[at[1]] if at[1] < len(names) else None,
        "copies": cards.trials[at] > hands.decks.total(),
    }
    departure = Departure(sign, cards.seen[at] / max(cards.trials[at], 1), fair[at], about)
    ran: Any = weights.any(axis=1)
    return found(test, np.where(ran[:, None], logs, 0), departure, ran)


def _kept_finding(histogram: Histogram) -> Finding:
    """Evidence that holds for every keep policy: no count can be kept more often than it is dealt.

    Each alternative raises the odds of a set of counts and scores a hidden hand as a miss, so a
    mulligan can only lower a factor.
    """
    values = np.arange(histogram.log_laws.shape[1])
    offsets = values - (histogram.chances @ values).round(9)[:, None]  # a mean of 3 is 3
    central = [np.abs(offsets) <= reach for reach in (0.5, 1, 1.5)]
    outer = [side * offsets > beyond for side in (1, -1) for beyond in (0, 1, 2)]
    factors = [too_often(histogram, chosen) for chosen in (*central, *outer)]
    kept, fair = histogram.shares()
    count = int(np.argmax(kept - fair))
    suspect = "hand-smoothing" if np.argmax(np.max(factors, (1, 2))) < len(central) else None
    about = {"count": count, "what": Test.HAND}
    departure = Departure(Sign.KEPT, kept[count], fair[count], about, suspect)
    return found(Test.KEPT_HANDS, mix(*factors), departure, histogram.events.trials.any(axis=1))
