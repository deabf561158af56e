"""A function that shuffles, or that deals a game, as a one-line test."""

import inspect
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from ...core.deck import Deck
from ...core.game import Game
from ...core.rows import Rows
from ...errors import InputError, between, quoted, whole_number
from ...limits import MAX_DECK_SIZE
from ...models.catalog import RuleLike, find_mulligan
from ...readers.games import games_of
from ...readers.lands import LandsLike, read_lands
from ...readers.options import ReadOptions
from ...readers.programs import LONGEST_SECONDS, OutOfTime
from ...readers.shuffled_decks import KnownDecks, Line
from .early_stop import follow
from .result import Audit
from .settings import Settings
from .study import Study

_LARGEST_BATCH = 1_024


def assert_fair(
    shuffle: Callable[..., Any],
    *,
    rules: RuleLike | None = None,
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
        Or it takes nothing and returns one game: a record of the games format, or a ``Game``.
    rules: the mulligan that those games must follow, unless each names its own.
    deck: the cards, or how many to number from 0. Cards with the same ``str`` are copies.
    time_limit: seconds after which the deals so far are judged.

    The other options are those of ``audit``. A fair shuffle fails with probability at most
    ``alpha``, and takes some 15,000 calls to pass.
    """
    __tracebackhide__ = True  # pytest then shows the report at the caller's line
    if not callable(shuffle):
        raise InputError(
            f"assert_fair takes a function that shuffles or deals, not {quoted(shuffle)}."
        )
    if isinstance(deck, int):
        deck = range(whole_number("The deck size", deck, 2, MAX_DECK_SIZE))
    cards = list(deck.cards if isinstance(deck, Deck) else deck)
    if len(set(map(str, cards))) < 2:
        raise InputError("A deck needs two different cards for its shuffle to show.")
    marked = None if lands is None else read_lands(lands)
    model = None if rules is None else find_mulligan(rules)
    study = Study(
        Settings(
            alpha=alpha,
            tolerance=tolerance,
            model=model,
            hand=hand,
            lands=marked,
            seed=seed,
            as_dealt=True,
            from_program=True,
        )
    )
    deadline = time.monotonic() + between("time_limit", time_limit, 0, LONGEST_SECONDS)
    deals = _takes(shuffle) and (rules is not None or not _takes(shuffle, cards))
    rows = _games if deals else _shuffles
    follow(rows(shuffle, cards, study, deadline), study, stop_early=True, may_be_sorted=False)
    result = Audit._of(study)
    if result.verdict != "fair":
        raise AssertionError(repr(result))
    return result


def _takes(function: Callable[..., Any], *arguments: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # built in, with no signature
        return bool(arguments)
    return True


def _calls(call: Callable[[], Any], deadline: float) -> Iterator[list[tuple[int, Any]]]:
    """Numbered results, in batches that grow with the games so far."""
    made = 0
    while not made or time.monotonic() < deadline:
        batch = []
        for number in range(made, made + min(made // 8 + 1, _LARGEST_BATCH)):
            batch.append((number + 1, call()))
            if time.monotonic() > deadline:
                break
        made += len(batch)
        yield batch
    raise OutOfTime


def _shuffles(
    shuffle: Callable[..., Any], cards: list[Any], study: Study, deadline: float
) -> Iterator[Rows]:
    name = getattr(shuffle, "__name__", "the shuffle")
    decks = KnownDecks.declaring(f"the deals of {name}", Deck(tuple(map(str, cards))), study.log)

    def order() -> list[str]:
        fresh = cards.copy()
        dealt = shuffle(fresh)
        if not (dealt is None or isinstance(dealt, Iterable)) or isinstance(dealt, Mapping):
            raise InputError(
                f"{name} returned {quoted(dealt)}. Return the cards in their new order, or "
                "shuffle them in place and return nothing. A function that deals a game takes no "
                "arguments."
            )
        return list(map(str, fresh if dealt is None else dealt))

    for batch in _calls(order, deadline):
        yield from decks.rows([Line(*numbered) for numbered in batch])


def _games(
    deal: Callable[..., Any], cards: list[Any], study: Study, deadline: float
) -> Iterator[Rows]:
    name = getattr(deal, "__name__", "the dealer")
    options = ReadOptions(deck=Deck(tuple(map(str, cards))), lands=study.settings.lands)

    def record() -> dict[str, Any]:
        game = deal()
        if isinstance(game, Game):
            game = {each.name: getattr(game, each.name) for each in fields(game)}
        if not (isinstance(game, Mapping) and game.get("hands")):
            raise InputError(
                f"{name} returned {quoted(game)}. Return one game, as a dict with the keys deck "
                "and hands. A function that shuffles takes the list of cards."
            )
        return {key: _copied(value) for key, value in game.items()}

    for batch in _calls(record, deadline):
        yield games_of(f"the games of {name}", batch, options, study.log)[0]


def _copied(value: Any) -> Any:
    """The dealer may use its lists again for the next game."""
    if type(value) not in (list, tuple):
        return value
    return [list(each) if type(each) in (list, tuple) else each for each in value]
