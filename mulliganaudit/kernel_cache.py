"""Numba's disk cache, in which whatever is damaged or cannot be written is a miss.

Numba trusts its files. It runs damaged machine code, and it updates an index before the file that
the index names, so a full disk can leave the name on the code of an older source. Here each file
carries a checksum and says what it was compiled for.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

from .stopping import unbroken


class KernelCache(FunctionCache):
    """Unpickling damaged bytes can raise any exception, so every one is a miss."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        name = f"{self._impl.filename_base}.checked"  # Numba itself could not read these
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, name, stamp)

    def _load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            return super()._load_overload(signature, context)
        return None

    @unbroken
    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


class _CheckedFiles(IndexDataCacheFile):
    def save(self, key: Any, code: Any) -> None:
        content = dumps(((self._version, self._source_stamp, key), code))
        try:
            super().save(key, (hashlib.sha256(content).digest(), content))
        except Exception:  # the index may be what is damaged
            self.flush()
            super().save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: Any) -> Any:
        checksum, content = super().load(key) or (None, b"")
        if checksum != hashlib.sha256(content).digest():
            return None
        compiled_for, code = pickle.loads(content)
        return code if compiled_for == (self._version, self._source_stamp, key) else None
