"""A shuffle function as a one-line test."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ..._core.deck import Deck
from ..._core.rows import Rows
from ..._errors import InputError, between, quoted, whole_number
from ..._limits import MAX_DECK_SIZE
from ..._reading.lands import LandsLike, read_lands
from ..._reading.programs import LONGEST_SECONDS, OutOfTime
from ..._reading.shuffled_decks import KnownDecks, Line
from .early_stop import follow
from .result import Audit
from .settings import Settings
from .study import Study

_LARGEST_BATCH = 1_024


def assert_fair(
    shuffle: Callable[[list[Any]], Any],
    *,
    deck: int | Deck | Sequence[Any] = 60,
    hand: int | None = None,
    lands: LandsLike | None = None,
    alpha: float = 0.001,
    tolerance: float = 0.025,
    time_limit: float = 600,
    seed: int = 0,
) -> Audit:
    """Call ``shuffle`` until the verdict is settled, and raise AssertionError unless it is fair.

    shuffle: takes a fresh list of the cards, and shuffles it in place or returns the new order.
    deck: the cards, or how many to number from 0. Cards with the same ``str`` are copies.
    time_limit: seconds after which the deals so far are judged.

    The other options are those of ``audit``. A fair shuffle fails with probability at most
    ``alpha``, and takes some 15,000 calls to pass.
    """
    __tracebackhide__ = True  # pytest then shows the report at the caller's line
    if not callable(shuffle):
        raise InputError(f"assert_fair takes a shuffle function, not {quoted(shuffle)}.")
    if isinstance(deck, int):
        deck = range(whole_number("The deck size", deck, 2, MAX_DECK_SIZE))
    cards = list(deck.cards if isinstance(deck, Deck) else deck)
    if len(set(map(str, cards))) < 2:
        raise InputError("A deck needs two different cards for its shuffle to show.")
    marked = None if lands is None else read_lands(lands)
    study = Study(Settings(alpha=alpha, tolerance=tolerance, hand=hand, lands=marked, seed=seed))
    deadline = time.monotonic() + between("time_limit", time_limit, 0, LONGEST_SECONDS)
    follow(_deals(shuffle, cards, study, deadline), study, stop_early=True, may_be_sorted=False)
    result = Audit._of(study)
    if result.verdict != "fair":
        raise AssertionError(repr(result))
    return result


def _deals(
    shuffle: Callable[[list[Any]], Any], cards: list[Any], study: Study, deadline: float
) -> Iterator[Rows]:
    deck = Deck(tuple(map(str, cards)))
    name = getattr(shuffle, "__name__", "the shuffle")
    decks = KnownDecks.declaring(f"the deals of {name}", deck, study.log)
    while not study.games or time.monotonic() < deadline:
        lines = []
        for number in range(study.games, study.games + min(study.games // 8 + 1, _LARGEST_BATCH)):
            fresh = cards.copy()
            dealt = shuffle(fresh)
            if not (dealt is None or isinstance(dealt, Iterable)):
                raise InputError(
                    f"{name} returned {quoted(dealt)}. Return the cards in their new order, or "
                    "shuffle them in place and return nothing."
                )
            lines.append(Line(number + 1, list(map(str, fresh if dealt is None else dealt))))
            if time.monotonic() > deadline:
                break
        yield from decks.rows(lines)
    raise OutOfTime
