"""One run of the command line: its settings, and what a user sees when something goes wrong."""

import atexit
import gc
import os
import sys
import warnings
from typing import NoReturn

from ..errors import InputError, NeedsAnswer
from ..report.words import printable
from ..stopping import is_stopping
from .asking import answers, can_ask, command_line, in_writing, with_flags
from .streams import standard_streams


def run_app() -> None:
    _spare_the_processor()
    with standard_streams() as output, warnings.catch_warnings():
        words = sys.argv[1:]
        warnings.showwarning = _caution
        try:
            try:
                _run_asking(words)
            except SystemExit:
                output.check("standard output")
                raise
        except NeedsAnswer as error:
            _fail(*in_writing(error.questions, words))
        except InputError as error:
            _fail(str(error))
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        except MemoryError:
            _fail("This input needs more memory than is free. Split it, or ask a smaller question.")


def _run_asking(words: list[str]) -> None:
    """Run the command, again after each round of answers, which join ``words``."""
    from .app import app_for

    while True:
        try:
            app_for(words)(list(words), prog_name="mulliganaudit")
            return
        except NeedsAnswer as error:
            if not can_ask(words) or not (flags := answers(error.questions)):
                raise
            words[:] = with_flags(words, flags)
            print("Going on with:", printable(command_line(words)), sep="\n", file=sys.stderr)


def _spare_the_processor() -> None:
    """Settings of the whole process, which the library must leave alone."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # its idle threads sleep, and not spin
    # Imports make a few hundred thousand lasting objects, which each collection would go through.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _caution(message: object, *where: object, **more: object) -> None:
    if not is_stopping():
        print(f"Caution: {printable(str(message))}", file=sys.stderr)


def _fail(message: str, *more: str) -> NoReturn:
    if not is_stopping():  # or else the signal is the cause, and the message would blame the input
        print(*map(printable, (f"Error: {message}", *more)), sep="\n", file=sys.stderr)
    sys.exit(2)
