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

    def __init__(self, work: Callable[[Progress], T], cancelled: bool = False) -> None:
        super().__init__()
        self.step, self.warnings, self.cancelled = Step("Starting"), list[str](), cancelled
        self.result: T | None = None
        self.error: str | None = None
        self._end = Future[None]()
        Thread(target=self._run, args=[work], daemon=True).start()

    @property
    def running(self) -> bool:
        return not self._end.done()

    def cancel(self) -> None:
        """The work stops at its next step or report of progress, or while it waits."""
        self.cancelled = True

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
        try:
            self.result = work(self._report)
        except Cancelled:
            pass
        except WhosehandError as error:
            self.error = str(error)
        except MemoryError:
            self.error = (
                "This machine ran out of memory. Close other programs, or bring fewer texts."
            )
        except Exception as error:
            log_fault(error)
            self.error = FAULT
        finally:
            self._end.set_result(None)
