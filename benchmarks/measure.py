"""What a benchmark reports, and how it takes its times."""

import importlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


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


def run_python(*arguments: object) -> tuple[float, float]:
    """Wall seconds and peak megabytes of a fresh Python process (Linux)."""
    start = time.perf_counter()
    child = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024
