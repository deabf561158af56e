"""The ways to keep some hands, each tried in simulated games.

The ways to keep one hand meet the same draws, so their differences have little noise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Mask
from .automaton import FIRST_RUNNING, Automaton
from .deals import Deal
from .policy import DRAW
from .situations import Situations

Scores = NDArray[np.uint8]  # by way, top card, option and game; 0 where nothing was played


class Choice(NamedTuple):
    """The best options of one sample. Its own scores flatter them, so value them on another."""

    ways: NDArray[np.intp]  # by hand
    options: NDArray[np.intp]  # by way and top card


class Trials:
    def __init__(
        self, automaton: Automaton, deal: Deal, copies: NDArray[np.int64], rng: np.random.Generator
    ) -> None:
        self._automaton, self._deal, self._copies, self._rng = automaton, deal, copies, rng
        self._openings, _ = deal.openings(automaton)
        # Without a scry, no card is seen, which counts as one top card that is certain.
        left = (copies - deal.hands)[deal.hand_of] if deal.scry else np.ones((len(deal.kept), 1))
        self.top_chances: Floats = left / left.sum(axis=1, keepdims=True)  # by way and top card

    def play(self, games: int, only: Choice | None = None) -> Scores:
        """Fresh games from every opening that can occur, or only from those chosen."""
        deal = self._deal
        played = self._openings_of(only) & (self.top_chances > 0)[:, :, None]
        ways, tops, _ = np.nonzero(played)
        first_luck = (deal.hand_of[ways] * played.shape[1] + tops) * games
        luck = np.add.outer(first_luck, np.arange(games)).ravel()
        starts = self._openings[np.repeat(np.flatnonzero(played), games)]
        scores = np.zeros((*played.shape, games), np.uint8)
        scores[played] = self._play_on(starts, luck).reshape(-1, games)
        return scores

    def best(self, scores: Scores) -> Choice:
        options = scores.mean(axis=3).argmin(axis=2)
        means, ways = self.by_way(scores, options).mean(axis=1), self._deal.ways
        return Choice(ways[np.arange(len(ways)), means[ways].argmin(axis=1)], options)

    def by_way(self, scores: Scores, options: NDArray[np.intp]) -> Floats:
        """Each way's independent scores under these options, each a mean over the top cards."""
        chosen = np.take_along_axis(scores, options[:, :, None, None], axis=2)[:, :, 0]
        return np.asarray(np.einsum("wt,wtg->wg", self.top_chances, chosen))

    def _openings_of(self, choice: Choice | None) -> Mask:
        openings = np.full(self._deal.leaves_top.shape, choice is None)
        if choice is not None:
            tops = np.arange(choice.options.shape[1])
            openings[choice.ways[:, None], tops, choice.options[choice.ways]] = True
        return openings

    def _play_on(self, starts: Situations, luck: NDArray[np.intp]) -> Scores:
        """The score of each game. Those with one number in ``luck`` share their random numbers."""
        states, lucks = starts.states.copy(), int(luck.max()) + 1
        running = np.flatnonzero(states >= FIRST_RUNNING)
        library = self._copies.astype(np.uint8) - starts.seen[running]
        while len(running):
            wants = self._automaton.table.wants[states[running]]
            cards = _take(library, wants, self._rng.random(lucks)[luck[running]])
            states[running] = self._automaton.after(states[running], cards)
            goes_on = states[running] >= FIRST_RUNNING
            running, library = running[goes_on], library[goes_on]
        return states.astype(np.uint8)


def _take(library: NDArray[np.uint8], wants: NDArray[np.uint8], luck: Floats) -> NDArray[np.intp]:
    """Take from each library the card drawn or searched for. One past the last card means none."""
    no_card, games = library.shape[1], np.arange(len(library))
    up_to = library.cumsum(axis=1, dtype=np.uint8)
    place = (luck * up_to[:, -1]).astype(np.uint8)
    cards = np.where(wants == DRAW, (up_to[:, :-1] <= place[:, None]).sum(axis=1), wants)
    is_there = library[games, cards] > 0
    library[games, cards] -= is_there
    return np.where(is_there, cards, no_card)
