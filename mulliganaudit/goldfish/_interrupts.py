"""Ctrl-C while compiled code runs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C come out as ``KeyboardInterrupt``.

    Python sees the signal only as a kernel hands back its arrays, and Numba then wraps it in one
    ``SystemError`` for each further array.
    """
    try:
        yield
    except SystemError as error:
        cause = error.__cause__
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise
