"""Word, OpenDocument, EPUB and Excel files, each of which is a zip of markup."""

import io
import posixpath
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO
from urllib.parse import unquote

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.sources.files import File


@contextmanager
def damaged(path: str, kind: str) -> Iterator[None]:
    """Libraries for these formats pass on whatever zipfile, zlib and their parsers raise."""
    try:
        yield
    except (WhosehandError, MemoryError):
        raise
    except Exception:
        raise WhosehandError(
            f"{path} is damaged, protected by a password, or no {kind}. Save it again."
        ) from None


@contextmanager
def open_package(file: File, kind: str) -> Iterator[tuple[IO[bytes], zipfile.ZipFile]]:
    stream = io.BytesIO(file.read(limits.DOCUMENT_BYTES))
    with damaged(file.path, kind):
        archive = zipfile.ZipFile(stream)
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_unpacked(file.path, unpacked, file.size)
        yield stream, archive


@contextmanager
def open_markup(data: bytes, path: str, kind: str) -> Iterator[Callable[[str], bytes | None]]:
    """A function that gives a member's bytes, or None, until the limit on markup is spent."""
    with damaged(path, kind):
        archive = zipfile.ZipFile(io.BytesIO(data))
        members = {info.filename.replace("\\", "/").lower(): info for info in archive.infolist()}
        spent = 0

        def member(name: str) -> bytes | None:
            nonlocal spent
            if (info := members.get(name.lower())) is None:
                return None
            spent += info.file_size
            limits.check(path, "bytes of markup", spent, limits.MARKUP_BYTES)
            return archive.read(info)

        yield member


def resolve(base: str, target: str) -> str:
    """The member that a link in the member `base` leads to."""
    folder = posixpath.dirname(f"/{base}")
    return posixpath.normpath(posixpath.join(folder, unquote(target.partition("#")[0]))).lstrip("/")
