"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable
from contextvars import ContextVar

# Called with what is being done, how much is done, and of how much, if that is known.
Progress = Callable[[str, int, int | None], None]


def unheard(task: str, done: int, total: int | None) -> None:
    """The progress of work that nobody follows."""


class Cancelled(BaseException):
    """Raise it from a progress function to stop the work. What was not finished is not stored.

    Like KeyboardInterrupt it is no Exception, so that nothing on its way takes it for a failure.
    """


# Whoever runs work in a thread may set this, to stop it where it has no progress to report.
is_cancelled: ContextVar[Callable[[], bool]] = ContextVar("is_cancelled", default=lambda: False)


def stop_if_cancelled() -> None:
    """Call it while waiting for something, or in a long step that cannot be counted."""
    if is_cancelled.get()():
        raise Cancelled
