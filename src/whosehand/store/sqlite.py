"""SQLite, in a file or in memory."""

import logging
import os
import sqlite3
from contextlib import suppress
from itertools import count
from pathlib import PurePath
from threading import RLock
from urllib.parse import quote

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import OperationalError

from whosehand.errors import WhosehandError
from whosehand.output import expanded
from whosehand.progress import stop_if_cancelled
from whosehand.store.engines import Access, Backend

MEMORY = ":memory:"

_log = logging.getLogger(__name__)


class Sqlite(Backend):
    """What a database in a file and one in memory have in common."""

    name = "SQLite"

    def __init__(self, shown: str, address: str) -> None:
        self.shown, self._address = shown, address
        self.engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=NullPool, hide_parameters=True
        )

    def size(self, connection: Connection) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(connection.exec_driver_sql(query).scalar_one())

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
            stop_if_cancelled()
            if attempt == 10:
                _log.warning("Waiting for another process that is using %s.", self.shown)

    def compact(self, connection: Connection) -> None:
        """Rewrite the file, so that no trace of deleted rows stays in it."""
        self._patiently(connection, "VACUUM")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._address, uri=True, timeout=0.5, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")
        return connection


class SqliteFile(Sqlite):
    """A file in SQLite's rollback-journal mode.

    The write-ahead log is not used: before SQLite 3.51.3 concurrent writers can corrupt it,
    and it cannot be read safely from a read-only folder.
    """

    def __init__(self, path: str) -> None:
        self.path = expanded(path).absolute()
        super().__init__(path, file_address(self.path))

    def exists(self) -> bool:
        try:
            return self.path.exists()
        except OSError as error:
            raise WhosehandError(f"Cannot open {self.shown}: {error.strerror}.") from error

    def is_same(self, other: Backend) -> bool:
        if isinstance(other, SqliteFile) and self.exists() and other.exists():
            return self.path.samefile(other.path)
        return False

    def create(self) -> None:
        """For its owner alone, even if an empty file is there already."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)
            if self.path.is_file() and not self.path.stat().st_size:
                with suppress(PermissionError):  # another user's file, or a disk without modes
                    self.path.chmod(0o600)
        except OSError as error:
            raise WhosehandError(f"Cannot create {self.shown}: {error.strerror}.") from error


class SqliteMemory(Sqlite):
    """A database that lasts until it is closed, and never touches the disk."""

    def __init__(self) -> None:
        super().__init__(MEMORY, f"file:{os.urandom(16).hex()}?mode=memory&cache=shared")
        self.turn = RLock()  # connections that share a cache fail rather than wait for each other
        self._keeper: sqlite3.Connection | None = None

    def exists(self) -> bool:
        return self._keeper is not None

    def create(self) -> None:
        with self.turn:
            self._keeper = self._keeper or self._connect()

    def close(self) -> None:
        if self._keeper:
            self._keeper.close()
        self._keeper = None

    def _connect(self) -> sqlite3.Connection:
        connection = super()._connect()
        connection.execute("PRAGMA temp_store = MEMORY")
        return connection


def file_address(path: PurePath) -> str:
    """A URI that never creates the file, and still opens one that is write-protected.

    Even slashes are escaped, or SQLite would take the server in a UNC path for a host.
    """
    return f"file:{quote(os.fsencode(path), safe='')}?mode=rw"
