"""Ctrl-C, SIGTERM and SIGHUP as exceptions, so that every ``with`` block cleans up after itself.

Only the command line takes over the signals. The library leaves them to its caller.
"""

import _thread
import atexit
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from .errors import interruptible

CLEAN_UP_SECONDS = 5.0
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_received: list[int] = []


class Terminated(BaseException):
    """Unlike Ctrl-C, which some commands answer with their best so far, it always ends the run."""


def is_stopping() -> bool:
    return bool(_received)


def carry_on() -> None:
    """Ctrl-C has been answered in some other way than by ending."""
    _received[:] = [number for number in _received if number != signal.SIGINT]


@contextmanager
def skipped_on_ctrl_c() -> Iterator[None]:
    try:
        with interruptible():
            yield
    except KeyboardInterrupt:
        carry_on()


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """After a signal, the block unwinds and the process ends without a word."""
    heeded = [each for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN]  # nohup
    usual = {number: signal.signal(number, _on_signal) for number in heeded}
    try:
        yield
    finally:
        if _received:
            _clean_up()
            if _received[0] != signal.SIGINT:
                signal.signal(_received[0], signal.SIG_DFL)
                signal.raise_signal(_received[0])  # the parent sees which signal it was
            os._exit(130)  # an ordinary exit would wait for threads, which may be compiling
        for number, handler in usual.items():
            signal.signal(number, handler)


def _on_signal(number: int, frame: object) -> None:
    _received.append(number)
    if len(_received) == 1:  # a further one would cut the clean-up short
        sys.unraisablehook, sys.excepthook = (lambda _: None), (lambda *_: None)
        _thread.start_new_thread(_end_anyway, ())  # ``threading`` takes locks that we may hold
        raise KeyboardInterrupt if number == signal.SIGINT else Terminated


def _end_anyway() -> None:
    """Python drops an exception that is raised in a destructor, or in a callback from C."""
    time.sleep(CLEAN_UP_SECONDS)
    for number in _received[:1]:
        _clean_up()
        os._exit(128 + number)


def _clean_up() -> None:
    import psutil

    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a pool would complain of its lost processes
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    atexit._run_exitfuncs()
