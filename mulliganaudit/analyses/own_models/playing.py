"""The games that a user's function plays: for one statistic, or whole on the user's deck."""

import random
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any
from zlib import crc32

import numpy as np

from ...core.deck import Deck
from ...core.game import Game
from ...core.statistic import Statistic
from ...errors import InputError
from ...models.mulligans.players import Player
from ...models.own.functions import OwnFunction
from ...models.own.model import Run, Source
from ...models.statistics.hand_count import HandCount
from ...models.statistics.positions import Positions
from ...models.statistics.scenario import Scenario

_MARKED = "marked"
_SHUFFLED_AT_ONCE = 512


@dataclass(frozen=True)
class Playing(Source):
    function: OwnFunction
    is_endless = True

    @property
    def description(self) -> str:  # type: ignore[override]
        said = (self.function.call.__doc__ or "").strip().partition("\n")[0]
        own = getattr(self.function.call, "__name__", None) and said
        return f"a function, simulated. {said if own else ''}".strip()

    def tallies(self, statistics: Collection[Statistic], seed: int) -> Mapping[Statistic, Run]:
        return {statistic: _Playing(self.function, statistic, seed) for statistic in statistics}

    def play(self, deck: Deck, games: int, **how: Any) -> Iterator[Game]:
        function = self.function
        rng, luck = random.Random(how["seed"]), random.Random(how["seed"] + 1)
        if function.deals and not how["lands"]:
            raise InputError(f"{function.name} deals by the marked cards. Name them with --lands.")
        played = _dealt if function.deals else _swapped
        for start in range(0, games, _SHUFFLED_AT_ONCE):
            batch = []
            with function.running() as watchdog:
                for _ in range(min(_SHUFFLED_AT_ONCE, games - start)):
                    watchdog.reset()
                    batch.append(played(function, deck, rng, luck, **how))
            yield from batch


class _Playing(Run):
    """Each statistic has a random stream of its own, so the games do not depend on the batches."""

    def __init__(self, function: OwnFunction, statistic: Statistic, seed: int) -> None:
        self.function, self.counts = function, np.zeros(len(statistic.outcomes), np.int64)
        self._place = {outcome: place for place, outcome in enumerate(statistic.outcomes)}
        shuffles = np.random.default_rng([seed, crc32(repr(statistic).encode())])
        rng = random.Random(int(shuffles.integers(2**63)))
        if function.deals and type(statistic) is HandCount:
            self._outcomes = _hand_counts(function, statistic, rng)
        elif (
            not function.deals and isinstance(statistic, Scenario) and statistic.watch == "returned"
        ):
            self._outcomes = _returns(function, statistic, rng, shuffles)
        else:
            does = "deals an opening hand" if function.deals else "swaps returned cards"
            raise InputError(
                f"{function.name} {does}, so it says nothing of {statistic._heading.lower()} with "
                f"{statistic}. Hand counts need deal(deck, rng) and --in-deck; repeats and "
                "positions need mulligan(library, returned, rng)."
            )

    def play(self, games: int, until: float) -> None:
        counts, place = [0] * len(self.counts), self._place
        with self.function.running() as watchdog:
            for outcome in islice(self._outcomes, games):
                counts[place[outcome]] += 1
                watchdog.reset()
                if time.monotonic() > until:
                    break
        self.counts = self.counts + counts


def _hand_counts(function: OwnFunction, count: HandCount, rng: random.Random) -> Iterator[Any]:
    deck = [f"{_MARKED} {card + 1}" for card in range(count.in_deck)]
    marked = set(deck)
    deck += [f"other {card + 1}" for card in range(count.deck_size - count.in_deck)]
    while True:
        yield len(marked.intersection(function.order(deck.copy(), rng)[: count.hand]))


def _returns(
    function: OwnFunction, scenario: Scenario, rng: random.Random, shuffles: np.random.Generator
) -> Iterator[Any]:
    """The names are shuffled too, as a function may sort by them."""
    names = np.array([f"card {card + 1}" for card in range(scenario.deck_size)], object)
    cards, top = scenario.returned, scenario.top
    copies = np.repeat(np.arange(cards), scenario.copies)
    listed = np.append(copies, scenario.hand + np.arange(scenario._library - len(copies)))
    while True:
        naming, places = (
            shuffles.permuted(np.tile(each, (_SHUFFLED_AT_ONCE, 1)), axis=1)
            for each in (np.arange(len(names)), listed)
        )
        libraries = names[np.take_along_axis(naming, places, axis=1)].tolist()
        for library, returned in zip(libraries, names[naming[:, :cards]].tolist(), strict=True):
            function.replacements(library, returned, rng)
            seen = library[:top]
            if isinstance(scenario, Positions):
                yield tuple([seen.index(card) + 1 if card in seen else 0 for card in returned])
            else:
                yield sum(map(returned.__contains__, seen))


def _swapped(
    function: OwnFunction,
    deck: Deck,
    rng: random.Random,
    luck: random.Random,
    *,
    hand: int,
    most: int,
    draws: int,
    player: Player,
    lands: frozenset[str] | None,
    seed: int,
) -> Game:
    order = luck.sample(deck.cards, len(deck))
    offered, library = order[:hand], order[hand:]
    returned = [
        offered[place] for place in player.returns(offered, luck)[: min(most, len(library))]
    ]
    replacements = function.replacements(library, returned, rng) if returned else []
    return Game(deck, [offered], returned, list(replacements), draws=library[:draws], lands=lands)


def _dealt(
    function: OwnFunction, deck: Deck, rng: random.Random, luck: random.Random, **how: Any
) -> Game:
    lands, hand = how["lands"], how["hand"]
    kinds = [_MARKED if card in lands else "other" for card in deck.cards]
    cards = {f"{kinds[at]} {at + 1}": card for at, card in enumerate(deck.cards)}
    order = [cards[name] for name in function.order(list(cards), rng)]
    return Game(deck, [order[:hand]], draws=order[hand:][: how["draws"]], lands=lands)
