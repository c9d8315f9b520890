"""The layout of PAN 2020 and later: a line a problem, streamed, since a file may hold gigabytes."""

import io
import json
from collections.abc import Iterator
from itertools import count

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import canonical
from whosehand.readers.files import File, digest
from whosehand.readers.formats.documents import require_text
from whosehand.readers.records import Document


def holds_pairs(file: File) -> bool:
    """Whether a JSON Lines file has texts, as against truth or answers."""
    _, first = next(_lines(file), (0, ""))
    return "pairs" in file.name.lower() or '"pair"' in first


def read_pairs(file: File) -> Iterator[tuple[str, Document, tuple[Document, ...]]]:
    """Each problem's name, questioned text and known text. A pair has the known text first."""
    for number, line in _lines(file):
        where = f"{file.path}, line {number}"
        match json_object(line, where):
            case {"id": str() | int() as key, "pair": [str(known), str(questioned)]} if str(
                key
            ).strip():
                name = canonical(str(key), where).strip()
                path = f"{file.path}/{name}"
                yield (
                    name,
                    _document(questioned, f"{path}/unknown"),
                    (_document(known, f"{path}/known"),),
                )
            case _:
                raise WhosehandError(f'{where}: expected an "id" and a "pair" of two texts.')


def json_object(text: str, where: str) -> dict[str, object]:
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise WhosehandError(f"{where} is not valid JSON ({error}). Mend it.") from None
    if not isinstance(value, dict):
        raise WhosehandError(f"{where} is not a JSON object. Mend it.")
    return value


def _lines(file: File) -> Iterator[tuple[int, str]]:
    with file.open() as stream:
        encoding = json.detect_encoding(stream.read(4))
    with file.open() as stream, io.TextIOWrapper(stream, encoding) as lines:
        for number in count(1):
            try:
                line = lines.readline(limits.LINE_CHARACTERS + 1)
            except UnicodeError:
                raise WhosehandError(
                    f"{file.path} is not {encoding} text. Save it as UTF-8."
                ) from None
            if not line:
                return
            where = f"{file.path}, line {number},"
            limits.check(where, "characters", len(line), limits.LINE_CHARACTERS)
            if line := line.lstrip("\ufeff").strip():
                yield number, line


def _document(text: str, path: str) -> Document:
    original = digest(text.encode(errors="surrogatepass"))
    return Document(require_text(canonical(text, path), path), path, original)
