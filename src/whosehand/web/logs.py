"""The server's log, which holds no text and no name: warnings go to the page that caused them."""

import logging
import sys
import traceback
from contextvars import ContextVar

warnings_of_task: ContextVar[list[str] | None] = ContextVar("warnings_of_task", default=None)


def divert_warnings() -> None:
    logging.captureWarnings(True)
    logger = logging.getLogger("whosehand")
    logger.addHandler(_ToTask())
    logger.propagate = False


def log_fault(error: BaseException) -> None:
    """Where it happened, but not its message, which may quote a text."""
    frames = "".join(traceback.format_tb(error.__traceback__, -12))
    print(f"A fault in whosehand:\n{frames}{type(error).__name__}", file=sys.stderr, flush=True)


class _ToTask(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warnings, message = warnings_of_task.get(), record.getMessage()
        if warnings is not None and message not in warnings:
            warnings.append(message)
