"""What the readers hand over."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Document:
    """One text and where it came from."""

    text: str
    """Canonical: decoded, without byte-order marks, with LF line ends, in NFC."""
    path: str
    """For people to read. A member of an archive is `a.zip/x.txt`."""
    original: str
    """The SHA-256 of the original bytes, in hexadecimal."""
    author: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    """`title`, `language`, `genre` and any other column of a metadata table."""


@dataclass(frozen=True, slots=True)
class Problem:
    """Did the author of the known texts write the questioned one?"""

    name: str
    questioned: Document
    known: tuple[Document, ...]
    language: str | None
    genre: str | None
    truth: bool | None
