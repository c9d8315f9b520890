"""Long work in a thread of its own, which can be followed and cancelled."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Generic, NamedTuple, TypeVar

from whosehand import Cancelled, WhosehandError
from whosehand.progress import Progress, Watcher, watcher
from whosehand.web.logs import log_fault, warnings_of_task

T = TypeVar("T")

FAULT = (
    "whosehand met a fault of its own. Nothing is lost. The terminal in which it was started shows "
    "where it happened: please report that."
)


class Step(NamedTuple):
    task: str
    done: int = 0
    total: int | None = None


class Task(Watcher, Generic[T]):
    """When it has ended it has a `result` or an `error`, or neither if it was cancelled."""

    def __init__(self, work: Callable[[Progress], T], patient: bool = True) -> None:
        """Unless it is `patient`, it gives up on a database that another process holds."""
        super().__init__()
        self.step, self.warnings, self.cancelled = Step("Starting"), list[str](), not patient
        self.result: T | None = None
        self.error: str | None = None
        self._end = Future[None]()
        self.thread = Thread(target=self._run, args=[work], daemon=True)
        self.thread.start()

    @property
    def running(self) -> bool:
        return not self._end.done()

    def cancel(self) -> bool:
        """The task counts as ended at once, although its thread stops only at its next step."""
        if is_in_time := self.running and super().cancel():
            self._finish(None, None)
        return is_in_time

    async def wait(self, seconds: float) -> None:
        if self.running and seconds > 0:
            await asyncio.wait([asyncio.wrap_future(self._end)], timeout=seconds)

    def _report(self, task: str, done: int, total: int | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.step = Step(task, done, total)

    def _run(self, work: Callable[[Progress], T]) -> None:
        warnings_of_task.set(self.warnings)
        watcher.set(self)
        result = error = None
        try:
            result = work(self._report)
        except Cancelled:
            pass
        except WhosehandError as failure:
            error = str(failure)
        except MemoryError:
            error = "This machine ran out of memory. Close other programs, or bring fewer texts."
        except Exception as fault:
            if self.running:  # else its uploads may be gone
                log_fault(fault)
            error = FAULT
        finally:
            self._finish(result, error)

    def _finish(self, result: T | None, error: str | None) -> None:
        with self._deciding:
            if self.running:
                self.result, self.error = result, error
                self._end.set_result(None)
