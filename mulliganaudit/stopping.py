"""Ctrl-C, SIGTERM and SIGHUP as exceptions, so that every ``with`` block cleans up after itself.

Python raises wherever the signal finds it. That may be halfway through a clean-up, or in a
destructor, a callback from C or an import, which drop the exception or turn it into another. So a
signal here is a standing request: it is raised at the next safe moment, and again until it works.

Only the command line takes over the signals. The library leaves them to its caller.
"""

import _thread
import atexit
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any, NoReturn, TypeVar

from .errors import interruptible

_Function = TypeVar("_Function", bound=Callable[..., object])

_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_RETRY_SECONDS = 0.02
_CLEAN_UP_SECONDS = 30  # after which the process ends as it is
# LLVM calls back into Python and cannot take an exception. A scratch folder must go whole.
_UNBROKEN_PACKAGES = {"llvmlite", "tempfile"}
_unbroken: set[CodeType] = set()
_requests: list[int] = []  # the signals not yet acted on


class Terminated(BaseException):
    """Unlike Ctrl-C, which some commands answer with their best so far, it always ends the run."""


def unbroken(function: _Function) -> _Function:
    """A short step that a command finishes before it acts on a signal."""
    _unbroken.add(function.__code__)
    return function


def is_stopping() -> bool:
    return bool(_requests)


def carry_on() -> None:
    """Ctrl-C has been answered in some other way than by ending, so it is not raised again."""
    _requests[:] = [number for number in _requests if number != signal.SIGINT]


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
    usual = {number: signal.getsignal(number) for number in _SIGNALS}
    try:
        try:
            for number, handler in usual.items():
                if handler != signal.SIG_IGN:  # as under nohup
                    signal.signal(number, _on_signal)
            yield
        finally:
            _leave(usual)
    finally:
        if _requests:
            _end(_requests[-1])


@unbroken
def _leave(usual: dict[signal.Signals, Any]) -> None:
    if not _requests:
        for number, handler in usual.items():
            signal.signal(number, handler)
        atexit.register(_ignore_signals)  # the answer is out, and only clean-up is left


def _ignore_signals() -> None:
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def _on_signal(number: int, frame: FrameType | None) -> None:
    if not _requests:
        _requests.append(number)
        # Python would print each exception that it drops, and so would C code as it is imported.
        sys.unraisablehook, sys.excepthook = (lambda _: None), (lambda *_: None)
        _thread.start_new_thread(_insist, ())  # ``threading`` takes locks that we may be holding
    elif _requests[-1] == signal.SIGINT != number:
        _requests.append(number)
    if not (_is_cleaning_up() or _is_unbroken(frame)):
        raise KeyboardInterrupt if _requests[-1] == signal.SIGINT else Terminated


def _insist() -> None:
    deadline = time.monotonic() + _CLEAN_UP_SECONDS
    while True:
        time.sleep(_RETRY_SECONDS)
        if not (standing := _requests[-1:]):
            return
        if time.monotonic() > deadline:
            os._exit(128 + standing[0])
        _thread.interrupt_main(signal.Signals(standing[0]))


def _is_cleaning_up() -> bool:
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt | Terminated | GeneratorExit):
        error = error.__context__
    return error is not None


def _is_unbroken(frame: FrameType | None) -> bool:
    while frame:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if frame.f_code in _unbroken or package in _UNBROKEN_PACKAGES:
            return True
        frame = frame.f_back
    return False


@unbroken
def _end(number: int) -> NoReturn:
    """An ordinary exit would wait for threads, which may have minutes of compiling ahead."""
    atexit._run_exitfuncs()
    if number != signal.SIGINT:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)  # the parent sees which signal it was
    os._exit(128 + number)
