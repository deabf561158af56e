"""What every compiled simulator shares: the decorator, a random stream, and threads.

Kernels release the GIL and run on plain threads, a block of games each. A block's stream depends
only on the seed and the block's number, so a seed gives one result on any number of threads.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from .kernel_cache import KernelCache
from .parallel import on_threads

Stream = NDArray[np.uint64]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_Tally = TypeVar("_Tally")

BLOCK_GAMES = 2**16
_LOW_32_BITS = np.uint64(2**32 - 1)


def kernel(function: _Function) -> _Function:
    """Compile with Numba, keeping the machine code on disk where some folder is writable."""
    return _compiled(function)


def inlined(function: _Function) -> _Function:
    """A small step of a hot loop: inlining spares the reference counting of its arrays."""
    return _compiled(function, inline="always")


def lean(function: _Function) -> _Function:
    """A step that creates no array, and so need not count references to those it is given.

    It is as fast as ``inlined`` and compiles once, not once for each place that calls it.
    """
    return _compiled(function, _nrt=False, forceinline=True, no_cfunc_wrapper=True)


def _compiled(function: _Function, **options: object) -> _Function:
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    with suppress(RuntimeError, OSError):  # no cache folder is writable, which only costs time
        compiled._cache = KernelCache(function)  # as ``cache=True`` does with Numba's own
    return cast(_Function, compiled)


def new_stream(seed: int, block: int = 0) -> Stream:
    return cast(Stream, np.random.SeedSequence([seed, block]).generate_state(1, np.uint64))


@inlined
def random_bits(stream: Stream) -> np.uint64:
    """The next 64 bits of SplitMix64 (Steele, Lea and Flood 2014)."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = stream[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def random_below(stream: Stream, bound: int) -> int:
    """Uniform on 0 to bound - 1, by scaling all 64 bits: the bias is under bound / 2**64."""
    bits, size = random_bits(stream), np.uint64(bound)
    carry = ((bits & _LOW_32_BITS) * size) >> np.uint64(32)
    return numba.int64(((bits >> np.uint64(32)) * size + carry) >> np.uint64(32))


@inlined
def random_unit(stream: Stream) -> float:
    """Uniform on [0, 1)."""
    return float(random_bits(stream) >> np.uint64(11)) * 2.0**-53


def cores() -> int:
    """Those that this process may use, or as many as ``NUMBA_NUM_THREADS`` says."""
    return numba.config.NUMBA_NUM_THREADS


def play_in_blocks(
    play: Callable[[int, Stream], _Tally], games: int, seed: int, threads: int | None = None
) -> Iterator[_Tally]:
    """Yield ``play(games_in_block, stream)`` for each block of the games, in block order."""
    blocks = (
        partial(play, min(BLOCK_GAMES, games - start), new_stream(seed, block))
        for block, start in enumerate(range(0, games, BLOCK_GAMES))
    )
    workers = threads or cores()
    return on_threads(blocks, workers, queued=workers)
