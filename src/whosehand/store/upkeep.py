"""The database as a whole: its sizes, its soundness, and copies of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    LargeBinary,
    String,
    Table,
    Text,
    cast,
    func,
    insert,
    select,
)

from whosehand.errors import WhosehandError
from whosehand.features.digests import fingerprint, text_digest
from whosehand.features.folding import wording_digest
from whosehand.store.database import Transaction
from whosehand.store.models import (
    Base,
    Chunk,
    Document,
    FeatureCounts,
    ImpostorMember,
    ImpostorSet,
)

_ROWS_AT_ONCE = 200


@dataclass(frozen=True)
class TableSize:
    """`bytes` is the content's own size, without indexes and the engine's overhead."""

    table: str
    rows: int
    bytes: int


def table_sizes(transaction: Transaction) -> list[TableSize]:
    def size(column: ColumnElement[Any]) -> ColumnElement[Any]:
        if not isinstance(column.type, String | LargeBinary | JSON):
            return func.count(column) * 8
        if transaction.dialect.name == "sqlite":
            whole = column if isinstance(column.type, LargeBinary) else cast(column, LargeBinary)
            return func.sum(func.length(whole))
        whole = cast(column, Text) if isinstance(column.type, JSON) else column
        return func.sum(func.octet_length(whole))

    sizes = []
    for table in Base.metadata.sorted_tables:
        rows, *columns = transaction.execute(select(func.count(), *map(size, table.columns))).one()
        sizes.append(TableSize(table.name, rows, sum(int(each or 0) for each in columns)))
    return sorted(sizes, key=lambda each: (-each.bytes, each.table))


def faults(transaction: Transaction) -> Iterator[str]:
    """Whatever is wrong with the file, the references, or the hashes of texts and pools."""
    if transaction.dialect.name == "sqlite":
        verdicts = transaction.exec_driver_sql("PRAGMA integrity_check").scalars()
        yield from (verdict for verdict in verdicts if verdict != "ok")
    for table in Base.metadata.sorted_tables:
        for key in table.foreign_keys:
            target = select(key.column).where(key.column == key.parent).exists()
            dangling = select(func.count()).where(key.parent.is_not(None), ~target)
            if number := transaction.scalar(dangling):
                yield f"{number} rows of {table.name} refer to missing {key.column.table.name}"
    owned = [select(m).where(m.digest == FeatureCounts.digest).exists() for m in (Document, Chunk)]
    orphans = select(func.count(FeatureCounts.digest)).where(~owned[0], ~owned[1])
    if number := transaction.scalar(orphans):
        yield f"{number} rows of feature_counts belong to no text"
    for row in _stream(transaction, Base.metadata.tables["documents"]):
        text = row["text"]
        if (row["digest"], row["wording"]) != (text_digest(text), wording_digest(text)):
            yield f"document {row['digest']} does not match its hash"
    members = (
        select(ImpostorSet.fingerprint, ImpostorMember.document, ImpostorMember.authors)
        .outerjoin_from(ImpostorSet, ImpostorMember)
        .order_by(ImpostorSet.fingerprint, ImpostorMember.position)
    )
    for name, rows in groupby(transaction.execute(members), lambda row: row[0]):
        if fingerprint(*list(zip(*rows, strict=True))[1:]) != name:
            yield f"pool {name} does not match its fingerprint"


def cached_blobs(transaction: Transaction) -> Iterator[tuple[str, bytes]]:
    for row in _stream(transaction, Base.metadata.tables["feature_counts"]):
        yield row["digest"], row["data"]


def copy(source: Transaction, target: Transaction) -> Iterator[str]:
    """Copy every row into an empty database, naming each table as it is begun."""
    tables = Base.metadata.sorted_tables
    if any(target.execute(select(table).limit(1)).first() for table in tables):
        raise WhosehandError("The target database is not empty. Copy into a new one.")
    for table in tables:
        yield table.name
        rows = source.execute(select(table), execution_options={"yield_per": _ROWS_AT_ONCE})
        for part in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in part])
        if "id" in table.columns and target.dialect.name == "postgresql":
            # The ids came with the rows, so the server's counters have not moved.
            counter = func.pg_get_serial_sequence(table.name, "id")
            target.execute(select(func.setval(counter, func.coalesce(func.max(table.c.id), 1))))


def _stream(transaction: Transaction, table: Table) -> Iterator[Any]:
    rows = transaction.execute(select(table), execution_options={"yield_per": _ROWS_AT_ONCE})
    return iter(rows.mappings())
