"""Word, OpenDocument, EPUB and Excel files, each of which is a zip of markup."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.files import File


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
