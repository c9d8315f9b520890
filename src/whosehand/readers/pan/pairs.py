"""The layout of PAN 2020 and later: a line a problem, streamed, since a file may hold gigabytes."""

import re
from collections.abc import Iterator

from whosehand.errors import WhosehandError
from whosehand.readers.decoding import canonical
from whosehand.readers.formats import require_text
from whosehand.readers.records import Document, Problem
from whosehand.readers.sources.files import File, digest
from whosehand.readers.sources.lines import json_lines, json_object

_LINE_BREAK = re.compile("<nl>|<new>")  # as PAN 2022 writes a new line and a new message


def holds_pairs(file: File) -> bool:
    """Whether a JSON Lines file has texts, as against truth or answers."""
    _, first = next(json_lines(file), (0, ""))
    return "pairs" in file.name.lower() or '"pair"' in first


def read_pairs(file: File) -> Iterator[Problem]:
    """A pair has the known text first. The line's other keys are the problem's fields."""
    for number, line in json_lines(file):
        where = f"{file.path}, line {number}"
        match json_object(line, where):
            case {"id": str() | int() as key, "pair": [str(known), str(questioned)], **fields} if (
                str(key).strip()
            ):
                name = canonical(str(key), where).strip()
                path = f"{file.path}/{name}"
                yield Problem(
                    name,
                    _document(questioned, f"{path}/unknown"),
                    [_document(known, f"{path}/known")],
                    fields=fields,
                )
            case _:
                raise WhosehandError(f'{where}: expected an "id" and a "pair" of two texts.')


def _document(text: str, path: str) -> Document:
    original = digest(text.encode(errors="surrogatepass"))
    text = _LINE_BREAK.sub("\n", text)
    return Document(require_text(canonical(text, path), path), path, original)
