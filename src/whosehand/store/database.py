"""One database: its transactions, its schema's revision, and its failures in plain words."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DBAPIError

from whosehand.errors import Advice, NoDatabaseError, WhosehandError
from whosehand.progress import bind_to_finish
from whosehand.store.engines import Access
from whosehand.store.locations import backend_for

Transaction = Connection

# Oldest first. Listed here so that opening a current database does not import Alembic.
REVISIONS = ("0001", "0002", "0003", "0004")

_log = logging.getLogger(__name__)

_READ_ONLY = {
    "readonly": "This command writes, so it needs a writable file and folder.",
    "read-only": "This command writes, so it needs a role that may write.",
    "permission denied": "This command needs a role with that right; ask the database's owner.",
    "must be owner": "The owner of its tables must first run `upgrade()`.",
}
_REMEDIES = {
    **_READ_ONLY,
    "not a database": "Check the path, or choose another with `location`.",
    "unable to open": "Check the path and its permissions.",
    "disk is full": "Nothing is lost: free some space and repeat the command.",
    "No space left": "Nothing is lost: free some space and repeat the command.",
    "disk I/O error": "Nothing is lost: check that the disk has room and repeat the command.",
    **dict.fromkeys(("by a view", "view column"), "Drop your own views of it for the upgrade."),
    "deadlock": "Nothing is lost: repeat the command.",
    "malformed": "Restore the file from a backup.",
    "connection": "Check the URL and that the server is up, then repeat the command.",
}
_ON_PAGE = {
    _REMEDIES["must be owner"]: "The owner of its tables must first upgrade it.",
    _REMEDIES["not a database"]: "Start whosehand again with another database.",
}
_ERASED_MEANWHILE = (
    "Something that this work needs was erased while it ran, so its result was not stored. Store "
    "that again, and repeat the work."
)


class ReadOnlyError(WhosehandError):
    """This user may read the database, but not change it."""


class Database:
    def __init__(self, location: str) -> None:
        self.backend = backend_for(location)
        self.shown = self.backend.shown
        self._readable = self._current = False

    def reading(self, upgrade: bool = True) -> AbstractContextManager[Transaction]:
        """An older database is upgraded first or, where that cannot be done, read as it is."""
        if not self._readable and self._is_outdated() and upgrade:
            try:
                self._upgrade_unasked()
            except WhosehandError as error:
                # What reads a newer column first asks whether it is there.
                _log.warning(
                    "%s is from an older release and cannot be upgraded (%s), so it is read as it "
                    "is. Its owner should run `upgrade()`.",
                    self.shown,
                    _cause(error.__cause__ or error),
                )
        self._readable |= upgrade
        return self._transaction(Access.READ)

    def writing(self, access: Access, create: bool = False) -> AbstractContextManager[Transaction]:
        """All or nothing. Open no other transaction on this database while it lasts."""
        if not self._current and ((create and not self.revision()) or self._is_outdated()):
            self._upgrade_unasked()
        return self._transaction(access)

    def revision(self) -> str | None:
        """The schema's revision, or None where nothing has been stored."""
        if not self.backend.exists():
            return None
        with self._transaction(Access.READ) as transaction:
            return self.revision_in(transaction)

    def revision_in(self, transaction: Transaction) -> str | None:
        tables = inspect(transaction).get_table_names()
        if "alembic_version" not in tables and (self.backend.is_server or not tables):
            return None
        # Other programs use Alembic too, and may number their revisions as we do.
        if not {"alembic_version", "documents", "corpora"} <= set(tables):
            raise WhosehandError(f"{self.shown} is another program's database. Choose another.")
        revision = transaction.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision not in REVISIONS:
            raise WhosehandError(
                f"{self.shown} is from a newer release of whosehand (schema {revision}). "
                "Upgrade whosehand to open it."
            )
        return str(revision)

    def upgrade(self) -> str | None:
        """Create the schema or bring it up to date. Gives the revision it had."""
        with self.upgrading() as (_, before):
            pass
        self._readable = self._current = True
        return before

    @contextmanager
    def upgrading(self) -> Iterator[tuple[Transaction, str | None]]:
        """A transaction that has begun with the upgrade, and the revision that it found."""
        with self.migrating() as transaction:
            before = self.revision_in(transaction)
            if before != REVISIONS[-1]:
                _migrate(transaction)
            yield transaction, before

    def migrating(self) -> AbstractContextManager[Transaction]:
        self.backend.create()
        return self._transaction(Access.ALONE, migrating=True)

    def compact(self) -> None:
        """Give back the space of deleted rows. They are gone already, so a failure only warns."""
        try:
            with self._connection() as connection:
                self.backend.compact(connection)
        except WhosehandError as error:
            _log.warning(
                Advice(
                    f"That is done, but {self.shown} could not be compacted afterwards "
                    f"({_cause(error.__cause__)}), so fragments of what was erased may remain in "
                    "it.",
                    "Run `prune()` when the disk has room for two more copies of it.",
                    "The next erasure clears them, if the disk has room for two more copies of it.",
                )
            )

    def close(self) -> None:
        self.backend.close()
        self._readable = self._current = False

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        """A connection with no transaction begun, whose failures become plain messages."""
        try:
            with self.backend.turn, self.backend.engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            cause = _cause(error)
            if "foreign key constraint" in cause.lower():
                raise WhosehandError(_ERASED_MEANWHILE) from error
            remedy = next((text for sign, text in _REMEDIES.items() if sign in cause), "")
            kind = ReadOnlyError if remedy in _READ_ONLY.values() else WhosehandError
            on_page = _ON_PAGE.get(remedy, remedy)
            raise kind(Advice(f"Database {self.shown}: {cause}.", remedy, on_page)) from error

    @contextmanager
    def _transaction(self, access: Access, migrating: bool = False) -> Iterator[Transaction]:
        rebuilds_tables = migrating and not self.backend.is_server
        with self._connection() as connection, connection.begin():
            if rebuilds_tables:
                # With foreign keys on, rebuilding a table silently deletes the rows that depend on
                # it.
                connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            self.backend.begin(connection, access)
            yield connection
            if access not in (Access.READ, Access.CACHE) and not migrating:
                bind_to_finish()
            if rebuilds_tables and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise WhosehandError(f"{self.shown} has broken references; it is unchanged.")

    def _is_outdated(self) -> bool:
        if (revision := self.revision()) is None:
            raise NoDatabaseError(
                Advice(
                    f"Nothing is stored in {self.shown} yet.",
                    "Ingest something first, or name another database with `location`.",
                    "",
                )
            )
        self._current = revision == REVISIONS[-1]
        return not self._current

    def _upgrade_unasked(self) -> None:
        if self.upgrade() in REVISIONS[:-1]:
            _log.warning("Upgraded %s for this release. Older releases cannot open it.", self.shown)


def migrations_folder() -> Path:
    """In a wheel the migrations lie beside this file; in a checkout, at its top."""
    packaged = Path(__file__).with_name("migrations")
    return packaged if packaged.is_dir() else Path(__file__).parents[3] / "migrations"


def _cause(error: BaseException | None) -> str:
    """The first failure: after a full disk, Alembic's tidying up fails too, and would hide it."""
    earlier = error
    while earlier := earlier and earlier.__context__:
        if isinstance(earlier, DBAPIError):
            error = earlier
    return str(getattr(error, "orig", error)).strip().splitlines()[0].rstrip(".")


def _migrate(transaction: Transaction) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": transaction})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    command.upgrade(config, "head")
