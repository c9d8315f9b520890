"""What differs between SQLite and PostgreSQL: addresses, connections and locks."""

import logging
import os
import sqlite3
from enum import Enum
from itertools import count
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError, OperationalError

from whosehand.errors import UsageError, WhosehandError
from whosehand.store.models import Base

_log = logging.getLogger(__name__)
_LOCK_SPACE = 0x77686F73  # sets this program's advisory locks apart from any other's


class Access(Enum):
    """What a transaction does, and so what it must not overlap with."""

    READ = "sees one snapshot"
    CACHE = "adds counts and scores, beside other writers"
    NAME = "stores a run or a case, one at a time"
    INGEST = "changes a corpus, one at a time"
    ALONE = "erases or migrates, with no other writer"


class Sqlite:
    """A file in SQLite's rollback-journal mode.

    The write-ahead log is not used: before SQLite 3.51.3 concurrent writers can corrupt it,
    and it cannot be read safely from a read-only folder.
    """

    name = "SQLite"
    is_server = False

    def __init__(self, path: str) -> None:
        self.path = Path(path).expanduser().absolute()
        self.shown = path
        self.engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=NullPool, hide_parameters=True
        )

    def exists(self) -> bool:
        return self.path.exists()

    def is_same(self, other: object) -> bool:
        return isinstance(other, Sqlite) and self.exists() and self.path.samefile(other.path)

    def size(self, connection: Connection) -> int:
        return self.path.stat().st_size

    def create(self) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            os.close(os.open(self.path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        except FileExistsError:
            return
        except OSError as error:
            raise WhosehandError(f"Cannot create {self.shown}: {error.strerror}.") from error

    def begin(self, connection: Connection, access: Access) -> None:
        # Every lock is taken at the start, so that no transaction fails halfway for want of one.
        if access is Access.READ:
            connection.exec_driver_sql("BEGIN")
            self._patiently(connection, "PRAGMA schema_version")
        else:
            self._patiently(connection, "BEGIN EXCLUSIVE")
            # Room for a whole batch: each spill would sync the journal once more.
            connection.exec_driver_sql("PRAGMA cache_size = -100000")

    def _patiently(self, connection: Connection, statement: str) -> None:
        """Wait for the statement's lock in short spells, between which Ctrl-C is heard."""
        for attempt in count():
            try:
                connection.exec_driver_sql(statement).close()
                return
            except OperationalError as error:
                if getattr(error.orig, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                    raise
            if attempt == 10:
                _log.warning("Waiting for another process that is using %s.", self.shown)

    def compact(self, connection: Connection) -> None:
        """Rewrite the file, so that no trace of deleted rows stays in it."""
        self._patiently(connection, "VACUUM")

    def _connect(self) -> sqlite3.Connection:
        # mode=rw never creates the file, and still opens one that is write-protected.
        address = f"{self.path.as_uri()}?mode=rw"
        connection = sqlite3.connect(address, uri=True, timeout=0.5, isolation_level=None)
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        return connection


class Postgres:
    name = "PostgreSQL"
    is_server = True

    def __init__(self, url: URL) -> None:
        self.shown = url.difference_update_query(["password", "sslpassword"]).render_as_string()
        try:
            self.engine: Engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                hide_parameters=True,
                pool_pre_ping=True,
                connect_args={"client_encoding": "utf8", "connect_timeout": 10},
            )
        except ImportError:
            raise WhosehandError("PostgreSQL needs whosehand's postgres extra.") from None

    def exists(self) -> bool:
        return True

    def is_same(self, other: object) -> bool:
        return isinstance(other, Postgres) and other.shown == self.shown

    def size(self, connection: Connection) -> int:
        sizes = (func.pg_total_relation_size(table) for table in Base.metadata.tables)
        return sum(connection.execute(select(*sizes)).one())

    def create(self) -> None:
        """The server's owner creates the database; the first write fills it."""

    def begin(self, connection: Connection, access: Access) -> None:
        run = connection.exec_driver_sql
        if access is Access.READ:
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            return
        shared = "" if access is Access.ALONE else "_shared"
        run(f"SELECT pg_advisory_xact_lock{shared}({_LOCK_SPACE}, 0)")
        if queue := {Access.NAME: 1, Access.INGEST: 2}.get(access):
            run(f"SELECT pg_advisory_xact_lock({_LOCK_SPACE}, {queue})")

    def compact(self, connection: Connection) -> None:
        outside_transaction = connection.execution_options(isolation_level="AUTOCOMMIT")
        outside_transaction.exec_driver_sql(f"VACUUM {', '.join(Base.metadata.tables)}")


def backend_for(location: str) -> Sqlite | Postgres:
    if "://" not in location:
        if location.lower().startswith("postgres") and "@" in location:
            raise UsageError("A PostgreSQL URL looks like postgresql://USER@HOST/DATABASE.")
        return Sqlite(location)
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
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return Sqlite(str(url.database))
    raise UsageError("The database must be a file's path, sqlite:///PATH or a postgresql:// URL.")
