"""Copying a database into an empty one, which appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import func, insert, select

from whosehand.errors import UsageError, WhosehandError
from whosehand.output import draft_of, explained
from whosehand.progress import Progress
from whosehand.store.database import REVISIONS, Database, Transaction
from whosehand.store.documents import measures
from whosehand.store.sqlite import SqliteFile, SqliteMemory
from whosehand.store.statements import stream, tables_in


def copy(source: Database, target: Database, progress: Progress) -> None:
    """The source stays exactly as it is, even if it is from an older release."""
    if isinstance(target.backend, SqliteMemory):
        raise UsageError("A copy in memory would be gone at once. Name a file or a server.")
    if target.backend.is_same(source.backend):
        raise UsageError("The source and the target are the same database.")
    with source.reading(upgrade=False) as origin, _filling(target) as transaction:
        outdated = source.revision_in(origin) != REVISIONS[-1]
        for done, table in enumerate(tables := tables_in(origin)):
            progress("Copying tables", done, len(tables))
            for part in stream(origin, table).partitions():
                rows = [dict(row) for row in part]
                if outdated and table.name == "documents":
                    rows = [row | measures(row["text"]) for row in rows]
                transaction.execute(insert(table), rows)
            if "id" in table.columns and target.backend.is_server:
                # The ids came with the rows, so the server's counter has not moved.
                counter = func.pg_get_serial_sequence(table.name, "id")
                last = func.greatest(func.max(table.c.id), func.nextval(counter))
                transaction.execute(select(func.setval(counter, last)))


@contextmanager
def _filling(target: Database) -> Iterator[Transaction]:
    """A server gets its schema and its rows in one transaction. A file is made beside its place."""
    _require_unused(target)
    if not isinstance(target.backend, SqliteFile):
        with target.upgrading() as (transaction, _):
            _require_empty(transaction)
            yield transaction
        return
    path = Path(os.path.realpath(target.backend.path))
    if path.exists() and not path.is_file():
        raise UsageError(f"{target.shown} is not a file. Choose another target.")
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(path, private=True) as draft, closing(Database(str(draft))) as database:
            database.shown = target.shown
            with database.upgrading() as (transaction, _):
                yield transaction
            _require_unused(target)
            # SQLite would play the journal of an earlier file of this name into the new one.
            Path(f"{path}-journal").unlink(missing_ok=True)


def _require_unused(target: Database) -> None:
    if target.revision():
        with target.reading(upgrade=False) as transaction:
            _require_empty(transaction)


def _require_empty(transaction: Transaction) -> None:
    firsts = (select(*table.primary_key).limit(1) for table in tables_in(transaction))
    if any(transaction.execute(query).first() for query in firsts):
        raise WhosehandError("The target database is not empty. Copy into a new one.")
