"""Games played with real cards: shuffle, mulligan, then one table look-up for each card."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Mask
from ...jit import Stream, inlined, kernel, random_below, random_bits
from ...models.mulligans.rules import RedrawRule
from ..engine.decks import Counts, laid_out
from ..engine.format import Libraries, PlayedGames
from ..engine.multisets import Hands, count_up_to, numbers, with_card
from .automaton import DRAW, FIRST_RUNNING, UNKNOWN, Automaton, States
from .deals import KeepPlan, refuse_search_before_draw

MULLIGANS = FIRST_RUNNING  # a tally counts games by score, and from here on by mulligans taken

_Library = NDArray[np.uint8]
_REJECT = UNKNOWN
_BOTTOMED_TO = ("bottom", "shuffle", "top")
_ON_BOTTOM, _SHUFFLED_IN, _ON_TOP = range(3)


class _Opening(NamedTuple):
    """The mulligan rule, and what to do by mulligans taken and the number of the hand."""

    dealt: NDArray[np.int64]
    scry: bool
    bottomed_to: int
    with_card: NDArray[np.int32]
    starts: States
    bottomed: Hands
    leaves_top: Mask


class Simulator:
    """Plays any deck by one set of plans. Of two plans for a hand, the later one holds."""

    def __init__(
        self,
        automaton: Callable[[], Automaton],
        rule: RedrawRule,
        plans: Sequence[Sequence[KeepPlan]],
    ) -> None:
        self._current_automaton, self._rule, self._plans = automaton, rule, plans
        self._prepared, self._lock = self._prepare(), Lock()

    def play(
        self, deck: Counts, games: int, stream: Stream, libraries: Libraries | None
    ) -> PlayedGames:
        with self._lock:
            if self._prepared[0].is_spent:
                self._prepared = self._prepare()
            automaton, opening = self._prepared
        listed = laid_out(deck)
        if libraries is None:
            libraries = np.empty((0, 0, 0), np.uint8)
        scores, tally = np.empty(games), np.zeros(MULLIGANS + len(opening.dealt), np.int64)
        # A game that needs a move which the table lacks is played again once it has been added.
        waiting = np.arange(games)
        while len(waiting):
            successors, _, wants = automaton.table
            waiting, states, cards = _play(
                waiting, stream[0], listed, libraries, opening, successors, wants, scores, tally
            )
            automaton.after(states, cards)
        return PlayedGames(scores, tally)

    def _prepare(self) -> tuple[Automaton, _Opening]:
        automaton, rule = self._current_automaton(), self._rule
        cards, deals = automaton.cards, len(self._plans[0])
        starts = np.full((deals, count_up_to(cards, rule.hand)), _REJECT, np.int32)
        bottomed = np.zeros((*starts.shape, cards), np.int8)
        leaves_top = np.ones(bottomed.shape, bool)
        for by_deal in self._plans:
            for mulligans, plan in enumerate(by_deal):
                hands = mulligans, numbers(plan.hands)
                opened = np.full(len(plan.hands), _REJECT)
                opened[plan.keep] = automaton.opened(plan.kept[plan.keep])
                starts[hands], bottomed[hands] = opened, plan.hands - plan.kept
                leaves_top[hands] = plan.leaves_top
        if rule.scry:
            refuse_search_before_draw(automaton.table.wants[starts[1:]])
        dealt = np.array([rule.cards_dealt(mulligans) for mulligans in range(deals)])
        fault, steps = _BOTTOMED_TO.index(rule.bottomed_to), with_card(cards, rule.hand)
        return automaton, _Opening(dealt, rule.scry, fault, steps, starts, bottomed, leaves_top)


@kernel
def _play(
    games: NDArray[np.intp],
    seed: np.uint64,
    listed: _Library,
    libraries: Libraries,
    opening: _Opening,
    successors: States,
    wants: NDArray[np.uint8],
    scores: NDArray[np.float64],
    tally: NDArray[np.int64],
) -> tuple[NDArray[np.intp], States, NDArray[np.intp]]:
    """Score these games. Returns those that stopped at an unknown move, with its state and card.

    The library is ``library[top:]``. It is in order up to ``ordered``, and is shuffled beyond
    that only as cards are drawn. Cards on the bottom are never drawn, so they are just dropped.
    """
    dealt, scry, bottomed_to, with_card, starts, bottomed, leaves_top = opening
    waiting, cards = np.empty_like(games), np.empty_like(games)
    states, stopped = np.empty(len(games), np.int32), 0
    library, luck = listed.copy(), np.empty(1, np.uint64)
    size, no_card = len(listed), len(with_card)
    for game in games:
        luck[0] = seed + np.uint64(game)
        luck[0] = random_bits(luck)
        state, mulligans, hand, top, ordered = _REJECT, -1, 0, 0, 0
        while state == _REJECT:
            mulligans += 1
            if len(libraries):
                ordered = size
                for place in range(size):
                    library[place] = libraries[game, mulligans, place]
            else:
                for place in range(size):
                    library[place] = listed[place]
            hand, top = 0, dealt[mulligans]
            for place in range(top):
                hand = with_card[_reveal(library, place, ordered, luck), hand]
            state = starts[mulligans, hand]
        if bottomed_to != _ON_BOTTOM:
            ordered = max(ordered, top) if bottomed_to == _ON_TOP else 0
            top = _put_on_top(library, top, bottomed[mulligans, hand], luck)
        if scry and mulligans and top < size:
            ordered, seen = max(ordered, top + 1), _reveal(library, top, ordered, luck)
            top += not leaves_top[mulligans, hand, seen]
        while state >= FIRST_RUNNING:
            if wants[state] != DRAW:
                card, ordered = _search(library, top, wants[state], no_card), 0
            else:
                card = _reveal(library, top, ordered, luck) if top < size else no_card
            top += card != no_card
            state, earlier = successors[state, card], state
            if state == UNKNOWN:
                waiting[stopped], states[stopped], cards[stopped] = game, earlier, card
                stopped += 1
        if state != UNKNOWN:
            scores[game] = state
            tally[state] += 1
            tally[MULLIGANS + mulligans] += 1
    return waiting[:stopped], states[:stopped], cards[:stopped]


@inlined
def _reveal(library: _Library, place: int, ordered: int, luck: Stream) -> int:
    """The card at a place: one step of Fisher-Yates, unless the order there is already settled."""
    pick = place if place < ordered else place + random_below(luck, len(library) - place)
    card = library[np.uint64(pick)]
    library[np.uint64(pick)] = library[np.uint64(place)]
    library[np.uint64(place)] = card
    return int(card)


@kernel
def _search(library: _Library, top: int, wanted: int, no_card: int) -> int:
    """Bring a copy to the top, if there is one."""
    for place in range(top, len(library)):
        if library[place] == wanted:
            library[place], library[top] = library[top], library[place]
            return wanted
    return no_card


@kernel
def _put_on_top(library: _Library, top: int, copies: NDArray[np.int8], luck: Stream) -> int:
    """Return these cards to the library in a random order, and give its new top."""
    end = top
    for card in range(len(copies)):
        for _ in range(copies[card]):
            top -= 1
            pick = top + random_below(luck, end - top)
            library[top] = library[pick]
            library[pick] = card
    return top
