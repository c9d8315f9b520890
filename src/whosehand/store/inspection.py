"""The database as a whole: its sizes and its soundness."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from sqlalchemy import (
    JSON,
    ColumnElement,
    LargeBinary,
    String,
    Text,
    cast,
    func,
    select,
)

from whosehand.features.digests import fingerprint, text_digest
from whosehand.results import TableSize
from whosehand.store.database import Transaction
from whosehand.store.documents import measures
from whosehand.store.models import (
    Base,
    Chunk,
    Document,
    FeatureCounts,
    ImpostorMember,
    ImpostorSet,
)
from whosehand.store.statements import columns_in, stream, tables_in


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
    for table in tables_in(transaction):
        stored = columns_in(transaction, table).values()
        rows, *columns = transaction.execute(select(func.count(), *map(size, stored))).one()
        sizes.append(TableSize(table.name, rows, sum(int(each or 0) for each in columns)))
    return sorted(sizes, key=lambda each: (-each.bytes, each.table))


def faults(transaction: Transaction, upgraded: bool = True) -> Iterator[str]:
    """Whatever is wrong with the file, the references, or the hashes of texts and pools.

    Until a database is `upgraded`, its wordings and word counts follow older rules.
    """
    if transaction.dialect.name == "sqlite":
        verdicts = transaction.exec_driver_sql("PRAGMA integrity_check").scalars()
        yield from (verdict for verdict in verdicts if verdict != "ok")
    for table in tables_in(transaction):
        for key in table.foreign_keys:
            target = select(key.column).where(key.column == key.parent).exists()
            dangling = select(func.count()).where(key.parent.is_not(None), ~target)
            if number := transaction.scalar(dangling):
                yield f"{number} rows of {table.name} refer to missing {key.column.table.name}"
    owned = [select(m).where(m.digest == FeatureCounts.digest).exists() for m in (Document, Chunk)]
    orphans = select(func.count(FeatureCounts.digest)).where(~owned[0], ~owned[1])
    if number := transaction.scalar(orphans):
        yield f"{number} rows of feature_counts belong to no text"
    for row in stream(transaction, Base.metadata.tables["documents"]):
        if row["digest"] != text_digest(row["text"]):
            yield f"document {row['digest']} does not match its hash"
        elif upgraded and not measures(row["text"]).items() <= row.items():
            yield f"document {row['digest']} does not match its wording or its length"
    members = (
        select(ImpostorSet.fingerprint, ImpostorMember.document, ImpostorMember.authors)
        .outerjoin_from(ImpostorSet, ImpostorMember)
        .order_by(ImpostorSet.fingerprint, ImpostorMember.position)
    )
    for name, rows in groupby(transaction.execute(members), lambda row: row[0]):
        if fingerprint(*list(zip(*rows, strict=True))[1:]) != name:
            yield f"pool {name} does not match its fingerprint"


def cached_blobs(transaction: Transaction) -> Iterator[tuple[str, bytes]]:
    for row in stream(transaction, Base.metadata.tables["feature_counts"]):
        yield row["digest"], row["data"]
