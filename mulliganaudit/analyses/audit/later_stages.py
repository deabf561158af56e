"""What follows the first hand: the mulligans and the draws that have a known fair law."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Coded, Floats, Integers, Mask, take
from ...core.games import Trials
from ...core.records import NO_CARD, Records, each_card
from ...errors import quoted
from ...models.catalog import find_mulligan, mistakes_of
from ...models.model import Model, score_records
from ...models.mulligans.guarantees import not_named
from ...models.mulligans.likelihood.guaranteed import log_weights
from ...models.mulligans.likelihood.scoring import misfit
from ...models.mulligans.rules import RedrawRule
from .chunk import COMMANDER_DECKS, Chunk, Dealt

BROKEN_GUARANTEE = "broken-guarantee"
_LONDON, _COMMANDER = map(find_mulligan, ("london", "commander"))
_STRAY_MISFITS = 0.002  # so few mulligans that cannot be scored do not bias the rest
# A game that the rules cannot deal decides the verdict by itself. This log ratio stands for its
# infinite one, and only picks among the mistakes.
_RULED_OUT = 50.0


class Scored(NamedTuple):
    """Recorded mulligans under one rule, which it or one of its mistakes can deal.

    log_ratios: [game, mistake], how much likelier each game is than under the rule.
    repeat_chances: [game, draw], that a draw has the name of a card that was sent back.
    lawful: those that the rule itself can deal.
    """

    chunk: Chunk
    model: Model
    log_ratios: Floats
    repeat_chances: Floats
    lawful: Mask


@dataclass
class Mulligans:
    """Each mask and each array of rows is of the whole chunk.

    shown: the games that list what a mulligan dealt.
    unjudged: those of them that cannot be judged, by the reason.
    impossible: rows that the rules cannot deal, with their problem and any suspect.
    ruled: the rows whose rule is known and kept to, with that rule.
    """

    shown: Mask
    scored: list[Scored]
    unjudged: dict[str, Mask]
    impossible: list[tuple[Integers, str, str | None]]
    ruled: list[tuple[Integers, Model]]

    def leave_out(self, rows: Integers, reason: str) -> None:
        self.unjudged.setdefault(reason, np.zeros(len(self.shown), bool))[rows] = True


def mulligans_of(chunk: Chunk) -> Mulligans:
    games, records = chunk.games, chunk.games.records
    shown = games.hands_listed > 1
    if records is not None:
        shown = shown | (records.size("returned") > 0)
    if chunk.has_hands:
        shown &= ~chunk.kept
    found = Mulligans(shown, [], {}, [], [])
    if not shown.any():
        return found
    models = _with_guesses(chunk)
    for code, model in enumerate(models.values):
        if not len(rows := np.flatnonzero(shown & (models.codes == code))):
            continue
        if model is None or (records is None and not _deals_afresh(model)):
            found.leave_out(rows, "no-rules")
            _warn_of_no_rules(chunk.take(rows))
        elif records is None:
            found.ruled.append((rows, model))
        else:
            _score(chunk, *_under_guarantee(chunk, rows, model, found), found)
    return found


def _with_guesses(chunk: Chunk) -> Coded[Model | None]:
    """Only Magic's mulligan bottoms cards. Any other second hand may be the result of a swap."""
    unnamed = chunk.games.rules.map(lambda name: not name, bool) & (chunk.settings.model is None)
    if chunk.has_decks:
        records = chunk.records
        unnamed &= chunk.ever("bottoms", np.any(unnamed & (records.size("bottomed") > 0)))
        unnamed &= records.size("returned") == 0
    if not (chunk.has_hands and unnamed.any()):
        return chunk.models
    guesses = len(chunk.models.values) + np.isin(chunk.hands.cards, COMMANDER_DECKS)
    codes = np.where(unnamed, guesses, chunk.models.codes)
    return Coded([*chunk.models.values, _LONDON, _COMMANDER], codes)


def _deals_afresh(model: Model) -> bool:
    return isinstance(model.rule, RedrawRule) and model.rule.rejected_to == "shuffle"


