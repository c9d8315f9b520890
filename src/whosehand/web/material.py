"""The texts that are brought for one role of a job, with the user's corrections."""

from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

import whosehand
from whosehand import CorpusName, Upload, UploadedFile, Workspace
from whosehand.readers import limits
from whosehand.web.tasks import Task

Line = Annotated[str, Meta(max_length=200, pattern=r"\A[^\x00-\x1f]*\Z")]


class Change(Struct, forbid_unknown_fields=True):
    """Corrections to a role's texts. What is not given stays as it is."""

    corpus: Annotated[Line | UnsetType, Meta(description="A stored corpus; empty for none")] = UNSET
    drop: Annotated[list[str], Meta(description="Files or folders to take out")] = []
    authors: Annotated[
        dict[str, Line],
        Meta(description="The right author, by a text's path or by the name that was read"),
    ] = {}
    text_column: Line | UnsetType = UNSET
    author_column: Line | UnsetType = UNSET


class RoleTexts:
    def __init__(self) -> None:
        self.files: dict[str, UploadedFile] = {}
        self.corpus, self._choices = "", Upload(())
        self._reading: Task[whosehand.Preview] | None = None
        self._preview: whosehand.Preview | None = None

    @property
    def upload(self) -> Upload:
        return replace(self._choices, files=[*self.files.values()])

    @property
    def sources(self) -> list[Upload | CorpusName]:
        stored = [CorpusName(self.corpus)] if self.corpus else []
        return [self.upload, *stored] if self.files else [*stored]

    @property
    def preview(self) -> "whosehand.Preview | None":
        """The latest, which stays in view while the texts are read again."""
        if self._reading and not self._reading.running:
            self._preview = self._reading.result
        return self._preview if self.files or self.corpus else None

    def add(self, file: UploadedFile, author: str = "") -> None:
        """Another file of the same name is kept too, under a number."""
        limits.check("This upload", "files", len(self.files) + 1, limits.UPLOAD_FILES)
        name, suffix, numbers = file.name, PurePosixPath(file.name).suffix, count(2)
        while name in self.files and self.files[name].sha256 != file.sha256:
            name = f"{file.name.removesuffix(suffix)} ({next(numbers)}){suffix}"
        self.files[name] = file._replace(name=name)
        without = [path for path in self._choices.without if not _is_within(path, name)]
        self._choices = replace(self._choices, without=without)
        self.change(Change(authors={name: author} if author else {}))

    def change(self, change: Change) -> None:
        authors, without = dict(self._choices.authors), [*self._choices.without]
        for wrong, right in change.authors.items():
            authors = {key: right if name == wrong else name for key, name in authors.items()}
            authors[wrong] = right.strip()
        for path in change.drop:
            authors.pop(path, None)
            if not self.files.pop(path, None):
                self.files = {n: f for n, f in self.files.items() if not _is_within(n, path)}
                without.append(path)
        columns: dict[str, Any] = {
            name: getattr(change, name).strip() or None
            for name in ("text_column", "author_column")
            if getattr(change, name) is not UNSET
        }
        self._choices = replace(self._choices, authors=authors, without=without, **columns)
        self.corpus = self.corpus if change.corpus is UNSET else change.corpus
        self.forget_reading()
        self._preview = self.preview  # none, if nothing is left

    def reading(self, workspace: Workspace, keep_all: bool) -> "Task[whosehand.Preview] | None":
        """It starts when it is first asked for after a change."""
        if not self._reading and (sources := self.sources):
            self._reading = Task(
                lambda progress: workspace.with_progress(progress).preview(
                    sources, keep_all=keep_all
                )
            )
        return self._reading

    def forget_reading(self) -> None:
        if self._reading:
            self._preview = self.preview
            self._reading.cancel()
        self._reading = None


def _is_within(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/")
