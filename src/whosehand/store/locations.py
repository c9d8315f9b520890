"""From what a user typed to an engine."""

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from whosehand.errors import UsageError
from whosehand.store.engines import Backend
from whosehand.store.postgres import Postgres
from whosehand.store.sqlite import MEMORY, SqliteFile, SqliteMemory

_LONGEST = 4096


def backend_for(location: str) -> Backend:
    if len(location) > _LONGEST or "\n" in location or "\0" in location:
        raise UsageError("That is not the path or URL of a database. Was a text given instead?")
    if "://" not in location:
        if location.lower().startswith("postgres") and "@" in location:
            raise UsageError("A PostgreSQL URL looks like postgresql://USER@HOST/DATABASE.")
        return _sqlite(location)
    # No message here repeats the address, which may hold a password.
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        url = None
    if url is None or "@" in f"{url.host}{url.database if url.password else ''}":
        raise UsageError(
            "The database URL is malformed. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
            "with any @ in the password as %40."
        )
    if url.get_backend_name() in ("postgresql", "postgres"):
        return Postgres(url)
    if url.get_backend_name() == "sqlite":
        return _sqlite(url.database or MEMORY)
    raise UsageError("The database must be a file's path, sqlite:///PATH or a postgresql:// URL.")


def _sqlite(path: str) -> Backend:
    return SqliteMemory() if path == MEMORY else SqliteFile(path)