def _warn_of_no_rules(chunk: Chunk) -> None:
    for rules in chunk.games.rules.values:
        said = f"the unknown rules {quoted(rules)}" if rules else "no rules"
        text = f"Games with {said} were judged by their first hand only. Give --rules."
        if chunk.models.values[0]:
            text = "Counts of lands do not show what a swap dealt, so only first hands were judged."
        chunk.log.warn("no-rules", text)


def _under_guarantee(
    chunk: Chunk, rows: Integers, model: Model, found: Mulligans
) -> tuple[Integers, Model]:
    """The rows whose marked cards are named and whose deals all keep any guarantee."""
    rule = model.rule
    if not chunk.guaranteed:
        return rows, model
    if not chunk.has_decks and model._mulligan.later_guarantee == "none":
        # The mulligan is judged given the first hand, however that was dealt.
        return rows, Model._of(replace(rule, guarantee="none"))
    named = chunk.is_marked[rows] & chunk.has_decks
    if not named.all():
        found.leave_out(rows[~named], "no-law")
        chunk.log.warn("guarantee-unnamed", not_named(rule))
    rows = rows[named & ~chunk.breaks_guarantee[rows]]
    records, kept_to = chunk.records.take(rows), np.ones(len(rows), bool)
    for shape, own in records.by_shape():
        if not misfit(records.game(own[0]), rule):
            kept_to[own] = np.isfinite(log_weights(records.take(own), shape, rule))
    problem = f"{rule.name} deals no mulligan with this number of {rule.marked}"
    found.impossible.append((rows[~kept_to], problem, BROKEN_GUARANTEE))
    return rows[kept_to], model


def _score(whole: Chunk, rows: Integers, model: Model, found: Mulligans) -> None:
    if not len(rows):
        return
    chunk = whole.take(rows)
    games, scores = chunk.games, score_records(chunk.records, [model, *mistakes_of(model)])
    logs = scores.log_likelihoods
    lawful, scored = np.isfinite(logs[:, 0]), np.isfinite(logs.max(axis=1)) & ~games.lacks_hands
    for row in np.flatnonzero(~(lawful & scored)).tolist():
        reason = misfit(games.game(row), model.rule)
        if games.lacks_hands[row]:
            reason = "it does not list every hand"
        if reason or not scored[row]:
            # Leaving the whole game out would drop just the hands that players reject.
            scored[row], reason = False, reason or f"{model.name} and its mistakes cannot deal it"
            problem = f"only its first hand was judged: {reason}"
            chunk.log.skip(*games.place(row), problem, int(games.counts[row]))
    found.impossible.append((rows[scored & ~lawful], f"{model.name} cannot deal this game", None))
    found.leave_out(rows[scored & _unpaid(chunk, model)], "unpaid")
    # Where many do not fit, their cards may have decided which do, so none is scored.
    so_far = chunk.carried.setdefault("misfits", np.zeros(2))
    so_far += games.counts[~scored].sum(), games.counts[scored].sum()
    scored &= so_far[0] <= 2 + _STRAY_MISFITS * so_far[1]
    found.leave_out(rows[~scored], "misfit")
    with np.errstate(invalid="ignore"):
        ratios = logs[scored, 1:] - logs[scored, :1]
    ratios = np.nan_to_num(ratios, nan=-np.inf, posinf=_RULED_OUT, neginf=-np.inf)
    if scored.any():
        chances = scores.repeat_chances[scored, 0]
        found.scored.append(Scored(chunk.take(scored), model, ratios, chances, lawful[scored]))
        found.ruled.append((rows[scored & lawful], model))


def _unpaid(chunk: Chunk, model: Model) -> Mask:
    """The games that owe cards to the bottom, and go on without them or list none."""
    records = chunk.records
    owed = np.array([model._mulligan.owed(len(shape.hands)) > 0 for shape in records.shapes])
    goes_on = (records.size("draws") > 0) | chunk.games.bottomed_listed
    return owed[records.shape] & goes_on & (records.size("bottomed") == 0)


