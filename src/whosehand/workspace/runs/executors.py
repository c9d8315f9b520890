"""Where batches run: here, in local processes or on a Dask cluster, all by the same calls."""

import logging
import os
import pickle
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import contextmanager
from itertools import chain, groupby, islice, starmap
from typing import Any, TypeVar
from uuid import uuid4
from warnings import catch_warnings, filterwarnings

from whosehand.errors import UsageError, WhosehandError

C = TypeVar("C")
T = TypeVar("T")
R = TypeVar("R")

_log = logging.getLogger(__name__)
_SCHEDULER = re.compile(r"(tcp://|tls://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")
_held: tuple[str, Any] = ("", None)  # in a worker: the last context that it was sent, by its token


def results(
    function: Callable[[C, T], R], work: Iterable[tuple[C, T]], jobs: int, scheduler: str | None
) -> Iterator[R]:
    """Each task's result as it is finished. Few tasks exist at a time, which bounds memory.

    Tasks in a row share a context, which is large, so it is sent to each worker only once.
    """
    if jobs > 1 and scheduler is None:
        from loky import cpu_count

        work = iter(work)
        ahead = list(islice(work, min(jobs, cpu_count())))
        jobs, work = len(ahead), chain(iter(ahead), work)
        del ahead  # so that each fit is freed after its last task
    if jobs <= 1 and scheduler is None:
        yield from starmap(function, work)
        return
    from whosehand.verifiers.pickles import pickled

    with _cluster(scheduler) if scheduler else _processes(jobs) as (executor, workers):
        running: dict[Future[R | None], tuple[str, bytes, bytes]] = {}

        def submit(token: str, context: bytes, task: bytes, with_context: bool) -> None:
            sent = context if with_context else None
            running[executor.submit(_call, function, token, sent, task)] = token, context, task

        def collect(most_running: int) -> Iterator[R]:
            while len(running) > most_running:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    call, result = running.pop(future), future.result()
                    if result is None:
                        submit(*call, with_context=True)
                    else:
                        yield result

        for _, alike in groupby(work, lambda pair: id(pair[0])):
            token, sent = uuid4().hex, b""
            for number, (context, task) in enumerate(alike):
                sent = sent or pickled(context)
                submit(token, sent, pickled(task), with_context=number < workers)
                # One more than the workers can take, so that none waits for the next.
                yield from collect(workers + 1)
        yield from collect(0)


def _call(
    function: Callable[[C, T], R], token: str, context: bytes | None, task: bytes
) -> R | None:
    """Runs in a worker. Gives None if the worker lacks the context, which must then be sent."""
    global _held
    held = _held
    if context is not None and held[0] != token:
        held = _held = token, pickle.loads(context)
    return function(held[1], pickle.loads(task)) if held[0] == token else None


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, int]]:
    # Unlike the standard pool, loky does not rerun the user's script in each worker.
    from loky import ProcessPoolExecutor

    # loky would take a large context for a leak, and restart the worker that holds it.
    unwatched = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(sys.maxsize)}
    executor = ProcessPoolExecutor(
        jobs, initializer=_start_worker, initargs=(os.getpid(),), env=unwatched
    )
    try:
        with _interrupts_deferred():
            executor.submit(int)  # starts the workers, which then never hear Ctrl-C
        yield executor, jobs
    except BrokenExecutor as error:
        raise WhosehandError(
            "A worker died, perhaps for lack of memory. Repeat the command to resume."
        ) from error
    finally:
        executor.shutdown(kill_workers=True)


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    # Else the first worker's launch would start it, and starting it unblocks the signal.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    import numpy  # noqa: F401  (loads the BLAS that is limited below)
    from threadpoolctl import threadpool_limits

    def die_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threadpool_limits(1)
    threading.Thread(target=die_with_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    if not _SCHEDULER.fullmatch(address):
        raise UsageError("`scheduler` takes tcp://HOST:PORT or tls://HOST:PORT.")
    try:
        from distributed import Client, KilledWorker, Security
    except ImportError:
        raise WhosehandError("`scheduler` needs whosehand's cluster extra.") from None
    if address.startswith("tls:") and not Security().tls_ca_file:
        raise UsageError("A tls:// address needs certificates: see docs/database.md.")
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise WhosehandError(f"No Dask scheduler answers at {address}: {error}") from error
    with client, catch_warnings():
        filterwarnings("ignore", "Sending large graph")
        workers = sum(client.nthreads().values())
        if not workers:
            _log.warning("The scheduler at %s has no workers yet. Waiting for one.", address)
        try:
            yield client.get_executor(pure=False), max(workers, 1)
        except (KilledWorker, CancelledError) as error:
            raise WhosehandError(
                "The cluster lost its scheduler, or its workers keep dying. "
                "Repeat the command to resume."
            ) from error
