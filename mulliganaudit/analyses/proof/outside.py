"""Watches a run for calls that take chance from elsewhere than ``rng``."""

import random
import sys
import traceback
from collections.abc import Callable
from types import FrameType
from typing import Any

from . import refusals
from .branch import Branch

_LIBRARIES = sys.stdlib_module_names | {"numpy"}
_SYSTEM_CALLS = {"urandom", "getrandom", "getpid", "times", "read"}


def is_library(module: object) -> bool:
    return str(module).partition(".")[0] in _LIBRARIES


def watcher(branch: Branch) -> Callable[[FrameType, str, Any], None]:
    """A profile function. Every source of chance is in the end a call into C."""

    def watch(frame: FrameType, event: str, called: Any) -> None:
        if event == "c_call" and (source := _source(frame, called)) and not _importing(frame):
            branch.refuse(refusals.from_outside(source))

    return watch


def _importing(frame: FrameType) -> bool:
    """Modules read files and seed generators as they load."""
    return any(each.f_code.co_name == "_find_and_load" for each, _ in traceback.walk_stack(frame))


def _source(frame: FrameType, called: Any) -> str | None:
    name, module = called.__name__, getattr(called, "__module__", None)
    if name in ("random", "getrandbits", "seed") and isinstance(called.__self__, random.Random):
        return "the random module or a generator of its own"
    if module == "time" or name in ("now", "utcnow", "today"):
        return "the clock"
    if (module in ("posix", "nt") and name in _SYSTEM_CALLS) or called is open:
        return f"the operating system's {name}()"
    # Both differ between processes. Libraries use them for their own bookkeeping.
    if (called is id or called is hash) and not is_library(frame.f_globals.get("__name__")):
        return f"{name}()"
    return None
