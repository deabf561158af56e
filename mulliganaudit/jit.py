"""Compiled code: the decorators, small work without a compiler, a random stream, and threads.

Numba is imported only when a kernel first runs compiled. Kernels release the GIL and run on plain
threads, a block of games each. A block's stream depends only on the seed and the block's number,
so a seed gives one result on any number of threads.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property, partial, update_wrapper
from threading import Lock
from types import FunctionType
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .parallel import on_threads

Stream = NDArray[np.uint64]
_Function = TypeVar("_Function", bound=Callable[..., Any])
_Result = TypeVar("_Result")

BLOCK_GAMES = 2**16
_LOW_32_BITS = np.uint64(2**32 - 1)

# What one process may interpret. A step takes about a microsecond, and loading Numba with its cache
# warm takes four times as long as all of these.
steps_left = 100_000


def kernel(function: _Function) -> _Function:
    """Compile with Numba, keeping the machine code on disk where some folder is writable."""
    return cast(_Function, _Kernel(function))


def inlined(function: _Function) -> _Function:
    """A small step of a hot loop: inlining spares the reference counting of its arrays."""
    return cast(_Function, _Kernel(function, inline="always"))


def lean(function: _Function) -> _Function:
    """A step that creates no array, and so need not count references to those it is given.

    It is as fast as ``inlined`` and compiles once, not once for each place that calls it.
    """
    return cast(_Function, _Kernel(function, _nrt=False, forceinline=True, no_cfunc_wrapper=True))


def take_steps(steps: int) -> None:
    """Count the work ahead, so that none of it is begun in Python if it is large."""
    global steps_left
    steps_left -= steps


def interpreted_if_small(function: Callable[..., _Result], *arguments: Any) -> _Result:
    """Call a kernel as plain Python while the process has steps left, and compiled from then on.

    Each call of a kernel is a step, and the caller should ``take_steps`` for its loops. Work that
    runs out starts again, so the kernel must leave its inputs alone. It must also give the same
    bits either way: pass it 64-bit arrays, keep Python's own integers in that range, and use
    ``math.log``, as NumPy's may round otherwise.
    """
    # Compiled code overflows and divides by zero in silence.
    with suppress(_OutOfSteps), np.errstate(all="ignore"):
        return cast(_Kernel, function).step(*arguments)
    return function(*arguments)


class _OutOfSteps(Exception):
    pass


class _Kernel:
    """Stands for Numba's dispatcher, also where one kernel calls another."""

    def __init__(self, function: Callable[..., Any], **options: object) -> None:
        update_wrapper(self, function)
        self.py_func = function  # Numba inlines by these two names
        self.targetoptions = {"nogil": True, "error_model": "numpy", **options}
        self._dispatcher: Any = None
        self._making = Lock()

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return (self._dispatcher or self._compiled())(*arguments, **named)

    @property
    def _numba_type_(self) -> Any:
        return self._compiled()._numba_type_

    def _compiled(self) -> Any:
        import numba

        with self._making:  # callers hold a dispatcher only weakly, so it must not be replaced
            if self._dispatcher is None:
                try:
                    self._dispatcher = numba.njit(self.py_func, cache=True, **self.targetoptions)
                except RuntimeError:  # no cache folder is writable, which only costs time
                    self._dispatcher = numba.njit(self.py_func, **self.targetoptions)
        return self._dispatcher

    @cached_property
    def interpreted(self) -> Callable[..., Any]:
        """The same code, in which the kernels that it calls are interpreted too."""
        code, names = self.py_func.__code__, dict(self.py_func.__globals__)
        for name in code.co_names:
            if isinstance(names.get(name), _Kernel):
                names[name] = names[name].step
        return FunctionType(code, names, argdefs=self.py_func.__defaults__)

    def step(self, *arguments: Any) -> Any:
        take_steps(1)
        if steps_left < 0:
            raise _OutOfSteps
        return self.interpreted(*arguments)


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
    return np.int64(((bits >> np.uint64(32)) * size + carry) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def random_unit(stream: Stream) -> float:
    """Uniform on [0, 1)."""
    return float(random_bits(stream) >> np.uint64(11)) * 2.0**-53


def cores() -> int:
    """Those that this process may use, or as many as ``NUMBA_NUM_THREADS`` says."""
    import numba

    return numba.config.NUMBA_NUM_THREADS


def play_in_blocks(
    play: Callable[[int, Stream], _Result], games: int, seed: int, threads: int | None = None
) -> Iterator[_Result]:
    """Yield ``play(games_in_block, stream)`` for each block of the games, in block order."""
    blocks = (
        partial(play, min(BLOCK_GAMES, games - start), new_stream(seed, block))
        for block, start in enumerate(range(0, games, BLOCK_GAMES))
    )
    workers = threads or cores()
    return on_threads(blocks, workers, queued=workers)
