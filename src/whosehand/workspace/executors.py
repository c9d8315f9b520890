"""Where batches run: here, in local processes or on a Dask cluster, all by the same calls."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager
from typing import TypeVar

from whosehand.errors import WhosehandError

T = TypeVar("T")
R = TypeVar("R")


def results(
    function: Callable[[T], R], tasks: Iterable[T], jobs: int, scheduler: str | None
) -> Iterator[R]:
    """Each task's result as it is finished. Few tasks exist at a time, which bounds memory."""
    if jobs == 1 and scheduler is None:
        yield from map(function, tasks)
        return
    with _cluster(scheduler) if scheduler else _processes(jobs) as (executor, workers):
        running: set[Future[R]] = set()
        for task in tasks:
            running.add(executor.submit(function, task))
            patience = None if len(running) > workers else 0
            finished, running = wait(running, patience, FIRST_COMPLETED)
            yield from (future.result() for future in finished)
        while running:
            finished, running = wait(running, None, FIRST_COMPLETED)
            yield from (future.result() for future in finished)


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, int]]:
    # Unlike the standard pool, loky does not rerun the user's script in each worker.
    from loky import ProcessPoolExecutor

    executor = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield executor, jobs
    except BrokenExecutor as error:
        raise WhosehandError(
            "A worker died, perhaps for lack of memory. Repeat the command to resume."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


def _start_worker(parent: int) -> None:
    import signal

    import numpy  # noqa: F401  (loads the BLAS that is limited below)
    from threadpoolctl import threadpool_limits

    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=die_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise WhosehandError("--scheduler needs whosehand's cluster extra.") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise WhosehandError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        workers = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        try:
            yield client.get_executor(pure=False), max(workers, 1)  # type: ignore[no-untyped-call]
        except KilledWorker as error:
            raise WhosehandError("Workers keep dying. Repeat the command to resume.") from error
