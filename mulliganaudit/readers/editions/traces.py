"""What is kept of games that their source gave no id, to know them again; and the ids they get.

Such an id is ``game-KEY-SHEET-PLACE``. Keys agree only for sheets alike in name and rows.
SHEET is shared by all editions of one sheet, and PLACE is a hash of the file's name.
Ids that are ``game-KEY`` alone chain each key to the one before it in its sheet.
"""

import hashlib
import re
from array import array
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from math import lgamma, log
from typing import NamedTuple
from zlib import crc32

from ...core.deck import Deck
from ...core.game import Game
from ...core.games import Games, Rows
from ..games import json_line
from ..identity import game_id, is_our_id, key_of
from ..records import OPTIONAL_KEYS

Labels = tuple[tuple[str, str], ...]

UNNUMBERED = "0" * 8  # the SHEET of games that go on from those in the file that have no id

_GIVEN_ID = re.compile(r"game-([0-9a-f]{16})(?:-([0-9a-f]{8})-([0-9a-f]{8}))?")
_NOT_COMPARED = {*OPTIONAL_KEYS, "count", "file", "deck", "sheet"}
_CHAINS_TRIED = 50
_SHORT_RUN = 6
_MOST_KEYS = 2**32  # for all the sheets that are alike in name and rows


class Trace(NamedTuple):
    """place: among the rows of its source. key: that of its id, or 0.
    cards: a hash of its hands, of the rest and of its count.
    hands: a number for each card, sorted within its hand. rest: a hash of the ``later`` cards.
    surprise: minus the logarithm of the chance that a fair deal shows these cards.
    """

    place: int
    line: int
    key: int
    cards: int
    hands: array
    rest: int
    later: int
    surprise: float
    games: int
    labels: Labels


@dataclass(eq=False)
class Sheet:
    """The games that came from one sheet, in its order.

    number: shared by its editions, once it has been converted.
    places: the hashes of the names that it was converted under, where they are known.
    own_ids: its user gave the ids, which may be in use twice, or have come only later.
    """

    file: str
    games: list[Trace] = field(default_factory=list)
    number: str = ""
    places: frozenset[str] = frozenset()
    own_ids: bool = False

    @property
    def has_ids(self) -> bool:
        return self.own_ids or bool(self.number)

    def without(self, places: Collection[int]) -> "Sheet":
        return replace(self, games=[game for game in self.games if game.place not in places])

    @cached_property
    def cards(self) -> list[int]:
        return [game.cards for game in self.games]

    @cached_property
    def times(self) -> Counter[int]:
        return Counter(self.cards)

    @cached_property
    def short_runs(self) -> set[int]:
        return set(map(hash, zip(*(self.cards[at:] for at in range(_SHORT_RUN)), strict=False)))

    @cached_property
    def keys(self) -> set[int]:
        return {game.key for game in self.games}

    @cached_property
    def _digest(self) -> str:
        digest = hashlib.blake2b(digest_size=8)
        for game in self.games:
            digest.update(repr((game.cards, game.labels)).encode(errors="replace"))
        return digest.hexdigest()

    @cached_property
    def is_sorted(self) -> bool:
        """Whether games that are alike mostly stand side by side."""
        most = len(self.games) - len(self.times)
        return most >= _SHORT_RUN and sum(a == b for a, b in pairwise(self.cards)) > 0.8 * most

    def first_key(self, place: str) -> int:
        """The key that its first game gets, if that is free. The others' count up from it."""
        return key_of(self._digest + place) >> 1  # which leaves room to count

    def keys_from(self, edition: "Sheet", place: str) -> list[int]:
        """Those of the games that just this edition, under this name, has added."""
        first = edition.first_key(place)
        return [key for key in self.keys if 0 <= key - first < _MOST_KEYS]


def given_id(key: int, number: str, place: str) -> str:
    return f"{game_id('game', key)}-{number or UNNUMBERED}-{place}"


def is_given_id(text: str | None) -> bool:
    return bool(text and _GIVEN_ID.fullmatch(text))


