"""What every call of the workspace is given: the database, its cached counts, and progress."""

import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from whosehand import __version__
from whosehand.errors import Advice, UsageError
from whosehand.progress import Progress

if TYPE_CHECKING:
    from whosehand.features.count_cache import CountCache, NewCounts, Recipe, Summary
    from whosehand.features.counts import Counts
    from whosehand.features.sets import FeatureSet
    from whosehand.store.database import Database

DEFAULT_DATABASE = "whosehand.db"
READERS = (
    "The server's administrators can read it, and so can every role that may read that database's "
    "tables or its backups."
)
TEXTS_AT_ONCE = 500
_LONGEST_NAME = 200
_LARGEST_NUMBER = 2**32 - 1


@dataclass
class Context:
    """`location` is empty unless the caller named the database, rather than the environment.

    The store is imported on first use, so that a look at some files does not wait for it.
    """

    location: str
    progress: Progress

    @cached_property
    def database(self) -> "Database":
        from whosehand.store.database import Database

        return Database(self.location or os.environ.get("WHOSEHAND_DB") or DEFAULT_DATABASE)

    def reporting_to(self, progress: Progress) -> "Context":
        """On the same open database."""
        twin = Context(self.location, progress)
        twin.database = self.database
        return twin

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()

    @property
    def only_lends(self) -> bool:
        """Whether the database is a server that only the environment names, and keeps no case."""
        return not self.location and self.database.backend.is_server

    def texts(self, digests: Collection[str]) -> dict[str, str]:
        from whosehand.store import documents

        with self.database.reading() as transaction:
            return documents.texts_of(transaction, digests)

    def library(self, digests: Collection[str]) -> "CountCache":
        """These stored texts, with the store's counts behind them."""
        from whosehand.features.count_cache import CountCache

        return CountCache(self.texts(digests), self.cached)

    def counts(self, features: "FeatureSet", digests: Sequence[str]) -> Iterator[list["Counts"]]:
        """Of stored texts, in batches, so that a large corpus is never in memory as a whole."""
        for start in range(0, len(digests), TEXTS_AT_ONCE):
            batch = digests[start : start + TEXTS_AT_ONCE]
            library = self.library(batch)
            counts = library.counts(features, batch)
            self.keep(library)
            yield counts

    def cached(self, recipe: "Recipe | Summary", digests: Sequence[str]) -> Mapping[str, bytes]:
        from whosehand.store import documents

        with self.database.reading() as transaction:
            return documents.cached(transaction, recipe, digests)

    def keep(self, library: "CountCache") -> set[str]:
        """Store what a count cache of stored texts has newly counted. Gives their digests."""
        return self.keep_counts(library.take_new())

    def keep_counts(self, new_counts: "NewCounts") -> set[str]:
        from whosehand.store import documents
        from whosehand.store.database import ReadOnlyError
        from whosehand.store.engines import Access

        if new_counts.blobs:
            # Reading must work for those who may only read.
            with suppress(ReadOnlyError), self.database.writing(Access.CACHE) as transaction:
                documents.add_new_counts(transaction, new_counts)
        return new_counts.documents


@dataclass(frozen=True)
class Place:
    """Where things are stored. `readers` says who can read them, if the database is a server."""

    database: str
    cases: str
    readers: str | None


def place(context: Context) -> Place:
    """Where corpora and cases would be stored, and who could read them. Nothing is opened."""
    shown, readers = context.database.shown, READERS if context.database.backend.is_server else None
    return Place(shown, DEFAULT_DATABASE if context.only_lends else shown, readers)


def check_name(name: str) -> str:
    if not name.strip() or len(name) > _LONGEST_NAME or not name.isprintable():
        raise UsageError(f"A name needs 1 to {_LONGEST_NAME} printable characters.")
    return name


def check_numbers(options: Mapping[str, object]) -> None:
    """No count or seed needs more, and within this bound none overflows NumPy or a database."""
    for name, value in options.items():
        if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
            raise UsageError(
                Advice(
                    "",
                    f"`{name}` is out of range. No number may pass {_LARGEST_NUMBER:,}.",
                    f"No number may pass {_LARGEST_NUMBER:,}.",
                )
            )


def versions() -> dict[str, str]:
    """The software that a result was made with."""
    import numpy as np

    return {"whosehand": __version__, "python": sys.version.split()[0], "numpy": np.__version__}
