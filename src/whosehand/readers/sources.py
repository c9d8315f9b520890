"""The texts that one file holds."""

from collections.abc import Iterator

from whosehand.readers.files import File
from whosehand.readers.formats import rows
from whosehand.readers.formats.documents import read_document
from whosehand.readers.records import Document


def read_file(file: File, columns: rows.Columns) -> Iterator[Document]:
    if file.suffix in (".jsonl", ".ndjson"):
        return rows.json_lines_texts(file, columns)
    if file.suffix in (".csv", ".tsv"):
        return rows.separated_texts(file, columns)
    if file.suffix in (".xlsx", ".xlsm"):
        return rows.workbook_texts(file, columns)
    return iter([read_document(file)])
