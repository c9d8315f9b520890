"""Where a job's uploads lie: piece by piece as they arrive, in a file that has no name.

The system frees such a file when it is closed, or when the process ends in any way.
"""

import hashlib
import io
import re
import tempfile
from bisect import bisect_right
from collections.abc import AsyncIterable, Sequence
from itertools import accumulate
from pathlib import PurePosixPath
from threading import Lock
from typing import IO, Any

from whosehand import UploadedFile, UsageError, WhosehandError
from whosehand.readers import limits

_LONGEST_NAME = 1000
# These are read whole. Any other file may be a mailbox, a chat or a table, which are streamed.
_DOCUMENTS = {".docx", ".odt", ".epub", ".rtf", ".pdf", ".xlsx", ".eml", ".msg"}


class TooLarge(WhosehandError):
    """A request past a limit."""


def label(name: str) -> str:
    """An uploaded name, with slashes between its folders. It is never used as a path."""
    parts = re.split(r"[/\\]", re.sub("[\0-\x1f\ud800-\udfff]", " ", name))
    tidy = "/".join(part for part in parts if part.strip(". "))
    if not 0 < len(tidy) <= _LONGEST_NAME:
        raise UsageError(f"A file needs a name of 1 to {_LONGEST_NAME:,} characters.")
    return tidy


class Spool:
    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._size, self._closed = 0, False
        self._seeking = Lock()

    async def add(self, name: str, chunks: AsyncIterable[bytes], declared: int) -> UploadedFile:
        """It waits for no other upload. One that is refused or broken off leaves nothing behind."""
        pieces, size, sha256 = list[range](), 0, hashlib.sha256()
        self._check(name, 0, declared)
        try:
            async for chunk in chunks:
                self._check(name, size, len(chunk))
                is_next = bool(pieces) and pieces[-1].stop == self._size
                start, at = pieces.pop().start if is_next else self._size, self._size
                self._size, size = at + len(chunk), size + len(chunk)
                pieces.append(range(start, self._size))
                self._write(at, chunk)
                sha256.update(chunk)
        except BaseException as error:
            self._wipe(pieces)
            if not isinstance(error, OSError):
                raise
            raise WhosehandError(
                f"There is no room for {name} in the temporary folder ({error.strerror}). "
                "Free some space, and add it again."
            ) from None
        return UploadedFile(
            name, size, sha256.hexdigest(), lambda: io.BufferedReader(_Pieces(self, pieces))
        )

    def read(self, at: int, size: int) -> bytes:
        with self._seeking:
            if not self._file:
                return b""
            self._file.seek(at)
            return self._file.read(size)

    def close(self) -> None:
        with self._seeking:
            if self._file:
                self._file.close()
            self._file, self._closed = None, True

    def _write(self, at: int, chunk: bytes) -> None:
        with self._seeking:
            if self._closed:
                raise UsageError("This job has ended, and takes no more files.")
            # Unbuffered, so that a full disk is noticed at once.
            self._file = self._file or tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            self._file.seek(at)
            while chunk:
                chunk = chunk[self._file.write(chunk) :]

    def _wipe(self, pieces: Sequence[range]) -> None:
        """Pieces at the file's end are cut off. Those before another upload's are set to zeros."""
        for piece in reversed(pieces if self._file else ()):
            if piece.stop == self._size and self._file:
                with self._seeking:
                    self._size = self._file.truncate(piece.start)
            else:
                for at in piece[:: limits.MB]:
                    self._write(at, bytes(min(limits.MB, piece.stop - at)))

    def _check(self, name: str, size: int, more: int) -> None:
        try:
            limits.check("This job's upload", "bytes", self._size + more, limits.UPLOAD_BYTES)
            if PurePosixPath(name).suffix.lower() in _DOCUMENTS:
                limits.check(name, "bytes", size + more, limits.DOCUMENT_BYTES)
        except WhosehandError as error:
            raise TooLarge(str(error)) from None


class _Pieces(io.RawIOBase):
    """One upload, as a file with a position of its own."""

    def __init__(self, spool: Spool, pieces: Sequence[range]) -> None:
        self._spool, self._pieces, self._at = spool, pieces, 0
        self._starts = [0, *accumulate(map(len, pieces))]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (at := offset + (0, self._at, self._starts[-1])[whence]) < 0:
            raise OSError("A position before the start")  # as zipfile expects of a short file
        self._at = at
        return at

    def readinto(self, buffer: Any) -> int:
        if self._at >= self._starts[-1]:
            return 0
        number = bisect_right(self._starts, self._at) - 1
        rest = self._pieces[number][self._at - self._starts[number] :]
        data = self._spool.read(rest.start, min(len(buffer), len(rest)))
        buffer[: len(data)] = data
        self._at += len(data)
        return len(data)
