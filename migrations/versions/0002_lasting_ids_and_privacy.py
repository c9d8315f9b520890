"""Ids that are never reused, large seeds, no texts in statistics, and fresh word counts."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import sqlalchemy as sa
from alembic import op

from whosehand.output import APPLICATION_ID
from whosehand.store.documents import measures

revision = "0002"
down_revision = "0001"

# Whatever can hold a text, a name, or something counted from a text.
PRIVATE = {
    "calibrations": ["group_name", "fitted_on"],
    "case_documents": ["author", "path"],
    "cases": ["name"],
    "corpora": ["name"],
    "documents": ["text"],
    "feature_counts": ["data"],
    "feature_sets": ["description"],
    "problems": ["name", "group_name", "known_author"],
    "runs": ["name", "corpus", "calibration"],
    "sources": ["group_name", "author", "path"],
}

# Each view on those tables: its name and options, its query, and a query that uses no table.
VIEWS = """
SELECT c.oid::regclass::text
           || coalesce(' WITH (' || array_to_string(c.reloptions, ',') || ')', ''),
       pg_get_viewdef(c.oid),
       (SELECT 'SELECT ' || string_agg(
            'NULL::' || format_type(atttypid, atttypmod) || ' AS ' || quote_ident(attname),
            ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = c.oid)
FROM pg_class c
WHERE c.relkind = 'v' AND c.oid IN (
    SELECT r.ev_class FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid
    WHERE d.classid = 'pg_rewrite'::regclass AND d.refobjid = ANY(CAST(:tables AS regclass[])))
"""


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        stop_reusing_ids()
        op.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
    else:
        with views_emptied():
            op.alter_column("runs", "seed", type_=sa.BigInteger())
            drop_statistics()
    measure_texts_again()


def stop_reusing_ids() -> None:
    # Without this, SQLite refuses to rebuild a table that a view names.
    op.execute("PRAGMA legacy_alter_table = ON")
    for table in ("cases", "corpora", "problems", "runs"):
        lasting = {"sqlite_autoincrement": True}
        with op.batch_alter_table(table, recreate="always", table_kwargs=lasting) as batch:
            if table == "runs":
                batch.alter_column("seed", type_=sa.BigInteger())


def drop_statistics() -> None:
    """Every reader of a table can see samples of its columns in pg_stats, also of deleted rows.

    The only way for a mere owner to discard them is to set the column's type.
    """
    for table, columns in PRIVATE.items():
        for column in columns:
            kind = "bytea" if column == "data" else "text"
            op.execute(f"ALTER TABLE {table} ALTER {column} TYPE {kind}")
            op.execute(f"ALTER TABLE {table} ALTER {column} SET STATISTICS 0")
    op.execute("ALTER TABLE feature_counts ALTER data SET STORAGE EXTERNAL")  # the type reset it


@contextmanager
def views_emptied() -> Iterator[None]:
    """No type can be set while a view uses the column, and a dropped view would lose its grants."""
    connection = op.get_bind()
    run = partial(connection.exec_driver_sql, execution_options={"no_parameters": True})
    views = connection.execute(sa.text(VIEWS), {"tables": list(PRIVATE)}).all()
    for view, _, empty in views:
        run(f"CREATE OR REPLACE VIEW {view} AS {empty}")
    yield
    for view, query, _ in views:
        run(f"CREATE OR REPLACE VIEW {view} AS {query}")


def measure_texts_again() -> None:
    """Folding and the word count have changed. The texts themselves stay as they are."""
    connection = op.get_bind()
    names = ("digest", "wording", "characters", "words", "text")
    documents = sa.table("documents", *map(sa.column, names))
    stored = connection.execute(sa.select(documents), execution_options={"yield_per": 200})
    changed = [
        {"stale": row["digest"], **fresh}
        for row in stored.mappings()
        if not (fresh := measures(row["text"])).items() <= row.items()
    ]
    if changed:
        stale = documents.c.digest == sa.bindparam("stale")
        connection.execute(documents.update().where(stale), changed)
