"""A table of texts, a text to a row: CSV, TSV, a workbook, JSON Lines or a JSON list."""

import csv
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, dropwhile, islice

from whosehand.errors import Advice, WhosehandError
from whosehand.readers import limits
from whosehand.readers.accounts import UNNAMED, is_placeholder
from whosehand.readers.records import Document
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import file_encoding, json_lines, json_object, lines
from whosehand.readers.tables.cells import (
    SEPARATORS,
    TITLE_LINES,
    Headings,
    Line,
    Row,
    cell_text,
    column_keys,
    column_positions,
    heading,
    keyed_rows,
    split_cells,
)
from whosehand.readers.tables.metadata import detail_columns, report_no_author, tidy

log = logging.getLogger(__name__)

_NO_SEPARATOR = "\x1f"  # in a table of one column, commas are the author's
_CELL_CHARACTERS = 32_767  # where Excel cuts a longer text


class NoTextColumn(WhosehandError):
    header: list[str]


@dataclass(frozen=True)
class Columns:
    """The headings that the user named, if any."""

    text: str | None = None
    author: str | None = None

    @property
    def headings(self) -> Headings:
        return {"text": [heading(self.text or "text")], **detail_columns(self.author)}

    def rank(self, cells: list[str]) -> tuple[int, int]:
        """How much a line looks like the header; zeros unless it names the column of texts."""
        found = column_positions(cells, self.headings)
        return (len(found), sum(map(bool, cells))) if "text" in found else (0, 0)


def separated_texts(file: File, columns: Columns) -> Iterator[Document]:
    return _documents(separated_rows(file, columns), file.path)


def separated_rows(
    file: File, columns: Columns, *, has_authors: bool = True
) -> Iterator[tuple[int, Row]]:
    encoding = file_encoding(file)
    tops = [
        (separator, line)
        for separator in (_NO_SEPARATOR, *SEPARATORS)
        for line in _top_lines(file, encoding, separator)
    ]
    separator, (start, header) = max(
        tops, key=lambda top: columns.rank(top[1][1]), default=("", (0, []))
    )
    if not tops:
        raise WhosehandError(f"{file.path} is empty: it has no rows. Add them, or remove it.")
    if not any(columns.rank(header)):
        # A title above the headings has one cell.
        first = min((n for _, (n, cells) in tops if any(cells[1:])), default=tops[0][1][0])
        firsts = [cells for _, (number, cells) in tops if number == first]
        raise _no_text_column(file.path, max(firsts, key=len, default=[]), columns)

    def body(quoting: int) -> Iterator[Line]:
        # Title lines are blanked, since their quotes need not pair.
        text = ("\n" if n < start else line for n, line in enumerate(lines(file, encoding), 1))
        cells = split_cells(text, separator, file.path, strict=True, quoting=quoting)
        return _whole_rows(islice(cells, 1, None), header, columns, file.path)

    quoting: int = csv.QUOTE_MINIMAL
    if separator == "\t":  # spreadsheets quote the cells of a TSV; most programs do not
        try:
            deque(body(quoting), maxlen=0)
        except WhosehandError:
            quoting = csv.QUOTE_NONE
    if not has_authors:
        return keyed_rows(body(quoting), header, columns.headings, file.path)
    return _rows(body(quoting), header, columns, file.path)


def workbook_texts(file: File, columns: Columns) -> Iterator[Document]:
    """From every visible sheet that has a column of texts."""
    from whosehand.readers.tables.workbook import sheets

    def rows() -> Iterator[tuple[int, Row]]:
        first: list[str] = []
        found = False
        for sheet in sheets(file):
            top = list(islice(sheet, TITLE_LINES))
            header = max((cells for _, cells in top), key=columns.rank, default=[])
            first = first or next((cells for _, cells in top if any(cells[1:])), header)
            if any(columns.rank(header)):
                found = True
                below = chain(dropwhile(lambda line: line[1] != header, top), sheet)  # noqa: B023
                cut = ((number, cells[: len(header)]) for number, cells in below)
                yield from _rows(cut, header, columns, file.path)
        if not found:
            raise _no_text_column(file.path, first, columns)

    return _documents(rows(), file.path)


