"""Know a sheet without ids again, among the games that were converted from it.

A sheet continues a stored one if it begins with all its games, and those are too many to agree by
chance. No other likeness settles anything: it is only a reason to ask.

A stored game's id is ``game-KEY-SHEET-NAME``, where NAME is a hash of the file's name, which may
be a person's. In an id that is ``game-KEY`` alone, the key follows from the one before it.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import exp, expm1, lgamma, log
from pathlib import Path
from typing import NamedTuple

from ..core.game import Game
from ..core.games import LOGGED_IDS, Games, Rows
from .games import json_line
from .identity import first_hand, game_id, has_identities, key_of, later_cards

# Minus the natural logarithm of a chance.
_SURE = 12.0  # once in 160,000 times
_SUSPECT = 7.0  # once in 1,000

NO_NUMBER = "0" * 8  # the SHEET of records that have no id, and of those that continue them
_GIVEN_ID = re.compile(r"game-([0-9a-f]{16})(?:-([0-9a-f]{8})-([0-9a-f]{8}))?")
_CHAINS_TRIED = 50
_LONGEST_RUN = 100


class Row(NamedTuple):
    """place: among its source's identities. cards: a hash of them, with the row's count.
    surprise: minus the logarithm of the chance that a fair deal shows these cards.
    """

    place: int
    cards: int
    surprise: float


@dataclass(eq=False)
class Sheet:
    """The games from one sheet, in its order.

    file: the sheet, or the converted file that holds it.
    number: its SHEET; None if its user gave the ids.
    names: each NAME that it was converted under.
    """

    file: str
    number: str | None
    rows: list[Row] = field(default_factory=list)
    names: set[str] = field(default_factory=set)

    @property
    def is_converted(self) -> bool:
        return bool(self.names) or self.number not in (None, NO_NUMBER)

    @cached_property
    def cards(self) -> list[int]:
        return [row.cards for row in self.rows]

    @cached_property
    def times(self) -> Counter[int]:
        return Counter(self.cards)

    @cached_property
    def surprises(self) -> list[float]:
        """A row like the one above adds none, as sorted sheets have such runs in common."""
        above = zip(self.rows, [None, *self.cards], strict=False)
        return [0.0 if row.cards == last else row.surprise for row, last in above]

    def begins_with(self, other: "Sheet") -> bool:
        return self.cards[: len(other.rows)] == other.cards


class Likeness:
    """Compares any two of some sheets. The more there are, the more two will agree by chance."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._many_sheets = log(max(len(sheets) - 1, 1))
        self._many_games = log(sum(len(sheet.rows) for sheet in sheets) + 1)
        self._runs = cache(self._rare_runs)

    def continues(self, sheet: Sheet, start: Sheet) -> bool:
        return sheet.begins_with(start) and sum(start.surprises) > _SURE + self._many_sheets

    def overlap(self, one: Sheet, other: Sheet) -> bool:
        """Whether they have more games in common than chance explains, in order or not."""
        if one.times.keys().isdisjoint(other.times):
            return False
        if not self._runs(one).isdisjoint(self._runs(other)):
            return True
        short, long = sorted((one, other), key=lambda sheet: len(sheet.rows))
        # The likelihood ratio for half of the shorter one's games being copies.
        evidence = 0.0
        for cards, surprise in {row.cards: row.surprise for row in short.rows}.items():
            by_chance = -expm1(-len(long.rows) * exp(-min(surprise, 100)))
            evidence += log(0.5 + 0.5 / by_chance) if cards in long.times else log(0.5)
        return evidence > _SUSPECT + 2 * self._many_sheets

    def _rare_runs(self, sheet: Sheet) -> set[int]:
        """From each row, the shortest run of games that no other sheet should have by chance."""
        needed = _SUSPECT + 2 * self._many_games
        runs, end, surprise = set(), 0, 0.0
        for start, first in enumerate(sheet.surprises):
            while end < len(sheet.rows) and surprise < needed:
                surprise += sheet.surprises[end]
                end += 1
            if surprise >= needed and end - start <= _LONGEST_RUN:
                runs.add(hash(tuple(sheet.cards[start:end])))
            surprise -= first
        return runs


