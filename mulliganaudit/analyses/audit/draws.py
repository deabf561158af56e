"""The draws of game records. Each is scored given all before it, so concessions cancel."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ...core.arrays import Floats, Integers, Mask, totals
from ...core.marking import PLAYSET, Marks
from ...core.records import NO_CARD, Records, each_card
from ...core.tally import Tally
from ...evidence.alternatives import card_by_card, each_way
from ...evidence.bounds import Events
from ...evidence.factors import Evidence, log_mean
from ...evidence.histogram import Histogram
from ...models.model import Model
from ...models.statistics.hand_count import hand_counts
from . import clumps
from .counting_luck import count_drawn
from .finding import Departure, Finding, Sign, Test, any_of, found, no_data, of_counts
from .hands import Hands, in_any_order, one_card
from .views import Draw, View, against_fair, fair_logs

# The first draws, as a share of the library: 8 and 5 of 53. A card's chance to be among more than
# the second would take more games to bound than the hand does.
TESTED, BOUNDED = 0.15, 0.1
_OF_COPIES = (Draw.SECOND_COPY, Draw.THIRD_COPY, Draw.TWIN)


def window(share: float, library: Any) -> Any:
    return np.maximum(np.rint(share * library), 1).astype(np.int64)


@dataclass(frozen=True)
class Draws:
    """Of games whose library is uniform once the mulligan is over. Tables are [game, name].

    gone: the cards that are not in the library.
    """

    records: Records
    marks: Marks
    gone: Integers
    games: Integers
    group: Integers

    @classmethod
    def of(
        cls, records: Records, model: Model, marks: Marks, games: Integers, group: Integers
    ) -> Self:
        uniform, gone = model._mulligan.out_of_library(records)
        rows = np.flatnonzero(uniform & (records.draws[:, :1] != NO_CARD).any(axis=1))
        return cls(records.take(rows), marks, gone[rows], games[rows], group[rows])

    def count(self, in_order: Tally, if_sorted: Tally, *, of_lands: bool) -> None:
        """``of_lands``: the marked cards are those that a player's luck is told in."""
        if not len(self.records):
            return
        own = self.records, self.marks, self._in_library, self.games, self.group
        if of_lands:
            count_drawn((in_order, if_sorted), *own)
        lands, is_land = self._follow(self.marks.likely_lands[self.records.deck])
        hits, cards = (is_land * self._drawn).sum(axis=1), self._drawn.sum(axis=1)
        counts = hand_counts(self._library[:, 0], lands[:, 0], cards, hits)
        if_sorted.add(View.DRAWN_LANDS, *counts, self.games, self.group)
        for event in self._events(lands, is_land):
            self._count_event(in_order, *event)
        self.count_sent_back(in_order)
        in_order.add_sums(View.ALL_DRAWN, *(every := self._cards(self._drawn)))
        for view, share in ((View.FIRST_DRAWN, TESTED), (View.BOUNDED_DRAWS, BOUNDED)):
            first = np.arange(self._drawn.shape[1]) < window(share, self._library[:, :1])
            in_order.add_sums(view, *(every if first.all() else self._cards(self._drawn & first)))
        in_order.add_sums(View.GAMES_DRAWN, self.games, self.group)

    def count_sent_back(self, tally: Tally) -> None:
        records = self.records
        rejected = records.held(records.hand(records.hands - 2))
        sent_back = rejected + records.held(records.returned) > 0
        scored = sent_back.any(axis=1, keepdims=True)
        self._count_event(tally, Draw.SENT_BACK, *self._follow(sent_back), scored)

    def _count_event(self, tally: Tally, event: Draw, left: Any, hit: Any, scored: Any) -> None:
        at = np.nonzero(self._drawn & scored & (left >= 0) & (left <= self._library))
        if len(at[0]):
            counts = hand_counts(self._library[at], left[at], 1, hit[at])
            tally.add(event, *counts, self.games[at[0]], self.group[at[0]])

    @cached_property
    def _in_library(self) -> Integers:
        return self.records.copies - self.gone

    @cached_property
    def _library(self) -> Integers:
        """[game, draw]: its cards before each."""
        return self._in_library.sum(axis=1, keepdims=True) - np.arange(self.records.draws.shape[1])

    @cached_property
    def _drawn(self) -> Mask:
        return (self.records.draws != NO_CARD) & (self._library > 0)

    def _follow(self, chosen: Mask) -> tuple[Integers, Integers]:
        """For each draw: the chosen cards left, and whether it was one."""
        hits = each_card(chosen, self.records.draws)
        left = (self._in_library * chosen).sum(axis=1, keepdims=True)
        return left - hits.cumsum(axis=1) + hits, hits

    def _events(self, lands: Integers, is_land: Integers) -> list[tuple]:
        """Each with the cards left that would make it happen, whether it did, and where it can."""
        records, marks, library = self.records, self.marks, self._library
        later = np.arange(library.shape[1]) > 0

        def lands_where(lands_count: Any) -> tuple[Integers, Integers]:
            return np.where(lands_count, lands, library - lands), is_land == lands_count

        in_deck = marks.in_deck(marks.likely_lands)[records.deck]
        rich = lands[:, 0] * records.deck_size < library[:, 0] * in_deck
        return [
            (Draw.LAND, lands, is_land, True),
            (Draw.LIST_START, *self._follow(marks.list_start[records.deck]), True),
            (Draw.STREAK, *lands_where(np.roll(is_land, 1, axis=1)), later),
            (Draw.RICH, *lands_where(rich[:, None]), True),
            (Draw.COPY, *self._follow(self.gone > 0), True),
            *((event, left, hit, left > 0) for event, left, hit in self._of_copies()),
        ]

    def _of_copies(self) -> list[tuple]:
        """A scarce name that was seen once before, twice before, or in the very last draw."""
        draws, shown, rows = self.records.draws, self.gone.copy(), np.arange(len(self.gone))
        seen_before = np.empty_like(draws)
        for place, cards in enumerate(draws.T):
            seen_before[:, place] = shown[rows, cards]
            shown[rows, cards] += 1
        scarce = self.records.copies <= PLAYSET
        is_scarce = each_card(scarce, draws)
        still_left = (each_card(self.records.copies, draws) - seen_before - 1) * is_scarce
        events = []
        for times, event in enumerate(_OF_COPIES[:2], 1):
            hits = is_scarce & (seen_before >= times)
            change = still_left * (seen_before == times - 1) - hits
            left = (self._in_library * (scarce & (self.gone >= times))).sum(axis=1, keepdims=True)
            events.append((event, left + change.cumsum(axis=1) - change, hits))
        twins_left = np.pad(still_left, [(0, 0), (1, 0)])[:, :-1]
        return [*events, (Draw.TWIN, twins_left, draws == np.roll(draws, 1, axis=1))]

    def _cards(self, scored: Mask) -> tuple[Floats, Integers]:
        """For some groups, by name: all draws, its own, those that are fair, and its copies."""
        names, games = self.gone.shape[1], self.games
        each = scored / np.maximum(self._library, 1) * games[:, None]
        later = each.sum(axis=1, keepdims=True) - each.cumsum(axis=1)  # what a draw takes from them
        present, group = np.unique(self.group, return_inverse=True)
        cells, groups = (group[:, None] * names + self.records.draws)[scored], len(present)

        def by_name(values: Any) -> Any:
            chosen = np.broadcast_to(values, scored.shape)[scored]
            return np.bincount(cells, chosen, groups * names).reshape(groups, names)

        copies = self.records.copies * games[:, None]
        trials = totals(group, groups, (copies > 0) * (scored.sum(axis=1) * games)[:, None])
        fair = totals(group, groups, self._in_library * each.sum(axis=1, keepdims=True))
        sums = trials, by_name(games[:, None]), fair - by_name(later), totals(group, groups, copies)
        return np.stack(sums, axis=1)[..., :-1], present


