"""The play policy, for many games side by side.

The games are the columns of a table of bytes: a row for each kind of card in hand, among the rows
named below. Each step of a turn is a loop over the games without a branch, in which a step that
does not apply casts 0 cards. With all numbers kept narrow, one instruction plays dozens of games.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy import int8, int16, uint8, uint16
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...jit import kernel
from ..engine.multisets import Hands
from .model import DEAREST, CurveModel, drop

Games = NDArray[np.int8]  # by row and game

SOURCES = 0  # the mana that the lands and sources in play give
NO_CARD = 1  # a skipped draw goes to this row, which play never reads
FIRST_CARD = 2  # then the model's kinds in order, and drops that only a commander is
# These last for one turn: mana at the land drop, mana left, mana spent on drops, the copies that
# the present step has chosen to cast, and whether the first land went into a fast rock.
PASSING_ROWS = 5
_AT_LAND_DROP, _MANA, _SPENT, _CHOSEN, _FAST_START = range(-PASSING_ROWS, 0)
_ABSENT = -1
_DEAREST_PAIR = 6
_SCALE_BITS = 9
_MOST_MANA = 60  # keeps every count within a byte; no real deck comes near


class _Pool(NamedTuple):
    """Where the cards are. A source is its row, cost, mana and the part of that given at once."""

    land: int
    tapped_land: int
    drops: NDArray[np.int64]  # by cost
    bonuses: Floats  # by cost: a drop's worth less its cost
    fast: NDArray[np.int64]  # the cheapest first
    ramp: NDArray[np.int64]  # the dearest first
    early: NDArray[np.int64]  # of the ramp
    pairs: bool
    rows: int


@lru_cache(maxsize=16)
def _pool(model: CurveModel) -> _Pool:
    costs = {kind.cost for kind in model.kinds if kind.is_drop}
    kinds = [*model.kinds, *map(drop, sorted({*model.commanders} - costs))]
    drops, bonuses = np.full(DEAREST + 1, _ABSENT), np.zeros(DEAREST + 1)
    for row, kind in enumerate(kinds, FIRST_CARD):
        if kind.is_drop:
            drops[kind.cost], bonuses[kind.cost] = row, kind.worth - kind.cost

    def sources(places: list[int]) -> NDArray[np.int64]:
        found = [(FIRST_CARD + card, kinds[card]) for card in places]
        table = [(row, kind.cost, kind.mana, kind.mana * (not kind.tapped)) for row, kind in found]
        return np.array(table, np.int64).reshape(-1, 4)

    tapped = model.where(lambda kind: kind.land and kind.tapped)
    return _Pool(
        land=FIRST_CARD + model.land,
        tapped_land=FIRST_CARD + tapped[0] if tapped else _ABSENT,
        drops=drops,
        bonuses=bonuses,
        fast=sources(model.where(lambda kind: kind.is_fast)[::-1]),
        ramp=sources(model.where(lambda kind: kind.is_ramp)),
        early=sources(model.where(lambda kind: kind.is_ramp and kind.early)),
        pairs=model.pairs,
        rows=FIRST_CARD + len(kinds) + PASSING_ROWS,
    )


def card_rows(model: CurveModel) -> NDArray[np.uint8]:
    return np.arange(FIRST_CARD, FIRST_CARD + len(model.kinds), dtype=np.uint8)


def opening_games(model: CurveModel, hands: Hands) -> Games:
    """A game for each kept hand, which the commanders join as drops."""
    pool = _pool(model)
    games = np.zeros((pool.rows, len(hands)), np.int8)
    games[FIRST_CARD : FIRST_CARD + len(model.kinds)] = hands.T
    for cost in model.commanders:
        games[pool.drops[cost]] += 1
    return games


def take_turn(model: CurveModel, games: Games, drawn: NDArray[np.uint8], turn: int) -> Floats:
    """Draw a card into the given row and play. Returns the worth of the drops cast."""
    pool, worth = _pool(model), np.zeros(len(drawn))
    _draw(games, drawn)
    if pool.tapped_land == _ABSENT:
        _play(games, worth, turn, False, pool)
        return worth
    patient, patient_worth = games.copy(), worth.copy()
    _play(games, worth, turn, False, pool)
    _play(patient, patient_worth, turn, True, pool)
    # The tapped land goes first, unless the untapped one lets more be cast.
    loses_nothing = (patient[_SPENT] >= games[_SPENT]) & (patient[SOURCES] >= games[SOURCES])
    games += (patient - games) * loses_nothing.view(np.int8)
    return worth + (patient_worth - worth) * loses_nothing


@kernel
def _draw(games: Games, drawn: NDArray[np.uint8]) -> None:
    for game in range(len(drawn)):
        games[drawn[game], game] += 1


@kernel
def _play(games: Games, worth: Floats, turn: int, tapped_first: bool, pool: _Pool) -> None:
    land, tapped_land, drops, bonuses, fast, ramp, early, pairs, _ = pool
    _play_land(games, land, tapped_land, tapped_first)
    for row, cost, gives, at_once in fast:
        _choose_affordable(games, row, cost)
        _cast_sources(games, row, cost, gives, at_once)
        if turn == 1 and cost:
            games[_FAST_START] |= games[_CHOSEN]
    if turn == 1:
        _end_fast_start(games, ramp)
    for row, cost, gives, at_once in ramp:
        if turn == 2 or (turn == 1 and not at_once):
            _choose_affordable(games, row, cost)
            _cast_sources(games, row, cost, gives, at_once)
    if turn == 3 or turn == 4:
        for row, cost, gives, at_once in early:
            for size in range(max(at_once, 1), DEAREST + 1):
                if drops[size] != _ABSENT:
                    _choose_both(games, row, drops[size], cost - at_once + size)
                    _cast_sources(games, row, cost, gives, at_once)
                    _cast_drops(games, worth, drops[size], size, bonuses[size])
    if pairs and drops[2] != _ABSENT:
        for size in range(1, _DEAREST_PAIR - 1):
            if drops[size] != _ABSENT:
                _choose_both(games, drops[2], drops[size], 2 + size)
                _unless_held(games, drops[2 + size])
                _cast_drops(games, worth, drops[2], 2, bonuses[2])
                _cast_drops(games, worth, drops[size], size, bonuses[size])
    for size in range(DEAREST, 0, -1):
        if drops[size] != _ABSENT:
            _choose_affordable(games, drops[size], size)
            _cast_drops(games, worth, drops[size], size, bonuses[size])
    for row, cost, gives, at_once in ramp:
        _choose_affordable(games, row, cost)
        _cast_sources(games, row, cost, gives, at_once)
    for row, cost, gives, at_once in ramp:
        if at_once:
            _choose_late_rock(games, row, cost, at_once)
            _cast_sources(games, row, cost, gives, at_once)
    spent = games[_SPENT]
    for game in range(len(worth)):
        worth[game] += np.int32(spent[game])


@kernel
def _play_land(games: Games, land: int, tapped_land: int, tapped_first: bool) -> None:
    lands, tapped, sources, mana = games[land], games[_CHOSEN], games[SOURCES], games[_MANA]
    games[_SPENT] = games[_FAST_START] = games[_CHOSEN] = 0
    if tapped_land != _ABSENT:
        held = games[tapped_land]
        for game in range(len(lands)):
            tapped[game] = (held[game] > 0) & (tapped_first | (lands[game] == 0))
            held[game] -= tapped[game]
    for game in range(len(lands)):
        untapped = (lands[game] > 0) & (tapped[game] == 0)
        lands[game] -= untapped
        mana[game] = min(int8(sources[game] + untapped), int8(_MOST_MANA))
    at_land_drop = games[_AT_LAND_DROP]
    for game in range(len(lands)):
        at_land_drop[game] = mana[game]
        sources[game] = mana[game] + tapped[game]


@kernel
def _end_fast_start(games: Games, ramp: NDArray[np.int64]) -> None:
    """Sol Ring's mana has no colour, so on turn 1 only a rock can follow it."""
    started, mana, chosen = games[_FAST_START], games[_MANA], games[_CHOSEN]
    for row, cost, gives, at_once in ramp:
        if at_once:
            rocks = games[row]
            for game in range(len(chosen)):
                chosen[game] = (started[game] > 0) & (rocks[game] > 0) & (mana[game] >= int8(cost))
            _cast_sources(games, row, cost, gives, at_once)
            for game in range(len(chosen)):
                mana[game] *= chosen[game] == 0
    for game in range(len(chosen)):
        mana[game] *= started[game] == 0


