"""Keeps the warnings that readers log, so that a case can carry them into its report."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

from whosehand.errors import cause_of


class _Recorder(logging.Handler):
    """It hears only its own thread, since a server reads several cases at once."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.warnings, self._thread = list[str](), get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if get_ident() == self._thread:
            self.warnings.append(cause_of(record.getMessage()))


@contextmanager
def recorded_warnings() -> Iterator[list[str]]:
    logger, recorder = logging.getLogger("whosehand"), _Recorder()
    # Any handler silences Python's default of printing a warning.
    handlers = [recorder, *filter(None, [None if logger.hasHandlers() else logging.lastResort])]
    for handler in handlers:
        logger.addHandler(handler)
    try:
        yield recorder.warnings
    finally:
        for handler in handlers:
            logger.removeHandler(handler)
