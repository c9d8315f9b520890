"""Every text of some sources, each with its author where anything names one."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import get_args

from whosehand.errors import UsageError, WhosehandError, first_few, nearest
from whosehand.readers.companions import is_ours, without_companions
from whosehand.readers.files import File, natural
from whosehand.readers.formats.rows import Columns
from whosehand.readers.kinds import kind_of
from whosehand.readers.layout import Authors, layout_authors, named_by_layout
from whosehand.readers.listing import open_file, open_source
from whosehand.readers.locations import describe
from whosehand.readers.metadata import read_metadata
from whosehand.readers.records import Document
from whosehand.readers.sources import MESSAGES, read_file
from whosehand.readers.tables import Row

log = logging.getLogger(__name__)

Source = str | Path | Document

_TABLE_NAMES = ("metadata.csv", "metadata.tsv")


def read_texts(
    sources: Sequence[Source],
    authors: Authors = "auto",
    metadata: str | Path | None = None,
    *,
    text_column: str | None = None,
    author_column: str | None = None,
    keep_empty: bool = False,
) -> Iterator[Document]:
    """Every text below `sources`, one at a time: files in natural order, then any Documents.

    A metadata table's authors come first, then the senders and author columns of the files
    themselves, then the layout; an `authors` other than "auto" overrules the files. Without
    `metadata`, a metadata.csv or metadata.tsv among the texts is the table. With `keep_empty`,
    a message of which everything was left out comes too, with an empty text.
    """
    if authors not in get_args(Authors):
        raise UsageError(
            f"Unknown way to find authors '{authors}'. {nearest(authors, get_args(Authors))}"
        )
    given = [source for source in sources if isinstance(source, Document)]
    paths = sorted({str(each) for each in sources if not isinstance(each, Document)}, key=natural)
    with ExitStack() as stack:
        groups, tables = _list_files(stack, paths, metadata)
        files = [file for group in groups.values() for file in group]
        columns = Columns(text_column, author_column)
        kinds = {file.path: kind_of(file, columns) for file in files}
        layout = layout_authors(list(groups.values()), authors)
        # Whether folders name the authors of single messages depends on all their senders.
        messages = {
            file: next(read_file(file, kinds[file.path], columns))
            for file in files
            if kinds[file.path] in MESSAGES and file.path in layout and authors == "auto"
        }
        filed = named_by_layout(layout, {file: each.author for file, each in messages.items()})
        naming = _Naming(authors, layout, read_metadata(tables, files, author_column), filed)

        def read(file: File) -> Iterable[Document]:
            if file in messages:
                return [messages.pop(file)]
            return read_file(file, kinds[file.path], columns)

        yield from _with_words(
            (
                (path, naming.apply(each, file))
                for path in groups
                for file in groups[path]
                for each in read(file)
            ),
            list(groups),
            keep_empty,
        )
        naming.report()
    for document in given:
        if not document.text.strip():
            raise WhosehandError(f"The Document '{document.path}' is empty. Give it a text.")
        yield document


def _with_words(
    found: Iterable[tuple[str, Document]], paths: list[str], keep_empty: bool
) -> Iterator[Document]:
    """A message may be all quotation, but every source must have some words."""
    wordless = dict.fromkeys(paths, "holds no texts")
    for path, document in found:
        if document.text:
            wordless.pop(path, None)
        elif path in wordless:
            wordless[path] = "has no words of its sender's own"
        if document.text or keep_empty:
            yield document
    for path, fault in wordless.items():
        raise WhosehandError(f"{describe(path)} {fault}. Check it, or remove it.")


def _list_files(
    stack: ExitStack, paths: list[str], metadata: str | Path | None
) -> tuple[dict[str, list[File]], list[File]]:
    """Each source's files of texts, and the metadata tables."""
    table = stack.enter_context(open_file(metadata)) if metadata else None
    groups, tables = {}, [table] if table else []
    for path in paths:
        texts = []
        files = stack.enter_context(open_source(path))
        if len(files) == 1 and len(files[0].parts) == 1 and is_ours(files[0]):
            continue  # as when a shell has expanded *
        for file in without_companions(files):
            if table is None and file.name.lower() in _TABLE_NAMES:
                tables.append(file)
            elif not (file.name.lower() in _TABLE_NAMES or (table and file.name == table.name)):
                texts.append(file)
        if not texts:
            raise WhosehandError(f"{describe(path)} holds no texts. Check the path.")
        groups[path] = texts
    if paths and not groups:
        raise WhosehandError(
            f"{describe(paths[0])} is a database or report of whosehand's own. Name a text instead."
        )
    return groups, tables


class _Naming:
    """Gives each text its author and its row of the metadata table."""

    def __init__(
        self, way: Authors, layout: dict[str, str], rows: dict[str, Row], filed: set[str]
    ) -> None:
        self.way, self.rows, self.filed = way, rows, filed
        self.listed = {path: row.pop("author") for path, row in rows.items() if "author" in row}
        # A guess beside the table's names would split an author in two.
        self.layout = {} if self.listed and way == "auto" else layout
        self.spellings: dict[str, str] = {}
        self.nameless: list[str] = []

    def apply(self, document: Document, file: File) -> Document:
        own, guess = document.author, self.layout.get(file.path)
        if self.way != "auto" or (guess and file.path in self.filed):
            own = None
        elif document.path != file.path and guess not in file.parts[:-1]:
            guess = None  # the name of a table or a mailbox is not Author_Title
        author = self.listed.get(file.path) or own or guess
        if author:  # names that differ only in case are one author, who is not their own impostor
            author = self.spellings.setdefault(author.casefold(), author)
        elif self.way in ("folder", "prefix"):
            remedy = "Name it Author_Title" if self.way == "prefix" else "Give it a folder"
            raise WhosehandError(f"No author for {file.path}. {remedy}, or give a metadata table.")
        elif document.text:
            self.nameless.append(document.path)
        row = self.rows.get(file.path)
        aliases = document.aliases
        if author and file.path in self.listed:
            aliases = tuple(dict.fromkeys((author, *aliases)))
        elif author == document.author and not row:
            return document
        metadata = {**document.metadata, **(row or {})}
        return replace(document, author=author, aliases=aliases, metadata=metadata)

    def report(self) -> None:
        if self.nameless and self.spellings:
            log.warning("No author for %s, unlike the other texts.", first_few(self.nameless))
