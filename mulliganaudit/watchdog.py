"""A time limit on users' functions, with no signals, so that it works on any thread and system."""

import ctypes
import io
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

_TICK = 0.05  # seconds between looks at the clock


class Overdue(BaseException):
    """Time is up. No ``Exception``, so that a user's ``except Exception`` lets it through."""


class Watchdog:
    """Raises ``Overdue`` inside its ``with`` block once ``seconds`` have passed.

    Entering starts a thread, so put one block around a whole loop, and ``reset`` it before each
    call if the limit is for one call. Catch ``Overdue`` outside the block: inside, it is raised
    again and again, to get past a bare ``except``. Only Python code is interrupted, so one long
    call into C, such as ``time.sleep``, ends first.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._block = io.BytesIO()  # open until the block ends

    def reset(self) -> None:
        """Allow the whole time again, from now."""
        self._deadline = time.monotonic() + self._seconds

    def __enter__(self) -> Self:
        self._block.__enter__()  # refuses a second use, which nothing would watch
        self.reset()
        thread = ctypes.c_ulong(threading.get_ident())
        threading.Thread(target=self._watch, args=(thread,), daemon=True).start()
        return self

    @property
    def __exit__(self) -> Callable[..., None]:
        # An exit written in Python could itself be interrupted, and leave the watch running. A
        # stream closes in one step of C.
        return self._block.__exit__

    def _watch(self, thread: ctypes.c_ulong) -> None:
        interrupt, overdue = ctypes.pythonapi.PyThreadState_SetAsyncExc, ctypes.py_object(Overdue)
        while not self._block.closed:
            time.sleep(_TICK)
            # Threads switch at calls and loops, so the block cannot end between check and raise.
            if time.monotonic() > self._deadline and not self._block.closed:
                interrupt(thread, overdue)
                # While that waits for a blocked thread, Python 3.11 stalls every thread under a
                # profiler or debugger. Taking one ourselves lowers the flag that they spin on.
                with suppress(Overdue):
                    interrupt(ctypes.c_ulong(threading.get_ident()), overdue)
                    time.sleep(0)
