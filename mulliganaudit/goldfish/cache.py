"""Arrays that are slow to build, kept on disk. Any trouble with the cache costs only time.

They are NumPy archives, whose checksums make a damaged file a miss. ``joblib.Memory`` returns the
damaged numbers unless it compresses, and then it reads them about five times as slowly.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..files import FOLDER_VARIABLE as FOLDER_VARIABLE
from ..files import cache_folder, replacing
from ..version import __version__

Arrays = dict[str, Any]

_MOST_FILES = 32
_PREFIX = "polynomials-"


def cached(key: str, build: Callable[[], Arrays]) -> Arrays:
    """What ``build`` returns, from disk if this code has built it for this key before."""
    folder = cache_folder()
    path = folder / f"{_PREFIX}{hashlib.sha256(key.encode()).hexdigest()[:16]}.npz"
    origin = f"{_code_version()} {key}"
    # A damaged archive can raise nearly any error, and each of them means: build it again.
    with suppress(Exception), path.open("rb") as file, np.load(file) as stored:
        if stored["origin"] == origin and stored.zip.testzip() is None:
            return {name: stored[name] for name in stored if name != "origin"}
    arrays = build()
    with suppress(OSError, InputError):
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            np.savez(draft, **arrays, origin=origin)
        files = sorted(folder.glob(f"{_PREFIX}*.npz"), key=os.path.getmtime)
        for old in files[:-_MOST_FILES]:
            old.unlink()
    return arrays


@cache
def _code_version() -> str:
    """The release and the engine's source, which in a checkout changes between releases."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return __version__ + hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
