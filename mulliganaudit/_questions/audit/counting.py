"""Rows of each kind into what an audit has seen, each against the law that is fair for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, singledispatchmethod

import numpy as np

from ..._core.arrays import Integers, Mask, distinct
from ..._core.deck import Deck
from ..._core.marked_deck import MarkedDeck, marked_deck
from ..._core.marking import Marks
from ..._core.records import Records, size_of
from ..._core.rows import Games, Misdeals, Outcomes, Rows, Shuffles
from ..._core.statistic import HIDDEN, Observation
from ..._core.tally import Tally
from ..._errors import at_line, quoted
from ..._models.catalog import RULES, find_mulligan, mistakes_of
from ..._models.model import Model, score_records
from ..._models.mulligans.likelihood.scoring import misfit
from ..._models.shuffles import laws
from ..._reading.options import ReadLog, Skipped
from ..._statistics.first_hands import FirstHands
from ..._statistics.hand_count import HandCount, KeptCount, hand_counts
from .deals import Batch, hands_as_deals, name_prints
from .finding import Test
from .hands import count_hands
from .later_cards import count_draws, count_later_hands, count_mistakes
from .seen import Seen, list_rows
from .settings import Settings
from .views import Marking, View
from .written_counts import log_chance_if_playable

# A game that the rules cannot deal decides the verdict by itself. This log ratio stands for its
# infinite one, and only picks among the mistakes.
_RULED_OUT = 50.0
_DECKS_KNOWN = 500  # by name, beside each group's first; a log may hold a new deck in every game
_LONDON = find_mulligan("london")


@dataclass
class RowCounter:
    """Each method takes rows, and each row's group among those of the tally."""

    settings: Settings
    seen: Seen
    log: ReadLog
    _decks: set[MarkedDeck] = field(default_factory=set)
    _groups_with_deck: set[int] = field(default_factory=set)

    @singledispatchmethod
    def add(self, rows: Rows, group: Integers) -> None:
        raise NotImplementedError

    @add.register
    def _misdeals(self, rows: Misdeals, group: Integers) -> None:
        for row, problem in enumerate(rows.problems):
            self._list(self.seen.misdeals, rows, group, row, problem)

    @add.register
    def _shuffles(self, rows: Shuffles, group: Integers) -> None:
        from .whole_decks import orders as whole  # only whole shuffles need Numba

        deck = marked_deck(rows.deck, self.settings.hand_from(len(rows.deck)), self.settings.lands)
        if len(deck.names) == 1:
            return
        names, present = list(self.seen.tally.groups), np.flatnonzero(np.bincount(group)).tolist()
        held = []
        for row in present:
            orders = rows.orders[group == row] if present[1:] else rows.orders
            held.append(self.seen.shuffles_of(names[row], deck).add(orders))
        firsts, alike = distinct([group, whole.kinds_of_hand(deck, rows.orders)])
        hands = 0 * firsts, rows.orders[firsts, : deck.hand], np.bincount(alike), group[firsts]
        self._hands(self.seen.tally, [(deck.deck, deck.lands)], deck.marks, *hands, np.array(held))
        name, chance = name_prints([deck.deck], 1)[0, 0], 1 / laws.orders(deck.copies.tolist())
        prints = whole.fingerprints(deck, rows.orders, int(name))
        self.seen.dealt_decks.batches.append(
            Batch(prints, name, chance, group if present[1:] else row)
        )

    @add.register
    def _outcomes(self, rows: Outcomes, group: Integers) -> None:
        seen = [statistic._as_count(outcome) for statistic, outcome in rows.seen]
        views = list(map(_view_of, (each.statistic for each in seen)))
        for view in filter(None, dict.fromkeys(views)):
            own = np.array([each is view for each in views])[rows.cell]
            self.seen.tally.add(view, seen, rows.cell[own], rows.counts[own], group[own])
        if isinstance(seen[0].statistic, HandCount):
            self.seen.tally.add(View.MARKING, [Marking.AS_GIVEN], 0 * group, rows.counts, group)
            return
        fair = self.settings.fair_mulligan
        for row in np.flatnonzero(np.isinf(fair.logpmf(seen))[rows.cell]).tolist():
            found = seen[rows.cell[row]]
            problem = f"{fair.name} cannot bring back {found.outcome} of the cards"
            if not _some_mistake_allows(fair, found):
                remedy = "nor can its mistakes. Check the row and --rules."
                raise at_line(rows.file, rows.lines[row], f"{problem}, {remedy}")
            self._list(self.seen.ruled_out, rows, group, row, problem)

    @add.register
    def _games(self, rows: Games, group: Integers) -> None:
        settings, tally, counts = self.settings, self.seen.tally, rows.counts
        records = rows.records.with_lands(settings.lands)
        marks, (models, which) = Marks.of(records.decks), self._models(records)
        stand_ins = [model or _LONDON for model in models]
        usual = np.array([settings.hand or model.rule.hand for model in stand_ins])
        traceless = np.array([model._mulligan.leaves_no_trace for model in stand_ins])
        first = FirstHands.of(records, marks, usual[which], traceless[which])
        tally.add_sums(View.RECORDS, counts, group)
        self._first_hands(rows, records, marks, first, group)

        swapped = size_of(records.returned) > 0
        plain = (records.hands == 1) & ~swapped & (first.hits != HIDDEN)  # all rules agree on these
        count_draws(tally, records.take(plain), _LONDON, marks, counts[plain], group[plain])
        for index, model in enumerate(models):
            own = np.flatnonzero((which == index) & ~plain & ~first.kept_only)
            if model and len(own):
                self._mulligans(rows.take(own), records.take(own), model, marks, group[own])
                continue
            for rules in dict.fromkeys(game.rules for game in rows.games[own]):
                said = "no rules" if rules is None else f"the unknown rules {quoted(rules)}"
                self.log.warn(
                    f"Games with {said} were judged by their first hand only. Give --rules."
                )

    def _models(self, records: Records) -> tuple[Sequence[Model | None], Integers]:
        """The fair mulligans, with None for one that is unknown, and which is each game's."""
        if self.settings.model:
            return [self.settings.model], np.zeros(len(records), np.int64)
        implied = [
            "" if shape.returned else "london" if shape.hands[-1] == shape.hands[0] else "paris"
            for shape in records.shapes
        ]
        names: dict[str, int] = {}
        which = [
            names.setdefault(implied[shape] if game.rules is None else game.rules, len(names))
            for game, shape in zip(records.games, records.shape.tolist(), strict=True)
        ]
        return [_known(name.strip().lower()) for name in names], np.array(which)

    def _first_hands(
        self, rows: Games, records: Records, marks: Marks, first: FirstHands, group: Integers
    ) -> None:
        seen, kept, shown = self.seen, first.kept_only, ~first.kept_only
        for tally, own in ((seen.tally, kept), (seen.if_kept, shown)):
            counted = hand_counts(*[*first.columns(own)[:-1], True])
            tally.add(View.KEPT, *counted, rows.counts[own], group[own])
        markings, named = [Marking.GUESSED_LANDS, Marking.LANDS], 1 * marks.named[records.deck]
        seen.tally.add(View.MARKING, markings, named[kept], rows.counts[kept], group[kept])

        records, games, group = records.take(shown), rows.counts[shown], group[shown]
        hands, tally = records.hand(0), seen.if_first
        tally.add_sums(View.RECORDS_WITH_REJECTED_HANDS, records.hands > 1, group)
        varies = self._hands(tally, records.decks, marks, records.deck, hands, games, group)
        tally.add_sums(View.RECORDS_WITH_FIRST_HANDS, varies, group)
        if rows.ordered and varies.any():  # a counted row is no deal that came again
            prints = name_prints([deck for deck, _ in records.decks], marks.copies.shape[1])
            dealt: list = [prints[records.deck], records.copies, hands, group]
            seen.dealt_hands.batches.append(hands_as_deals(*(part[varies] for part in dealt)))

    def _hands(
        self,
        tally: Tally,
        decks: Sequence[tuple[Deck, frozenset[str] | None]],
        marks: Marks,
        deck: Integers,
        hands: np.ndarray,
        games: Integers,
        group: Integers,
        held: Integers | None = None,
    ) -> Mask:
        varies = count_hands(tally, marks, deck, hands, games, group, held)
        columns = np.array([deck, size_of(hands), group])[:, varies]
        firsts, cell = distinct(columns)
        known = self._known_decks(decks, columns.T[firsts].tolist())
        tally.add(View.DECKS, list(known), cell, games[varies], group[varies])
        return varies

    def _known_decks(self, decks: Sequence, dealt: list[list[int]]) -> Iterator[MarkedDeck | None]:
        for index, hand, group in dealt:
            deck = MarkedDeck(decks[index][0], hand, decks[index][1])
            if len(self._decks) < _DECKS_KNOWN or group not in self._groups_with_deck:
                self._decks.add(deck)
                self._groups_with_deck.add(group)
            yield deck if deck in self._decks else None

    def _mulligans(
        self, rows: Games, records: Records, model: Model, marks: Marks, group: Integers
    ) -> None:
        tally, mistakes = self.seen.tally, mistakes_of(model)
        scores = score_records(records, [model, *mistakes]).log_likelihoods
        fair, scored = np.isfinite(scores[:, 0]), np.isfinite(scores.max(axis=1))
        for row in np.flatnonzero(~fair).tolist():
            reason = misfit(rows.games[row], model.rule)
            if scored[row] and not reason:
                self._list(
                    self.seen.ruled_out, rows, group, row, f"{model.name} cannot deal this game"
                )
                continue
            # Leaving the whole game out would drop just the hands that players reject.
            scored[row], reason = False, reason or f"{model.name} and its mistakes cannot deal it"
            problem = f"only its first hand was judged: {reason}"
            self.log.skip(rows.file, int(rows.lines[row]), problem, int(rows.counts[row]))
        if model._mulligan.deals_afresh:
            count_later_hands(tally, records.take(fair), marks, rows.counts[fair], group[fair])
        count_draws(tally, records.take(fair), model, marks, rows.counts[fair], group[fair])
        with np.errstate(invalid="ignore"):
            ratios = scores[:, 1:] - scores[:, :1]
        ratios = np.nan_to_num(ratios, nan=-np.inf, posinf=_RULED_OUT, neginf=-np.inf)
        count_mistakes(
            tally, mistakes, np.where(scored[:, None], ratios, 0), rows.counts * scored, group
        )

    def _list(self, listed: dict, rows: Rows, group: Integers, row: int, problem: str) -> None:
        name = list(self.seen.tally.groups)[group[row]]
        list_rows(listed, name, [Skipped(rows.file, int(rows.lines[row]), problem)])


def _view_of(statistic: object) -> object:
    """Hand counts join those worked out from cards, unless they are certain."""
    if not isinstance(statistic, HandCount):
        return type(statistic)
    if isinstance(statistic, KeptCount):
        return View.KEPT
    varies = 0 < statistic.in_deck < statistic.deck_size > statistic.hand > 0
    return Test.HAND if varies else None


@lru_cache(maxsize=2**12)
def _some_mistake_allows(fair: Model, seen: Observation) -> bool:
    return any(log_chance_if_playable(seen, mistake) > -np.inf for mistake in mistakes_of(fair))


@lru_cache(maxsize=64)
def _known(rules: str) -> Model | None:
    return find_mulligan(rules) if rules in RULES else None
