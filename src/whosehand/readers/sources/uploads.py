"""Files that were handed over, and lie under no path: their names are only labels."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import IO, NamedTuple

from whosehand.readers.records import Document
from whosehand.readers.sources.files import File
from whosehand.readers.sources.layout import Authors, layout_authors

log = logging.getLogger(__name__)


class UploadedFile(NamedTuple):
    """Its `name` has a slash after each folder. `open` gives a new, seekable stream each time."""

    name: str
    size: int
    sha256: str
    open: Callable[[], IO[bytes]]
    drop: str = ""
    """The same for the files that were handed over together, whose layout names their writers."""


class Renaming(NamedTuple):
    """Gives `author` the texts in a `place`: a folder, a file, one text, or "" for all.

    With `read`, only the texts that bore this name. If that is empty, those that bore none.
    A folder's name is not given to a text that `is_signed`, which may be a correspondent's.
    """

    place: str
    read: str | None
    author: str

    def fits(self, path: str, author: str | None, is_signed: bool) -> bool:
        if self.read is None and is_signed:
            return self.place in (path, file_of(path))
        is_theirs = self.read is None or self.read.casefold() == (author or "").casefold()
        return is_theirs and is_within(path, self.place)


@dataclass(frozen=True)
class EarlierTexts:
    """Texts as a stored case holds them, with what it recorded when they were read."""

    documents: Sequence[Document] = ()
    left_out: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """By a text's path, its words that were left out, by reason."""
    files: Sequence[tuple[str, int, str]] = ()
    """The path, size and SHA-256 of each file that they came from."""
    warnings: Sequence[str] = ()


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
    columns: Mapping[str, tuple[str | None, str | None]] = field(default_factory=dict)
    """By a table's path, its own columns of texts and of authors."""
    renamings: Sequence[Renaming] = ()
    """Each applies to the names that those before it have left."""
    earlier: EarlierTexts = field(default_factory=EarlierTexts)
    corrections: Sequence[str] = ()
    """What a case is to record of the sender's corrections, in sentences."""

    def __str__(self) -> str:
        return "The upload"

    def columns_of(self, path: str) -> tuple[str | None, str | None]:
        text, author = self.columns.get(path, (None, None))
        return text or self.text_column, author or self.author_column

    def right_author(self, path: str, read: str | None, is_signed: bool) -> str | None:
        """None, unless the sender has named a text's author."""
        right = self.authors.get(path) or self.authors.get(read or "")
        for renaming in self.renamings:
            if renaming.fits(path, right or read, is_signed):
                right = renaming.author
        return right

    def earlier_documents(self) -> Iterator[Document]:
        for warning in self.earlier.warnings:
            log.warning("%s", warning)
        for each in self.earlier.documents:
            right = self.right_author(each.path, each.author, bool(each.aliases))
            yield replace(each, author=right, aliases=(right,)) if right else each

    def layout(self, files: list[File], authors: Authors) -> dict[str, str]:
        """Authors by path. A drop of several writers keeps them, whatever is dropped beside it."""
        drop_of, drops = {each.name: each.drop for each in self.files}, defaultdict(list)
        for file in files:
            drops[drop_of[holder(file.path, drop_of) or ""]].append(file)
        if authors != "auto" or len(drops) + bool(self.earlier.documents) < 2:
            return layout_authors([files], authors)
        labels, loose, folders = dict[str, str](), list[File](), dict[str, str]()
        for own in drops.values():
            found, places = layout_authors([own], authors), {file.parts[1:-1] for file in own}
            if places == {()}:
                loose += own
            elif len(places) > 1 or len(set(found.values())) > 1:
                labels |= found
            else:
                folders |= {file.path: file.parts[-2] for file in own}
        labels |= layout_authors([loose], authors) if loose else {}
        # If one folder is all that was dropped, its name is not taken for a writer's.
        is_alone = not (labels or loose or self.earlier.documents) and len({*folders.values()}) < 2
        return layout_authors([files], authors) if is_alone else labels | folders


def file_of(path: str) -> str:
    """The file that holds a text: Inbox, for the message Inbox#3."""
    source, _, number = path.rpartition("#")
    return source if source and number.isdigit() else path


def is_within(path: str, place: str) -> bool:
    """Whether it is that text, or lies in that file, archive or folder. All lie in ""."""
    return place in ("", path, file_of(path)) or path.startswith(f"{place}/")


def holder(path: str, names: Container[str]) -> str | None:
    """Which of these names is the path's file, or an archive or a folder around it."""
    return next((name for name in _outwards(path) if name in names), None)


def _outwards(path: str) -> Iterable[str]:
    yield from (path, file_of(path))
    while path := path.rpartition("/")[0]:
        yield path
