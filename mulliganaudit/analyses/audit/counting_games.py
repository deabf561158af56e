"""Game records into what an audit has seen: the first hand, the mulligan and the draws."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...core.arrays import Integers, Mask, distinct
from ...core.game import Game
from ...core.marking import Marks
from ...core.records import NO_CARD, Records, each_card, size_of
from ...core.rows import MULLIGANED, NO_MULLIGAN, Games
from ...errors import quoted
from ...models.catalog import RULES, find_mulligan, mistakes_of
from ...models.model import Model, score_records
from ...models.mulligans.guarantees import not_named
from ...models.mulligans.likelihood.scoring import misfit
from ...models.statistics.hand_count import hand_counts
from .clumps import count_pairs
from .counting_guarantees import GuaranteeCounter
from .counting_luck import held_in
from .deals import Batch, hands_as_deals, name_prints
from .draws import Draws
from .hands import count_unshuffled
from .mulligans import count_fresh_deals, count_mistakes, count_returns
from .readings import Premise, WholeHand
from .shared_seed import Deal
from .views import Marking, View
from .written_hands import FREE_MULLIGAN, Fate

# A game that the rules cannot deal decides the verdict by itself. This log ratio stands for its
# infinite one, and only picks among the mistakes.
_RULED_OUT = 50.0
_LONDON, _PARIS, _COMMANDER = map(find_mulligan, ("london", "paris", "commander"))


class GameCounter(GuaranteeCounter):
    def add_games(self, rows: Games, group: Integers) -> None:
        unlisted = np.array([game.entities is not None for game in rows.games])
        if unlisted.any():
            self._unlisted(rows.take(unlisted), group[unlisted])
            rows, group = rows.take(~unlisted), group[~unlisted]
        if not len(rows):
            return
        rows = replace(rows, records=rows.records.with_lands(self.settings.lands))
        models, which = self._models(rows.records)
        for index, model in enumerate(models):
            if model and model._mulligan.has_guarantee:
                own = which == index
                self._guaranteed(rows.take(own), model, group[own])
                rows, which, group = rows.take(~own), which[~own], group[~own]
        if len(rows):
            self._listed(rows, models, which, group)

    def _guaranteed(self, rows: Games, model: Model, group: Integers) -> None:
        if model.rule.guarantee == "forced":
            rows, started = self.without_forced(rows, model)
            self.seen.tally.add_sums(View.GAMES, -rows.counts * ~started, group)
            rows, group = rows.take(started), group[started]
        if len(rows):
            self._listed(rows, [model], 0 * group, group, model)

    def _unlisted(self, rows: Games, group: Integers) -> None:
        """With no decklist, only the cards that were sent back can be followed."""
        tally, (models, which) = self.seen.tally, self._models(rows.records)
        mulliganed = (rows.records.hands > 1) | (size_of(rows.records.returned) > 0)
        tally.add_sums(View.RECORDS, rows.counts, group)
        tally.add_sums(View.UNLISTED, rows.counts, group)
        tally.add_sums(View.GAMES_WITH_MULLIGANS, rows.counts * mulliganed, group)
        for index, model in enumerate(models):
            if not (model and len(own := np.flatnonzero(mulliganed & (which == index)))):
                continue
            if model._mulligan.later_guarantee != "none":
                self.log.warn("guarantee-unnamed", not_named(model.rule))
            else:  # the mulligan is judged given the first hand, however that was dealt
                plain = Model._of(replace(model.rule, guarantee="none"))
                self._mulligans(rows.take(own), plain, None, group[own])

    def _listed(
        self,
        rows: Games,
        models: Sequence[Model | None],
        which: Integers,
        group: Integers,
        guaranteed: Model | None = None,
    ) -> None:
        """``guaranteed`` is the model of all the rows, if it has a guarantee."""
        records, tally, drafts = rows.records, self.seen.tally, self.seen.drafts
        marks = Marks.of(records.decks)
        tally.add_sums(View.RECORDS, rows.counts, group)
        drafts.draw_order.add(records, marks.likely_lands)
        drafts.draw_order.only_counted |= not rows.draws_in_order

        size, (fate, kept_only) = size_of(records.hand(0)), _fates(rows, models, which)
        hand = self.hands_dealt(models, which, size)
        if guaranteed:
            self.guaranteed_hands(rows, guaranteed, marks, [hand, fate, kept_only], group)
        else:
            self._first_hands(rows, marks, hand, fate, kept_only, group)

        whole = (fate != Fate.MULLIGANED) & (size_of(records.draws) > 0)
        mulliganed = (records.hands > 1) | (size_of(records.returned) > 0)
        tally.add_sums(View.GAMES_WITH_DRAWS, rows.counts * whole, group)
        plain = np.flatnonzero(whole & ~mulliganed)  # all rules agree on these
        firsts, kind = distinct([size[plain], hand[plain]])
        for index, first in enumerate(plain[firsts].tolist()):
            own, premise = plain[kind == index], WholeHand(int(size[first]), int(hand[first]))
            self._draws(rows.take(own), guaranteed or _LONDON, marks, group[own], premise)

        drafts.mulligans[1] += rows.counts[(fate == Fate.MULLIGANED) & ~kept_only].sum()
        mulliganed &= (fate != Fate.MULLIGANED) & ~kept_only
        tally.add_sums(View.GAMES_WITH_MULLIGANS, rows.counts * mulliganed, group)
        if guaranteed and len(own := np.flatnonzero(mulliganed)):
            mulliganed[own] = self.guaranteed_mulligans(
                rows.take(own), guaranteed, marks, group[own]
            )
        for index, model in enumerate(models):
            if not len(own := np.flatnonzero(mulliganed & (which == index))):
                continue
            if model:
                self._mulligans(rows.take(own), model, marks, group[own])
            else:
                self._without_rules(rows.take(own), marks, group[own])

    def _models(self, records: Records) -> tuple[Sequence[Model | None], Integers]:
        """The fair mulligans, with None for one that is unknown, and which is each game's."""
        if self.settings.model:
            return [self.settings.model], np.zeros(len(records), np.int64)
        names: dict[str | None, int] = {}
        which = [names.setdefault(game.rules, len(names)) for game in records.games]
        return [_known((name or "").strip().lower()) for name in names], np.array(which)

    def _first_hands(
        self, rows: Games, marks: Marks, hand: Integers, fate: Integers, kept: Mask, group: Integers
    ) -> None:
        records, drafts, games = rows.records, self.seen.drafts, rows.counts
        hands, lands = records.hand(0), marks.likely_lands
        hits = each_card(lands[records.deck], hands).sum(axis=1)
        columns = [records.deck_size, marks.in_deck(lands)[records.deck], size_of(hands), hits]
        self.as_written([*columns, hand, fate, kept], games, group)
        known, held = held_in(records, marks)
        if any(game.lands_learned or game.untyped for game in records.games):
            self.seen.tally.add(View.MARKING, [Marking.LEARNED], 0 * group, games, group)
        if known.any():
            self.as_held(rows, [*held, fate, kept], group, known)
        markings, named = [Marking.GUESSED_LANDS, Marking.LANDS], 1 * marks.named[records.deck]
        self.seen.tally.add(View.MARKING, markings, named, games * kept, group)
        drafts.on(Premise.NOT_FIRST_HANDS).add(View.MARKING, markings, named, games, group)
        if kept.all():
            return
        rows, hands, group = rows.take(~kept), hands[~kept], group[~kept]
        records, games, tally = rows.records, rows.counts, drafts.on(Premise.FIRST_HANDS)
        columns = [column[~kept] for column in columns]
        varies = self.known_hands(tally, records.decks, marks, records.deck, hands, games, group)
        tally.add(View.LANDS, *hand_counts(*columns), games, group)
        count_pairs(tally, marks.copies, records.deck, hands, games, group)
        if not varies.any():
            return
        prints = name_prints([deck for deck, _ in records.decks], marks.copies.shape[1])
        deals = hands_as_deals(prints[records.deck], records.copies, hands, group)
        count_unshuffled(tally, records, deals.chance, games, group)
        if rows.ordered:  # a counted row is no deal that came again
            self.seen.dealt_hands.batches.append(Batch(*(column[varies] for column in deals)))
            self.seen.trail.add(rows.file, rows.lines, deals.prints)
            self.in_a_row(rows, columns, group, Premise.FIRST_HANDS)
            self._side_by_side(rows, group)

    def _side_by_side(self, rows: Games, group: Integers) -> None:
        watched = self.neighbours.watched(rows.lines)
        records = rows.records.take(watched)
        # Only before any mulligan do the draws come from the same shuffle as the first hand.
        draws = np.where((records.hands == 1)[:, None], records.draws, NO_CARD)
        draws[size_of(records.returned) + size_of(records.bottomed) > 0] = NO_CARD
        deals = {
            int(rows.lines[at]): Deal(
                records.decks[deck][0], hand[hand >= 0], drawn[drawn >= 0], group[at]
            )
            for at, deck, hand, drawn in zip(
                watched, records.deck, records.hand(0), draws, strict=True
            )
        }
        orders = Premise.DRAWS_IN_ORDER, Premise.DRAWS_SORTED
        self.side_by_side(deals, *([Premise.FIRST_HANDS, order] for order in orders))

    def _draws(
        self, rows: Games, model: Model, marks: Marks | None, group: Integers, *premises: Hashable
    ) -> None:
        orders = (Premise.DRAWS_IN_ORDER, Premise.DRAWS_SORTED)
        tallies = (self.seen.drafts.on(order, *premises) for order in orders)
        draws = Draws.of(
            rows.records, model, marks or Marks.of(rows.records.decks), rows.counts, group
        )
        if marks:
            draws.count(*tallies, of_lands=not model._mulligan.has_guarantee)
        else:
            draws.count_sent_back(next(tallies))

    def _without_rules(self, rows: Games, marks: Marks, group: Integers) -> None:
        """Later hands suggest one of Magic's mulligans. A swap may follow any of many rules."""
        records = rows.records
        redrawn = np.array([not g.rules for g in rows.games]) & (size_of(records.returned) == 0)
        smaller = size_of(records.hand(records.hands - 1)) != size_of(records.hand(0))
        self.seen.drafts.shows_redraws |= bool(np.any(redrawn & (size_of(records.bottomed) > 0)))
        free = np.isin(records.deck_size, FREE_MULLIGAN)
        guesses = [
            (_LONDON, ~smaller & ~free, Premise.REDRAWN),
            (_COMMANDER, ~smaller & free, Premise.REDRAWN),
            (_PARIS, smaller, Premise.DEALT_SMALLER),
        ]
        for model, fits, premise in guesses:
            if len(own := np.flatnonzero(redrawn & fits)):
                self._mulligans(rows.take(own), model, marks, group[own], premise)
        self.seen.tally.add_sums(View.RULES_GUESSED, rows.counts * redrawn, group)
        self.seen.tally.add_sums(View.RULES_UNKNOWN, rows.counts * ~redrawn, group)
        for rules in dict.fromkeys(game.rules for game in rows.games[~redrawn]):
            said = f"the unknown rules {quoted(rules)}" if rules else "no rules"
            self.log.warn(
                "no-rules", f"Games with {said} were judged by their first hand only. Give --rules."
            )

    def _mulligans(
        self, rows: Games, model: Model, marks: Marks | None, group: Integers, *guess: Premise
    ) -> None:
        drafts, mistakes, typos = self.seen.drafts, mistakes_of(model), self.settings.error_rate
        scores = score_records(rows.records, [model, *mistakes])
        logs = scores.log_likelihoods
        fair, scored = np.isfinite(logs[:, 0]), np.isfinite(logs.max(axis=1))
        for row in np.flatnonzero(~fair).tolist():
            reason = misfit(rows.games[row], model.rule)
            if scored[row] and not reason:
                problem = f"{model.name} cannot deal this game"
                self.rule_out(self.seen.ruled_out, rows, group, row, problem)
                continue
            # Leaving the whole game out would drop just the hands that players reject.
            scored[row], reason = False, reason or f"{model.name} and its mistakes cannot deal it"
            problem = f"only its first hand was judged: {reason}"
            self.log.skip(rows.file, int(rows.lines[row]), problem, int(rows.counts[row]))
        if not guess:
            unpaid = np.array([_unpaid(game, model) for game in rows.games])
            self.seen.tally.add_sums(View.UNPAID, rows.counts * (unpaid & scored), group)
            self.seen.tally.add_sums(View.MISFITS, rows.counts * ~scored, group)

        drafts.mulligans += rows.counts[scored].sum(), rows.counts[~scored].sum()
        premises = Premise.EVERY_MULLIGAN, *guess
        tally, in_order = drafts.on(*premises), drafts.on(Premise.DRAWS_IN_ORDER, *premises)
        own, games = rows.take(fair), rows.counts[fair]
        tally.add_sums(View.MULLIGANS, rows.counts * scored, group)
        count_fresh_deals(tally, own.records, model, marks, games, group[fair])
        count_returns(in_order, own.records, scores.repeat_chances[fair, 0], games, group[fair])
        self._draws(own, model, marks, group[fair], *premises)
        with np.errstate(invalid="ignore"):
            ratios = logs[:, 1:] - logs[:, :1]
        ratios = np.nan_to_num(ratios, nan=-np.inf, posinf=_RULED_OUT, neginf=-np.inf)
        count_mistakes(
            in_order, mistakes, ratios[scored], typos, rows.counts[scored], group[scored]
        )
        self.seen.striking.add(own, ratios[fair].max(axis=1, initial=0))


