"""Tables as spreadsheets save them: any separator, title lines, any header case."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import isnan
from typing import Any

from whosehand.errors import WhosehandError
from whosehand.readers import limits

TITLE_LINES = 20
SEPARATORS = "\t;,|"

Row = dict[str, str]
Line = tuple[int, list[str]]
"""A line's number and its cells."""
Headings = Mapping[str, Sequence[str]]
"""For each column's key, the headings that it may have, the best first."""


def read_table(text: str, path: str, **columns: Sequence[str]) -> Iterator[tuple[int, Row]] | None:
    """Line numbers and rows, or None if no header has all `columns`.

    Each keyword lists the headings that its column may have, the best first. Rows are keyed by
    the keywords, and else by the lower-cased headings. Empty cells and rows are left out.
    """
    for separator in SEPARATORS:
        lines = split_cells(io.StringIO(text), separator, path)
        for _, cells in islice(lines, TITLE_LINES):
            if len(cells) > 1 and columns.keys() <= column_positions(cells, columns).keys():
                return keyed_rows(lines, cells, columns, path)
    return None


def split_cells(text: Iterable[str], separator: str, path: str, **dialect: Any) -> Iterator[Line]:
    """The rows that are not empty, each with the number of its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_BYTES))  # it is per process
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True, **dialect)
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise WhosehandError(
            f"{path}, line {line}: {error}. Look for a quote that is not closed or not doubled."
        ) from None


def cell_text(value: object) -> str:
    """A writer's number is the same as 7 or as 7.0. A data frame writes NaN for an empty cell."""
    if isinstance(value, float) and (value.is_integer() or isnan(value)):
        return "" if isnan(value) else str(int(value))
    return "" if value is None else str(value).strip()


def heading(cell: str) -> str:
    """The same for "Author name", "author_name" and "AUTHOR-NAME"."""
    return re.sub(r"[\s_-]+", " ", cell.lower()).strip(" :")


def column_positions(header: Sequence[str], columns: Headings) -> dict[str, int]:
    """Where those of `columns` are that the header has. The first to claim a heading keeps it."""
    headings, found = list(map(heading, header)), dict[str, int]()
    for key, names in columns.items():
        places = (headings.index(name) for name in names if name in headings)
        if (place := next((at for at in places if at not in found.values()), None)) is not None:
            found[key] = place
    return found


def column_keys(header: Sequence[str], columns: Headings) -> list[str]:
    """Each column's key; none for one whose own heading is another column's key."""
    found = column_positions(header, columns)
    keys = {place: key for key, place in found.items()}
    lowered = (cell.lower() for cell in header)
    return [keys.get(at, "" if cell in found else cell) for at, cell in enumerate(lowered)]


def keyed_rows(
    lines: Iterable[Line], header: list[str], columns: Headings, path: str
) -> Iterator[tuple[int, Row]]:
    keys = column_keys(header, columns)
    for line, cells in lines:
        if any(cells[len(keys) :]):
            raise WhosehandError(
                f"{path}, line {line}: more cells than headings. "
                "Put quotes around a value that holds the separator."
            )
        if cells != header:  # joined files repeat their header
            yield line, {key: cell for key, cell in zip(keys, cells, strict=False) if key and cell}
