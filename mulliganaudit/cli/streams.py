"""Standard streams that may be closed, full, or no longer read."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

from ..errors import InputError
from ..stopping import is_stopping

_READER_LEFT = (errno.EPIPE, errno.ECONNRESET, errno.EINVAL)  # the last is how Windows says it


class Outlet:
    """A text stream whose writes never raise, so that a command runs on to its own exit code."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._failure: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def check(self, name: str) -> None:
        """A reader such as ``head`` has all that it wanted. Any other failure lost the answer."""
        self.flush()
        if self._failure and self._failure.errno not in _READER_LEFT:
            raise InputError(f"Cannot write {name}: {self._failure.strerror}.")

    def _attempt(self, action: Callable[..., object], *text: str) -> None:
        try:
            action(*text)
        except OSError as error:
            self._failure = self._failure or error
            _lead_nowhere(self._stream.fileno())  # Python flushes once more as it exits


@contextmanager
def standard_streams() -> Iterator[Outlet]:
    """Yield standard output. A closed stream is taken as an empty input, or an unwanted output."""
    for descriptor, (name, mode) in enumerate({"stdin": "r", "stdout": "w", "stderr": "w"}.items()):
        if getattr(sys, name) is None:
            _lead_nowhere(descriptor)  # or else the next file to be opened would take its number
            setattr(sys, name, os.fdopen(descriptor, mode, encoding="utf-8", closefd=False))
    output, errors = Outlet(_prepared(sys.stdout)), Outlet(_prepared(sys.stderr))
    with redirect_stdout(cast(TextIO, output)), redirect_stderr(cast(TextIO, errors)):
        try:
            yield output
        finally:
            if not is_stopping():  # a full pipe would hold the process
                output.flush()
                errors.flush()


def _prepared(stream: TextIO) -> TextIO:
    if isinstance(stream, io.TextIOWrapper):
        if isinstance(stream.buffer, io.FileIO):  # under ``python -u``, a short write goes unseen
            stream = os.fdopen(stream.fileno(), "w", 1, stream.encoding, closefd=False)
        stream.reconfigure(errors="backslashreplace")  # a legacy console must not crash us
    return stream


def _lead_nowhere(descriptor: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    if nowhere != descriptor:
        os.dup2(nowhere, descriptor)
        os.close(nowhere)
    os.set_inheritable(descriptor, True)
