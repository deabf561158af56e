"""Games of a curve format, with real cards drawn from a shuffled deck.

Each game has its own random stream, which picks places in the decklist. Sol Ring is always in the
last place, so with one seed every deck meets it in the same games.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._jit import Stream, inlined, kernel, random_below, random_bits
from .._format import Libraries, Played, Player
from .._multisets import count_up_to, numbers, with_card
from .._ranking import Counts
from .model import HAND, Hands, Model, Outlook
from .mulligans import Policy, dealt_hands
from .play import States, card_steps, opening_states, take_turn

_BATCH = 4096  # games played side by side: few enough to stay in the processor's cache
_REJECTED = -1
_DESTINATIONS = ("bottom", "top", "shuffle")
_BOTTOM, _TOP = _DESTINATIONS.index("bottom"), _DESTINATIONS.index("top")


class _Decisions(NamedTuple):
    """By seat, mulligans taken and the number of the hand dealt."""

    openings: States  # or _REJECTED
    bottomed: Hands


def player(model: Model, deck: Counts, policies: Sequence[Policy], bottomed_to: str) -> Player:
    """``policies`` has one policy for each seat."""
    cards = len(model.kinds)
    decklist = np.repeat(np.arange(cards, dtype=np.uint8), model.whole_deck(deck))
    tables = (
        *_decisions(model, tuple(policies)),
        with_card(cards, HAND - 1).view(np.uint32),
        card_steps(model),
        np.array(model.seats),
        _DESTINATIONS.index(bottomed_to),
    )

    def play(games: int, stream: Stream, libraries: Libraries | None) -> Played:
        scores, spent = np.zeros(games), np.zeros(model.turns)
        mulligans = np.zeros(len(model.bottomed), np.int64)
        shuffled = np.zeros((0, 0, 0), np.uint8) if libraries is None else libraries
        for start in range(0, games, _BATCH):
            batch = slice(start, start + _BATCH)
            states = np.empty(len(scores[batch]), np.int64)
            draws = np.empty((model.turns, len(states)), np.int64)
            given = np.ascontiguousarray(shuffled[batch])
            _deal(states, draws, mulligans, stream, decklist, given, *tables)
            for turn, scoring in enumerate(model.turns_in_play):
                states += draws[turn]
                worth = take_turn(model, states, turn + 1)
                spent[turn] += worth.sum()
                scores[batch] += scoring * worth
        return Played(scores, np.append(spent, mulligans))

    return play


def tallied_outlook(model: Model, tally: NDArray[np.float64], games: int) -> Outlook:
    return Outlook(tally[: model.turns] / games, tally[model.turns :] / games)


@lru_cache(maxsize=4)
def _decisions(model: Model, policies: tuple[Policy, ...]) -> _Decisions:
    cards, dealt = len(model.kinds), dealt_hands(model)
    shape = len(policies), len(model.bottomed), count_up_to(cards, HAND)
    openings, bottomed = np.zeros(shape, np.int64), np.zeros((*shape, cards), np.int8)
    for seat, policy in enumerate(policies):
        kept = opening_states(model, policy.kept)
        openings[seat][:, numbers(dealt)] = np.where(policy.keeps, kept, _REJECTED)
        bottomed[seat][:, numbers(dealt)] = dealt - policy.kept
    return _Decisions(openings, bottomed)


@inlined
def _shuffle_up(library: NDArray[np.uint8], place: int, luck: Stream) -> None:
    """One step of Fisher-Yates: a random card from here on down comes to this place."""
    other = place + random_below(luck, len(library) - place)
    library[place], library[other] = library[other], library[place]


@kernel
def _deal(
    states: States,
    draws: States,
    mulligans_taken: NDArray[np.int64],
    stream: Stream,
    decklist: NDArray[np.uint8],
    given: Libraries,
    openings: States,
    bottomed: Hands,
    added: NDArray[np.uint32],
    steps: States,
    draws_first: NDArray[np.bool_],
    bottomed_to: int,
) -> None:
    """Fill in each game's state after its mulligans, and what each turn's draw adds to it."""
    library, luck = np.empty(len(decklist), np.uint8), np.empty(1, np.uint64)
    shuffles = len(given) == 0
    for game in range(len(states)):
        luck[0] = random_bits(stream)
        seat = random_below(luck, len(draws_first))
        for mulligans in range(len(mulligans_taken)):
            if shuffles:
                for place in range(len(library)):
                    library[place] = decklist[place]
                for place in range(HAND):
                    _shuffle_up(library, place, luck)
            else:
                for place in range(len(library)):
                    library[place] = given[game, mulligans, place]
            hand = np.uint32(0)
            for place in range(HAND):
                hand = added[library[place], hand]
            if openings[seat, mulligans, hand] != _REJECTED:
                break
        states[game] = openings[seat, mulligans, hand]
        mulligans_taken[mulligans] += 1

        top, unshuffled = HAND, HAND if shuffles else len(library)
        if bottomed_to != _BOTTOM:
            top = _put_back(library, bottomed[seat, mulligans, hand], luck)
            if bottomed_to != _TOP and top < HAND:
                unshuffled = top
        for turn in range(len(draws)):
            if turn == 0 and not draws_first[seat]:
                draws[turn, game] = 0
                continue
            if top >= unshuffled:
                _shuffle_up(library, top, luck)
            draws[turn, game] = steps[library[top]]
            top += 1


@kernel
def _put_back(library: NDArray[np.uint8], bottomed: Hands, luck: Stream) -> int:
    """A fault: the bottomed cards go on top, in random order. Returns the place of the new top."""
    top = HAND
    for card in range(len(bottomed)):
        for _ in range(bottomed[card]):
            top -= 1
            library[top] = card
    for place in range(top, HAND):
        _shuffle_up(library[:HAND], place, luck)
    return top
