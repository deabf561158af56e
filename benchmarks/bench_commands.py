"""Whole commands on large generated files, against a plain parse of the same file.

Each figure is the CPU time of a fresh process, threads included, as the best of three runs with
Numba's cache warm. The baseline is a fresh process too.

- A million fair shuffles of 60 cards, against ``numpy.loadtxt(dtype=int)``.
- Gwent records from a deck with five triples, and London records with a new 60-card list in every
  game, against ``json.loads`` on each line. Memory is also taken on four times those games.
- London records of 10,000 players, grouped by player against not grouped.
"""

import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import mulliganaudit
from mulliganaudit.jit import new_stream
from mulliganaudit.models.shuffles.faults import deal

from .bench_mulligans import GWENT_DECK, LOGS
from .measure import Figure, Usage, run_python

PARSE = "import json, sys\nfor line in open(sys.argv[1]): json.loads(line)"
LOAD = "import numpy, sys; numpy.loadtxt(sys.argv[1], dtype=int)"
BASICS = ("Plains", "Island", "Swamp", "Mountain", "Forest")


def write_shuffles(path: Path) -> Path:
    names = np.array(list(map(str, range(60))), object)
    with path.open("w") as file:
        for block in range(100):
            decks = names[deal("fair", 60, 10_000, new_stream(0, block))].tolist()
            file.writelines(" ".join(deck) + "\n" for deck in decks)
    return path


def write_own_decks(path: Path, games: int) -> Path:
    luck = random.Random(0)
    with path.open("w") as file:
        for _ in range(games):
            deck = luck.choices(luck.sample(BASICS, 2), k=luck.randint(20, 26))
            spells = (f"Spell {number}" for number in luck.sample(range(2_000), 40))
            deck += [name for name in spells for _ in range(luck.randint(1, 4))][: 60 - len(deck)]
            deck = sorted(deck, key=deck.index)
            order = luck.sample(deck, 12)
            hands = [order[:7]]
            while len(hands) < 3 and not 2 <= sum(card in BASICS for card in order[:7]) <= 4:
                order = luck.sample(deck, 12)
                hands.append(order[:7])
            shown = {"hands": hands, "bottomed": order[: len(hands) - 1], "draws": order[7:]}
            file.write(json.dumps({"rules": "london", "deck": deck, **shown}) + "\n")
    return path


def write_players(path: Path) -> Path:
    plain = path.with_suffix(".plain")
    mulliganaudit.simulate(rules="london", games=100_000, output=plain, seed=1, **LOGS["london"])
    with plain.open() as lines, path.open("w") as file:
        for number, line in enumerate(lines):
            file.write(json.dumps(json.loads(line) | {"player": number % 10_000}) + "\n")
    return path


def write_gwent(path: Path) -> Path:
    mulliganaudit.simulate(rules="gwent-m1", deck=GWENT_DECK, games=100_000, output=path, seed=1)
    return path


def best(*arguments: object) -> Usage:
    return min((run_python(*arguments) for _ in range(3)), key=lambda usage: usage.cpu)


def command(*arguments: object) -> Usage:
    return best("-m", "mulliganaudit", *arguments)


def ratio(what: str, ours: Usage, theirs: Usage, most: float) -> Figure:
    measured = f"{ours.cpu / theirs.cpu:.1f}x ({ours.cpu:.2f} s against {theirs.cpu:.2f} s)"
    measured += f", {ours.megabytes:.0f} MB"
    return Figure(what, measured, f"at most {most:g}x", ours.cpu <= most * theirs.cpu)


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = write_shuffles(folder / "shuffles.txt")
        what = "`audit` of a million shuffles, over `numpy.loadtxt(dtype=int)`"
        yield ratio(what, command("audit", path), best("-c", LOAD, path), 1.5)

        path = write_gwent(folder / "gwent.jsonl")
        what = "`compare --rules gwent-m1` on 100,000 records with triple copies, over `json.loads`"
        yield ratio(
            what, command("compare", path, "--rules", "gwent-m1"), best("-c", PARSE, path), 8
        )

        path = write_own_decks(folder / "own.jsonl", 50_000)
        what = "`audit` of 50,000 records, each with its own deck, over `json.loads`"
        yield ratio(what, command("audit", path), best("-c", PARSE, path), 20)
        more = run_python("-m", "mulliganaudit", "audit", write_own_decks(path, 200_000)).megabytes
        yield Figure(
            "... its memory on four times the games", f"{more:.0f} MB", "under 350 MB", more < 350
        )

        path = write_players(folder / "players.jsonl")
        what = "`audit --by` on 100,000 records in 10,000 groups, over the ungrouped run"
        yield ratio(what, command("audit", path, "--by", "player"), command("audit", path), 5)
