"""What it costs to get games in: large sheets, folders of small files, and a first run.

Each figure is a ratio of the CPU time of two fresh processes, threads included, each as the best
of three. Compiled code is cached unless a row says otherwise. All games are generated and fair.

- Sheets of a million rows, which also have a game number and a player, against a process that
  imports pandas and calls ``read_csv``.
- Folders of 2,000 small files, against one file of the same games. A file of records or a sheet
  has five games, and an Arena log has two.
- ``compare --by`` on 20 groups of 50,000 rows, against the same without groups.
- ``audit`` of two small Arena logs with an empty ``NUMBA_CACHE_DIR``, against the next run.
"""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd

from tests.logs.arena_logs import evening

from .measure import Figure, run_python

ROWS = 10**6
FILES, GAMES_A_FILE = 2_000, 5
GROUPS = 20
TRIES = 3
LANDS = ("--deck-size", 60, "--in-deck", 24)
GWENT = ("--deck-size", 26, "--hand", 10, "--returned", 3, "--top", 3, "--copies", 0)
DECK = ["Forest"] * 24 + [f"Spell {number}" for number in range(9) for _ in range(4)]
_PANDAS = "import pandas, sys; pandas.read_csv(sys.argv[1])"


def cpu(*arguments: object) -> float:
    return min(run_python(*arguments).cpu for _ in range(TRIES))


def command(*arguments: object) -> tuple[object, ...]:
    return "-m", "mulliganaudit", *arguments, "--json"


def ratio(what: str, seconds: float, baseline: float, most: float) -> Figure:
    measured = f"{seconds / baseline:.1f}x ({seconds:.2f} s against {baseline:.2f} s)"
    return Figure(what, measured, f"at most {most:g}x", seconds <= most * baseline)


def sheet(rows: int, rng: np.random.Generator, **columns: object) -> pd.DataFrame:
    players = np.array([f"Generated player {number}" for number in range(GROUPS)])
    others = {"game": np.arange(1, rows + 1), "player": rng.choice(players, rows)}
    return pd.DataFrame(others | columns)


def large_sheets(folder: Path, rng: np.random.Generator) -> Iterator[Figure]:
    lands, drawn = rng.hypergeometric(24, 36, 7, ROWS), rng.integers(3, 12, ROWS)
    draws = {"lands_drawn": rng.hypergeometric(24 - lands, 29 + lands, drawn), "cards_drawn": drawn}
    repeats = {"repeats": rng.hypergeometric(3, 13, 3, ROWS)}
    for what, name, flags, columns, most in (
        ("audit of a million rows of lands", "audit", LANDS, {"lands": lands}, 2),
        ("... with lands drawn and cards drawn", "audit", LANDS, {"lands": lands, **draws}, 3),
        ("compare on a million rows of repeats", "compare", GWENT, repeats, 2),
    ):
        sheet(ROWS, rng, **columns).to_csv(path := folder / "sheet.csv", index=False)
        seconds = cpu(*command(name, path, *flags))
        yield ratio(f"{what}, against pandas.read_csv", seconds, cpu("-c", _PANDAS, path), most)
    grouped = cpu(*command("compare", path, *GWENT, "--by", "player"))
    yield ratio(f"... by {GROUPS} groups, against no groups", grouped, seconds, 2)


def write_folder(folder: Path, suffix: str, header: str, bodies: Sequence[str]) -> Path:
    """Returns the one file that holds what the folder does."""
    folder.mkdir()
    for number, body in enumerate(bodies):
        (folder / f"{number:04}{suffix}").write_bytes((header + body).encode())
    (whole := folder.with_suffix(suffix)).write_bytes((header + "".join(bodies)).encode())
    return whole


def small_files(rng: np.random.Generator) -> Iterator[tuple[str, str, str, list[str], tuple]]:
    """Of each kind: its name, its suffix, its header, each file's text below that, and flags."""

    def record() -> str:
        cards = rng.permutation(DECK)[:12].tolist()
        game = {"rules": "london", "deck": DECK, "hands": [cards[:7]], "draws": cards[7:]}
        return json.dumps(game) + "\n"

    def row(game: int) -> str:
        return f"{game + 1},Generated deck,{rng.hypergeometric(24, 36, 7)}\n"

    records = ["".join(record() for _ in range(GAMES_A_FILE)) for _ in range(FILES)]
    yield "files of five records", ".jsonl", "", records, ()
    rows = ["".join(map(row, range(GAMES_A_FILE))) for _ in range(FILES)]
    yield "sheets of five rows", ".csv", "game,deck,lands\n", rows, LANDS
    yield "Arena logs", ".log", "", [evening(1, seed).text for seed in range(FILES)], ()


def folders(folder: Path, rng: np.random.Generator) -> Iterator[Figure]:
    for what, suffix, header, bodies, flags in small_files(rng):
        whole = write_folder(many := folder / suffix[1:], suffix, header, bodies)
        apart, together = (cpu(*command("audit", path, *flags)) for path in (many, whole))
        yield ratio(f"audit of {FILES:,} {what}, against one file", apart, together, 2)


def first_run(folder: Path) -> Figure:
    logs = [evening(4, seed).write(folder / f"Player-{seed}.log") for seed in range(2)]
    runs = []
    for attempt in range(TRIES):
        with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / f"cache-{attempt}")):
            runs.append([run_python(*command("audit", *logs)).cpu for _ in range(2)])
    first, second = np.min(runs, axis=0)
    return ratio("A first audit of two small Arena logs, against a second", first, second, 1.5)


def figures() -> Iterator[Figure]:
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as scratch:
        yield from large_sheets(Path(scratch), rng)
        yield from folders(Path(scratch), rng)
        yield first_run(Path(scratch))
