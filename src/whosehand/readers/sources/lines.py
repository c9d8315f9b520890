"""The lines of a file that may be too large to hold."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO

import msgspec

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import encoding_of, mixed_encodings
from whosehand.readers.sources.files import File

_BLOCK = 1 << 16
_SAMPLE_BLOCKS = 16


def lines(file: File, encoding: str) -> Iterator[str]:
    """Each line with its end, which is LF whatever the file has."""
    limit = limits.LINE_CHARACTERS
    with _open_text(file, encoding) as text:
        for number, line in enumerate(iter(partial(text.readline, limit + 1), ""), 1):
            if len(line) > limit:
                limits.check(f"{file.path}, line {number},", "characters", len(line), limit)
            yield line.lstrip("\ufeff")


def blocks(file: File, encoding: str) -> Iterator[str]:
    """For a format whose lines may be of any length. No block ends inside an XML entity."""
    with _open_text(file, encoding) as text:
        while block := text.read(_BLOCK):
            while re.search(r"(?<!&)&#?\w*\Z", block[-32:]) and (more := text.read(1)):
                block += more
            yield block.replace("\ufeff", "")


@contextmanager
def _open_text(file: File, encoding: str) -> Iterator[IO[str]]:
    with file.open() as stream, io.TextIOWrapper(stream, encoding) as text:
        try:
            yield text
        except UnicodeError:
            raise mixed_encodings(file.path) from None


def file_encoding(file: File, charset: str | None = None) -> str:
    """Judged by the file's first stretches that are not ASCII, however late they come."""
    sample: list[bytes] = []
    with file.open() as stream:
        while len(sample) < _SAMPLE_BLOCKS and (block := stream.read(_BLOCK)):
            if b"\0" in block:  # UTF-16, whose lines cannot be found yet
                return encoding_of(block, file.path)
            block += stream.readline(_BLOCK)
            while block[-1] > 127 and len(block) < limits.LINE_CHARACTERS:  # within a character
                if not (more := stream.readline(_BLOCK)):
                    break
                block += more
            if not sample or not block.isascii():
                sample.append(block)
    return encoding_of(b"".join(sample), file.path, file.charset or charset) if sample else "utf-8"


def json_encoding(file: File) -> str:
    with file.open() as stream:
        return json.detect_encoding(stream.read(4))


def json_lines(file: File) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    numbered = enumerate(lines(file, json_encoding(file)), 1)
    return ((number, line) for number, line in numbered if line and not line.isspace())


def json_object(text: str, where: str) -> dict[str, object]:
    try:
        try:
            value = msgspec.json.decode(text)
        except ValueError:  # slower, but it takes raw tabs, NaN and half an emoji
            value = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise WhosehandError(f"{where} is not valid JSON ({error}). Mend it.") from None
    if not isinstance(value, dict):
        raise WhosehandError(f"{where} is not a JSON object. Mend it.")
    return value
