"""The command line. Each command parses, makes one call into the API, and prints."""

import atexit
import gc
import io
import sys

from whosehand.cli.flags import with_flags
from whosehand.errors import UsageError, WhosehandError


def main(arguments: list[str] | None = None) -> None:
    # Imports and rows make many objects and few cycles; collecting often only costs time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    from whosehand.cli.app import app

    try:
        app(arguments, prog_name="whosehand")
    except (WhosehandError, OSError, UnicodeError, MemoryError) as error:
        from whosehand.reports.escaping import printable

        print(f"Error: {printable(with_flags(_explain(error)), keep=chr(10))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _explain(error: Exception) -> str:
    match error:
        case OSError(strerror=str(cause)):
            return f"{error.filename}: {cause}." if error.filename else f"{cause}."
        case UnicodeError():
            return f"A name or the output cannot be encoded ({error}). Use a UTF-8 locale."
        case MemoryError():
            return "Out of memory. Try a smaller --pool-size or fewer --jobs; nothing is lost."
    return str(error)
