"""A whole ``audit`` of generated 17lands files, against ``pandas.read_csv`` alone.

The files have 300,000 games and about 1,400 columns, as real ones do: the current layout as plain
CSV, and the old one gzipped. The audit is a fresh process, timed from start to end with its
compiled code cached. pandas is timed without its import. The file of ten times the games repeats
the gzipped rows, which changes the verdict but not the work.
"""

import gzip
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from .generated_17lands import Generated
from .measure import Figure, run_python

GAMES = 300_000
CURRENT = Generated(GAMES, spells=270, smoothed=True)
OLD = replace(CURRENT, spells=337, old_layout=True)
_PANDAS = (
    "import sys, time, pandas; start = time.perf_counter(); pandas.read_csv(sys.argv[1]); "
    "print(time.perf_counter() - start)"
)


def audit(path: Path) -> tuple[float, float]:
    return run_python("-m", "mulliganaudit", "audit", path, "--json")[:2]


def against_pandas(what: str, path: Path) -> Iterator[Figure]:
    seconds, megabytes = audit(path)
    pandas = float(subprocess.check_output([sys.executable, "-c", _PANDAS, path]))
    yield Figure(
        f"audit of {GAMES:,} 17lands games, {what}, against pandas.read_csv alone",
        f"{pandas / seconds:.1f}x ({seconds:.1f} s against {pandas:.1f} s)",
        "2x",
        pandas >= 2 * seconds,
    )
    yield Figure("... its peak memory", f"{megabytes:.0f} MB", "under 600 MB", megabytes < 600)


def packed(path: Path, games: Generated, times: int) -> Path:
    """A gzip file may be a run of members, so the rows are packed only once."""
    text, rows = games.text(), path.with_name("rows.gz")
    path.write_bytes(gzip.compress(next(text)))
    if not rows.exists():
        with gzip.open(rows, "wb", 3) as file:
            file.writelines(text)
    with path.open("ab") as file:
        for _ in range(times):
            with rows.open("rb") as member:
                shutil.copyfileobj(member, file)
    return path


def figures() -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        audit(replace(CURRENT, games=5_000).write(folder / "warm-up.csv"))
        yield from against_pandas("current layout", CURRENT.write(folder / "current.csv"))
        (folder / "current.csv").unlink()
        yield from against_pandas("old layout, gzipped", packed(folder / "old.csv.gz", OLD, 1))
        (folder / "rows.gz").unlink()
        seconds, megabytes = audit(packed(folder / "once.csv.gz", CURRENT, 1))
        longer, more = audit(packed(folder / "tenfold.csv.gz", CURRENT, 10))
    yield Figure(
        "audit of ten times the games: time",
        f"{longer / seconds:.1f}x ({longer:.0f} s)",
        "about 10x",
        longer < 12 * seconds,
    )
    yield Figure(
        "... its peak memory",
        f"{more / megabytes:.2f}x ({more:.0f} MB)",
        "no growth",
        more < 1.15 * megabytes,
    )
