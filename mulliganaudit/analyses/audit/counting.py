"""Rows of each kind into what an audit has seen, each against the law that is fair for it."""

from dataclasses import replace
from functools import lru_cache, singledispatchmethod
from zlib import crc32

import numpy as np

from ...core.arrays import Integers, distinct
from ...core.marked_deck import marked_deck
from ...core.rows import MULLIGANED, NONE_PAID, Games, Misdeals, Outcomes, Rows, Shuffles, Tallies
from ...core.statistic import HIDDEN, Observation
from ...errors import InputError, at_line
from ...models.catalog import mistakes_of
from ...models.model import Model
from ...models.shuffles import laws
from ...models.statistics.hand_count import HandCount
from ...models.statistics.repeats import Repeats
from .clumps import count_pairs
from .counting_games import GameCounter
from .deals import Batch, name_prints
from .draws import BOUNDED, TESTED, window
from .finding import Test
from .readings import Premise
from .shared_seed import Deal
from .views import Marking, View, fair_logs
from .written_counts import count_places, log_chance_if_playable
from .written_hands import FREE_MULLIGAN, Fate

_CLUMPED_CARDS = 14  # from the top of a whole shuffle: a hand, and as many draws


class RowCounter(GameCounter):
    """Each method takes rows, and each row's group among those of the tally."""

    _last_was_blank = False

    @singledispatchmethod
    def add(self, rows: Rows, group: Integers) -> None:
        raise NotImplementedError

    @add.register
    def _misdeals(self, rows: Misdeals, group: Integers) -> None:
        self.seen.tally.add_sums(View.GAMES, rows.counts, group)
        for row, problem in enumerate(rows.problems):
            self.rule_out(self.seen.misdeals, rows, group, row, problem)

    @add.register
    def _tallies(self, rows: Tallies, group: Integers) -> None:
        self._refuse_guarantee(rows)
        self.seen.tally.add_sums(View.GAMES, rows.counts, group)
        self.seen.tally.add_sums(rows.listing, rows.tables, group)

    @add.register
    def _games(self, rows: Games, group: Integers) -> None:
        self.seen.tally.add_sums(View.GAMES, rows.counts, group)
        self.add_games(rows, group)

    @add.register
    def _shuffles(self, rows: Shuffles, group: Integers) -> None:
        from .whole_decks import orders as whole  # only whole shuffles need Numba

        self._refuse_guarantee(rows)
        seen, tally, orders = self.seen, self.seen.tally, rows.orders
        tally.add_sums(View.GAMES, rows.counts, group)
        deck = marked_deck(rows.deck, self.settings.hand_from(len(rows.deck)), self.settings.lands)
        if len(deck.names) == 1:
            return
        names, present = list(tally.groups), np.flatnonzero(np.bincount(group))
        shuffles = (orders[group == row] if present[1:].size else orders for row in present)
        tables = np.array(
            [
                seen.shuffles_of(names[row], deck).add(own)
                for row, own in zip(present, shuffles, strict=True)
            ]
        )
        firsts, alike = distinct([group, whole.kinds_of_hand(deck, orders)])
        hands = 0 * firsts, orders[firsts, : deck.hand], np.bincount(alike), group[firsts]
        held = np.pad(tables[:, : deck.hand].sum(axis=1), [(0, 0), (0, 1)])
        self.known_hands(tally, [(deck.deck, deck.lands)], deck.marks, *hands, held)

        games = tables[:, 0].sum(axis=1, keepdims=True)
        for view, share in ((View.NEXT_CARDS, TESTED), (View.BOUNDED_DRAWS, BOUNDED)):
            drawn = tables[:, deck.hand :][:, : window(share, deck.size - deck.hand)].sum(axis=1)
            draws = drawn.sum(axis=1, keepdims=True)
            sums = draws + 0 * drawn, drawn, draws * deck.copies / deck.size, games * deck.copies
            tally.add_sums(view, np.stack(sums, axis=1), present)
        tally.add_sums(View.GAMES_WITH_DRAWS, games[:, 0], present)
        tally.add_sums(View.GAMES_DRAWN, games[:, 0], present)
        count_pairs(
            tally,
            deck.marks.copies,
            0 * group,
            orders[:, : min(2 * deck.hand, _CLUMPED_CARDS)],
            rows.counts,
            group,
        )

        name, chance = name_prints([deck.deck], 1)[0, 0], 1 / laws.orders(deck.copies.tolist())
        prints = whole.fingerprints(deck, orders, int(name))
        seen.dealt_decks.batches.append(
            Batch(prints, name, chance, group if present[1:].size else present[0])
        )
        hits = deck.likely_lands[orders[firsts, : deck.hand]].sum(axis=1)[alike]
        columns = [deck.size, deck.in_deck(deck.likely_lands), deck.hand, hits]
        self.in_a_row(rows, columns, group)
        if deck.marks.has_lands[0]:
            self.as_held(rows, [*columns, 0, Fate.FIRST, False], group)
        if not rows.ordered:
            return
        seen.trail.add(rows.file, rows.lines, prints)
        none, watched = np.zeros(0, np.int64), self.neighbours.watched(rows.lines)
        deals = (Deal(deck.deck, none, orders[at].copy(), group[at]) for at in watched)
        self.side_by_side(dict(zip(rows.lines[watched].tolist(), deals, strict=True)), [])

    @add.register
    def _outcomes(self, rows: Outcomes, group: Integers) -> None:
        if rows.ordered:
            prints = np.array([crc32(repr(each).encode()) for each in rows.seen], np.uint64)
            self.seen.trail.add(rows.file, rows.lines, prints[rows.cell])
            self.seen.trail.of_counts = True
        if isinstance(rows.seen[0].statistic, HandCount):
            return self._hand_counts(rows, group)
        tally, fair = self.seen.tally, self.settings.fair_mulligan
        seen = [statistic._as_count(outcome) for statistic, outcome in rows.seen]
        tally.add_sums(View.GAMES, rows.counts, group)
        tally.add(type(seen[0].statistic), seen, rows.cell, rows.counts, group)
        count_places(tally, rows, group)
        if isinstance(seen[0].statistic, Repeats):
            self.seen.in_a_row.add(seen, rows.cell, group, rows.ordered)
        logs = np.asarray(fair.logpmf(seen))[rows.cell]
        self.seen.striking.add(rows, -logs)
        for row in np.flatnonzero(np.isinf(logs)).tolist():
            found = seen[rows.cell[row]]
            problem = f"{fair.name} cannot bring back {found.outcome} of the cards"
            if not (self.settings.error_rate or _some_mistake_allows(fair, found)):
                remedy = (
                    "nor can its mistakes. Check the row and --rules, or give --error-rate 0.01."
                )
                raise at_line(rows.file, rows.lines[row], f"{problem}, {remedy}")
            self.rule_out(self.seen.ruled_out, rows, group, row, problem)
        return None

    def _refuse_guarantee(self, rows: Rows) -> None:
        if (model := self.settings.model) and model._mulligan.has_guarantee:
            raise InputError(
                f"{rows.file} cannot be judged against the guarantee of {model.name}. That takes "
                "game records, or hand counts with one number in a row. For whole shuffles from "
                "before any guarantee, leave out --rules."
            )

    def _hand_counts(self, rows: Outcomes, group: Integers) -> None:
        model = self.settings.model
        if model and model.rule.guarantee == "forced":
            # The hand that follows a forced redraw has the same law as one that needed none.
            started = np.array([seen.outcome != 0 for seen in rows.seen])[rows.cell]
            if not started.all():
                self.warn_of_forced(model)
            rows, group = replace(rows, mulligans=None).take(started), group[started]
            if not len(rows):
                return
        counts: list = [statistic for statistic, _ in rows.seen]
        cells = [
            (c.deck_size, c.in_deck, c.hand, seen.outcome, c._kept_only)
            for c, seen in zip(counts, rows.seen, strict=True)
        ]
        *columns, kept_only = np.array(cells, np.int64)[rows.cell].T
        deck_size, in_deck, size, hits = columns
        drafts, games = self.seen.drafts, rows.counts
        free = model._mulligan.leaves_no_trace if model else np.isin(deck_size, FREE_MULLIGAN)
        said = np.full(len(rows), NONE_PAID) if rows.mulligans is None else rows.mulligans
        blank = (hits == HIDDEN) & (kept_only == 0)
        after_blank = np.append(self._last_was_blank, blank[:-1]) & rows.ordered
        self._last_was_blank = blank[-1]
        fate = np.select(
            [
                hits == HIDDEN,
                said == MULLIGANED,
                after_blank,
                free & (said == NONE_PAID) & (kept_only == 0),
            ],
            [Fate.BLANK, Fate.MULLIGANED, Fate.AFTER_BLANK, Fate.UNSURE],
            Fate.FIRST,
        )
        hand = self.hands_dealt([model], 0 * group, size)
        self.seen.tally.add_sums(View.GAMES, games * ~blank, group)
        if blank.any():
            drafts.on(Premise.NOT_FIRST_HANDS).add_sums(View.GAMES, games * blank, group)
            drafts.on(Premise.FIRST_HANDS).add_sums(View.BLANK_ROWS, games * blank, group)
        if model and model._mulligan.has_guarantee:
            self.guaranteed_counts(rows, model, [*columns, hand, fate, kept_only], group)
            return
        self.as_written([*columns, hand, fate, kept_only], games, group)
        self.as_held(rows, [*columns, 0, fate, kept_only], group)
        marking = (
            Marking.LANDS if any("land" in name for name in rows.columns) else Marking.AS_GIVEN
        )
        self.seen.tally.add(View.MARKING, [marking], 0 * group, games, group)
        varies = (in_deck > 0) & (in_deck < deck_size) & (size > 0) & (size < deck_size)
        first = np.flatnonzero(varies & (hits != HIDDEN) & (kept_only == 0))
        if len(first):
            rows, group = rows.take(first), group[first]
            drafts.on(Premise.FIRST_HANDS).add(Test.HAND, rows.seen, rows.cell, rows.counts, group)
            self.in_a_row(rows, [column[first] for column in columns], group, Premise.FIRST_HANDS)
            logs = np.array([fair_logs(count)[outcome] for count, outcome in rows.seen])
            self.seen.striking.add(rows, -logs[rows.cell])


@lru_cache(maxsize=2**12)
def _some_mistake_allows(fair: Model, seen: Observation) -> bool:
    return any(log_chance_if_playable(seen, mistake) > -np.inf for mistake in mistakes_of(fair))
