"""What game records show of the mulligan: the cards that it dealt, and where the others went."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.arrays import Floats, Integers, Mask
from ...core.game import WATCHED_DRAWS
from ...core.marking import Marks
from ...core.records import NO_CARD, Records, each_card
from ...core.statistic import Observation
from ...core.tally import Tally
from ...evidence.alternatives import SHARES, now_and_then
from ...evidence.bounds import Events
from ...models.model import Model
from ...models.mulligans.likelihood.guaranteed import deal_counts
from ...models.mulligans.rules import Guarantee
from ...models.statistics.hand_count import hand_counts
from .finding import Departure, Finding, Sign, Test, found, no_data, of_counts
from .views import Mistake, View, against_fair

_USUAL_MISTAKES = 8
_DEALT = {Test.LATER_HANDS: Test.LATER_HANDS, Test.REPEATS: View.CAME_BACK}


def count_fresh_deals(
    tally: Tally,
    records: Records,
    model: Model,
    marks: Marks | None,
    games: Integers,
    group: Integers,
) -> None:
    guarantee = model._mulligan.later_guarantee
    for rows, pool, dealt, sent_back in model._mulligan.fresh_deals(records):
        if marks:
            lands = marks.likely_lands[records.deck[rows]]
            tally.add(
                Test.LATER_HANDS, *_among(pool, dealt, lands, guarantee), games[rows], group[rows]
            )
            if guarantee != "none":  # given their number, the other cards are a fair sample
                pool, dealt = pool * ~lands, np.where(each_card(lands, dealt), NO_CARD, dealt)
        some = pool.any(axis=1)
        tally.add(
            View.CAME_BACK,
            *_among(pool[some], dealt[some], sent_back[some]),
            games[rows][some],
            group[rows][some],
        )


def _among(
    pool: Integers, dealt: Integers, chosen: Mask, guarantee: Guarantee = "none"
) -> tuple[Sequence[Observation], Integers]:
    return hand_counts(*deal_counts(pool, dealt, chosen), guarantee=guarantee)


def count_returns(
    tally: Tally, records: Records, chances: Floats, games: Integers, group: Integers
) -> None:
    """``chances[game, draw]``: that it has the name of a returned or bottomed card, if scored."""
    sent_back = records.held(records.returned) + records.held(records.bottomed) > 0
    back = each_card(sent_back, records.draws[:, :WATCHED_DRAWS])
    back, scored = np.pad(back, [(0, 0), (0, WATCHED_DRAWS - back.shape[1])]), ~np.isnan(chances)
    sums = np.stack([scored, back & scored, np.nan_to_num(chances)], axis=1)
    tally.add_sums(View.RETURNS, sums * games[:, None, None], group)


def count_mistakes(
    tally: Tally,
    mistakes: Sequence[Model],
    log_ratios: Floats,
    typos: float,
    games: Integers,
    group: Integers,
) -> None:
    """``log_ratios[game, mistake]``: how much likelier the game is than under the rules."""
    for mistake, ratios in zip(mistakes, log_ratios.T, strict=True):
        factors = now_and_then(ratios, typos) * games[:, None]
        tally.add_sums(Mistake(mistake.name), np.column_stack([games, factors]), group)


def dealt_findings(tally: Tally, typos: float) -> list[Finding]:
    lands, back = (
        of_counts(test, against_fair(tally[view], typos), Sign.COUNT, view)
        if tally[view]
        else no_data(test, len(tally.groups))
        for test, view in _DEALT.items()
    )
    too_many = back.departure and back.departure.about["mean"] > back.departure.about["fair_mean"]
    return [lands, back.suspecting("partial-shuffle" if too_many else None)]


def mistakes_finding(tally: Tally) -> Finding:
    mistakes = [view for view in tally.views if isinstance(view, Mistake)]
    sums = np.array(list(map(tally.sums, mistakes)))
    if not sums.size or not (tried := sums[..., :1] > 0).any():
        return no_data(Test.MULLIGAN, len(tally.groups))
    factors = np.where(tried, sums[..., 1:], -np.inf)  # [mistake, group, share]
    best, _, share = np.unravel_index(np.argmax(factors), factors.shape)
    name = mistakes[best].name
    departure = Departure(
        Sign.MISTAKE, SHARES[share], 0, {"name": name}, name if SHARES[share] >= 0.5 else None
    )
    # The weights stay as they are when games under a second rule bring more mistakes.
    mixed = np.logaddexp.reduce(factors) - np.log(np.maximum(tried.sum(axis=0), _USUAL_MISTAKES))
    ran: Any = tried.any(axis=0)
    return found(Test.MULLIGAN, np.where(ran, mixed, 0), departure, ran[:, 0])


def mulligan_events(tally: Tally, games: Any) -> list[Events]:
    """The counts in what a mulligan deals, and the first draws' chances to be what it sent back."""
    families = [against_fair(tally[view]).events for view in _DEALT.values() if tally[view]]
    if (returns := tally.sums(View.RETURNS)).ndim > 1:
        families.append(Events(*returns.swapaxes(0, 1)))
    return [
        replace(e, scale=np.minimum(e.trials / np.maximum(games, 1)[:, None], 1)) for e in families
    ]
