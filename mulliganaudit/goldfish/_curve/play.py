"""The play policy, for many games side by side.

The games are the columns of a table of bytes: a row for each kind of card in hand, then the rows
named below. Each step of a turn is a loop over the games without a branch, in which a step that
does not apply casts 0 cards. With all numbers kept narrow, one instruction plays dozens of games.
"""

import numpy as np
from numpy import int8, uint8, uint16
from numpy.typing import NDArray

from ..._core.arrays import Floats
from ..._jit import kernel
from .._hands import Hands
from .model import DEAREST, LAND, ROCK, SOL_RING, CurveModel

Games = NDArray[np.int8]  # by row and game

NO_CARD = 0  # a skipped draw goes to this row, which play never reads
SOURCES = SOL_RING + 1  # the mana that the lands and rocks in play give
# These last for one turn: mana at the land drop, mana left, mana spent on drops, six-drops cast,
# and the copies that the present step has chosen to cast.
_AT_LAND_DROP, _MANA, _SPENT, _SIXES, _CHOSEN = range(SOURCES + 1, SOURCES + 6)
_ROWS = _CHOSEN + 1
_SCALE_BITS = 9


def opening_games(model: CurveModel, hands: Hands) -> Games:
    """A game for each kept hand, which the commander joins as a drop."""
    games = np.zeros((_ROWS, len(hands)), np.int8)
    for kind, counts in zip(model.kinds, hands.T, strict=True):
        games[kind] = counts
    if model.commander:
        games[model.commander] += 1
    return games


def take_turn(model: CurveModel, games: Games, drawn: NDArray[np.uint8], turn: int) -> Floats:
    """Draw a card of the given kind and play. Returns the worth of the drops cast."""
    worth = np.empty(len(drawn))
    _take_turn(games, drawn, worth, turn, model.rock_cost, model.pairs, model.six_drop_worth)
    return worth


@kernel
def _take_turn(
    games: Games,
    drawn: NDArray[np.uint8],
    worth: Floats,
    turn: int,
    rock_cost: int,
    pairs: bool,
    six_drop_worth: float,
) -> None:
    for game in range(len(drawn)):
        games[drawn[game], game] += 1
    _play_land(games)
    _cast_sol_ring(games, turn == 1, rock_cost)
    if turn == 2:
        _choose_affordable(games, ROCK, rock_cost)
        _cast_rocks(games, rock_cost)
    if turn == 3 or turn == 4:
        for cost in range(1, DEAREST + 1):
            _choose_rock_and_drop(games, rock_cost, cost)
            _cast_rocks(games, rock_cost)
            _cast_drops(games, cost)
    if pairs:
        for missing in range(3, DEAREST + 1):
            _choose_pair(games, missing)
            _cast_drops(games, 2)
            _cast_drops(games, missing - 2)
    for cost in range(DEAREST, 0, -1):
        _choose_affordable(games, cost, cost)
        _cast_drops(games, cost)
    _choose_affordable(games, ROCK, rock_cost)
    _cast_rocks(games, rock_cost)
    _choose_late_rock(games, rock_cost)
    _cast_rocks(games, rock_cost)
    spent, sixes = games[_SPENT], games[_SIXES]
    for game in range(len(worth)):
        worth[game] = np.int32(spent[game]) + np.int32(sixes[game]) * (six_drop_worth - DEAREST)


@kernel
def _play_land(games: Games) -> None:
    lands, sources = games[LAND], games[SOURCES]
    at_land_drop, mana = games[_AT_LAND_DROP], games[_MANA]
    for game in range(len(lands)):
        land = lands[game] > 0
        lands[game] -= land
        sources[game] = at_land_drop[game] = mana[game] = sources[game] + land
    for game in range(len(lands)):
        games[_SPENT, game] = games[_SIXES, game] = 0


@kernel
def _cast_sol_ring(games: Games, is_first_turn: bool, rock_cost: int) -> None:
    """It costs 1 and gives 2. On turn 1 a rock may follow, and then the turn is over."""
    rings, rocks, sources, mana = games[SOL_RING], games[ROCK], games[SOURCES], games[_MANA]
    rock_follows = is_first_turn and rock_cost <= 2
    for game in range(len(rings)):
        ring = (rings[game] > 0) & (mana[game] > 0)
        rock = ring & rock_follows & (rocks[game] > 0)
        rings[game] -= ring
        rocks[game] -= rock
        sources[game] += 2 * ring + rock
        mana[game] = (mana[game] + ring) * (not ring & is_first_turn)


@kernel
def _choose_affordable(games: Games, kind: int, cost: int) -> None:
    """As many as the mana pays for; what rocks then give back does not count."""
    held, mana, chosen = games[kind], games[_MANA], games[_CHOSEN]
    # Processors divide one number at a time. This product is exact for up to 64 mana.
    reciprocal = uint16((1 << _SCALE_BITS) // cost + 1)
    for game in range(len(chosen)):
        affordable = uint8(uint16(uint8(mana[game]) * reciprocal) >> uint16(_SCALE_BITS))
        chosen[game] = min(uint8(held[game]), affordable)


@kernel
def _choose_rock_and_drop(games: Games, rock_cost: int, cost: int) -> None:
    """If the two use all the mana."""
    rocks, drops, mana, chosen = games[ROCK], games[cost], games[_MANA], games[_CHOSEN]
    both = int8(rock_cost - 1 + cost)
    for game in range(len(chosen)):
        chosen[game] = (mana[game] == both) & (rocks[game] > 0) & (drops[game] > 0)


@kernel
def _choose_pair(games: Games, cost: int) -> None:
    """With exactly this much mana and no drop of this cost: a two-drop, and one for the rest."""
    singles, twos, others = games[cost], games[2], games[cost - 2]
    mana, chosen, others_needed = games[_MANA], games[_CHOSEN], int8(2 if cost == 4 else 1)
    for game in range(len(chosen)):
        held = (twos[game] > 0) & (others[game] >= others_needed)
        chosen[game] = held & (mana[game] == int8(cost)) & (singles[game] == 0)


@kernel
def _choose_late_rock(games: Games, rock_cost: int) -> None:
    """One that could have been cast before the drops, and have helped to pay for them."""
    rocks, mana, spent, chosen = games[ROCK], games[_MANA], games[_SPENT], games[_CHOSEN]
    at_land_drop = games[_AT_LAND_DROP]
    for game in range(len(chosen)):
        fits = (mana[game] == int8(rock_cost - 1)) & (at_land_drop[game] >= int8(rock_cost))
        chosen[game] = fits & (rocks[game] > 0) & (spent[game] > 0)


@kernel
def _cast_rocks(games: Games, rock_cost: int) -> None:
    rocks, sources, mana, chosen = games[ROCK], games[SOURCES], games[_MANA], games[_CHOSEN]
    for game in range(len(chosen)):
        copies = chosen[game]
        rocks[game] -= copies
        sources[game] += copies
        mana[game] -= copies * (rock_cost - 1)


@kernel
def _cast_drops(games: Games, cost: int) -> None:
    drops, mana, spent, chosen = games[cost], games[_MANA], games[_SPENT], games[_CHOSEN]
    sixes = games[_SIXES]
    for game in range(len(chosen)):
        copies = chosen[game]
        drops[game] -= copies
        mana[game] -= copies * cost
        spent[game] += copies * cost
        sixes[game] += copies * (cost == DEAREST)
