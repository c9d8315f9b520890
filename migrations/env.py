"""Runs migrations in the caller's transaction or, for the alembic command, in its own."""

import os

from alembic import context
from sqlalchemy import Connection

from whosehand.store.database import Database
from whosehand.store.models import Base


def migrate(connection: Connection) -> None:
    context.configure(connection, target_metadata=Base.metadata, render_as_batch=True)
    context.run_migrations()


if (given := context.config.attributes.get("connection")) is not None:
    migrate(given)
else:
    with Database(os.environ.get("WHOSEHAND_DB") or "whosehand.db").migrating() as own:
        migrate(own)
