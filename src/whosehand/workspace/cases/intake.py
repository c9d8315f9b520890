"""Takes in a case's documents, from files or from stored corpora."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from whosehand.errors import NoDatabaseError, UsageError, WhosehandError, first_few, nearest
from whosehand.features.digests import text_digest
from whosehand.readers.files import describe, is_address
from whosehand.readers.records import Document
from whosehand.readers.texts import read_texts
from whosehand.store import corpora, documents, erasing
from whosehand.store.database import Database
from whosehand.studies.cases.records import Exhibit, Role

CANDIDATE = "the candidate"
_CHECK = "Check the path."


class Intake:
    """`database` is only ever read."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.exhibits: list[Exhibit] = []
        self.texts: dict[str, str] = {}

    def questioned(self, sources: Sequence[str]) -> None:
        self.exhibits += self._read("questioned", read_texts(_local(sources), "none"))

    def one_questioned(self, source: str) -> None:
        self.questioned([source])
        if len(self.exhibits) > 1:
            raise UsageError(
                f"{source} holds {len(self.exhibits)} texts, and verify takes one questioned text. "
                "Name one file, or use attribute."
            )

    def known(self, sources: Sequence[str]) -> None:
        read = self._read("known", read_texts(_local(sources)))
        names = {exhibit.author for exhibit in read}
        name = (len(names) == 1 and names.pop()) or CANDIDATE
        self.exhibits += [replace(exhibit, author=name) for exhibit in read]

    def candidates(self, source: str) -> None:
        read = self._collection("known", source)
        if nameless := [exhibit.path for exhibit in read if not exhibit.author]:
            raise WhosehandError(
                f"No author for {first_few(nameless)}. Give each candidate a subfolder of "
                f"{source}, or name the files Author_Title. For a single candidate, use verify."
            )
        self.exhibits += read

    def reference(self, source: str | os.PathLike[str] | None) -> None:
        if source is not None:
            self.exhibits += self._collection("reference", os.fspath(source))

    def _collection(self, role: Role, source: str) -> list[Exhibit]:
        if is_address(source) or Path(source).exists():
            return self._read(role, read_texts(_local([source])))
        missing = f"There is no folder, file or stored corpus '{source}'."
        try:
            with self._database.reading() as transaction:
                if (corpus := corpora.lookup_corpus(transaction, source)) is None:
                    names = erasing.names_of(transaction, "corpus")
                    raise WhosehandError(f"{missing} {nearest(source, names) if names else _CHECK}")
                stored = corpora.texts_in(transaction, corpus)
                self.texts |= documents.texts_of(transaction, {text.digest for text in stored})
        except NoDatabaseError:
            raise WhosehandError(f"{missing} {_CHECK}") from None
        return [Exhibit(role, t.path, t.author, t.digest, t.original, t.language) for t in stored]

    def _read(self, role: Role, read: Iterable[Document]) -> list[Exhibit]:
        exhibits = []
        for document in read:
            digest, language = text_digest(document.text), document.metadata.get("language")
            self.texts[digest] = document.text
            origin = document.path, document.author, digest, document.original
            exhibits.append(Exhibit(role, *origin, language))
        return exhibits


def _local(sources: Sequence[str]) -> Sequence[str]:
    for address in filter(is_address, sources):
        raise UsageError(
            f"Casework contacts no server, so it does not fetch {describe(address)}. "
            "Download it, or ingest it as a corpus, first."
        )
    return sources
