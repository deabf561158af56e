"""Tell when two records are of one game, from a few bytes a game."""

import hashlib
import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Integers
from ..core.game import Game
from ..core.games import Games, Rows
from .options import ReadLog

Keys = NDArray[np.uint64]
Identities = NDArray[np.void]

# key: from the game's id; 0 without one. cards: how much of the game the record shows.
# check: from the first hand, where the id is not one of ours and so may be in use twice; else 0.
IDENTITY = np.dtype([("key", np.uint64), ("check", np.uint32), ("cards", np.uint16)])
_OUR_ID = re.compile(r"(?:arena|hearthstone|17lands|game)-([0-9a-f]{16})(?:-[0-9a-f]{8}){0,2}")


def key_of(text: str) -> int:
    """64 bits: of ten million games, two share a key by chance once in 370,000 times."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def game_id(origin: str, key: int) -> str:
    return f"{origin}-{key:016x}"


def is_our_id(text: str | None) -> bool:
    return bool(text and _OUR_ID.fullmatch(text))


def is_from_arena(game: Game) -> bool:
    return (game.game_id or "").startswith("arena-")


def identities(rows: Rows) -> Identities:
    """An ``IDENTITY`` a row; none at all for a kind of rows that has no ids."""
    if not isinstance(rows, Games) or (rows.originals is None and rows.keys is None):
        return np.zeros(0, IDENTITY)
    if rows.originals is not None:
        return np.array(list(map(identity_of, rows.originals)), IDENTITY)
    found = np.zeros(len(rows), IDENTITY)
    found["key"] = rows.keys
    return found


def lesser_copies(by_source: Sequence[Identities], log: ReadLog) -> list[Integers]:
    """For each source, the places of the records that a fuller, or equal and earlier, one beats."""
    every = np.concatenate(by_source)
    order = np.lexsort((~every["cards"], every["key"]))
    keys, checks = every["key"][order], every["check"][order]
    repeated = (keys[1:] == keys[:-1]) & (keys[1:] != 0)
    if (repeated & (checks[1:] != checks[:-1])).any():
        # To drop only those whose hands agree by chance would thin out the commonest hands.
        repeated &= checks[1:] == 0
        log.warn(
            "shared-game-id",
            "Different games share a game_id, so these ids were not used to find copies.",
        )
    beaten = np.sort(order[1:][repeated])
    starts = np.cumsum([0, *map(len, by_source)])[:-1]
    parts = np.split(beaten, np.searchsorted(beaten, starts[1:]))
    return [places - start for places, start in zip(parts, starts, strict=True)]


def cards_shown(game: Game) -> int:
    return sum(map(len, (*game.hands, game.returned, game.replacements, game.bottomed, game.draws)))


def identity_of(game: Game) -> tuple[int, int, int]:
    if not game.game_id:
        return 0, 0, 0
    cards = min(cards_shown(game), 2**16 - 1)
    if ours := _OUR_ID.fullmatch(game.game_id):
        return int(ours[1], 16), 0, cards
    first_hand = "|".join(sorted(game.hands[0] if game.hands else ())).encode(errors="replace")
    return key_of(game.game_id), crc32(first_hand) | 1, cards