def json_lines_texts(file: File, columns: Columns) -> Iterator[Document]:
    objects = ((n, json_object(line, f"{file.path}, line {n}")) for n, line in json_lines(file))
    return object_texts(objects, file.path, columns)


def object_texts(
    objects: Iterable[tuple[int, dict[str, object]]], path: str, columns: Columns
) -> Iterator[Document]:
    @lru_cache(maxsize=256)
    def keys_of(names: tuple[str, ...]) -> list[str]:
        return column_keys(names, columns.headings)

    def rows() -> Iterator[tuple[int, Row]]:
        first: list[str] = []
        has_text = has_author = False
        for number, record in objects:
            keys, first = keys_of(tuple(record)), first or list(record)
            has_text, has_author = has_text or "text" in keys, has_author or "author" in keys
            row = {}
            for key, value in zip(keys, record.values(), strict=True):
                if not isinstance(value, list | dict):
                    if key and (cell := cell_text(value)):
                        row[key] = cell
                elif key in ("text", "author"):
                    raise WhosehandError(f"{path}, row {number}: the {key} must be a string.")
            yield number, row
        if not has_text:
            raise _no_text_column(path, first, columns)
        if not has_author:
            report_no_author(path, first, columns.author)

    return _documents(rows(), path)


def _top_lines(file: File, encoding: str, separator: str) -> Iterator[Line]:
    """Each of the first lines by itself, so that a stray quote cannot hide the header."""
    filled = (each for each in enumerate(lines(file, encoding), 1) if each[1].strip(" \n\t;,|"))
    for number, line in islice(filled, TITLE_LINES):
        for _, cells in split_cells([line], separator, file.path):
            yield number, cells


def _whole_rows(
    body: Iterable[Line], header: list[str], columns: Columns, path: str
) -> Iterator[Line]:
    """Refuses a short row. It is the rest of a text whose line break was not in quotes."""
    found = column_positions(header, columns.headings)
    needed = max(found["text"], found.get("author", 0)) + 1
    for line in body:
        if len(line[1]) < needed:
            raise WhosehandError(
                f"{path}, line {line[0]}: fewer cells than headings. "
                "Put quotes around a text that has several lines, or remove the line."
            )
        yield line


def _rows(
    body: Iterable[Line], header: list[str], columns: Columns, path: str
) -> Iterator[tuple[int, Row]]:
    found, headings = column_positions(header, columns.headings), list(map(heading, header))
    for name in (headings[found[key]] for key in ("text", "author") if key in found):
        if headings.count(name) > 1:
            raise WhosehandError(f"{path} has two columns named '{name}'. Rename one.")
    if "author" not in found:
        report_no_author(path, header, columns.author)
    return keyed_rows(body, header, columns.headings, path)


def _documents(rows: Iterable[tuple[int, Row]], path: str) -> Iterator[Document]:
    count = 0
    for line, row in rows:
        if not (text := row.pop("text", "")):
            continue
        count += 1
        limits.check(path, "characters in a text", len(text), limits.TEXT_BYTES)
        if len(text) == _CELL_CHARACTERS:
            log.warning("%s, row %d, may have been cut short by a spreadsheet.", path, line)
        row = tidy(row)
        author = row.pop("author", None) or None
        if author and is_placeholder(author):
            author, row = None, {**row, **UNNAMED}
        aliases = (author,) if author else ()
        yield Document(text.replace("\xa0", " "), f"{path}#{count}", "", author, row, aliases)


def _no_text_column(path: str, header: list[str], columns: Columns) -> NoTextColumn:
    # A table without headings has a text in their place.
    names = [cell if len(cell) <= 60 else f"{cell[:20]}…" for cell in header if cell]
    found = f"Its first row has: {', '.join(names)}. " if len(header) > 1 else ""
    error = NoTextColumn(
        Advice(
            f"{path} has no column '{columns.text or 'text'}'.",
            f"{found}Name the column of texts with `text_column`. If the table describes files, "
            "call it metadata.csv.",
            "Pick its column of texts from the list.",
        )
    )
    error.header = header
    return error
