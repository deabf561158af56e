"""Pieces of work on threads, on processes or on a Dask cluster, with their results in order."""

import logging
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from .errors import InputError, quoted
from .stopping import Terminated

_Done = TypeVar("_Done")

CONNECT_SECONDS = 10.0
NO_WORKER_SECONDS = 60.0  # long enough for a worker that died to be started again
_POLL_SECONDS = 0.5


@contextmanager
def thread_pool(threads: int) -> Iterator[futures.ThreadPoolExecutor]:
    """A signal does not wait for the running jobs, which may be compiling."""
    pool, wait = futures.ThreadPoolExecutor(threads), True
    try:
        yield pool
    except (KeyboardInterrupt, Terminated):
        wait = False
        raise
    finally:
        pool.shutdown(wait, cancel_futures=True)


def on_threads(
    jobs: Iterable[Callable[[], _Done]], threads: int, queued: int = 0
) -> Iterator[_Done]:
    """Only ``queued`` jobs wait for a thread, so memory stays flat and Ctrl-C acts at once.

    ``Executor.map`` takes all jobs at the start, and joblib runs ahead of a slow consumer.
    """
    with thread_pool(threads) as pool:
        running: deque[futures.Future[_Done]] = deque()
        for job in jobs:
            running.append(pool.submit(job))
            if len(running) > threads + queued:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


class Processes:
    """loky, unlike ``multiprocessing``, neither forks nor runs the user's script again.

    A terminal signals all our processes at once. This one acts on it, and ends the others.
    """

    def __init__(self, jobs: int) -> None:
        from loky import ProcessPoolExecutor, cpu_count

        deaf = signal.SIGINT, signal.SIG_IGN
        self._pool = ProcessPoolExecutor(
            min(jobs, cpu_count()), initializer=signal.signal, initargs=deaf
        )

    def submit(self, work: Callable[[], Any]) -> Any:
        with _children_deaf():  # a worker imports for a while before its initializer
            return self._pool.submit(work)

    def result(self, name: str, future: Any) -> Any:
        """Raises ``TimeoutError`` after a moment if the work is not done."""
        try:
            return future.result(_POLL_SECONDS)
        except futures.BrokenExecutor as error:
            raise InputError(
                f"A process died while {name} was still to be read, perhaps for lack of memory. "
                "Give fewer files at a time."
            ) from error

    def close(self) -> None:
        self._pool.shutdown(kill_workers=True)


@contextmanager
def _children_deaf() -> Iterator[None]:
    """Processes that start in this block never get Ctrl-C. Windows has no such mask."""
    with ExitStack() as stack:
        if os.name == "posix":
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # loky would start it later, which lifts the mask
            usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, usual)
        yield


class Cluster:
    """The scheduler hands the work of a worker that dies to another, so none is lost or doubled."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError(
                "--scheduler needs Dask. Install it with: pip install 'mulliganaudit[cluster]'"
            ) from error
        if not isinstance(address, str) or ":" not in address:
            raise InputError(
                f"--scheduler takes an address such as tcp://127.0.0.1:8786, not {quoted(address)}."
            )
        try:
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"No Dask scheduler answers at {quoted(address)}. Start one with: dask scheduler"
            ) from error
        # The client would log a traceback for each of its attempts to reach a lost scheduler.
        logging.getLogger("distributed.client").addFilter(self._has_scheduler)
        self._address = address
        self._last_worker_seen = time.monotonic()

    def submit(self, work: Callable[[], Any]) -> Any:
        with self._naming_a_loss():
            return self._client.submit(work, key=f"mulliganaudit-{os.urandom(8).hex()}")

    def result(self, name: str, future: Any) -> Any:
        from distributed import KilledWorker

        try:
            with self._naming_a_loss():
                if not future.done():
                    self._check_for_workers()
                done = future.result(_POLL_SECONDS)
        except TimeoutError:
            raise
        except (KilledWorker, futures.CancelledError, ImportError, OSError) as error:
            raise InputError(
                f"The cluster at {self._address} could not read {name} "
                f"({type(error).__name__}). Check that each worker "
                "has this version of mulliganaudit and about 1 GB of memory a thread."
            ) from error
        self._last_worker_seen = time.monotonic()
        return done

    def close(self) -> None:
        self._client.close()
        logging.getLogger("distributed.client").removeFilter(self._has_scheduler)

    def _has_scheduler(self, _record: object = None) -> bool:
        return self._client.status == "running"

    @contextmanager
    def _naming_a_loss(self) -> Iterator[None]:
        """Which error Dask raises depends on the moment at which the scheduler went."""
        try:
            yield
        except Exception as error:
            if self._has_scheduler():
                raise
            raise InputError(
                f"Lost the Dask scheduler at {self._address} before the files were read. "
                "Start it again, or leave out --scheduler."
            ) from error

    def _check_for_workers(self) -> None:
        if self._client.nthreads():
            self._last_worker_seen = time.monotonic()
        elif time.monotonic() - self._last_worker_seen > NO_WORKER_SECONDS:
            raise InputError(
                f"The scheduler has no workers. Start one with: dask worker {self._address}"
            )


Workers = Processes | Cluster


def in_order(
    workers: Workers, jobs: Sequence[tuple[str, Callable[[], _Done]]], waiting: Callable[[], None]
) -> Iterator[_Done]:
    """The results of named jobs, in the order given, so that no timing can change a total."""
    running = deque((name, workers.submit(work)) for name, work in jobs)
    while running:
        try:
            done = workers.result(*running[0])
        except TimeoutError:
            waiting()
        else:
            running.popleft()
            yield done
