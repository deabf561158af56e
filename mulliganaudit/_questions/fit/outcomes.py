"""Rows of every kind as what the fits count: a set-up and an outcome for each game."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..._core.arrays import Integers
from ..._core.deck import Deck
from ..._core.game import WATCHED_DRAWS, Game
from ..._core.rows import (
    HIDDEN,
    Games,
    HandCounts,
    Objects,
    Positions,
    Repeats,
    Rows,
    Shuffles,
    objects,
)
from ..._reading.options import ReadOptions
from ..._statistics.repeats import Scenario
from ..audit.marked_deck import layout_of
from .counts import HandSetup

# The distinct set-ups, then each row's set-up among them and its outcome.
Outcomes = tuple[Objects, Integers, Integers]

_USUAL_HAND = 7


def first_hands(rows: Rows, options: ReadOptions) -> Outcomes:
    """The lands, or else the marked cards, in each first hand."""
    if isinstance(rows, HandCounts):
        columns = rows.deck_size, rows.in_deck, rows.hand, rows.kept_only
        keys = np.ravel_multi_index(columns, [int(column.max()) + 1 for column in columns])
        _, firsts, setup = np.unique(keys, return_index=True, return_inverse=True)
        setups = map(HandSetup, *(column[firsts].tolist() for column in columns))
        return objects(list(setups)), setup, rows.hits
    if isinstance(rows, Shuffles):
        hand = _usual_hand(rows.deck, options)
        layout = layout_of(rows.deck, hand, options.lands)
        only = HandSetup(layout.size, layout.in_deck(layout.likely_lands), hand, kept_only=False)
        hits = layout.likely_lands[rows.orders[:, :hand]].sum(axis=1)
        return objects([only]), np.zeros(len(rows), np.int64), hits
    assert isinstance(rows, Games)
    return _numbered([_first_hand(game, options) for game in rows.games])


def repeats(rows: Rows) -> Outcomes:
    """How many of the cards sent back were seen again."""
    if isinstance(rows, Games):
        return _numbered(list(map(_game_repeats, rows.games)))
    assert isinstance(rows, Repeats | Positions)
    setup, setups = pd.factorize(rows.scenarios)
    if isinstance(rows, Repeats):
        return setups, setup, rows.repeats
    return setups, setup, np.array([len(places) - places.count(0) for places in rows.positions])


def lacks_hands(game: Game) -> bool:
    """Whether it took more mulligans than it shows."""
    return (game.mulligans or 0) >= len(game.hands) and not game.returned


def _first_hand(game: Game, options: ReadOptions) -> tuple[HandSetup, int]:
    kept_only = game.kept_only or lacks_hands(game)
    hand = _usual_hand(game.deck, options) if kept_only else len(game.hands[0])
    after_mulligan = game.mulligans or game.bottomed or len(game.hands[0]) != hand
    hidden = kept_only and (after_mulligan or game.set_aside)
    layout = layout_of(game.deck, hand, options.lands if game.lands is None else game.lands)
    setup = HandSetup(layout.size, layout.in_deck(layout.likely_lands), hand, kept_only)
    if hidden:
        return setup, HIDDEN
    return setup, int(layout.likely_lands[[layout.numbers[card] for card in game.hands[0]]].sum())


def _usual_hand(deck: Deck, options: ReadOptions) -> int:
    return min(options.flags.get("hand") or _USUAL_HAND, len(deck))


def _game_repeats(game: Game) -> tuple[Scenario | None, int]:
    """In the second hand after a redraw, or in the first draws after a swap. None if neither."""
    hand = game.hands[0]
    library = Counter(game.deck.counts) - Counter(hand)
    if len(game.hands) > 1:
        sent, seen = hand, game.hands[1]
        # Which of the rejected cards a copy belongs to makes no difference to a redraw.
        copies = [sum(library[name] for name in set(hand)), *[0] * (len(hand) - 1)]
    else:
        sent, seen = game.returned, game.draws[:WATCHED_DRAWS]
        copies = [library[name] for name in sent]
        if len(set(sent).intersection(hand)) < len(sent):  # a scenario returns distinct names
            return None, HIDDEN
    if not sent or not 0 < len(seen) <= library.total():
        return None, HIDDEN
    scenario = Scenario(len(game.deck), len(hand), len(sent), len(seen), tuple(copies))
    return scenario, sum(card in sent for card in seen)


def _numbered(games: Sequence[tuple[object, int]]) -> Outcomes:
    numbers: dict[object, int] = {}
    setup = [numbers.setdefault(setup, len(numbers)) for setup, _ in games]
    return objects(list(numbers)), np.array(setup), np.array([outcome for _, outcome in games])
