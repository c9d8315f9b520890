"""A file to read, wherever it lies."""

import hashlib
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO

from whosehand.errors import WhosehandError
from whosehand.readers import limits

# All that zipfile raises for an archive that is damaged, encrypted or of an unknown kind.
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


@dataclass(frozen=True, slots=True)
class File:
    """A file on disk or in an archive."""

    path: str
    parts: tuple[str, ...]
    """The names from the source's own down to the file's. An archive counts as a folder."""
    size: int
    """In bytes. That of a .gz, .xz or .bz2 is its packed size."""
    opener: Callable[[], IO[bytes]]
    charset: str | None = None
    """What a server said that it is in."""
    on_disk: str | None = None
    """Where the file lies, or the archive that holds it."""
    beside: Mapping[str, "File"] = field(default_factory=dict, compare=False)
    """By name, the files of the same export that it needs, such as a list of users."""

    @property
    def folder(self) -> str:
        """The same for all the files of one export."""
        return "/".join(self.parts[:-1]) or os.path.dirname(self.path) or "."  # noqa: PTH120

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def suffix(self) -> str:
        """The extension in lower case, with its dot."""
        return self.name[len(self.stem) :].lower()

    @property
    def stem(self) -> str:
        return self.name.rpartition(".")[0] or self.name

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with explained(self.path), self.opener() as stream:
            yield stream

    def read(self, limit: int) -> bytes:
        limits.check(self.path, "bytes", self.size, limit)
        with self.open() as stream:
            data = stream.read(self.size + 1)
            while len(data) > self.size and len(data) <= limit and (more := stream.read(len(data))):
                data += more
        limits.check(self.path, "bytes", len(data), limit)
        return data


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@lru_cache(maxsize=256)  # a folder's name is in the path of each of its files
def natural(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """A sort key that ignores case and puts known2 before known10."""
    pieces = re.split(r"0*([0-9]+)", name.casefold())
    return [(len(piece), piece) if i % 2 else piece for i, piece in enumerate(pieces)], name


@contextmanager
def explained(path: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise WhosehandError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise WhosehandError(f"Cannot read {path}: {error.strerror or error}.") from None
    except _BAD_ZIP:
        raise WhosehandError(
            f"{path} is in a damaged or encrypted archive. Unpack it, or get a fresh copy."
        ) from None
