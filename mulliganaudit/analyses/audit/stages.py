"""The stages of a deal, and the bound on each. ``fair`` needs all those that the data holds.

Each is bounded at the whole of alpha. To be called fair wrongly, a deal must pass at the one stage
where it is off, so the stages need not share it.
"""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, Integers, Mask
from ...evidence.bounds import Events, bound
from .draws import draw_events
from .finding import Stage
from .mulligans import mulligan_events
from .seen import Seen
from .tallied import tallied_in, with_places
from .views import View
from .written_counts import place_events, written_events, written_games


@dataclass(frozen=True)
class Bounds:
    """One stage, with an entry for each group.

    games: those that show the stage.
    per_game: the largest error in a chance that the data allows; NaN if it bounds none.
    blocked: the data holds the stage in a form that no number of games would bound.
    """

    games: Integers
    events: list[Events]
    per_game: Floats
    blocked: Mask


def bounds_of(seen: Seen, alpha: float) -> dict[Stage, Bounds]:
    tally, hands = seen.tally, seen.hands
    games = tally.sums(View.GAMES)

    def stage(shown: Integers, blocked: Mask, main: list[Events], more: list[Events]) -> Bounds:
        largest = [bound(e, alpha, jointly=e is main) for e in (main, more) if e]
        per_game = np.fmax.reduce([np.full(len(games), np.nan), *largest]).clip(0, 1)
        return Bounds(shown, main or more, np.where(blocked, np.nan, per_game), blocked)

    written = written_events(seen, Stage.MULLIGAN)
    counted, mulligans = written_games(tally, Stage.MULLIGAN), tally.sums(View.GAMES_WITH_MULLIGANS)
    odd = tally.sums(View.UNPAID) + tally.sums(View.MISFITS)
    allowed = max(seen.settings.tolerance, seen.settings.error_rate)
    constant = (counted > 0) & ~_has_trials(written, len(games))
    mulligan = stage(
        counted + mulligans,
        constant | (odd > allowed * mulligans),
        written,
        mulligan_events(tally, games) + place_events(seen),
    )

    hand_events = hands.events() + written_events(seen, Stage.HAND)
    hand_events += [each.events() for each in tallied_in(tally) if not each.listing.cards]
    varies = _has_trials(hand_events, len(games))
    dealt = games - counted - tally.sums(View.UNLISTED)
    unsure = hands.kept_only | (tally[View.CARDS_SEEN].by_group() > 0) | with_places(tally)
    unsure |= tally.sums(View.NO_LAW) > 0
    hand = stage(dealt, unsure | ((dealt > 0) & ~varies), hand_events, [])

    sorted_draws = tally[View.DRAWN_LANDS].by_group() > 0
    draws = stage(tally.sums(View.GAMES_WITH_DRAWS), sorted_draws, draw_events(tally, games), [])
    return {Stage.HAND: hand, Stage.MULLIGAN: mulligan, Stage.DRAWS: draws}


def _has_trials(families: list[Events], groups: int) -> Mask:
    return sum((events.trials.sum(axis=1) for events in families), np.zeros(groups)) > 0
