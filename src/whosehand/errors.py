"""The errors that a user can mend. Each message gives the cause and the remedy.

A message or warning names the API's arguments and calls, in backticks: `pool_size`,
`replace=True`, `ingest_truth()`. cli/flags.py turns them into what is typed in a terminal.
"""

from collections.abc import Iterable, Sequence


class WhosehandError(Exception):
    """Bad data or a failed job."""


class UsageError(WhosehandError):
    """A request that makes no sense, whatever the data: an unknown method, a bad setting."""


class NoDatabaseError(WhosehandError):
    """Nothing has been stored at this place yet."""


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
