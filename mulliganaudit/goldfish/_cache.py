"""Arrays that are slow to build, kept on disk. Any trouble with the cache costs only time."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from .._errors import InputError
from .._files import replacing
from .._version import __version__

Arrays = dict[str, Any]

FOLDER_VARIABLE = "MULLIGANAUDIT_CACHE"
_MOST_FILES = 32
_PREFIX = "polynomials-"
_SEAL = "seal"


def cached(key: str, build: Callable[[], Arrays]) -> Arrays:
    """What ``build`` returns, from disk if this code has built it for this key before."""
    folder = Path(os.environ.get(FOLDER_VARIABLE) or user_cache_path("mulliganaudit"))
    path = folder / f"{_PREFIX}{hashlib.sha256(key.encode()).hexdigest()[:16]}.npz"
    arrays = _read(path, key)
    if arrays is None:
        arrays = build()
        with suppress(OSError, InputError):
            _write(path, key, arrays)
    return arrays


def _read(path: Path, key: str) -> Arrays | None:
    # A damaged archive can raise nearly any error, and each of them means: build it again.
    with suppress(Exception), path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
        arrays = dict(stored)
        if str(arrays.pop(_SEAL)) == _seal(key, arrays):
            return arrays
    return None


def _write(path: Path, key: str, arrays: Arrays) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    sealed: Arrays = {**arrays, _SEAL: _seal(key, arrays)}
    with replacing(path) as draft:
        np.savez(draft, **sealed)
    files = sorted(path.parent.glob(f"{_PREFIX}*.npz"), key=lambda file: file.stat().st_mtime)
    for old in files[:-_MOST_FILES]:
        old.unlink()


def _seal(key: str, arrays: Arrays) -> str:
    """A checksum that fails for other code, another key or any changed number."""
    digest = hashlib.sha256(f"{_code_version()} {key}".encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


@cache
def _code_version() -> str:
    """The release and the engine's source, which in a checkout changes between releases."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return __version__ + hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()
