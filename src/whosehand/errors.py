"""The errors that a user can mend. Each message gives the cause and the remedy.

A message or warning names the API's arguments and calls, in backticks: `pool_size`,
`replace=True`, `ingest_truth()`. cli/flags.py turns them into what is typed in a terminal.
One that a browser may meet is an `Advice`, which has other words for a page.
"""

from collections.abc import Iterable, Sequence
from typing import Self


class WhosehandError(Exception):
    """Bad data or a failed job."""


class UsageError(WhosehandError):
    """A request that makes no sense, whatever the data: an unknown method, a bad setting."""


class NoDatabaseError(WhosehandError):
    """Nothing has been stored at this place yet."""


class Advice(str):
    """A cause with its `advice` to a program or a terminal. `on_page` has that for a browser."""

    cause: str
    on_page: str

    def __new__(cls, cause: str, advice: str = "", on_page: str = "") -> Self:
        message = super().__new__(cls, f"{cause} {advice}".strip())
        message.cause, message.on_page = cause, f"{cause} {on_page}".strip()
        return message

    def __str__(self) -> str:
        return self  # so that an error's or a warning's text is still a Advice


def on_page(message: str) -> str:
    return message.on_page if isinstance(message, Advice) else message


def cause_of(message: str) -> str:
    """For a report, whose reader can act on no advice."""
    return message.cause if isinstance(message, Advice) else message


def nearest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, or else all of them."""
    from difflib import get_close_matches

    options = sorted(choices)
    if close := get_close_matches(word, options, n=1):
        return f"Did you mean '{close[0]}'?"
    return f"Choose from: {', '.join(options)}." if options else "There are none yet."


def first_few(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    rest = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
    return ", ".join(names[:3]) + rest
