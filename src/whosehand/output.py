"""Files that we write: whole or not at all, and never in place of someone else's."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from whosehand.errors import UsageError, WhosehandError

Place = str | os.PathLike[str]

APPLICATION_ID = b"whos"  # bytes 68 to 71 of a SQLite file name the program that it belongs to

# A Word report begins with this part, uncompressed. Saving it from an editor changes that.
WORD_MARKED, WORD_MARK = "docProps/app.xml", "<Application>whosehand</Application>"

_FIRST_NAME = 30  # the byte at which a zip file names its first part
_SQLITE = b"SQLite format 3\0"
_EDGE = 2048  # a mark lies within this many bytes of a file's start or end
_SCHEMA_BYTES = 256_000  # schema 0001 has no application id, but its definition lies this early
_FIRST_REPORTS = re.compile(
    rb"<!doctype html>\s<html lang=\"en\">.{,300}form-action 'none'.{,100}"
    rb"<title>Authorship report case-[0-9a-f]{10}</title>",
    re.DOTALL,
)
# Those of release 0.2.0 are known by their head alone.
_CORPUS_REPORTS = re.compile(
    rb'<meta name="keywords" content="corpus">|img-src data:.* at a glance</title>', re.DOTALL
)


@dataclass(frozen=True)
class Output:
    """A kind of file. Its writer puts `mark` near the start or the end, so that we know it again.

    A `private` file can be read by its owner alone, as befits whatever quotes texts.
    """

    noun: str
    mark: str
    private: bool = False
    suffixes: tuple[str, ...] = ()
    makes_folder: bool = False

    def check(self, place: Place) -> Path:
        """Refuse a place that `writing` would refuse. Call this before the long work."""
        path = expanded(place)
        if self.suffixes and path.suffix.lower() not in self.suffixes:
            raise UsageError(
                f"The name of a {self.noun} ends in {' or '.join(self.suffixes)}. "
                f"Give it a name such as {path.stem}{self.suffixes[0]}."
            )
        with explained(path):
            folder = next(each for each in path.absolute().parents or [path] if each.exists())
            if not (folder.is_dir() if self.makes_folder else path.parent.is_dir()):
                raise UsageError(
                    f"There is no folder {path.parent} for the {self.noun}. Create it first."
                )
            if not os.access(folder, os.W_OK):
                raise UsageError(f"You may not write in {folder}. Choose another place.")
            if path.exists() and not self._may_replace(path):
                raise UsageError(
                    f"{path} exists, and is not a {self.noun} that whosehand wrote"
                    f"{', or was edited since' * (path.suffix.lower() == '.docx')}. "
                    "Choose another name, or move it away."
                )
        return path

    @contextmanager
    def writing(self, place: Place) -> Iterator[IO[bytes]]:
        path = self.check(place)
        with explained(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft_of(path, self.private) as draft:
                with draft.open("wb") as file:
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                assert self._may_replace(draft), f"the {self.noun} lacks its mark"
                self.check(path)

    def write(self, place: Place, content: str | bytes) -> None:
        with self.writing(place) as file:
            file.write(content.encode() if isinstance(content, str) else content)

    def _may_replace(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = file.read(_EDGE)
            if self in (REPORT, CORPUS_REPORT):
                kind = CORPUS_REPORT if _CORPUS_REPORTS.search(start) else REPORT
                return not start or (_is_report(start) and kind is self)
            # A PDF names its maker before its index, which grows with its contents.
            reach = 100 * _EDGE if start.startswith(b"%PDF") else _EDGE
            file.seek(max(path.stat().st_size - reach, 0))
            marked = self.mark.encode() in start + file.read()
        return not start or (marked and not start.startswith(_SQLITE))


CORPUS_REPORT = Output(
    "corpus report", '<meta name="generator" content="whosehand">', True, suffixes=(".html", ".htm")
)
REPORT = replace(CORPUS_REPORT, noun="case report", suffixes=(".html", ".htm", ".docx"))
PLOT = Output("plot", "plotted-by-whosehand", suffixes=(".png", ".svg", ".pdf"), makes_folder=True)


def is_own(path: Path) -> bool:
    """Whether a file is one of our reports or databases, or the journal of such a database."""
    with suppress(OSError), path.with_name(path.name.removesuffix("-journal")).open("rb") as file:
        return is_own_content(file)
    return False


def is_own_content(file: IO[bytes]) -> bool:
    """As `is_own`, for a file in an archive. Reads 2 kB, or more of a SQLite file."""
    start = file.read(_EDGE)
    if not start.startswith(_SQLITE):
        return _is_report(start)
    return start[68:72] == APPLICATION_ID or b"pk_impostor_sets" in start + file.read(_SCHEMA_BYTES)


def expanded(place: Place) -> Path:
    """With ~ as the home folder. Path.expanduser would fail on a name such as ~case.db."""
    return Path(os.path.expanduser(place))  # noqa: PTH111


@contextmanager
def draft_of(path: Path, private: bool) -> Iterator[Path]:
    """An empty, hidden file that takes the place of `path`, and of its mode, if all goes well."""
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(6).hex()}.part")
    draft.touch(0o600 if private else 0o666, exist_ok=False)
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _is_report(start: bytes) -> bool:
    if start.startswith(b"PK"):
        return start.startswith(WORD_MARKED.encode(), _FIRST_NAME) and WORD_MARK.encode() in start
    marked = start.lower().startswith(b"<!doctype html>") and REPORT.mark.encode() in start
    return marked or bool(_FIRST_REPORTS.match(start))


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WhosehandError(
            f"Cannot write {path}: {error.strerror}. Choose another place."
        ) from error
