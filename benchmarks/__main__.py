"""Run ``figures()`` of each ``bench_*`` module, or of those named, and print one table."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .measure import Figure, figures_of


def main() -> None:
    every = sorted(path.stem[len("bench_") :] for path in Path(__file__).parent.glob("bench_*.py"))
    figures: list[Figure] = []
    for name in sys.argv[1:] or every:
        print(f"Measuring {name}", file=sys.stderr)
        # A process each: one benchmark's memory must not count towards the next one's peak.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            figures += process.submit(figures_of, name).result()
    print("| What | Measured | Target | Met |\n|---|---|---|---|")
    for figure in figures:
        met = "" if figure.met is None else "yes" if figure.met else "**no**"
        print(f"| {figure.what} | {figure.measured} | {figure.target} | {met} |")


if __name__ == "__main__":
    main()
