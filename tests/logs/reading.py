import os

from mulliganaudit.readers.arguments import read_options
from mulliganaudit.readers.options import ReadLog
from mulliganaudit.readers.reader import read
from mulliganaudit.readers.sources import gather


def batches_of(data, **options):
    log = ReadLog()
    (source,) = gather(data)
    return list(read(source, read_options(**options), log)), log


def games_of(data, **options):
    batches, log = batches_of(data, whole_games=True, **options)
    return [game for rows in batches for game in rows.originals], log


def numbers(game):
    """A game read from an Arena log, in the form in which a generated log keeps it."""
    return {
        "deck": list(map(int, game.deck.cards)),
        "hands": [list(map(int, hand)) for hand in game.hands],
        "bottomed": list(map(int, game.bottomed)),
        "draws": list(map(int, game.draws)),
    }


def is_start_of(part, whole):
    return part["deck"] == whole["deck"] and all(
        part[key] == whole[key][: len(part[key])] for key in ("hands", "bottomed", "draws")
    )


class Kept:
    """A tally that keeps its games, and which processes read them."""

    def __init__(self):
        self.count, self.games, self.processes = 0, [], set()

    def add(self, rows):
        self.count += len(rows)
        self.games += [] if rows.originals is None else list(rows.originals)
        self.processes.add(os.getpid())

    def merge(self, other):
        self.count += other.count
        self.games += other.games
        self.processes |= other.processes
