"""Where a case is kept, and its way into and out of the store."""

import logging
from collections.abc import Mapping, Sequence

import msgspec

from whosehand.errors import WhosehandError
from whosehand.features.digests import fingerprint
from whosehand.features.library import Library
from whosehand.store import cases, documents
from whosehand.store.cases import StoredCase
from whosehand.store.engines import Access
from whosehand.studies.cases.examining import Examination
from whosehand.studies.cases.records import METHOD_VERSION, Case, Exhibit, Replay, Request
from whosehand.workspace.base import DEFAULT_DATABASE, Base, versions
from whosehand.workspace.cases.changes import (
    altered_texts,
    changed_files,
    changed_versions,
    differences,
)
from whosehand.workspace.cases.intake import Intake

_log = logging.getLogger(__name__)


class Clerk(Base):
    """Works on the case's own database, which is not always the workspace's.

    A server that only the environment names may lend a corpus. It is told nothing of the case,
    not even a hash, so its cache goes unused too.
    """

    def __init__(self, workspace: Base) -> None:
        self._aside = workspace.database.backend.is_server and not workspace.location_given
        super().__init__(DEFAULT_DATABASE, progress=workspace.progress)
        if not self._aside:
            self.database = workspace.database
        self.intake = Intake(workspace.database)

    def close(self) -> None:
        if self._aside:
            self.database.close()

    def open(self, request: Request, explain: bool) -> Case:
        exhibits, texts = self.intake.exhibits, self.intake.texts
        library = Library(texts, self._shelf if self.database.revision() else None)
        case = self._examine(request, exhibits, library, explain)
        parts = map(msgspec.to_builtins, (request, exhibits, case.outcome, case.versions))
        self._say_where()
        with self.database.writing(Access.NAME, create=True) as transaction:
            documents.add_documents(transaction, texts)
            cases.add_case(transaction, case.name, StoredCase(*parts))
            documents.add_harvest(transaction, library.harvest())
        return case

    def replay(self, name: str, explain: bool) -> Replay:
        try:
            with self.database.reading() as transaction:
                stored = cases.find_case(transaction, name)
        except WhosehandError as error:
            hint = " A case on a server needs --db URL." * self._aside
            raise WhosehandError(f"{error}{hint}") from None
        request = msgspec.convert(stored.request, Request)
        exhibits = msgspec.convert(stored.members, list[Exhibit])
        library = Library(self._texts({exhibit.digest for exhibit in exhibits}))
        case = self._examine(request, exhibits, library, explain, name)
        changes = [*altered_texts(exhibits, library), *differences(stored.outcome, case.outcome)]
        notes = [*changed_versions(stored.versions, case.versions), *changed_files(exhibits)]
        return Replay(case, changes, notes)

    def _examine(
        self,
        request: Request,
        exhibits: Sequence[Exhibit],
        library: Library,
        explain: bool,
        name: str | None = None,
    ) -> Case:
        examination = Examination(request, exhibits, library, self.progress)
        outcome, made_with = examination.outcome(), _versions()
        name = name or f"case-{fingerprint(request, exhibits, outcome, made_with)[:10]}"
        explanations = []
        if explain:
            from whosehand.studies.cases.explaining import explanations_of

            explanations = explanations_of(examination, outcome, self.progress)
        return Case(name, request, exhibits, outcome, made_with, self.database.shown, explanations)

    def _say_where(self) -> None:
        if self._aside:
            _log.warning(
                "WHOSEHAND_DB names a server, so this case stays in the local file %s. "
                "Give --db %s to list or remove it.",
                *[self.database.shown] * 2,
            )
        elif self.database.backend.is_server:
            _log.warning(
                "This case, with the full text of its documents, is stored on %s. The server's "
                "administrators can read it, and so can every role that may read that database's "
                "tables or its backups.",
                self.database.shown,
            )


def _versions() -> Mapping[str, str]:
    return versions() | {"casework": str(METHOD_VERSION)}
