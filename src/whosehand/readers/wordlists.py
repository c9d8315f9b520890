"""Word lists that users bring as files."""

from pathlib import Path

from whosehand.readers.listing import open_file
from whosehand.readers.sources import read_document


def read_word_list(path: str | Path) -> tuple[str, ...]:
    """The file's words, lower-cased, in no order of its own. A # starts a comment."""
    with open_file(path) as file:
        lines = read_document(file).text.lower().splitlines()
    return tuple(sorted({word for line in lines for word in line.partition("#")[0].split()}))
