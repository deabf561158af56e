"""Repeats counted in games that the simulator plays."""

import numpy as np
from numpy.typing import NDArray

from ....jit import Stream, kernel, lean, play_in_blocks, random_below
from ....progress import progress
from ...mulligans.rules import RedrawRule, Rule, SwapRule
from ...mulligans.simulator import WAYS, Pile, Switches, finish_swap, put_back, swap_cards
from ..scenario import Scenario


def simulate_repeats(
    rule: Rule, scenario: Scenario, games: int, seed: int, threads: int | None = None
) -> NDArray[np.int64]:
    """How many of the games had 0, 1, 2... repeats."""
    scenario._check_playable(rule)
    # A card is a number, and those below ``watched`` are repeats: first the returned cards, then
    # their further copies if these are not barred with them.
    returned = scenario.returned
    watched = 2 * returned
    twins = 0 if isinstance(rule, SwapRule) and rule.bars == "name" else returned
    library = np.full(scenario._library, watched)
    library[: sum(scenario.copies)] = np.repeat(np.arange(returned) + twins, scenario.copies)
    hand = np.arange(returned)

    def play(block: int, stream: Stream) -> NDArray[np.int64]:
        tally = np.zeros(scenario._most_repeats + 1, np.int64)
        view = (scenario.top, watched, block, stream, tally)
        if not isinstance(rule, RedrawRule):
            batch = 1 if rule.one_at_a_time else max(returned, 1)
            _tally_swaps(Switches.of(rule), library, hand, batch, *view)
        elif scenario.watch == "bottomed":
            _tally_redraws(WAYS[rule.bottomed_to], library, hand, *view)
        else:
            rejected = np.append(hand, np.full(scenario.hand - returned, watched))
            _tally_redraws(WAYS[rule.rejected_to], library, rejected, *view)
        return tally

    total = np.zeros(scenario._most_repeats + 1, np.int64)
    with progress(f"Simulating {rule.name}", games) as advance:
        for tally in play_in_blocks(play, games, seed, threads):
            total += tally
            advance(int(tally.sum()))
    return total


@lean
def _deal_library(cards: Pile, library: Pile, depth: int, stream: Stream) -> int:
    """Fisher-Yates from the top, stopped at a depth below which no card can be looked at."""
    for place in range(len(cards)):
        library[place] = cards[place]
    for last in range(len(cards) - 1, max(len(cards) - 1 - depth, 0), -1):
        partner = random_below(stream, last + 1)
        library[last], library[partner] = library[partner], library[last]
    return len(cards)


@lean
def _repeats(library: Pile, size: int, top: int, watched: int) -> int:
    repeats = 0
    for place in range(size - top, size):
        repeats += library[place] < watched
    return repeats


@kernel
def _tally_swaps(
    rule: Switches,
    cards: Pile,
    returned: Pile,
    batch: int,
    top: int,
    watched: int,
    games: int,
    stream: Stream,
    tally: Pile,
) -> None:
    library = np.zeros(len(cards) + len(returned), np.int64)
    aside, hand, barred = library.copy(), returned.copy(), np.zeros(watched + 1, np.int64)
    depth = len(returned) + len(cards[cards < watched]) + top  # drawn, skipped, and then seen
    for _ in range(games):
        size, set_aside = _deal_library(cards, library, depth, stream), 0
        for held in range(len(returned)):
            hand[held] = returned[held]
            barred[returned[held]] = False
        for start in range(0, len(returned), batch):
            size, set_aside = swap_cards(
                rule, library, size, aside, set_aside, barred, hand, start, start + batch, stream
            )
        size = finish_swap(rule, library, size, aside, set_aside, stream)
        tally[_repeats(library, size, top, watched)] += 1


@kernel
def _tally_redraws(
    way: int,
    cards: Pile,
    pile: Pile,
    top: int,
    watched: int,
    games: int,
    stream: Stream,
    tally: Pile,
) -> None:
    library = np.zeros(len(cards) + len(pile), np.int64)
    for _ in range(games):
        size = _deal_library(cards, library, len(cards), stream)
        size = put_back(library, size, pile, 0, len(pile), way, stream)
        tally[_repeats(library, size, top, watched)] += 1
