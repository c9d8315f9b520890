"""Statements that the queries have in common."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from importlib import import_module
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Column, MappingResult, Select, Table, insert, inspect, select
from sqlalchemy.orm import InstrumentedAttribute

from whosehand.store.database import Transaction
from whosehand.store.models import Base

T = TypeVar("T")

_MOST_PARAMETERS = 5000  # SQLite takes 32,766 in a statement and PostgreSQL 65,535


def slices(items: Iterable[T], size: int = _MOST_PARAMETERS) -> Iterator[list[T]]:
    remaining = iter(items)
    while part := list(islice(remaining, size)):
        yield part


def where_in(
    transaction: Transaction,
    query: Select[*tuple[Any, ...]],
    column: InstrumentedAttribute[Any],
    values: Iterable[object],
) -> Iterator[Any]:
    """The query's rows whose column has one of any number of values."""
    for part in slices(values):
        yield from transaction.execute(query.where(column.in_(part)))


def tables_in(transaction: Transaction) -> list[Table]:
    """Each after those that it refers to. An older database that is read as it is lacks some."""
    present = inspect(transaction).get_table_names()
    return [table for table in Base.metadata.sorted_tables if table.name in present]


def has_table(transaction: Transaction, model: type[Base]) -> bool:
    return inspect(transaction).has_table(model.__tablename__)


def columns_in(transaction: Transaction, table: Table) -> dict[str, Column[Any]]:
    """The table's columns by name. An older database that is read as it is lacks some."""
    present = {column["name"] for column in inspect(transaction).get_columns(table.name)}
    return {column.name: column for column in table.columns if column.name in present}


def stream(transaction: Transaction, table: Table) -> MappingResult:
    """Every row, a few at a time."""
    query = select(*columns_in(transaction, table).values())
    return transaction.execute(query, execution_options={"yield_per": 200}).mappings()


def add(transaction: Transaction, model: type[Base], rows: Sequence[Mapping[str, Any]]) -> None:
    if rows:
        transaction.execute(insert(model.metadata.tables[model.__tablename__]), rows)


def add_new(transaction: Transaction, model: type[Base], rows: Iterable[Mapping[str, Any]]) -> None:
    """Insert the rows whose primary keys are not there yet."""
    table = model.metadata.tables[model.__tablename__]
    key = [column.name for column in table.primary_key]
    # Writers that go in one order cannot deadlock.
    if ordered := sorted(rows, key=lambda row: [row[name] for name in key]):
        dialect = import_module(f"sqlalchemy.dialects.{transaction.dialect.name}")
        transaction.execute(dialect.insert(table).on_conflict_do_nothing(), ordered)


def now() -> datetime:
    """UTC without a zone, which SQLite would drop."""
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)
