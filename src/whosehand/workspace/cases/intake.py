"""Takes in a case's documents, role by role."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from hashlib import file_digest
from itertools import takewhile
from pathlib import Path

from whosehand.casework.request import Exhibit, Request, Role, Shortlist, SourceFile
from whosehand.errors import first_few
from whosehand.readers.sources.files import File, explained
from whosehand.readers.sources.layout import Authors
from whosehand.readers.sources.locations import describe
from whosehand.readers.sources.uploads import Upload
from whosehand.workspace.cases.claimants import Claimants, ClaimedTexts, Roll
from whosehand.workspace.cases.people import Folders, People
from whosehand.workspace.cases.reference import ReferenceSide
from whosehand.workspace.cases.roles import (
    Candidates,
    Collector,
    Kept,
    OneWriter,
    SeparateTexts,
    exhibits_of,
)
from whosehand.workspace.cases.sources import Listed, Texts, documents_of, listed
from whosehand.workspace.cases.warnings import recorded_warnings
from whosehand.workspace.cases.writers import Names
from whosehand.workspace.context import Context


class Intake:
    """Name each role's texts, then ask for `exhibits` and `texts`.

    The database is told nothing of the case. A source that serves in several roles is read once.
    """

    def __init__(
        self,
        context: Context,
        text_column: str | None = None,
        author_column: str | None = None,
        keep_all: bool = False,
        people: People | None = None,
    ) -> None:
        self.people = people or People(by_sender=True)
        self._keep_all, self._files = keep_all, dict[str, SourceFile]()
        self._context, self._columns = context, (text_column, author_column)
        self._planned: dict[object, tuple[list[Listed], Authors, list[Collector]]] = {}
        self._collectors: list[Collector] = []
        self._own_names: dict[Role, Names] = {}
        self._left_out: dict[Role, Mapping[str, Mapping[str, int]]] = {}
        self.shortlists: Sequence[Shortlist] = ()
        self.warnings: Sequence[str] = ()
        self.corrections: dict[Role, list[str]] = {}
        self.claimants: Claimants | None = None

    def questioned(self, texts: Texts, by: Names = (), *, together: bool) -> None:
        if together:
            self._own_names["questioned"] = by
        collector = OneWriter("questioned", by) if together else SeparateTexts(by)
        self._plan(collector, texts, "auto" if by else "none")

    def known(self, texts: Texts, by: Names = ()) -> None:
        self._own_names["known"] = by
        self._plan(OneWriter("known", by), texts)

    def candidates(self, texts: Texts) -> None:
        self._plan(Candidates(Folders(self.people, is_sure=False)), texts)

    def searched(self, texts: Texts, request: Request) -> None:
        """Candidates of whom, if they are many, only the shortlisted are kept."""
        from whosehand.workspace.cases.search import SearchedCandidates, StoredCrowd

        # A stored crowd's sketches are of its authors as they were stored.
        stored = None if self.people.names else StoredCrowd.of(self._context, texts, self._keep_all)
        folders = Folders(self.people, is_sure=True)
        collector = SearchedCandidates(self._context, request, self._keep_all, stored, folders)
        self.shortlists = collector.shortlists
        self._plan(collector, None if stored else texts)

    def accounts(self, texts: Texts) -> None:
        """Candidates whose files may be named for them, with one folder for each assignment."""
        self.claimants = Claimants(self.people)
        self.candidates(texts)

    def claimed(self, texts: Texts, known: Texts | None, roll: Roll | None = None) -> None:
        """Their authors are matched with those of the `known` texts, and with a class's `roll`."""
        self.claimants = Claimants(self.people, roll)
        if known is not None:
            self._plan(Candidates(Folders(self.people, is_sure=False), keeps_nameless=True), known)
        self._plan(ClaimedTexts(Folders(self.people, is_sure=False)), texts)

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

    def recorded_in(self, request: Request) -> Request:
        """With all that a case records of the reading."""
        request = replace(request, files=self.files, shortlists=self.shortlists)
        unread = tuple(self.claimants.unread) if self.claimants else ()
        return replace(
            request, warnings=tuple(self.warnings), corrections=self.corrections, unread=unread
        )

    def _record(self, file: File) -> None:
        """An archive is recorded as it was handed in, not member by member."""
        if file.on_disk and (path := describe(file.on_disk)) not in self._files:
            with explained(path), Path(file.on_disk).open("rb") as stream:
                sha256 = file_digest(stream, "sha256").hexdigest()
                self._files[path] = SourceFile(path, stream.tell(), sha256)

    def _plan(self, collector: Collector, texts: Texts | None, authors: Authors = "auto") -> None:
        """With no `texts`, the collector finds its own."""
        sources = [] if texts is None else listed(texts)
        places = (os.path.normpath(s) if isinstance(s, str) else id(s) for s in sources)
        key = authors, isinstance(collector, ClaimedTexts), *places
        self._planned.setdefault(key, (sources, authors, []))[2].append(collector)
        self._collectors.append(collector)
        for upload in (source for source in sources if isinstance(source, Upload)):
            files = [each[:3] for each in upload.files if each.name not in upload.without]
            for name, size, sha256 in (*upload.earlier.files, *files):
                # Two roles may each have a file of one name.
                self._files[f"{name} {sha256}"] = SourceFile(name, size, sha256)
            self._left_out[collector.role] = upload.earlier.left_out
            self._note(collector.role, *upload.corrections)

    def _note(self, role: Role, *corrections: str) -> None:
        if corrections:
            self.corrections.setdefault(role, []).extend(corrections)

    def _as_first_read(self, exhibit: Exhibit) -> Exhibit:
        """Restores the count of words that were left out when an earlier case read the file."""
        if not (lost := self._left_out.get(exhibit.role, {}).get(exhibit.path)):
            return exhibit
        return replace(exhibit, left_out=dict(Counter(lost) + Counter(exhibit.left_out)))

    def _read(self) -> dict[Role, Kept]:
        """Each role is settled as soon as it and those before it are read."""
        kept: dict[Role, Kept] = {}
        read: list[Collector] = []
        for sources, authors, collectors in self._planned.values():
            for collector in collectors:
                collector.expect(kept)
            documents = documents_of(
                self._context,
                sources,
                authors,
                *self._columns,
                keep_all=self._keep_all,
                keep_unread=isinstance(collectors[0], ClaimedTexts),
                opened=self._record,
            )
            for place, document in enumerate(map(self.people.named, documents) if sources else ()):
                if place < 100 or place % 100 == 99:  # each of the first, then every hundredth
                    self._context.progress(
                        f"Reading the {collectors[0].role} texts", place + 1, None
                    )
                for collector in collectors:
                    collector.add(place, document)
            read += collectors
            for collector in takewhile(read.__contains__, self._collectors[len(kept) :]):
                kept[collector.role] = collector.kept(kept)
                if isinstance(collector, Candidates) and (rows := list(collector.passed_over)):
                    self._note(collector.role, f"Left out for having no writer: {first_few(rows)}.")
        kept = self.claimants.settled(kept) if self.claimants else kept
        self.people.require_borne()
        self._note("known", *self.people.notes)
        self._planned, self._collectors = {}, []
        return kept

    @cached_property
    def _taken(self) -> tuple[list[Exhibit], dict[str, str]]:
        exhibits, texts = list[Exhibit](), dict[str, str]()
        with recorded_warnings() as self.warnings:
            read = self._read()
        for role, kept in read.items():
            own, their_texts = exhibits_of(role, kept, self._keep_all)
            exhibits += map(self._as_first_read, own)
            texts |= their_texts
        return exhibits, texts
