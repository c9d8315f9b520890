"""What every part of the workspace stands on: the database, its cached counts, and progress."""

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import Self

import numpy as np

from whosehand import __version__
from whosehand.errors import UsageError
from whosehand.features.library import Library, Recipe
from whosehand.progress import Progress
from whosehand.store import documents
from whosehand.store.database import Database
from whosehand.store.engines import Access

DEFAULT_DATABASE = "whosehand.db"
_LONGEST_NAME = 200


class Base:
    def __init__(
        self, location: str | os.PathLike[str] | None = None, *, progress: Progress | None = None
    ) -> None:
        self.location_given = bool(location)
        chosen = location or os.environ.get("WHOSEHAND_DB") or DEFAULT_DATABASE
        self.database = Database(os.fspath(chosen))
        self.progress: Progress = progress or (lambda task, done, total: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def _texts(self, digests: Collection[str]) -> dict[str, str]:
        with self.database.reading() as transaction:
            return documents.texts_of(transaction, digests)

    def _library(self, digests: Collection[str]) -> Library:
        """These stored texts, with the store's counts behind them."""
        return Library(self._texts(digests), self._shelf)

    def _shelf(self, recipe: Recipe, digests: Sequence[str]) -> Mapping[str, bytes]:
        with self.database.reading() as transaction:
            return documents.cached(transaction, recipe, digests)

    def _keep(self, library: Library) -> set[str]:
        """Store what a library of stored texts has newly counted. Gives those texts' digests."""
        harvest = library.harvest()
        if harvest.blobs:
            with self.database.writing(Access.CACHE) as transaction:
                documents.add_harvest(transaction, harvest)
        return harvest.documents


def check_name(name: str) -> str:
    if not name.strip() or len(name) > _LONGEST_NAME or not name.isprintable():
        raise UsageError(f"A name needs 1 to {_LONGEST_NAME} printable characters.")
    return name


def versions() -> dict[str, str]:
    """The software that a result was made with."""
    return {"whosehand": __version__, "python": sys.version.split()[0], "numpy": np.__version__}
