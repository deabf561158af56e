"""The known faults by name: how each deals, and what to look for in the code.

To add a fault, add an entry to ``FAULTS``. The audit names it by simulating its variants.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...core.deck import Deck
from ...core.game import Game
from ...core.marking import leading
from ...errors import unknown
from ...jit import Stream, new_stream
from . import smoothing, sorts, swaps
from .swaps import Decks

_BLOCK_GAMES = 2**14


@dataclass(frozen=True)
class Opening:
    """What a shuffler may look at: the size of the hand, and which cards of the list are lands."""

    hand: int
    lands: NDArray[np.bool_]


Shuffler = Callable[[Decks, Stream, Opening], None]


@dataclass(frozen=True)
class Fault:
    """variants: the ways in which programs commit it; the first is the usual one.
    hand_law: of the lands in a hand, from the deck size, its lands and the hand, where known.
    by_seed: each single deal is fair, so it cannot be named by how the cards lie.
    rare: programs seldom have it, so it is named only on a clear lead.
    """

    mechanism: str
    look_for: str
    variants: tuple[Shuffler, ...]
    hand_law: Callable[[int, int, int], Floats] | None = None
    by_seed: bool = False
    rare: bool = False


def _plain(shuffle: Callable[..., None], *settings: object) -> Shuffler:
    return lambda decks, stream, opening: shuffle(decks, stream, *settings)


def _fair(decks: Decks, stream: Stream, opening: Opening) -> None:
    swaps.fair(decks, stream, 0, decks.shape[1])


def _naive(from_top: bool, passes: int = 1, steps_short: int = 0, reach_short: int = 0) -> Shuffler:
    def shuffle(decks: Decks, stream: Stream, opening: Opening) -> None:
        size = decks.shape[1]
        steps, reach = passes * size - steps_short, max(1, size - reach_short)
        swaps.naive_swap(decks, stream, from_top, steps, reach)

    return shuffle


def _between(start: float, stop: float) -> Shuffler:
    return lambda decks, stream, opening: swaps.fair(
        decks, stream, int(start * decks.shape[1]), int(stop * decks.shape[1])
    )


def _all_but_last(decks: Decks, stream: Stream, opening: Opening) -> None:
    swaps.fair(decks, stream, 0, decks.shape[1] - 1)


def _all_but_first(decks: Decks, stream: Stream, opening: Opening) -> None:
    swaps.fair(decks, stream, 1, decks.shape[1])


def _all_but_hand(decks: Decks, stream: Stream, opening: Opening) -> None:
    swaps.fair(decks, stream, opening.hand, decks.shape[1])


def _swaps_a_card(share: float) -> Shuffler:
    return lambda decks, stream, opening: swaps.random_swaps(
        decks, stream, round(share * decks.shape[1])
    )


def _smooth(weighting: smoothing.Weighting, decks: Decks, stream: Stream, opening: Opening) -> None:
    weights = weighting(decks.shape[1], int(opening.lands.sum()), opening.hand)
    offered = np.stack([decks] * smoothing.CANDIDATE_HANDS)
    for candidates in offered:
        _fair(candidates, stream, opening)
    lands = opening.lands[offered[:, :, : opening.hand]].sum(axis=2)
    # The first of exponential clocks to ring is each one in proportion to its rate.
    clocks = np.random.default_rng(stream).exponential(size=lands.shape)
    decks[:] = offered[np.argmax(weights[lands] / clocks, axis=0), np.arange(len(decks))]


FAULTS = {
    "sattolo": Fault(
        "The swap partner is never the card itself, so no card stays in place.",
        "an off-by-one in Fisher-Yates: the partner of place i must come from 0 to i inclusive, "
        "as in randint(0, i) or Math.floor(Math.random() * (i + 1))",
        (_plain(swaps.sattolo, 1),),
    ),
    "sattolo-twice": Fault(
        "A fixed, even number of real swaps reaches only half of all orders.",
        "a Fisher-Yates loop whose partner excludes the card itself, run twice",
        (_plain(swaps.sattolo, 2),),
    ),
    "naive-swap": Fault(
        "Each card swaps with any place, so where it ends depends on its place in the list.",
        "a swap partner drawn from the whole deck; draw it only from the cards not yet placed",
        tuple(_naive(top, *loop) for loop in ((1, 0), (1, 1), (2, 0)) for top in (True, False)),
    ),
    "short-range": Fault(
        "The swap partner is never the last place, or never the first.",
        "a random range that stops one short, such as an exclusive limit given as length - 1",
        (_naive(True, reach_short=1), _all_but_last, _all_but_first),
        rare=True,
    ),
    "random-sort": Fault(
        "The deck is sorted with a comparator that answers at random.",
        "a call such as sort(() => Math.random() - 0.5); replace it with Fisher-Yates",
        (
            _plain(sorts.timsort),
            _plain(sorts.run_merging_sort, 1),
            _plain(sorts.halving_merge_sort),
            _plain(sorts.insertion_sort),
            _plain(sorts.bubble_sort),
            _plain(sorts.selection_sort),
            _plain(sorts.heapsort),
            *(
                _plain(sorts.quicksort, at, swap)
                for at in (0.0, 0.5, 1.0)
                for swap in (False, True)
            ),
        ),
    ),
    "repeated-seed": Fault(
        "The generator starts from a seed that it has used before, so whole deals come again.",
        "a generator seeded for each game or process from the clock, a constant or a few bits; "
        "seed it once, from the operating system",
        (_plain(swaps.few_seeds, 2**16),),
        by_seed=True,
    ),
    "adjacent-seeds": Fault(
        "Each game's seed is near the last one's, so one deal predicts the next.",
        "a generator seeded for each game with a counter, a game number or the time; "
        "seed it once, from the operating system",
        (_plain(swaps.counted_seeds),),
        by_seed=True,
    ),
    "modulo-bias": Fault(
        "A small random number is taken modulo the cards left, which favours low places.",
        "a random byte % n; use the library's function for a range of integers",
        (_plain(swaps.modulo, False, 2**8), _plain(swaps.modulo, True, 2**8)),
        rare=True,
    ),
    "rounding-bias": Fault(
        "A random fraction is rounded to a place, so both ends get half their share.",
        "Math.round(Math.random() * i); use Math.floor(Math.random() * (i + 1))",
        (_plain(swaps.rounded),),
        rare=True,
    ),
    "partial-shuffle": Fault(
        "The shuffle is skipped or cut short, so part of the earlier order survives.",
        "a hand drawn before the shuffle, a loop that covers part of the deck, a fixed number "
        "of random swaps, or a mulligan that does not reshuffle",
        (
            _all_but_hand,
            *(_between(*part) for part in ((0, 0), (0, 0.5), (0.5, 1))),
            *map(_swaps_a_card, (0.1, 0.2, 0.33, 0.5, 0.7, 1, 1.3, 1.7, 2, 2.5, 3)),
        ),
        rare=True,
    ),
    "too-few-riffles": Fault(
        "A few riffles leave long rising sequences of the starting order interleaved.",
        "an imitation of shuffling by hand; in code use Fisher-Yates, and on paper riffle more",
        tuple(_plain(swaps.riffle, riffles) for riffles in (4, 1, 2, 3, *range(5, 13))),
    ),
    "hand-smoothing": Fault(
        "Several hands are dealt, and one near the deck's share of lands is favoured.",
        "code that deals more than one opening hand and picks one, or redeals extreme hands; "
        "MTG Arena does this on purpose in best-of-one games",
        (partial(_smooth, smoothing.power_weights), partial(_smooth, smoothing.gaussian_weights)),
        hand_law=smoothing.usual_smoothed_law,
    ),
}


def find_shuffler(name: str) -> Shuffler:
    """The shuffler called "fair", or the usual variant of a fault."""
    if name == "fair":
        return _fair
    if name not in FAULTS:
        raise unknown("fault", name, [*FAULTS, "fair"])
    return FAULTS[name].variants[0]


def deal(
    shuffler: str | Shuffler,
    deck_size: int,
    games: int,
    stream: Stream,
    *,
    hand: int = 7,
    lands: NDArray[np.bool_] | None = None,
) -> Decks:
    """Shuffled decks, each card as its place in the list. By default the first 40% are lands."""
    if lands is None:
        lands = leading(np.ones(deck_size, np.int64))
    shuffle = find_shuffler(shuffler) if isinstance(shuffler, str) else shuffler
    decks = np.tile(np.arange(deck_size, dtype=np.int16), (games, 1))
    shuffle(decks, stream, Opening(min(hand, deck_size), lands))
    return decks


def deal_games(
    fault: str,
    deck: Deck,
    games: int,
    *,
    seed: int = 0,
    hand: int = 7,
    draws: int = 10,
    lands: frozenset[str] | None = None,
) -> Iterator[Game]:
    """Games dealt by a faulty shuffler, in which the first hand is always kept."""
    names = np.array(deck.cards, dtype=object)
    is_land = None if lands is None else np.array([card in lands for card in deck.cards])
    for block, start in enumerate(range(0, games, _BLOCK_GAMES)):
        size = min(_BLOCK_GAMES, games - start)
        decks = deal(fault, len(deck), size, new_stream(seed, block), hand=hand, lands=is_land)
        for seen in names[decks[:, : hand + draws]].tolist():
            yield Game(deck, [seen[:hand]], draws=seen[hand:])
