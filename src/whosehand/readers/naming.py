"""Each text's author, from a metadata table, its own file or the layout."""

import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from whosehand.errors import WhosehandError, first_few
from whosehand.readers.accounts import is_unnamed
from whosehand.readers.chats.messages import OWNER
from whosehand.readers.records import Document
from whosehand.readers.sources.files import File
from whosehand.readers.sources.layout import Authors
from whosehand.readers.sources.submissions import students
from whosehand.readers.tables.cells import Row

log = logging.getLogger(__name__)


class Naming:
    """Gives each text its author and its row of the metadata table."""

    def __init__(
        self,
        way: Authors,
        files: list[File],
        layout: dict[str, str],
        rows: dict[str, Row],
        filed: set[str],
        right_author: Callable[[str, str | None, bool], str | None],
    ) -> None:
        self.right_author = right_author
        self.way, self.rows, self.filed, self.students = way, rows, filed, _students(files, layout)
        self.senders: dict[str, str] = {}
        self.taken: set[str] = set()
        self.listed = {path: row.pop("author") for path, row in rows.items() if "author" in row}
        # A guess beside the table's names would split an author in two.
        self.layout = {} if self.listed and way == "auto" else layout
        self.spellings: dict[str, str] = {}
        self.nameless: list[str] = []

    def apply(self, document: Document, file: File) -> Document:
        guess = self.layout.get(file.path)
        if names := self.students.get(file.path):
            document = replace(document, author=names[0], aliases=names)
        elif document.author == OWNER and guess in file.parts[:-1] and guess:
            document = replace(document, author=guess, aliases=(guess,))
        own = self._sender(document)
        if self.way != "auto" or (guess and file.path in self.filed):
            own = None
        elif document.path != file.path and guess not in file.parts[:-1]:
            guess = None  # the name of a table or a mailbox is not Author_Title
        if self.way == "auto" and is_unnamed(document.metadata):
            guess = None
        author = self.listed.get(file.path) or own or guess
        if right := self.right_author(document.path, author, bool(document.aliases)):
            author, document = right, replace(document, author=right, aliases=(right,))
        if author:  # names that differ only in case are one author, who is not their own impostor
            author = self.spellings.setdefault(author.casefold(), author)
        elif self.way in ("folder", "prefix"):
            remedy = "Name it Author_Title" if self.way == "prefix" else "Give it a folder"
            raise WhosehandError(f"No author for {file.path}. {remedy}, or give a metadata table.")
        elif document.text:
            self.nameless.append(document.path)
        row = self.rows.get(file.path)
        aliases = document.aliases
        folder = self._folder(file, right) if aliases else None
        if author and file.path in self.listed:
            aliases = tuple(dict.fromkeys((author, *aliases)))
        elif author == document.author and not row and not folder:
            return document
        metadata = {**document.metadata, **(row or {})}
        return replace(document, author=author, aliases=aliases, metadata=metadata, folder=folder)

    def _folder(self, file: File, right: str | None) -> str | None:
        """None where a correction or a course's list has settled who wrote the file."""
        name = self.layout.get(file.path)
        if self.way != "auto" or file.path in self.students or name not in file.parts[:-1]:
            return None
        name = self.spellings.setdefault(name.casefold(), name)
        return name if (right or name).casefold() == name.casefold() else None

    def _sender(self, document: Document) -> str | None:
        """One name for each account, though it may change its name or share it with another."""
        name, aliases = document.author, document.aliases
        if not name or not aliases or aliases == (name,):
            return name
        if (account := aliases[0]) not in self.senders:
            is_shared = name.casefold() in self.taken and name != account
            self.senders[account] = f"{name} ({account})" if is_shared else name
            self.taken.add(name.casefold())
        return self.senders[account]

    def report(self) -> None:
        if self.nameless and self.spellings:
            log.warning("No author for %s, unlike the other texts.", first_few(self.nameless))


def _students(files: list[File], layout: dict[str, str]) -> dict[str, tuple[str, ...]]:
    """Work that the user has filed among one writer's other texts keeps that folder's name."""
    found = students(files)
    folders = {file.path: name for file in files if (name := layout.get(file.path)) in file.parts}
    mixed = {name for path, name in folders.items() if path not in found}
    owners = Counter(name for name, _ in {(folders.get(path), who) for path, who in found.items()})
    return {
        path: names
        for path, names in found.items()
        if not (folders.get(path) in mixed and owners[folders[path]] == 1)
    }
