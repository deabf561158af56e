"""What each kept hand goes on to spend, as a polynomial in the cards drawn."""

import numpy as np

from .._format import OutOfReach
from .._multisets import of_size
from .._polynomials import Floats, before_draw
from .model import DEAREST, SOL_RING, Hands, Model
from .play import SPARE_BIT, card_steps, opening_states, take_turn, without_spare_lands

# Each further turn about doubles the time and the memory; these stay under 4 GB.
_MOST_TURNS_WITH_SIX_DROPS = 8
_MOST_TURNS_WITHOUT = 12
_RING_SEEN = SPARE_BIT


def check_reach(model: Model) -> None:
    most = _MOST_TURNS_WITH_SIX_DROPS if DEAREST in model.kinds else _MOST_TURNS_WITHOUT
    if model.turns > most:
        raise OutOfReach(
            f"Exact values of this format reach {most} turns, and {model.turns} were asked for."
        )


def hand_polynomials(model: Model, hands: Hands, draws_first: bool) -> Floats:
    """By hand and multiset of draws. The terms of t cards give the worth cast on turn t.

    Forward, each turn's distinct states are played once for each card that can be drawn. Backward,
    the polynomials grow by one draw a turn. A skipped draw burns a card unseen, which changes no
    chance and keeps the turn equal to the degree.
    """
    cards = len(model.kinds)
    is_ring = np.array(model.kinds) == SOL_RING
    ring_seen = is_ring * _RING_SEEN
    states = opening_states(model, hands) + hands @ ring_seen
    turns = []
    for turn in range(1, model.turns + 1):
        steps = (card_steps(model) + ring_seen) * (turn > 1 or draws_first)
        possible = states[:, None] & ring_seen == 0
        played = (states[:, None] + steps)[possible]
        worth, successors = np.zeros(possible.shape), np.full(possible.shape, -1)
        worth[possible] = take_turn(model, played, turn)
        if turn < model.turns:
            played = without_spare_lands(played, model.turns - turn)
            states, successors[possible] = np.unique(played, return_inverse=True)
        turns.append((successors, worth))

    polynomials = np.zeros((0, 1))
    for degree, (successors, worth) in enumerate(reversed(turns)):
        polynomials = before_draw(polynomials, successors, degree)
        polynomials[:, of_size(cards, 1)] = worth
    return polynomials
