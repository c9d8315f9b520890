"""The cells of an Excel workbook, a row at a time."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl

from whosehand.readers.documents.package import damaged, open_package
from whosehand.readers.sources.files import File
from whosehand.readers.tables.cells import Line, cell_text

_ESCAPE = re.compile("_x(00[01][0-9A-Fa-f])_")  # how Excel writes a control character


def sheets(file: File) -> Iterator[Iterator[Line]]:
    """Each visible sheet's rows that are not empty. A formula gives its last value."""
    with open_package(file, "workbook") as (stream, _):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # some programs declare too few rows
                yield _rows(sheet, file.path)


def _rows(sheet: Any, path: str) -> Iterator[Line]:
    with damaged(path, "workbook"):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if any(cells := list(map(_cell, values))):
                yield number, cells


def _cell(value: object) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell_text(value)).strip()