def name_of(file: str, store: str | Path) -> str:
    """Relative to the converted file where it can be, so that the two may move together."""
    path, folder = full_path(file), full_path(store).parent
    name = path.relative_to(folder) if path.is_relative_to(folder) else path
    return f"{key_of(name.as_posix()) >> 32:08x}"


def names_beside(files: Iterable[str], store: Path) -> set[str]:
    """Of all that is in the folders of some files."""
    names: set[str] = set()
    for folder in {full_path(file).parent for file in files}:
        with suppress(OSError):
            names.update(name_of(str(path), store) for path in folder.iterdir())
    return names


def full_path(file: str | Path) -> Path:
    return (Path(file).expanduser() if str(file).startswith("~/") else Path(file)).resolve()


def given_id(key: int, number: str, name: str) -> str:
    return f"{game_id('game', key)}-{number}-{name}"


def with_name(text: str, name: str) -> str:
    given = _GIVEN_ID.fullmatch(text)
    return given_id(int(given[1], 16), given[2], name) if given and given[2] else text


class SheetFinder:
    """Sorts the games of some tables into the sheets that they came from. Logs are no sheets."""

    def __init__(self) -> None:
        self.size = 0
        self._sheets: dict[tuple[str, str | None], Sheet] = {}
        self._chains: dict[int, int] = {}  # the last key of each, by its first; the latest last

    def sheets(self, start: int = 0) -> list[Sheet]:
        """With places that count from ``start``."""
        return [
            replace(sheet, rows=[row._replace(place=start + row.place) for row in sheet.rows])
            for sheet in self._sheets.values()
        ]

    def add(self, rows: Rows) -> None:
        first = self.size
        self.size += len(rows) if has_identities(rows) else 0
        if not isinstance(rows, Games) or rows.originals is None:
            return
        for at, (game, count) in enumerate(zip(rows.originals, rows.counts.tolist(), strict=True)):
            if not (game.game_id or "").startswith(LOGGED_IDS):
                cards = key_of(f"{count}\n{first_hand(game)}\n{later_cards(game)}")
                # Any two tables of counts list the same hands.
                row = Row(first + at, cards, 0.0 if count > 1 else _surprise(game))
                self._sheet_of(rows.files[at], game).rows.append(row)

    def _sheet_of(self, file: str, game: Game) -> Sheet:
        number = None if game.game_id else NO_NUMBER
        if given := _GIVEN_ID.fullmatch(game.game_id or ""):
            number = given[2] or f"{self._chain_of(game, int(given[1], 16)) >> 32:08x}"
        if (file, number) not in self._sheets:
            self._sheets[file, number] = Sheet(file, number)
        if given and given[3]:
            self._sheets[file, number].names.add(given[3])
        return self._sheets[file, number]

    def _chain_of(self, game: Game, key: int) -> int:
        """A record that was edited, or follows an edited one, stays with the one above it."""
        line = repr(json_line(replace(game, game_id=None), {}))
        chain = key
        if self._chains and key_of(f"0{line}") != key:
            latest = zip(reversed(self._chains.items()), range(_CHAINS_TRIED), strict=False)
            follows = (first for (first, last), _ in latest if key_of(f"{last}{line}") == key)
            chain = next(follows, next(reversed(self._chains)))
            del self._chains[chain]
        self._chains[chain] = key
        return chain


def _surprise(game: Game) -> float:
    """Each hand from the whole deck, and the cards after it from what the last one left."""
    total, later = 0.0, (*game.replacements, *game.draws)
    for at, hand in enumerate(game.hands, 1):
        left, size = dict(game.deck.counts), len(game.deck)
        for card in (*hand, *later) if at == len(game.hands) else hand:
            if left.get(card):  # or else it came back, which says little
                total += log(size / left[card])
                left[card] -= 1
                size -= 1
        total -= lgamma(len(hand) + 1) - sum(lgamma(n + 1) for n in Counter(hand).values())
    return max(total, 0.0)