def _fates(rows: Games, models: Sequence[Model | None], which: Integers) -> tuple[Integers, Mask]:
    """What each game says of its first listed hand, and whether only kept ones are logged."""
    records = rows.records
    facts = [
        (-1 if g.mulligans is None else g.mulligans, g.kept_only, g.set_aside)
        for g in records.games
    ]
    taken, kept_only, set_aside = np.array(facts, np.int64).T
    if rows.mulligans is not None:
        said = np.select([rows.mulligans == MULLIGANED, rows.mulligans == NO_MULLIGAN], [1, 0], -1)
        taken = np.where(taken < 0, said, taken)
    free = np.array([bool(model and model._mulligan.leaves_no_trace) for model in models])[which]
    unswapped, alone = size_of(records.returned) == 0, records.hands == 1
    hidden = ((taken >= records.hands) & unswapped) | (alone & (size_of(records.bottomed) > 0))
    hidden |= (kept_only > 0) & ((taken > 0) | ~alone | (set_aside > 0))
    unsure = (free | np.isin(records.deck_size, FREE_MULLIGAN)) & (taken < 0) & alone
    return np.select([hidden, unsure], [Fate.MULLIGANED, Fate.UNSURE], Fate.FIRST), kept_only > 0


def _unpaid(game: Game, model: Model) -> bool:
    """It owes cards to the bottom, and goes on without them or lists none.

    A record that only stops after its last hand has no list of them at all.
    """
    goes_on = game.draws or isinstance(game.bottomed, list)
    return bool(goes_on and not game.bottomed and model._mulligan.owed(len(game.hands)))


@lru_cache(maxsize=64)
def _known(rules: str) -> Model | None:
    return find_mulligan(rules) if rules in RULES else None