def draw_findings(hands: Hands) -> list[Finding]:
    tally, groups = hands.tally, len(hands.tally.groups)

    def test_of(test: Test, events: Any) -> Finding:
        views = [
            of_counts(test, against_fair(tally[event], hands.typos), Sign.SHARE, event)
            for event in events
            if tally[event]
        ]
        return any_of(test, views + [no_data(test, groups)] * (len(events) - len(views)))

    drawn = test_of(Test.DRAWS, [event for event in Draw if event not in _OF_COPIES])
    if tally[View.DRAWN_LANDS]:
        drawn = any_of(Test.DRAWS, [drawn, in_any_order(Test.DRAWS, View.DRAWN_LANDS, hands)])
    copies = test_of(Test.DRAWN_COPIES, _OF_COPIES)
    too_many = copies.departure and copies.departure.seen > copies.departure.fair
    return [
        drawn.suspecting("rigged-draws"),
        drawn_card(Test.DRAWN_CARD, hands, View.FIRST_DRAWN, View.ALL_DRAWN),
        copies.suspecting("clumped-copies" if too_many else "rigged-draws"),
    ]


def drawn_card(test: Test, hands: Hands, *views: View) -> Finding:
    cards = [
        one_card(test, Sign.CARD_IN_DRAWS, Events(*sums.swapaxes(0, 1)[:3]), hands)
        for view in views
        if (sums := hands.tally.sums(view)).ndim > 1
    ]
    none = no_data(test, len(hands.tally.groups))
    return any_of(test, cards or [none]).suspecting("rigged-draws")


