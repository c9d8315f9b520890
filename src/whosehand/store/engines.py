"""What the store asks of a database engine. sqlite.py and postgres.py answer."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from enum import Enum

from sqlalchemy import Connection, Engine


class Access(Enum):
    """What a transaction does, and so what it must not overlap with."""

    READ = "sees one snapshot"
    CACHE = "adds counts and scores, beside other writers"
    NAME = "stores a run or a case, one at a time"
    INGEST = "changes a corpus, one at a time"
    ALONE = "erases or migrates, with no other writer"


class Backend(ABC):
    """`shown` is its location without a password. `turn` is held while a connection is in use."""

    name: str
    shown: str
    engine: Engine
    is_server = False
    turn: AbstractContextManager[object] = nullcontext()

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def create(self) -> None: ...

    @abstractmethod
    def size(self, connection: Connection) -> int: ...

    @abstractmethod
    def begin(self, connection: Connection, access: Access) -> None: ...

    @abstractmethod
    def compact(self, connection: Connection) -> None: ...

    def is_same(self, other: "Backend") -> bool:
        return other.shown == self.shown

    def close(self) -> None:
        self.engine.dispose()
