"""One turn of the play policy, for many games at once.

A game's state is one integer: a five-bit count for each kind of card in hand, and above those the
mana that its lands and rocks give. A turn has no branches, since they would be guessed wrongly too
often: each step works out how many cards it casts, which may be none.
"""

import numpy as np
from numpy.typing import NDArray

from ..._jit import inlined, kernel
from .._polynomials import Floats
from .model import DEAREST, LAND, ROCK, SOL_RING, Hands, Model

States = NDArray[np.int64]

_BITS = 5
_COUNT_MASK = 2**_BITS - 1
_MANA_SHIFT = _BITS * (SOL_RING + 1)
_MANA_MASK = 2**7 - 1
_ONE_MANA = 1 << _MANA_SHIFT
SPARE_BIT = _ONE_MANA * (_MANA_MASK + 1)  # play leaves this bit of a state alone
_SCALE_BITS = 12


def card_steps(model: Model) -> States:
    """What drawing each card adds to a state."""
    return 1 << _BITS * np.array(model.kinds, np.int64)


def opening_states(model: Model, hands: Hands) -> States:
    """The commander joins a kept hand as a drop."""
    return hands @ card_steps(model) + (1 << _BITS * model.commander if model.commander else 0)


def without_spare_lands(states: States, turns_left: int) -> States:
    """Lands that there is no turn left to play make no difference."""
    lands = states >> _BITS * LAND & _COUNT_MASK
    return states - (np.maximum(lands - turns_left, 0) << _BITS * LAND)


def take_turn(model: Model, states: States, turn: int) -> Floats:
    """Play a turn after its draw, changing the states. Returns the worth of the drops cast."""
    worth = np.empty(len(states))
    _take_turn(states, worth, turn, model.rock_cost, model.pairs, model.six_drop_worth - DEAREST)
    return worth


@inlined
def _one(kind: int) -> int:
    return 1 << _BITS * kind


@inlined
def _held(state: int, kind: int) -> int:
    return state >> _BITS * kind & _COUNT_MASK


@inlined
def _affordable(state: int, kind: int, mana: int, reciprocal: int) -> int:
    return min(_held(state, kind), mana * reciprocal >> _SCALE_BITS)


@inlined
def _reciprocal(cost: int) -> int:
    """To divide mana by a cost through a product, which processors do for several games at once."""
    return (1 << _SCALE_BITS) // cost + 1


@kernel
def _take_turn(
    states: States, worth: Floats, turn: int, rock_cost: int, pairs: bool, six_drop_bonus: float
) -> None:
    rock, rock_net, per_rock = _ONE_MANA - _one(ROCK), rock_cost - 1, _reciprocal(rock_cost)
    for game in range(len(states)):
        state = states[game]
        state += (_held(state, LAND) > 0) * (_ONE_MANA - _one(LAND))
        mana = mana_at_land_drop = state >> _MANA_SHIFT & _MANA_MASK

        ring = (mana >= 1) & (_held(state, SOL_RING) > 0)
        state += ring * (2 * _ONE_MANA - _one(SOL_RING))
        mana += ring

        # Early rocks: one after a Sol Ring on turn 1, which ends that turn, and all on turn 2.
        opening_ring = ring & (turn == 1)
        rocks = _affordable(state, ROCK, mana, per_rock)
        rocks = rocks if turn == 2 else min(rocks, opening_ring * 1)
        state += rocks * rock
        mana = 0 if opening_ring else mana - rocks * rock_net

        # On turns 3 and 4, a rock and a drop that use all the mana.
        cost = min(max(mana - rock_net, 0), DEAREST)
        ramp = (turn >= 3) & (turn <= 4) & (mana == cost + rock_net) & (_held(state, ROCK) > 0)
        ramp &= _held(state, cost) > 0
        state += ramp * (rock - _one(cost))
        spent = ramp * cost
        sixes = ramp * (cost == DEAREST) * 1
        mana -= ramp * mana

        # Failing a drop that uses all the mana, a two-drop and another that do.
        cost = min(max(mana - 2, 0), DEAREST - 2)
        pair = pairs & (mana == cost + 2) & (_held(state, cost + 2) == 0) & (_held(state, 2) > 0)
        pair &= _held(state, cost) > (cost == 2)
        state -= pair * (_one(2) + _one(cost))
        spent += pair * mana
        mana -= pair * mana

        for cost in range(DEAREST, 0, -1):
            drops = _affordable(state, cost, mana, _reciprocal(cost))
            state -= drops * _one(cost)
            mana -= drops * cost
            spent += drops * cost
            sixes += drops * (cost == DEAREST)
        rocks = _affordable(state, ROCK, mana, per_rock)
        state += rocks * rock
        mana -= rocks * rock_net

        # A rock that could have been cast before the drops, and have helped to pay for them.
        late = (mana == rock_net) & (mana_at_land_drop >= rock_cost) & (spent > 0)
        states[game] = state + (late & (_held(state, ROCK) > 0)) * rock
        worth[game] = np.int32(spent) + np.int32(sixes) * six_drop_bonus