def lands_throughout(hands: Hands) -> Finding:
    """Lands that are favoured, or shunned, alike in the hand and in the draws.

    The product of the stages would pay twice to find the size and the direction.
    """
    tally = hands.tally
    parts = [against_fair(tally[view]) for view in (View.LANDS, Draw.LAND) if tally[view]]
    if not parts or hands.typos:
        return no_data(Test.LANDS_THROUGHOUT, len(tally.groups))
    (held, fair), drawn = parts[0].means(), parts[-1].means()
    departure = Departure(Sign.THROUGHOUT, *drawn, {"mean": held, "fair_mean": fair})
    logs = log_mean(np.sum(list(map(card_by_card, parts)), axis=0), axis=1)
    both = (tally[View.LANDS].by_group() > 0) & (tally[Draw.LAND].by_group() > 0)
    return found(Test.LANDS_THROUGHOUT, logs, departure, both)


def copies_throughout(hands: Hands) -> Finding:
    """More pairs in the hand, and more second or third copies in the draws. It is not listed."""
    tally, groups = hands.tally, len(hands.tally.groups)

    def more(view: Any, log_law: Any = fair_logs) -> Evidence:
        if not tally[view]:
            return no_data("", groups)
        return Evidence("", each_way(Histogram.of(tally[view], log_law, hands.typos))[:, 0])

    drawn = Evidence.average("", [more(Draw.SECOND_COPY), replace(more(Draw.THIRD_COPY), weight=2)])
    return Finding("", Evidence.successive("", [more(Test.CLUMPED, clumps.log_law), drawn]).logs)


def draw_events(tally: Tally, games: Any) -> list[Events]:
    """Each copy's chance to be among a game's first draws, and a draw's chance to be a land."""
    sums, drawing = tally.sums(View.BOUNDED_DRAWS), tally.sums(View.GAMES_DRAWN)[:, None]
    if sums.ndim < 2:
        return []
    trials, seen, fair, copies = sums.swapaxes(0, 1)
    share = drawing / np.maximum(games[:, None], 1)
    families = [Events(trials, seen, fair, trials * share / np.maximum(copies, drawing).clip(1))]
    if tally[Draw.LAND]:
        lands = against_fair(tally[Draw.LAND]).events
        one = Events(lands.trials[:, 1:], lands.seen[:, 1:], lands.expected[:, 1:])
        families.append(replace(one, scale=share))
    return families