@kernel
def _choose_affordable(games: Games, row: int, cost: int) -> None:
    """As many as the mana pays for; what rocks then give back does not count."""
    held, mana, chosen = games[row], games[_MANA], games[_CHOSEN]
    if cost == 0:
        for game in range(len(chosen)):
            chosen[game] = held[game]
        return
    # Processors divide one number at a time. This product is exact for under 64 mana.
    reciprocal = uint16((1 << _SCALE_BITS) // cost + 1)
    for game in range(len(chosen)):
        affordable = uint8(uint16(uint8(mana[game]) * reciprocal) >> uint16(_SCALE_BITS))
        chosen[game] = min(uint8(held[game]), affordable)


@kernel
def _choose_both(games: Games, row: int, other_row: int, together: int) -> None:
    """One of each, if the two use all the mana."""
    held, others, mana, chosen = games[row], games[other_row], games[_MANA], games[_CHOSEN]
    needed = int8(1 + (row == other_row))
    for game in range(len(chosen)):
        chosen[game] = (mana[game] == int8(together)) & (held[game] > 0) & (others[game] >= needed)


@kernel
def _unless_held(games: Games, row: int) -> None:
    if row != _ABSENT:
        held, chosen = games[row], games[_CHOSEN]
        for game in range(len(chosen)):
            chosen[game] &= held[game] == 0


@kernel
def _choose_late_rock(games: Games, row: int, cost: int, at_once: int) -> None:
    """One that could have been cast before the drops, and have helped to pay for them."""
    rocks, mana, spent, chosen = games[row], games[_MANA], games[_SPENT], games[_CHOSEN]
    at_land_drop = games[_AT_LAND_DROP]
    for game in range(len(chosen)):
        fits = (mana[game] == int8(cost - at_once)) & (at_land_drop[game] >= int8(cost))
        chosen[game] = fits & (rocks[game] > 0) & (spent[game] > 0)


@kernel
def _cast_sources(games: Games, row: int, cost: int, gives: int, at_once: int) -> None:
    held, sources, mana, chosen = games[row], games[SOURCES], games[_MANA], games[_CHOSEN]
    most, lasting, net = int16(_MOST_MANA), int16(gives), int16(at_once - cost)
    for game in range(len(chosen)):
        copies = chosen[game]
        held[game] -= copies
        sources[game] = min(int16(sources[game] + copies * lasting), most)
        mana[game] = min(int16(mana[game] + copies * net), most)


@kernel
def _cast_drops(games: Games, worth: Floats, row: int, cost: int, bonus: float) -> None:
    drops, mana, spent, chosen = games[row], games[_MANA], games[_SPENT], games[_CHOSEN]
    for game in range(len(chosen)):
        copies = chosen[game]
        drops[game] -= copies
        mana[game] -= copies * cost
        spent[game] += copies * cost
    if bonus:
        for game in range(len(chosen)):
            worth[game] += np.int32(chosen[game]) * bonus
