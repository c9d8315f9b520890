"""What surrounds a command: warnings and progress on standard error, and the workspace."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

import whosehand
from whosehand.cli.flags import with_flags
from whosehand.reports.escaping import printable

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from whosehand.workspace.facade import Workspace

_leading_db: ContextVar[str | None] = ContextVar("leading_db", default=None)


@contextmanager
def session(db: str | None) -> Iterator[None]:
    """`db` is a --db that came before the command's name."""
    # On the root logger, where it also keeps the libraries' own chatter from the terminal.
    logger, handler = logging.getLogger(), _Warnings()
    handler.addFilter(logging.Filter("whosehand"))
    logger.addHandler(handler)
    token = _leading_db.set(db)
    try:
        yield
    finally:
        _leading_db.reset(token)
        logger.removeHandler(handler)


def named(db: str | None) -> str | None:
    """The database that was named after the command's name, or else before it."""
    return db or _leading_db.get()


@contextmanager
def opened(db: str | None) -> Iterator["Workspace"]:
    """The workspace, with progress bars on a terminal. Print results after leaving it."""
    with ExitStack() as stack:
        progress = _Bars(stack) if sys.stderr.isatty() else None
        yield stack.enter_context(whosehand.Workspace(named(db), progress=progress))


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(with_flags(record.getMessage())), file=sys.stderr)


class _Bars:
    """A bar for each task, started at the first sign of work and cleared at the end."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, task: str, done: int, total: int | None) -> None:
        display = self._display = self._display or self._start()
        if task not in self._tasks:
            self._tasks[task] = display.add_task(printable(task), total=total)
        display.update(self._tasks[task], completed=done, total=total)

    def _start(self) -> "Progress":
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        return self._stack.enter_context(display)
