"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable, Collection, Iterator
from contextvars import ContextVar
from threading import Lock
from typing import TypeVar

T = TypeVar("T")

# Called with what is being done, how much is done, and of how much, if that is known.
Progress = Callable[[str, int, int | None], None]


def unheard(task: str, done: int, total: int | None) -> None:
    """The progress of work that nobody follows."""


def followed(items: Collection[T], task: str, progress: Progress) -> Iterator[T]:
    """Each item, with a report before it and another after the last."""
    for done, item in enumerate(items):
        progress(task, done, len(items))
        yield item
    progress(task, len(items), len(items))


class Cancelled(BaseException):
    """Raise it from a progress function to stop the work. What was not finished is not stored.

    Like KeyboardInterrupt it is no Exception, so that nothing on its way takes it for a failure.
    """


class Watcher:
    """Follows the work of one thread where no progress function reaches, and can stop it there."""

    def __init__(self) -> None:
        self.cancelled, self.steps = False, 0
        self._is_bound, self._deciding = False, Lock()

    def cancel(self) -> bool:
        """False if it is too late. If not, nothing of the work is stored, whenever it stops."""
        with self._deciding:
            self.cancelled |= not self._is_bound
        return self.cancelled

    def bind(self) -> None:
        with self._deciding:
            if self.cancelled:
                raise Cancelled
            self._is_bound = True


watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def stop_if_cancelled() -> None:
    """Call it while waiting for something."""
    if (watching := watcher.get()) and watching.cancelled:
        raise Cancelled


def bind_to_finish() -> None:
    """Call it just before a result is stored. From then on the work cannot be cancelled."""
    if watching := watcher.get():
        watching.bind()


def take_step() -> None:
    """Call it before each piece of a long calculation, whose pieces cannot be counted ahead."""
    stop_if_cancelled()
    if watching := watcher.get():
        watching.steps += 1
