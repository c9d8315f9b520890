"""Takes in a case's documents, role by role."""

import os
from functools import cached_property
from hashlib import file_digest
from itertools import takewhile
from pathlib import Path

from whosehand.corpus.omissions import BEYOND_SAMPLE
from whosehand.features.digests import text_digest
from whosehand.readers.files import File, explained
from whosehand.readers.layout import Authors
from whosehand.readers.locations import describe
from whosehand.readers.uploads import Upload
from whosehand.studies.cases.records import Exhibit, Role, SourceFile
from whosehand.workspace.cases.reference import ReferenceSide
from whosehand.workspace.cases.roles import (
    Candidates,
    Kept,
    OneWriter,
    SeparateTexts,
    Side,
)
from whosehand.workspace.cases.sources import Listed, Texts, documents_of, listed
from whosehand.workspace.cases.writers import Names, writer_of
from whosehand.workspace.context import Context


class Intake:
    """Name each role's texts, then ask for `exhibits` and `texts`.

    The database is only ever read. A source that serves in several roles is read once.
    """

    def __init__(
        self,
        context: Context,
        text_column: str | None = None,
        author_column: str | None = None,
        keep_all: bool = False,
    ) -> None:
        self._keep_all, self._files = keep_all, dict[str, SourceFile]()
        self._context, self._columns = context, (text_column, author_column)
        self._readings: dict[object, tuple[list[Listed], Authors, list[Side]]] = {}
        self._sides: list[Side] = []
        self._own_names: dict[Role, Names] = {}

    def questioned(self, texts: Texts, by: Names = (), *, together: bool) -> None:
        if together:
            self._own_names["questioned"] = by
        side = OneWriter("questioned", by) if together else SeparateTexts(by)
        self._plan(side, texts, "auto" if by else "none")

    def known(self, texts: Texts, by: Names = ()) -> None:
        self._own_names["known"] = by
        self._plan(OneWriter("known", by), texts)

    def candidates(self, texts: Texts) -> None:
        self._plan(Candidates(), texts)

    def reference(self, texts: Texts | None) -> None:
        if texts is not None:
            self._plan(ReferenceSide(self._own_names), texts)

    @property
    def exhibits(self) -> list[Exhibit]:
        return self._taken[0]

    @property
    def texts(self) -> dict[str, str]:
        """By digest."""
        return self._taken[1]

    @property
    def files(self) -> tuple[SourceFile, ...]:
        """Those that were read, whether or not any of their texts was kept."""
        return tuple(self._files[path] for path in sorted(self._files)) if self._taken else ()

    def _record(self, file: File) -> None:
        """An archive is recorded as it was handed in, not member by member."""
        if file.on_disk and (path := describe(file.on_disk)) not in self._files:
            with explained(path), Path(file.on_disk).open("rb") as stream:
                sha256 = file_digest(stream, "sha256").hexdigest()
                self._files[path] = SourceFile(path, stream.tell(), sha256)

    def _plan(self, side: Side, texts: Texts, authors: Authors = "auto") -> None:
        sources = listed(texts)
        key = authors, *(os.path.normpath(s) if isinstance(s, str) else id(s) for s in sources)
        self._readings.setdefault(key, (sources, authors, []))[2].append(side)
        self._sides.append(side)
        for upload in (source for source in sources if isinstance(source, Upload)):
            for name, size, sha256, _ in upload.files:
                if name not in upload.without:  # two roles may each have a file of one name
                    self._files[f"{name} {sha256}"] = SourceFile(name, size, sha256)

    def _read(self) -> dict[Role, Kept]:
        """Each role is settled as soon as it and those before it are read."""
        kept: dict[Role, Kept] = {}
        read: list[Side] = []
        for sources, authors, sides in self._readings.values():
            for side in sides:
                side.expect(kept)
            documents = documents_of(
                self._context,
                sources,
                authors,
                *self._columns,
                keep_all=self._keep_all,
                opened=self._record,
            )
            for place, document in enumerate(documents):
                if place < 100 or place % 100 == 99:  # a few documents, or a flood of messages
                    self._context.progress(f"Reading the {sides[0].role} texts", place + 1, None)
                for side in sides:
                    side.add(place, document)
            read += sides
            for side in takewhile(read.__contains__, self._sides[len(kept) :]):
                kept[side.role] = side.kept(kept)
        self._readings, self._sides = {}, []
        return kept

    @cached_property
    def _taken(self) -> tuple[list[Exhibit], dict[str, str]]:
        exhibits, texts = [], {}
        for role, (kept, beyond) in self._read().items():
            for at, (item, author) in enumerate(sorted(kept, key=lambda each: each[0].place)):
                document, left_out = item.document, item.left_out
                if beyond and not at:  # a role's first exhibit accounts for those that were let go
                    left_out = {**left_out, BEYOND_SAMPLE: beyond}
                texts[digest := text_digest(document.text)] = document.text
                writer = None if role == "reference" else writer_of(document)
                origin = document.path, author, digest, document.original
                language = document.metadata.get("language")
                exhibits.append(
                    Exhibit(
                        role, *origin, language, document.work, writer, left_out, self._keep_all
                    )
                )
        return exhibits, texts
