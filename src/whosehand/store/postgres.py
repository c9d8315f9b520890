"""PostgreSQL, where writers queue by advisory locks."""

from sqlalchemy import URL, Connection, create_engine, func, inspect, select
from sqlalchemy.exc import OperationalError

from whosehand.errors import WhosehandError
from whosehand.progress import stop_if_cancelled
from whosehand.store.engines import Access, Backend
from whosehand.store.models import Base

_LOCK_SPACE = 0x77686F73  # sets this program's advisory locks apart from any other's
_LOCK_NOT_AVAILABLE = "55P03"


class Postgres(Backend):
    name = "PostgreSQL"
    is_server = True

    def __init__(self, url: URL) -> None:
        self.shown = url.difference_update_query(["password", "sslpassword"]).render_as_string()
        try:
            self.engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                hide_parameters=True,
                pool_pre_ping=True,
                connect_args={"client_encoding": "utf8", "connect_timeout": 10},
            )
        except ImportError:
            raise WhosehandError("PostgreSQL needs whosehand's postgres extra.") from None

    def exists(self) -> bool:
        return True

    def size(self, connection: Connection) -> int:
        # An older database that is read as it is lacks some tables.
        present = Base.metadata.tables.keys() & inspect(connection).get_table_names()
        sizes = (func.pg_total_relation_size(table) for table in present)
        return sum(connection.execute(select(*sizes)).one())

    def create(self) -> None:
        """The server's owner creates the database; the first write fills it."""

    def begin(self, connection: Connection, access: Access) -> None:
        if access is Access.READ:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            return
        shared = "" if access is Access.ALONE else "_shared"
        _lock(connection, f"pg_advisory_xact_lock{shared}({_LOCK_SPACE}, 0)")
        if queue := {Access.NAME: 1, Access.INGEST: 2}.get(access):
            _lock(connection, f"pg_advisory_xact_lock({_LOCK_SPACE}, {queue})")

    def compact(self, connection: Connection) -> None:
        outside_transaction = connection.execution_options(isolation_level="AUTOCOMMIT")
        outside_transaction.exec_driver_sql(f"VACUUM (ANALYZE) {', '.join(Base.metadata.tables)}")


def _lock(connection: Connection, call: str) -> None:
    """Wait in short spells, between which the work can be cancelled."""
    run = connection.exec_driver_sql
    while True:
        try:
            with connection.begin_nested():
                run(
                    f"SET LOCAL lock_timeout = 500; SELECT {call}; SET LOCAL lock_timeout = DEFAULT"
                )
            return
        except OperationalError as error:
            if getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
                raise
        stop_if_cancelled()
