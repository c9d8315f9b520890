"""What a case is made of, as plain data: its texts, their files, and what was asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from whosehand.readers.records import Division

Kind = Literal["verify", "attribute", "screen", "link"]
Role = Literal["questioned", "known", "reference"]
SMALLEST_WINDOW = 150


@dataclass(frozen=True)
class Exhibit:
    """A document as it was handed in. `digest` is of its text, `original` of its file's bytes."""

    role: Role
    path: str
    author: str | None
    digest: str
    original: str
    language: str | None = None
    """As a metadata table or a stored corpus gives it."""
    work: str | None = None
    writer: str | None = None
    """As the source itself names them: a sender, or a table's author."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """The words that were left out when the file was read, by reason."""
    keep_all: bool = False
    """Whether the guesses at what is not the writer's own are switched off."""
    divisions: Sequence[Division] = ()
    """The acts, scenes or chapters that a questioned file's markup shows."""
    held_back: bool = False
    """Whether a class's earlier text is in doubt, and so serves only as the source of a copy."""


@dataclass(frozen=True)
class SourceFile:
    """A file that was read for a case. Its `size` is in bytes."""

    path: str
    size: int
    sha256: str


class Unread(NamedTuple):
    """A file that was handed in for a screen, and why it could not be read."""

    path: str
    author: str | None
    fault: str


class Account(NamedTuple):
    """An exhibit's `words`, how many of them were `used`, and the words left out by reason.

    `left_out` includes what the file's reader left out, which is not among the `words`.
    """

    words: int
    used: int
    left_out: Mapping[str, int]


@dataclass(frozen=True)
class RoleAccount:
    """`used` counts the texts of which any word was used, and `words` those words."""

    role: Role
    texts: int
    used: int
    words: int
    authors: Sequence[str]
    left_out: Mapping[str, int]


@dataclass(frozen=True)
class Shortlist:
    """What a first pass over so many `candidates` found for one text.

    `standings` has those who are to be weighed, and `others` the next nearest, in order.
    """

    candidates: int
    standings: Mapping[str, float]
    others: Sequence[str]


@dataclass(frozen=True)
class Request:
    """`window` is the words in each window of a rolling analysis; 0 lets the text decide."""

    kind: Kind
    window: int | None = None
    together: bool = False
    """Whether the questioned texts are by one hand, and weighed as one."""
    background: str | None = None
    """The path of a background's file, or "none"; else the one that is shipped, if any."""
    closed: bool = False
    """Whether the writer is taken to be one of the candidates."""
    files: Sequence[SourceFile] = ()
    top: int | None = None
    """The most candidates, or pairs, to list."""
    shortlists: Sequence[Shortlist] = ()
    """One for each finding, where the candidates were too many to weigh them all."""
    warnings: Sequence[str] = ()
    """Those that were given while the files were read."""
    corrections: Mapping[Role, Sequence[str]] = field(default_factory=dict)
    """In sentences, how each role's texts differ from what their files say."""
    background_content: bytes | None = field(default=None, repr=False)
    """A background that was uploaded lies under no path, so the case keeps it."""
    unread: Sequence[Unread] = ()
    class_name: str | None = None
    assignment: str | None = None
    students: Sequence[str] = ()
    """Those of whom the class had any earlier text."""
