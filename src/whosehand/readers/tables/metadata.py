"""A metadata table: a row a file, with its author, title, language, genre or anything else."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence

from whosehand.errors import Advice, WhosehandError, first_few, nearest
from whosehand.readers import limits
from whosehand.readers.decoding import decode, well_formed
from whosehand.readers.languages import language_name
from whosehand.readers.sources.files import File
from whosehand.readers.tables.cells import Row, column_keys, heading, read_table

log = logging.getLogger(__name__)

_FILE_HEADINGS = (
    *("file", "filename", "file name", "path", "filepath", "file path"),
    *("document", "text", "id", "name"),
)
DETAILS = {
    "author": (
        *("author", "authors", "author name", "authorname", "author id", "writer"),
        *("sender", "sender name", "creator"),
    ),
    "work": ("work",),
    "title": ("title", "book title"),
    "language": ("language", "lang"),
    "genre": ("genre",),
}
"""The columns that mean something here, in a metadata table or a table of texts."""

Key = tuple[str, ...]


def read_metadata(
    tables: Sequence[File], files: Sequence[File], author_column: str | None = None
) -> dict[str, Row]:
    """The row for each of `files` that has one, by the file's path."""
    details = detail_columns(author_column)
    index = _index(files) if tables else {}
    described: dict[str, Row] = {}
    for table in tables:
        text = decode(table.read(limits.TABLE_BYTES), table.path)
        rows = read_table(text, table.path, file=_FILE_HEADINGS)
        if rows is None:
            raise WhosehandError(
                f"{table.path} has no column of file names. Give it a header such as 'file,author'."
            )
        unmatched, before, keys = [], len(described), dict[str, None]()
        for line, cells in rows:
            row = dict(zip(column_keys(list(cells), details), cells.values(), strict=True))
            row.pop("", None)
            keys |= dict.fromkeys(row)
            where, name = f"{table.path}, line {line}", row.pop("file", "")
            file = _find(name, index, table, where)
            if file is None:
                unmatched.append(name or f"line {line}")
            elif described.setdefault(file.path, row := tidy(row)) != row:
                raise WhosehandError(
                    f"{where}: {name} contradicts an earlier row. Keep one of them."
                )
        if len(described) == before:
            raise WhosehandError(f"{table.path} names none of the texts. Check its file names.")
        if unmatched:
            log.warning("%s names %s, but there is no such text.", table.path, first_few(unmatched))
        if "author" not in keys:
            report_no_author(table.path, list(keys), author_column)
    return described


def detail_columns(author_column: str | None) -> dict[str, Sequence[str]]:
    return {**DETAILS, **({"author": [heading(author_column)]} if author_column else {})}


def report_no_author(path: str, header: Sequence[str], author_column: str | None) -> None:
    if author_column:
        raise WhosehandError(
            f"{path} has no column '{author_column}'. {nearest(author_column, header)}"
        )
    log.warning(
        Advice(
            f"{path} has no author column.",
            "If one holds authors, name it with `author_column`.",
            "If one holds authors, pick it from the list.",
        )
    )


def _key(path: str) -> Key:
    return tuple(part for part in re.split(r"[/\\]", path.casefold()) if part not in ("", "."))


def _index(files: Sequence[File]) -> dict[Key, list[File]]:
    """Files by every ending of their paths, with and without the extension."""
    index = defaultdict(list)
    for file in files:
        key = _key(file.path)
        for name in {key[-1], file.stem.casefold()}:
            for start in range(len(key)):
                index[(*key[start:-1], name)].append(file)
    return index


def _find(name: str, index: dict[Key, list[File]], table: File, where: str) -> File | None:
    key = _key(name)
    # A path from the table's own folder; else an ending; else a longer path that ends in a file's.
    matches = index.get(_key(table.path)[:-1] + key) or index.get(key) if key else None
    for start in range(1, len(key)):
        ending = key[start:]
        matches = matches or [f for f in index.get(ending, []) if len(f.parts) <= len(ending)]
    if matches and len(matches) > 1:
        raise WhosehandError(
            f"{where}: '{name}' could be {first_few([file.path for file in matches])}. "
            "Give its path."
        )
    return matches[0] if matches else None


def one_line(value: str) -> str:
    return well_formed(" ".join(value.replace("\0", "").split()))


def tidy(row: Row) -> Row:
    """With one line to a value, a language by its name, and a genre in lower case."""
    row = {key: one_line(value) for key, value in row.items()}
    if "language" in row:
        row["language"] = language_name(row["language"])
    if "genre" in row:
        row["genre"] = row["genre"].lower()
    return row
