"""Progress of long work, on standard error.

Not Rich's ``Progress``: it cannot keep quiet at first, and writes nothing to a log until the end.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 2.0  # work that ends sooner shows nothing
_TERMINAL_INTERVAL = 0.2
_LOG_INTERVAL = 10.0  # a CI log gets a line now and then, not a line redrawn


@contextmanager
def progress(task: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield ``advance(amount)``. Without a total, the running amount is shown."""
    live = sys.stderr.isatty()
    done, due, shown = 0.0, time.monotonic() + _QUIET_SECONDS, False

    def advance(amount: float) -> None:
        nonlocal done, due, shown
        done += amount
        if time.monotonic() < due:
            return
        state = f"{min(done / total, 1):.0%}" if total else f"{done:,.0f}"
        print(f"{task}: {state}", end="\r" if live else "\n", file=sys.stderr, flush=True)
        due, shown = time.monotonic() + (_TERMINAL_INTERVAL if live else _LOG_INTERVAL), True

    try:
        yield advance
    finally:
        if live and shown:
            print(" " * (len(task) + 20), end="\r", file=sys.stderr, flush=True)
