"""Games of a curve format, with real cards drawn from the deck.

Each game has its own random stream, which picks places in the decklist. Sol Ring is always in the
last place, so with one seed every deck meets it in the same deals.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats
from ...jit import Stream, inlined, kernel, random_below, random_bits
from ..engine.decks import Counts, laid_out
from ..engine.format import Libraries, PlayedGames, Player
from ..engine.multisets import Hands, count_up_to, numbers, with_card
from .model import HAND, CurveModel
from .mulligans import MulliganPolicy
from .play import NO_CARD, card_rows, opening_games, take_turn

Draws = NDArray[np.uint8]  # rows of the cards, by turn and game

# Games played side by side. They fit the processor's cache, in which rows that lie a power of two
# apart would evict each other.
_BATCH = 8_256
_REJECTED = -1


def player(
    model: CurveModel,
    deck: Counts,
    policies: Sequence[MulliganPolicy],
    bottomed_to: str = "bottom",
    like: Counts | None = None,
) -> Player:
    """``policies`` has one policy for each seat. The tally adds up to an ``Expectation``.

    like: a deck whose cards keep their places in the list, so that a swap changes the fewest games.
    """
    kinds = card_rows(model)
    decklist = _listed_like(model.whole_deck(deck), model.whole_deck(like or deck))
    decisions, hands, bottomed = _decisions(model, tuple(policies))
    added, seats = with_card(len(kinds), HAND - 1).view(np.uint32), np.array(model.seats)
    cards_under = {"top": 0, "shuffle": len(decklist) - HAND}.get(bottomed_to)

    def play(games: int, stream: Stream, libraries: Libraries | None) -> PlayedGames:
        scores, spent = np.zeros(games), np.zeros(model.turns)
        mulligans = np.zeros(len(model.bottomed), np.int64)
        for start in range(0, games, _BATCH):
            batch = slice(start, start + _BATCH)
            kept = np.empty(len(scores[batch]), np.int64)
            draws = np.empty((model.turns, len(kept)), np.uint8)
            fair = libraries is None
            source = decklist[None, None] if libraries is None else libraries[batch].copy()
            _deal(kept, draws, mulligans, source, fair, stream, decisions, added, kinds, seats)
            if cards_under is not None:
                _put_back(draws, bottomed[kept], kinds, cards_under, stream)
            for turn, worth in enumerate(play_out(model, hands.take(kept, axis=0), draws)):
                spent[turn] += worth.sum()
                scores[batch] += (model.turns - turn) * worth
        return PlayedGames(scores, np.append(spent, mulligans))

    return play


def _listed_like(deck: NDArray[np.int64], other: NDArray[np.int64]) -> NDArray[np.uint8]:
    decklist = laid_out(other)
    copy = np.arange(len(decklist)) - (other.cumsum() - other)[decklist]
    decklist[copy >= deck[decklist]] = laid_out(np.maximum(deck - other, 0))
    return decklist


def play_out(model: CurveModel, kept: Hands, draws: Draws) -> Iterator[Floats]:
    """For each turn: the worth that each game casts."""
    games = opening_games(model, kept)
    return (take_turn(model, games, drawn, turn) for turn, drawn in enumerate(draws, start=1))


@lru_cache(maxsize=4)
def _decisions(
    model: CurveModel, policies: tuple[MulliganPolicy, ...]
) -> tuple[NDArray, Hands, Hands]:
    """Each keep's number, by seat, mulligans and hand; by that, the cards held and bottomed."""
    dealt = policies[0].dealt
    keeps = np.array([policy.keeps for policy in policies])
    kept = np.array([policy.kept for policy in policies])
    decisions = np.empty((*keeps.shape[:2], count_up_to(len(model.kinds), HAND)), np.int32)
    decisions[..., numbers(dealt)] = np.where(
        keeps, keeps.cumsum().reshape(keeps.shape) - 1, _REJECTED
    )
    return decisions, kept[keeps], (dealt - kept)[keeps]


@inlined
def _random_place(last_drawn: NDArray[np.int64], deal: int, luck: Stream) -> np.uint64:
    """A place in the decklist that this deal has not drawn yet."""
    while True:
        place = np.uint64(random_below(luck, len(last_drawn)))
        if last_drawn[place] != deal:
            last_drawn[place] = deal
            return place


@kernel
def _deal(
    kept: NDArray[np.int64],
    draws: Draws,
    mulligans_taken: NDArray[np.int64],
    libraries: Libraries,
    at_random: bool,
    stream: Stream,
    decisions: NDArray[np.int32],
    added: NDArray[np.uint32],
    kinds: NDArray[np.uint8],
    draws_first: NDArray[np.bool_],
) -> None:
    """Fill in each game's keep and draws: at random from one library, or in the given orders."""
    last_drawn, luck = np.zeros(libraries.shape[2], np.int64), np.empty(1, np.uint64)
    deal = 0
    for game in range(len(kept)):
        luck[0] = random_bits(stream)
        seat = random_below(luck, len(draws_first)) if len(draws_first) > 1 else 0
        for mulligans in range(len(mulligans_taken)):
            deal += 1
            library = (0, 0) if at_random else (game, mulligans)
            hand = np.uint32(0)
            for top in range(HAND):
                place = _random_place(last_drawn, deal, luck) if at_random else np.uint64(top)
                hand = added[libraries[(*library, place)], hand]
            kept[game] = decisions[seat, mulligans, hand]
            if kept[game] != _REJECTED:
                break
        mulligans_taken[mulligans] += 1
        skipped = 0 if draws_first[seat] else 1
        draws[0, game] = NO_CARD
        for turn in range(skipped, len(draws)):
            top = HAND + turn - skipped
            place = _random_place(last_drawn, deal, luck) if at_random else np.uint64(top)
            draws[turn, game] = kinds[libraries[(*library, place)]]


@kernel
def _put_back(
    draws: Draws, bottomed: Hands, kinds: NDArray[np.uint8], cards_under: int, stream: Stream
) -> None:
    """A fault: each bottomed card goes to a random place among so many top cards of the library."""
    for game in range(len(bottomed)):
        first, places = int(draws[0, game] == NO_CARD), cards_under
        for card in range(len(kinds)):
            for _ in range(bottomed[game, card]):
                places += 1
                arrival = first + random_below(stream, places)
                for turn in range(len(draws) - 1, arrival - 1, -1):
                    draws[turn, game] = kinds[card] if turn == arrival else draws[turn - 1, game]
