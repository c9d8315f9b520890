"""The values in a JSON file of any size."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, pairwise
from typing import Any

import ijson

from whosehand.errors import WhosehandError
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import blocks, file_encoding

_ASSIGNMENT = re.compile(r"\A\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=")


class JsonFile:
    """X wraps its JSON in a line of JavaScript, which is passed over."""

    def __init__(self, file: File) -> None:
        self.file, self._encoding = file, file_encoding(file, "utf-8")

    def items(self, prefix: str) -> Iterator[Any]:
        """The values at a place, which is written as ijson has it: "messages.item"."""
        with self._explained():
            yield from ijson.items(_Stream(self._blocks()), prefix, multiple_values=True)

    def events(self) -> Iterator[tuple[str, str, Any]]:
        with self._explained():
            yield from ijson.parse(_Stream(self._blocks()), multiple_values=True)

    def _blocks(self) -> Iterator[str]:
        text = blocks(self.file, self._encoding)
        first = _ASSIGNMENT.sub(" ", next(text, ""))
        for block, following in pairwise(chain([first], text, [""])):
            yield block if following else block.rstrip("; \n")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (ijson.JSONError, UnicodeError) as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise WhosehandError(
                f"{self.file.path} is not valid JSON ({cause}). Mend it."
            ) from None


class _Stream:
    """Text as ijson needs it: a file in UTF-8."""

    def __init__(self, text: Iterator[str]) -> None:
        self._text = text

    def read(self, size: int) -> bytes:
        return next(self._text, "").encode() if size else b""