class Tracer:
    """Sorts the games of one source into the sheets that they came from."""

    def __init__(self) -> None:
        self.rows = 0
        self._sheets: dict[Hashable, Sheet] = {}
        self._chains: dict[int, int] = {}  # the last key of each, by its first; the latest last
        self._labels: dict[Labels, Labels] = {}

    def add(self, rows: Rows) -> None:
        first, self.rows = self.rows, self.rows + len(rows)
        if not isinstance(rows, Games) or rows.originals is None:
            return
        labels = {name: rows.labels[name] for name in sorted(rows.labels.keys() - _NOT_COMPARED)}
        each = zip(rows.originals, rows.lines.tolist(), rows.counts.tolist(), strict=True)
        for row, (game, line, count) in enumerate(each):
            given = _GIVEN_ID.fullmatch(game.game_id or "")
            if not given and is_our_id(game.game_id):
                continue
            own = _labels_of(game, {name: cells[row] for name, cells in labels.items()})
            key = int(given[1], 16) if given else key_of(game.game_id) if game.game_id else 0
            trace = _trace(game, first + row, line, key, count, self._labels.setdefault(own, own))
            self._sheet_of(rows.files[row], game, given).games.append(trace)

    def sheets(self, *, start: int = 0, without: Iterable[int] = ()) -> list[Sheet]:
        """With places that count from ``start``."""
        left_out = set(without)
        found = []
        for sheet in self._sheets.values():
            games = (game._replace(place=game.place + start) for game in sheet.games)
            found.append(replace(sheet, games=list(games)).without(left_out))
        return [sheet for sheet in found if sheet.games]

    def _sheet_of(self, file: str, game: Game, given: re.Match[str] | None) -> Sheet:
        number = (
            (given[2] or f"{self._chain_of(game, int(given[1], 16)) >> 32:08x}") if given else ""
        )
        number = "" if number == UNNUMBERED else number
        kind = file, number, bool(game.game_id and not given)
        if kind not in self._sheets:
            self._sheets[kind] = Sheet(file, number=number, own_ids=kind[2])
        sheet = self._sheets[kind]
        if given and given[3] and given[3] not in sheet.places:
            sheet.places |= {given[3]}
        return sheet

    def _chain_of(self, game: Game, key: int) -> int:
        """A record that was edited, or follows a corrected one, stays with the one above it."""
        line = repr(json_line(replace(game, game_id=None), {}))
        chain = key
        if self._chains and key_of(f"0{line}") != key:
            latest = zip(reversed(self._chains.items()), range(_CHAINS_TRIED), strict=False)
            follows = (first for (first, last), _ in latest if key_of(f"{last}{line}") == key)
            chain = next(follows, next(reversed(self._chains)))
            del self._chains[chain]
        self._chains[chain] = key
        return chain


def _trace(game: Game, place: int, line: int, key: int, count: int, labels: Labels) -> Trace:
    hands = array("I")
    for hand in game.hands:
        hands.extend(sorted(map(_number, hand)))
    later = game.returned, game.replacements, game.bottomed, game.draws
    rest = key_of(repr([*map(len, game.hands), *map(list, later)]))
    # Any two counted tables list the same hands.
    surprise = 0.0 if count > 1 else _surprise(game)
    cards = hash((*hands, rest, count))  # of whole numbers, so the same in every process
    return Trace(
        place, line, key, cards, hands, rest, sum(map(len, later)), surprise, count, labels
    )


def _surprise(game: Game) -> float:
    """Each hand from the whole deck, and the cards after it from what the last one left."""
    total, deck = 0.0, game.deck
    later = (*game.replacements, *game.draws)
    for at, hand in enumerate(game.hands, 1):
        total += _of_drawing(deck, (*hand, *later) if at == len(game.hands) else hand)
        total -= lgamma(len(hand) + 1) - sum(lgamma(n + 1) for n in Counter(hand).values())
    return max(total, 0.0)


def _of_drawing(deck: Deck, cards: Sequence[str]) -> float:
    left, size, total = dict(deck.counts), len(deck), 0.0
    for card in cards:
        if left[card]:  # or else it came back, which says little
            total += log(size / left[card])
            left[card] -= 1
            size -= 1
    return total


def _labels_of(game: Game, cells: Mapping[str, str]) -> Labels:
    own = {"deck": _deck_label(game.deck), "mulligans": str(game.mulligans), "rules": game.rules}
    return tuple((name, text) for name, text in (own | dict(cells)).items() if text)


@lru_cache(maxsize=256)
def _deck_label(deck: Deck) -> str:
    return f"{key_of(repr(sorted(deck.cards))):x}"


@lru_cache(maxsize=2**14)
def _number(card: str) -> int:
    return crc32(card.encode(errors="replace"))
