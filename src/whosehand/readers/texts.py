"""Loose texts, with authors from folders, file names or a metadata table."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Literal, get_args

from whosehand.errors import UsageError, WhosehandError, nearest
from whosehand.readers.files import File, describe, natural, open_file, open_source, some
from whosehand.readers.formats.documents import read_document
from whosehand.readers.metadata import read_metadata
from whosehand.readers.records import Document

log = logging.getLogger(__name__)

Authors = Literal["auto", "folder", "prefix", "none"]

_TABLE_NAMES = ("metadata.csv", "metadata.tsv")
_LETTER = re.compile(r"[^\W\d_]")


def read_texts(
    sources: Sequence[str | Path], authors: Authors = "auto", metadata: str | Path | None = None
) -> Iterator[Document]:
    """Every text below `sources`, one at a time, in natural order.

    A metadata table's authors come before those from `authors`. Without `metadata`, a
    metadata.csv or metadata.tsv among the texts is the table.
    """
    if authors not in get_args(Authors):
        raise UsageError(
            f"Unknown way to find authors '{authors}'. {nearest(authors, get_args(Authors))}"
        )
    with ExitStack() as stack:
        table = stack.enter_context(open_file(metadata)) if metadata else None
        tables = [table] if table else []
        groups = []
        for source in sorted(dict.fromkeys(map(str, sources)), key=natural):
            texts = []
            for file in stack.enter_context(open_source(source)):
                if table is None and file.name.lower() in _TABLE_NAMES:
                    tables.append(file)
                elif not (file.name.lower() in _TABLE_NAMES or (table and file.name == table.name)):
                    texts.append(file)
            if not texts:
                raise WhosehandError(f"{describe(source)} holds no texts. Check the path.")
            groups.append(texts)
        files = [file for group in groups for file in group]
        rows = read_metadata(tables, files)
        labels = _labels(groups, authors)
        if any("author" in row for row in rows.values()) and authors == "auto":
            labels = {}  # a guess beside the table's names would split an author in two
        labels |= {path: row.pop("author") for path, row in rows.items() if "author" in row}
        _report_unlabelled(
            [file.path for file in files if file.path not in labels], authors, labels
        )
        labels = _one_spelling(labels)
        for file in files:
            yield replace(
                read_document(file), author=labels.get(file.path), metadata=rows.get(file.path, {})
            )


def _labels(groups: list[list[File]], authors: Authors) -> dict[str, str]:
    """Authors by path, from each source's files."""
    if authors == "none":
        return {}
    labels: dict[str, str] = {}
    flat: list[File] = []
    for files in groups:
        depth = _wrapping_folders(files)
        inside = {file.path: file.parts[depth] for file in files if len(file.parts) > depth + 1}
        if (
            inside
            and authors != "prefix"
            and (authors == "folder" or not _are_prefixed(files, depth))
        ):
            labels |= inside
        else:
            flat += files
    prefixes = {file.path: prefix for file in flat if (prefix := _prefix(file))}
    folders = {file.path: _folder(file) for file in flat}
    if authors == "folder":
        return labels | folders
    if authors == "prefix" or _are_prefixed(flat):
        return labels | prefixes
    # Several folders named side by side, as by `authors/*`, are a folder an author too.
    in_folders = {file.path: folders[file.path] for file in flat if file.parts[1:]}
    return labels | in_folders if len(set(in_folders.values())) > 1 else labels


def _wrapping_folders(files: list[File]) -> int:
    levels = zip(*(file.parts[:-1] for file in files), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _prefix(file: File) -> str | None:
    author, _, title = file.stem.partition("_")
    return author.strip() if title and _LETTER.search(author) else None


def _folder(file: File) -> str:
    return file.parts[-2] if file.parts[1:] else Path(file.path).absolute().parent.name


def _are_prefixed(files: list[File], depth: int | None = None) -> bool:
    """Whether most files are named Author_Title, as against letter_1, letter_2, letter_3.

    With `depth`, only files that lie that many folders down count as such.
    """
    named = [f for f in files if _prefix(f) and (depth is None or len(f.parts) == depth + 1)]
    titled = any(_LETTER.search(file.stem.partition("_")[2]) for file in named)
    return len(named) > len(files) / 2 and (titled or len(set(map(_prefix, named))) > 1)


def _one_spelling(labels: dict[str, str]) -> dict[str, str]:
    """Names that differ only in case are one author, who must not be their own impostor."""
    spellings: dict[str, str] = {}
    return {path: spellings.setdefault(name.casefold(), name) for path, name in labels.items()}


def _report_unlabelled(paths: list[str], authors: Authors, labels: dict[str, str]) -> None:
    if paths and authors in ("folder", "prefix"):
        remedy = (
            "Move it into its author's folder" if authors == "folder" else "Name it Author_Title"
        )
        raise WhosehandError(f"No author for {some(paths)}. {remedy}, or give a metadata table.")
    if paths and labels:
        log.warning("No author for %s, unlike the other texts.", some(paths))
