"""First hands under a guarantee into what an audit has seen.

The marked cards are counted against the guaranteed law, and each card given their number. Tests
and luck figures that know only a uniform hand get none of these games.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Integers, Mask
from ...core.game import Game
from ...core.marking import Marks
from ...core.records import Records
from ...core.rows import Games, Rows
from ...core.statistic import HIDDEN
from ...models.model import Model
from ...models.mulligans.guarantees import not_named, weights
from ...models.mulligans.likelihood.guaranteed import deal_counts, log_weights, marked_in
from ...models.mulligans.likelihood.scoring import misfit
from ...models.statistics.hand_count import hand_counts
from .counter import Counter
from .deals import Batch, hands_as_deals, name_prints
from .finding import Test
from .hands import count_unshuffled
from .readings import Premise
from .views import Marking, View, fair_logs
from .written_hands import METHODS, UNNAMED, Fate


class GuaranteeCounter(Counter):
    def guaranteed_counts(
        self, rows: Rows, model: Model, columns: list[Any], group: Integers, named: Any = True
    ) -> Mask:
        """The columns are the fields of ``Written``. Returns the rows that count as first hands."""
        deck_size, in_deck, size, hits, hand, fate, kept_only = columns
        rule, tally, games = model.rule, self.seen.tally, rows.counts
        kept_only = (kept_only > 0) & model._mulligan.is_offered
        method = np.where(named, METHODS.index(rule.guarantee), UNNAMED) + 0 * group
        self.as_written([*columns[:-1], kept_only, method], games, group)
        tally.add(View.GUARANTEED, [rule], 0 * group, games, group)
        tally.add(View.MARKING, [Marking.AS_GIVEN], 0 * group, games, group)

        shown = (hits != HIDDEN) & ~kept_only
        if np.any(shown & (size != hand)):
            self.log.warn(
                "not-the-hand",
                f"The guarantee of {rule.name} is on the first hand, and rows with another number "
                "of cards were not judged against it. If that many were dealt, give --hand.",
            )
        first = named & shown & (size == hand)
        counts = deck_size, in_deck, size, hits
        if first.any():
            first[first] = weights(rule.guarantee, *(c[first] for c in counts)) > 0
        # A hand beside a mulligan may be the kept one, which need not keep the guarantee.
        broken = named & shown & (size == hand) & ~first & (fate <= Fate.UNSURE)
        for row in np.flatnonzero(broken).tolist():
            problem = f"{rule.name} deals no first hand with {hits[row]} of the {rule.marked}"
            self.rule_out(self.seen.broken, rows, group, row, problem)
        tally.add_sums(View.NO_LAW, games * (shown & ~first & ~broken), group)
        if first.any():
            self._count(rows.take(first), model, [c[first] for c in counts], group[first])
        return first

    def _count(self, rows: Rows, model: Model, counts: list[Any], group: Integers) -> None:
        guarantee, draft = model.rule.guarantee, self.seen.drafts.on(Premise.FIRST_HANDS)
        deck_size, in_deck, size, hits = counts
        seen, cell = hand_counts(deck_size, in_deck, size, hits, guarantee=guarantee)
        logs = np.array([fair_logs(count)[outcome] for count, outcome in seen])[cell]
        if (varies := logs < 0).any():
            rows, cell, group = rows.take(varies), cell[varies], group[varies]
            draft.add(Test.HAND, seen, cell, rows.counts, group)
            counts = [column[varies] for column in counts]
            self.in_a_row(rows, counts, group, Premise.FIRST_HANDS, guarantee=guarantee)
            if isinstance(rows, Games):
                draft.add(View.LANDS, seen, cell, rows.counts, group)
            else:
                self.seen.striking.add(rows, -logs[varies])

    def guaranteed_hands(
        self, rows: Games, model: Model, marks: Marks, written: list[Any], group: Integers
    ) -> None:
        """``written`` is the hand, fate and kept_only of ``Written``."""
        records, draft = rows.records, self.seen.drafts.on(Premise.FIRST_HANDS)
        marked, hands = marked_in(records, marks), records.hand(0)
        counts = deal_counts(records.copies, hands, marked)
        if not (named := marked.any(axis=1)).all():
            unjudged = "Games without them were judged by their draws alone."
            self.log.warn("guarantee-unnamed", f"{not_named(model.rule)} {unjudged}")
        first = self.guaranteed_counts(rows, model, [*counts, *written], group, named)
        first &= (np.count_nonzero(records.copies, axis=1) > 1) & (counts[2] < counts[0])
        if not first.any():
            return
        self.count_decks(draft, records.decks, [records.deck, counts[2], group], rows.counts, first)
        rows, marked, hands, group = rows.take(first), marked[first], hands[first], group[first]
        records, counts = rows.records, [column[first] for column in counts]
        deck_size, in_deck, size, hits = (column[:, None] for column in counts)
        share = np.where(marked, hits / in_deck, (size - hits) / np.maximum(deck_size - in_deck, 1))
        cards = np.stack([records.copies, records.held(hands), records.copies * share], axis=1)
        draft.add_sums(View.CARDS, cards[..., :-1] * rows.counts[:, None, None], group)

        prints = name_prints([deck for deck, _ in records.decks], marks.copies.shape[1])
        prints += np.uint64(METHODS.index(model.rule.guarantee) << 32)  # another law, another deck
        deals = hands_as_deals(prints[records.deck], records.copies, hands, group)
        chances = deals.chance * weights(model.rule.guarantee, *counts)
        count_unshuffled(draft, records, chances, rows.counts, group)
        if rows.ordered:
            self.seen.dealt_hands.batches.append(Batch(deals.prints, deals.deck, chances, group))
            self.seen.trail.add(rows.file, rows.lines, deals.prints)

    def guaranteed_mulligans(
        self, rows: Games, model: Model, marks: Marks, group: Integers
    ) -> Mask:
        """Those that can be scored: their marked cards are named, and no deal broke the rule."""
        records, rule = rows.records, model.rule
        whole = np.asarray(marked_in(records, marks).any(axis=1))
        self.seen.tally.add_sums(View.NO_LAW, rows.counts * ~whole, group)
        for shape, own in records.by_shape():
            if len(own := own[whole[own]]) and not misfit(rows.games[own[0]], rule):
                whole[own] = np.isfinite(log_weights(records.take(own), shape, rule))
                first = shape._replace(hands=shape.hands[:1], replacements=0)
                lawful = np.isfinite(log_weights(records.take(own), first, rule))
                for row in own[lawful & ~whole[own]].tolist():
                    problem = f"{rule.name} deals no mulligan with this number of {rule.marked}"
                    self.rule_out(self.seen.broken, rows, group, row, problem)
        return whole

    def without_forced(self, rows: Games, model: Model) -> tuple[Games, Mask]:
        """Each game from the hand that it started with, and whether it got so far.

        Some players list the hands that they had to redraw and some do not, so none is counted.
        """
        marked = [lands or frozenset() for _, lands in rows.records.decks]
        games, started = [], []
        for game, deck in zip(rows.games, rows.records.deck.tolist(), strict=True):
            named = not marked[deck].isdisjoint(game.deck.counts)
            forced = [not named or marked[deck].isdisjoint(hand) for hand in game.hands]
            games.append(_from_last_hand(game) if all(forced[:-1]) else game)
            started.append(not (named and all(forced)) or bool(game.draws))
            if forced[0] and (named or forced[1:]):
                self.warn_of_forced(model)
        records = Records.of(games).with_lands(self.settings.lands)
        return replace(rows, records=records, mulligans=None), np.array(started)

    def warn_of_forced(self, model: Model) -> None:
        self.log.warn(
            "forced-redraws",
            f"Hands with no {model.rule.marked} were taken for forced redraws and left out, so "
            "how often those happen was not judged.",
        )


def _from_last_hand(game: Game) -> Game:
    return replace(game, hands=game.hands[-1:], mulligans=None, kept_only=False)
