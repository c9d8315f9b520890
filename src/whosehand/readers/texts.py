"""Every text of some sources, each with its author where anything names one."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import get_args

from whosehand.errors import UsageError, WhosehandError, first_few, nearest
from whosehand.readers.companions import without_companions
from whosehand.readers.files import File, natural, open_file, open_source
from whosehand.readers.formats.rows import Columns
from whosehand.readers.kinds import kind_of
from whosehand.readers.layout import Authors, layout_authors, named_by_layout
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
        rows = read_metadata(tables, [file for group in groups for file in group], author_column)
        kinds = {file.path: kind_of(file) for group in groups for file in group}
        columns = Columns(text_column, author_column)
        layout = layout_authors(groups, authors)
        # Whether folders name the authors of single messages depends on all their senders.
        messages = {
            file.path: list(read_file(file, kinds[file.path], columns))
            for group in groups
            for file in group
            if kinds[file.path] in MESSAGES and file.path in layout and authors == "auto"
        }
        senders = {path: message.author for path, (message,) in messages.items()}
        naming = _Naming(authors, layout, rows, named_by_layout(groups, layout, senders))
        for path, files in zip(paths, groups, strict=True):
            has_words = False
            for file in files:
                for document in messages.get(file.path) or read_file(
                    file, kinds[file.path], columns
                ):
                    has_words = has_words or bool(document.text)
                    if document.text or keep_empty:
                        yield naming.apply(document, file)
            if not has_words:
                raise WhosehandError(
                    f"{describe(path)} has no words of its sender's own, or no text. Remove it."
                )
        naming.report()
    for document in given:
        if not document.text.strip():
            raise WhosehandError(f"The Document '{document.path}' is empty. Give it a text.")
        yield document


def _list_files(
    stack: ExitStack, paths: list[str], metadata: str | Path | None
) -> tuple[list[list[File]], list[File]]:
    """Each source's files of texts, and the metadata tables."""
    table = stack.enter_context(open_file(metadata)) if metadata else None
    groups, tables = [], [table] if table else []
    for path in paths:
        texts = []
        for file in without_companions(stack.enter_context(open_source(path))):
            if table is None and file.name.lower() in _TABLE_NAMES:
                tables.append(file)
            elif not (file.name.lower() in _TABLE_NAMES or (table and file.name == table.name)):
                texts.append(file)
        if not texts:
            raise WhosehandError(f"{describe(path)} holds no texts. Check the path.")
        groups.append(texts)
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
        own = document.author if self.way == "auto" else None
        own = None if file.path in self.filed and self.layout else own
        author = self.listed.get(file.path) or own or self.layout.get(file.path)
        if author:  # names that differ only in case are one author, who is not their own impostor
            author = self.spellings.setdefault(author.casefold(), author)
        elif self.way in ("folder", "prefix"):
            remedy = "Name it Author_Title" if self.way == "prefix" else "Give it a folder"
            raise WhosehandError(f"No author for {file.path}. {remedy}, or give a metadata table.")
        elif document.text:
            self.nameless.append(document.path)
        row = self.rows.get(file.path)
        if author == document.author and not row:
            return document
        return replace(document, author=author, metadata={**document.metadata, **(row or {})})

    def report(self) -> None:
        if self.nameless and self.spellings:
            log.warning("No author for %s, unlike the other texts.", first_few(self.nameless))
