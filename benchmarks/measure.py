"""What a benchmark reports, and how it takes its times."""

import importlib
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

_PROBE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
"""


@dataclass(frozen=True)
class Figure:
    """One row of the table. ``met`` is None for a figure that has no target."""

    what: str
    measured: str
    target: str = ""
    met: bool | None = None


def figures_of(name: str) -> list[Figure]:
    return list(importlib.import_module(f"benchmarks.bench_{name}").figures())


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The best wall time of several runs, which is the least disturbed one."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


class Usage(NamedTuple):
    wall: float
    megabytes: float
    cpu: float


def run_python(*arguments: object) -> Usage:
    """Seconds and peak memory of a fresh Python process (Linux)."""
    # A child's peak is never less than its parent's, so a small process stands between.
    probe = [sys.executable, "-c", _PROBE, sys.executable, *map(str, arguments)]
    return Usage(*map(float, subprocess.check_output(probe).split()))