@dataclass(frozen=True)
class Draws:
    """The draws of games whose library is uniform once the mulligan is over.

    Each is scored given all before it, so it does not matter when a player concedes.
    gone: [game, name], the cards that are not in the library.
    """

    chunk: Chunk
    gone: Integers

    @property
    def records(self) -> Records:
        return self.chunk.records

    @cached_property
    def in_library(self) -> Integers:
        return self.records.copies - self.gone

    @cached_property
    def library(self) -> Integers:
        """[game, draw]: its cards before each."""
        return self.in_library.sum(axis=1, keepdims=True) - np.arange(self.records.draws.shape[1])

    @cached_property
    def drawn(self) -> Mask:
        return (self.records.draws != NO_CARD) & (self.library > 0)

    @cached_property
    def lands(self) -> tuple[Integers, Integers]:
        return self.follow(self.records.decks.likely_lands[self.records.deck])

    def follow(self, marked: Mask) -> tuple[Integers, Integers]:
        """For each draw: the marked cards left, and whether it was one. Both are [game, draw]."""
        hits = each_card(marked, self.records.draws)
        left = (self.in_library * marked).sum(axis=1, keepdims=True)
        return left - hits.cumsum(axis=1) + hits, hits

    def one_by_one(self, left: Any, hit: Any, where: Any = True) -> Dealt:
        at = np.nonzero(self.drawn & where & (left >= 0) & (left <= self.library))
        trials = Trials.of(self.library[at], left[at], 1, hit[at])
        games, group = (take(each, at[0]) for each in (self.chunk.games.counts, self.chunk.group))
        return Dealt(trials.coded(), games, group)


def shows_draws(chunk: Chunk) -> Mask:
    """Draws that follow a hand which the row does not list are of no known library."""
    games = chunk.games
    if "draws" in chunk.settings.ignore or games.whole_decks:
        return np.broadcast_to(False, len(chunk))
    if games.records is not None:
        return (games.records.size("draws") > 0) & ~games.lacks_hands
    if games.counted_draws is not None:
        return (games.counted_draws.dealt > 0) & ~games.lacks_hands
    return np.broadcast_to(False, len(chunk))


def _ruled_draws(chunk: Chunk) -> Iterator[tuple[Chunk, Model]]:
    if not (shown := shows_draws(chunk)).any():
        return
    mulligans = chunk.derived(mulligans_of)
    plain = chunk.games.hands_listed == 1
    if chunk.games.records is not None:
        plain = plain & (chunk.records.size("returned") == 0) & chunk.has_decks
    yield chunk.take(shown & plain), _LONDON  # with no mulligan, all rules agree
    for rows, model in mulligans.ruled:
        yield chunk.take(rows[shown[rows]]), model


def draws_of(chunk: Chunk) -> list[Draws]:
    found = []
    for part, model in _ruled_draws(chunk) if chunk.games.records is not None else ():
        if len(part):
            uniform, gone = model._mulligan.out_of_library(part.records)
            found += [Draws(part.take(uniform), gone[uniform])] if uniform.any() else []
    return found


def draws_in_order(chunk: Chunk) -> list[Draws]:
    return [] if "draw-order" in chunk.settings.ignore else chunk.derived(draws_of)


def counted_draws(chunk: Chunk) -> list[Dealt]:
    """The lands among all of each game's draws, where their order is not known."""
    found = []
    if chunk.games.counted_draws is not None:
        for part, model in _ruled_draws(chunk):
            if (trials := part.games.counted_draws) and not getattr(model.rule, "scry", False):
                found.append(Dealt.of(part, trials))
    elif chunk.has_decks and "draw-order" in chunk.settings.ignore:
        for draws in chunk.derived(draws_of):
            (left, is_land), drawn = draws.lands, draws.drawn
            counts = drawn.sum(axis=1), (is_land * drawn).sum(axis=1)
            found.append(Dealt.of(draws.chunk, Trials(draws.library[:, 0], left[:, 0], *counts)))
    return [dealt for dealt in found if len(dealt.games)]
