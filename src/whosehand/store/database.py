"""One database: its transactions, its schema's revision, and its failures in plain words."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError

from whosehand.errors import NoDatabaseError, WhosehandError
from whosehand.store.engines import Access, backend_for

Transaction = Connection

# Oldest first. Listed here so that opening a current database does not import Alembic.
REVISIONS = ("0001",)

_REMEDIES = {
    "not a database": "Check the path, or choose another with --db.",
    "unable to open": "Check the path and its permissions.",
    "disk is full": "Nothing is lost: free some space and repeat the command.",
    "No space left": "Nothing is lost: free some space and repeat the command.",
    "disk I/O error": "Nothing is lost: check that the disk has room and repeat the command.",
    "readonly": "This command writes, so it needs a writable file and folder.",
    "read-only": "This command writes, so it needs a role that may write.",
    "permission denied": "This command needs a role with that right; ask the database's owner.",
    "malformed": "Restore the file from a backup.",
    "connection": "Check the URL and that the server is up, then repeat the command.",
}


class Database:
    def __init__(self, location: str) -> None:
        self.backend = backend_for(location)
        self.shown = self.backend.shown
        self._current = False

    def reading(self) -> AbstractContextManager[Transaction]:
        self._require_schema(create=False)
        return self._transaction(Access.READ)

    def writing(self, access: Access, create: bool = False) -> AbstractContextManager[Transaction]:
        """All or nothing. Open no other transaction on this database while it lasts."""
        self._require_schema(create)
        return self._transaction(access)

    def revision(self) -> str | None:
        """The schema's revision, or None where nothing has been stored."""
        if not self.backend.exists():
            return None
        with self._transaction(Access.READ) as transaction:
            return self._revision(transaction)

    def upgrade(self) -> str | None:
        """Create the schema or bring it up to date. Gives the revision it had."""
        with self.migrating() as transaction:
            before = self._revision(transaction)
            if before != REVISIONS[-1]:
                _migrate(transaction)
        return before

    def migrating(self) -> AbstractContextManager[Transaction]:
        self.backend.create()
        return self._transaction(Access.ALONE, migrating=True)

    def compact(self) -> None:
        """Give back the space of deleted rows."""
        with self._connection() as connection:
            self.backend.compact(connection)

    def close(self) -> None:
        self.backend.engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        """A connection with no transaction begun, whose failures become plain messages."""
        try:
            with self.backend.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).strip().splitlines()[0].rstrip(".")
            remedy = next((text for sign, text in _REMEDIES.items() if sign in cause), "")
            raise WhosehandError(f"Database {self.shown}: {cause}. {remedy}".strip()) from error

    @contextmanager
    def _transaction(self, access: Access, migrating: bool = False) -> Iterator[Transaction]:
        rebuilds_tables = migrating and not self.backend.is_server
        with self._connection() as connection, connection.begin():
            if rebuilds_tables:
                # With them on, rebuilding a table silently deletes the rows that depend on it.
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            self.backend.begin(connection, access)
            yield connection
            if rebuilds_tables and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise WhosehandError(f"{self.shown} has broken references; it is unchanged.")

    def _require_schema(self, create: bool) -> None:
        if self._current:
            return
        revision = self.revision()
        if revision is None and not create:
            raise NoDatabaseError(
                f"Nothing is stored in {self.shown} yet. Ingest something first, "
                "or name another database with --db."
            )
        if revision is None:
            self.upgrade()
        elif revision != REVISIONS[-1]:
            raise WhosehandError(
                f"{self.shown} is from an older release. Back it up and run 'whosehand db upgrade'."
            )
        self._current = True

    def _revision(self, transaction: Transaction) -> str | None:
        tables = inspect(transaction).get_table_names()
        if "alembic_version" not in tables:
            if tables and not self.backend.is_server:
                raise WhosehandError(f"{self.shown} is another program's database. Choose another.")
            return None
        revision = transaction.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision not in REVISIONS:
            raise WhosehandError(
                f"{self.shown} is from a newer release of whosehand, or from another program "
                f"(schema {revision}). Upgrade whosehand to open it."
            )
        return str(revision)


def migrations_folder() -> Path:
    """In a wheel the migrations lie beside this file; in a checkout, at its top."""
    packaged = Path(__file__).with_name("migrations")
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "migrations"


def _migrate(transaction: Transaction) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": transaction})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    command.upgrade(config, "head")
