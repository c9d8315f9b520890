"""Tables as spreadsheets save them: any separator, title lines, any header case."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice

from whosehand.errors import WhosehandError

TITLE_LINES = 20

Row = dict[str, str]


def read_table(text: str, path: str, **columns: Sequence[str]) -> Iterator[tuple[int, Row]] | None:
    """Line numbers and rows, or None if no header has all `columns`.

    Each keyword lists the headings that its column may have, the best first. Rows are keyed by
    the keywords, and else by the lower-cased headings. Empty cells and rows are left out.
    """
    for separator in "\t;,|":
        rows = _rows(text, separator, path)
        for _, cells in islice(rows, TITLE_LINES):
            if len(cells) > 1 and (header := _header(cells, columns)):
                return _keyed(rows, header, cells, path)
    return None


def _rows(text: str, separator: str, path: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise WhosehandError(
            f"{path}, line {reader.line_num}: {error}. Look for a quote that is not closed."
        ) from None


def _header(cells: list[str], columns: dict[str, Sequence[str]]) -> list[str] | None:
    header = [" ".join(cell.lower().replace("_", " ").split()) for cell in cells]
    keys = [cell.lower() for cell in cells]
    for key, headings in columns.items():
        heading = next((heading for heading in headings if heading in header), None)
        if heading is None:
            return None
        keys[header.index(heading)] = key
    return keys


def _keyed(
    rows: Iterator[tuple[int, list[str]]], header: list[str], headings: list[str], path: str
) -> Iterator[tuple[int, Row]]:
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise WhosehandError(
                f"{path}, line {line}: more cells than headings. "
                "Put quotes around a value that holds the separator."
            )
        if cells != headings:  # joined files repeat their header
            yield (
                line,
                {key: cell for key, cell in zip(header, cells, strict=False) if key and cell},
            )
