"""Files that were handed over, and lie under no path: their names are only labels."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import IO, NamedTuple


class UploadedFile(NamedTuple):
    """Its `name` has a slash after each folder. `open` gives a new, seekable stream each time."""

    name: str
    size: int
    sha256: str
    open: Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Upload:
    """A source that is read as a folder of these files would be, with its sender's corrections."""

    files: Sequence[UploadedFile]
    without: Collection[str] = ()
    """The paths of files to pass over, which may lie in an archive."""
    authors: Mapping[str, str] = field(default_factory=dict)
    """The right author, by a text's path or by the name that was read."""
    text_column: str | None = None
    author_column: str | None = None

    def __str__(self) -> str:
        return "The upload"


def file_of(path: str) -> str:
    """The file that holds a text: Inbox, for the message Inbox#3."""
    source, _, number = path.rpartition("#")
    return source if source and number.isdigit() else path
