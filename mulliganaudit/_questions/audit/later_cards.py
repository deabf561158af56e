"""What game records show after the first hand: later hands, the mulligan and the draws.

Each card is scored given all that the game had shown, so choices and concessions cancel.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._core.arrays import Floats, Integers, Mask
from ..._core.marking import Marks
from ..._core.records import NO_CARD, Records, each_card, size_of
from ..._core.tally import Tally
from ..._evidence.alternatives import SIZES
from ..._models.model import Model
from ..._statistics.hand_count import hand_counts
from .finding import Departure, Finding, Sign, Test, any_of, found, no_data, of_counts
from .views import Draw, Mistake, View, against_fair

# For a mistake in the mulligan, the sizes stand for the share of games that it strikes.
_SHARES = SIZES / SIZES.max()
_USUAL_MISTAKES = 8


def count_later_hands(
    tally: Tally, records: Records, marks: Marks, games: Integers, group: Integers
) -> None:
    """Of a rule that deals each from the whole deck."""
    for offered in range(1, records.hands.max(initial=0)):
        rows = records.hands > offered
        some = records.take(rows)
        hand, rejected = some.hand(offered), some.held(some.hand(offered - 1)) > 0
        sets = (Test.LATER_HANDS, marks.likely_lands[some.deck]), (View.CAME_BACK, rejected)
        for view, chosen in sets:
            in_deck, hits = (some.copies * chosen).sum(axis=1), each_card(chosen, hand).sum(axis=1)
            seen, cell = hand_counts(some.deck_size, in_deck, size_of(hand), hits)
            tally.add(view, seen, cell, games[rows], group[rows])


def count_draws(
    tally: Tally, records: Records, model: Model, marks: Marks, games: Integers, group: Integers
) -> None:
    """Each draw is a hand of one from what is left, where the rule leaves that uniform."""
    uniform, gone = model._mulligan.out_of_library(records)
    in_library, draws = records.copies - gone, records.draws
    library = in_library.sum(axis=1, keepdims=True) - np.arange(draws.shape[1])
    drawn = uniform[:, None] & (draws != NO_CARD) & (library > 0)

    def follow(chosen: Mask) -> tuple[Integers, Integers]:
        """For each draw: the chosen cards left, and whether it was one."""
        hits = each_card(chosen, draws)
        return (in_library * chosen).sum(axis=1, keepdims=True) - hits.cumsum(axis=1) + hits, hits

    def lands_where(lands_count: Any) -> tuple[Integers, Integers]:
        return np.where(lands_count, lands, library - lands), is_land == lands_count

    def add(event: Draw, left: Integers, hits: Integers, scored: Any = True) -> None:
        at = np.nonzero(drawn & scored & (left >= 0) & (left <= library))
        seen, cell = hand_counts(library[at], left[at], 1, hits[at])
        tally.add(event, seen, cell, games[at[0]], group[at[0]])

    if not drawn.any():
        return
    lands, is_land = follow(marks.likely_lands[records.deck])
    in_deck = marks.in_deck(marks.likely_lands)[records.deck]
    rich = lands[:, 0] * records.deck_size < library[:, 0] * in_deck
    sent_back = records.held(records.hand(records.hands - 2)) + records.held(records.returned) > 0
    add(Draw.LAND, lands, is_land)
    add(Draw.LIST_START, *follow(marks.list_start[records.deck]))
    add(Draw.STREAK, *lands_where(np.roll(is_land, 1, axis=1)), np.arange(draws.shape[1]) > 0)
    add(Draw.RICH, *lands_where(rich[:, None]))
    add(Draw.COPY, *follow(gone > 0))
    add(Draw.SENT_BACK, *follow(sent_back), sent_back.any(axis=1, keepdims=True))


def count_mistakes(
    tally: Tally, mistakes: Sequence[Model], log_ratios: Floats, games: Integers, group: Integers
) -> None:
    """``log_ratios[game, mistake]``: how much likelier the game is than under the rules."""
    with np.errstate(divide="ignore"):
        spared, struck = np.log1p(-_SHARES), np.log(_SHARES)
    for mistake, ratios in zip(mistakes, log_ratios.T, strict=True):
        factors = np.logaddexp(spared, struck + ratios[:, None]) * games[:, None]
        tally.add_sums(
            Mistake(mistake.name), np.column_stack([np.ones(len(games)), factors]), group
        )
    tally.add_sums(View.MULLIGANS, games, group)


def later_findings(tally: Tally) -> list[Finding]:
    def test_of(test: str, view: Any, sign: Sign) -> Finding:
        if not tally[view]:
            return no_data(test, len(tally.groups))
        return of_counts(test, against_fair(tally[view]), sign, view)

    back = test_of(Test.REPEATS, View.CAME_BACK, Sign.COUNT)
    too_many = back.departure and back.departure.about["mean"] > back.departure.about["fair_mean"]
    return [
        any_of(Test.DRAWS, [test_of(Test.DRAWS, event, Sign.SHARE) for event in Draw]),
        _mistakes(tally),
        test_of(Test.LATER_HANDS, Test.LATER_HANDS, Sign.COUNT),
        back.suspecting("partial-shuffle" if too_many else None),
    ]


def _mistakes(tally: Tally) -> Finding:
    mistakes = [view for view in tally.views if isinstance(view, Mistake)]
    sums = np.array(list(map(tally.sums, mistakes)))
    if not sums.size or not (tried := sums[..., :1] > 0).any():
        return no_data(Test.MULLIGAN, len(tally.groups))
    factors = np.where(tried, sums[..., 1:], -np.inf)  # [mistake, group, share]
    best, _, share = np.unravel_index(np.argmax(factors), factors.shape)
    name = mistakes[best].name
    departure = Departure(
        Sign.MISTAKE, _SHARES[share], 0, {"name": name}, name if _SHARES[share] >= 0.5 else None
    )
    # The weights stay as they are when games under a second rule bring more mistakes.
    mixed = np.logaddexp.reduce(factors) - np.log(np.maximum(tried.sum(axis=0), _USUAL_MISTAKES))
    ran: Any = tried.any(axis=0)
    return found(Test.MULLIGAN, np.where(ran, mixed, 0), departure, ran[:, 0])
