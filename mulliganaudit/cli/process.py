"""One run of the command line: its settings, and what a user sees when something goes wrong."""

import atexit
import gc
import os
import shlex
import sys
import warnings
from typing import NoReturn

from ..errors import FlagsNeeded, InputError
from ..report.words import printable
from ..stopping import is_stopping
from .streams import standard_streams


def run_app() -> None:
    _spare_the_processor()
    with standard_streams() as output, warnings.catch_warnings():
        from .app import app

        warnings.showwarning = _caution
        try:
            try:
                app(prog_name="mulliganaudit")
            except SystemExit:
                output.check("standard output")
                raise
        except FlagsNeeded as error:
            command = shlex.join(["mulliganaudit", *sys.argv[1:], *error.flags])
            _fail(str(error), *[f"    {command}"] * bool(error.flags))
        except InputError as error:
            _fail(str(error))
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        except MemoryError:
            _fail("This input needs more memory than is free. Split it, or ask a smaller question.")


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
