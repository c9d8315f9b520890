"""A role's texts as the routes change them, and their reading in the background."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

import whosehand
from whosehand import Workspace
from whosehand.readers.sources.uploads import Renaming
from whosehand.web.options import Line
from whosehand.web.spool import label
from whosehand.web.tasks import Task
from whosehand.workspace.drafts.texts import RoleTexts, Typed


class Drop(Struct, forbid_unknown_fields=True):
    """Files that are about to be sent. Until all have arrived, the job cannot start."""

    drop: Line
    names: list[str]


class Pasted(Struct, forbid_unknown_fields=True):
    """A text that is being typed. It is weighed, whether or not it was added."""

    text: str
    author: Line = ""


class Rename(Struct, forbid_unknown_fields=True):
    """The right author of the texts in a file or folder, or of those that were `read` as by one."""

    author: Line
    place: str = ""
    read: str | None = None


class Columns(Struct, forbid_unknown_fields=True):
    """One table's columns, by their headings."""

    table: str
    text: str = ""
    author: str = ""


class Change(Struct, forbid_unknown_fields=True):
    """Corrections to a role's texts. What is not given stays as it is."""

    corpus: Annotated[Line | UnsetType, Meta(description="A stored corpus; empty for none")] = UNSET
    drop: Annotated[list[str], Meta(description="Files or folders to take out")] = []
    authors: Annotated[
        dict[str, Line],
        Meta(description="The right author, by a text's path or by the name that was read"),
    ] = {}
    rename: Rename | None = None
    undo: Annotated[int | None, Meta(description="The number of a correction")] = None
    text_column: Line | UnsetType = UNSET
    author_column: Line | UnsetType = UNSET
    columns: Columns | None = None
    expect: Drop | None = None
    give_up: Annotated[str | None, Meta(description="An unfinished drop to take out")] = None
    typed: Pasted | None = None
    add_typed: bool = False

    @property
    def is_only_typing(self) -> bool:
        return self == Change(typed=self.typed)

    def apply(self, texts: RoleTexts, read: "whosehand.Preview | None") -> None:
        senders = read.senders if read else ()
        for key, right in self.authors.items():
            texts.correct_author(key, right, senders)
        if rename := self.rename:
            texts.rename(Renaming(rename.place, rename.read, rename.author), senders)
        if self.undo is not None:
            texts.undo(self.undo)
        if self.drop:
            texts.remove(self.drop)
        text, author = texts.columns.get("", (None, None))
        texts.columns[""] = (
            text if self.text_column is UNSET else self.text_column.strip() or None,
            author if self.author_column is UNSET else self.author_column.strip() or None,
        )
        if columns := self.columns:
            texts.columns[columns.table] = columns.text or None, columns.author or None
        if self.expect:
            texts.expect(self.expect.drop, map(label, self.expect.names))
        if self.give_up is not None:
            texts.remove_drop(self.give_up)
        if self.typed:
            texts.typed = Typed(self.typed.text, self.typed.author)
        if self.add_typed:
            texts.add_typed()
        if self.corpus is not UNSET:
            texts.corpus = self.corpus


class Reading:
    """It starts when it is first asked for after a change."""

    def __init__(self) -> None:
        self._task: Task[whosehand.Preview] | None = None
        self._preview: whosehand.Preview | None = None

    @property
    def preview(self) -> "whosehand.Preview | None":
        """The latest, which stays in view while the texts are read again."""
        if self._task and not self._task.running:
            self._preview = self._task.result
        return self._preview

    def of(
        self, texts: RoleTexts, workspace: Workspace, keep_all: bool
    ) -> "Task[whosehand.Preview] | None":
        if not self._task and (sources := texts.sources):
            self._task = Task(
                lambda progress: workspace.with_progress(progress).preview(
                    sources, keep_all=keep_all
                )
            )
        elif not self._task:
            self._preview = None
        return self._task

    def outdate(self) -> None:
        if self._task:
            self._preview = self.preview
            self._task.cancel()
        self._task = None
