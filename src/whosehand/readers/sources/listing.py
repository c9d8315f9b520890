"""The files below a source: a file, a folder, a zip, the address of one, or an upload."""

import bz2
import gzip
import io
import lzma
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import IO, Any

from whosehand.errors import WhosehandError
from whosehand.readers import limits
from whosehand.readers.decoding import well_formed
from whosehand.readers.sources.files import File, explained, natural
from whosehand.readers.sources.locations import describe, is_address, is_text
from whosehand.readers.sources.uploads import Upload

_LITTER = re.compile(
    r"\..*|~\$.*|.*~|__MACOSX|(eh)?Thumbs\.db|desktop\.ini|Icon\r|\$RECYCLE\.BIN|.*Zone\.Identifier",
    re.IGNORECASE,
)
_UTF8_NAME = 0x800
_COMPRESSED: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}


@contextmanager
def open_source(source: str | Path | Upload) -> Iterator[list[File]]:
    """Every file below `source` but the operating system's litter, in natural order."""
    if not isinstance(source, Upload) and is_text(source):
        raise WhosehandError(
            f"'{describe(source)}' does not exist, and looks like a text. Check the path. In "
            "Python, pass a text as whosehand.Document(text)."
        )
    with ExitStack() as stack:
        walker = _Walker(stack)
        if isinstance(source, Upload):
            files = walker.upload(source)
        else:
            files = walker.download(str(source)) if is_address(source) else walker.start(source)
        yield sorted(files, key=lambda file: [natural(part) for part in file.parts])


@contextmanager
def open_file(source: str | Path | Upload) -> Iterator[File]:
    """The one file that `source` names."""
    with open_source(source) as files:
        if len(files) != 1:
            raise WhosehandError(
                f"{describe(str(source))} holds {len(files)} files. Name one file."
            )
        yield files[0]


class _Walker:
    """Lists one source. Archives stay open on `stack`; no member is written under its name."""

    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.packed = self.unpacked = self.entries = 0

    def start(self, source: str | Path) -> Iterator[File]:
        path = Path(source)
        with explained(describe(path)):
            name = Path(os.path.normpath(path.absolute())).name
        return self.disk(str(path), (well_formed(name),), frozenset())

    def download(self, address: str) -> Iterator[File]:
        from whosehand.readers.sources.download import download

        with explained(describe(address)):
            copy = Path(self.stack.enter_context(tempfile.TemporaryDirectory()), "download")
            name, charset = download(address, copy)
        return self.expand(
            File(describe(address), (name,), copy.stat().st_size, lambda: copy.open("rb"), charset),
            0,
        )

    def upload(self, upload: Upload) -> Iterator[File]:
        without = set(upload.without)
        for name, size, _, opener, _ in upload.files:
            if name not in without and not _is_litter(names := name.split("/")):
                found = self.expand(File(name, ("upload", *names), size, opener), 0)
                yield from (file for file in found if file.path not in without)

    def disk(
        self, location: str, parts: tuple[str, ...], above: frozenset[tuple[int, int]]
    ) -> Iterator[File]:
        path = describe(location)
        with explained(path):
            status = os.stat(location)  # noqa: PTH116
            entries = list(os.scandir(location)) if S_ISDIR(status.st_mode) else None
        if entries is None:
            if not S_ISREG(status.st_mode):
                raise WhosehandError(f"{path} is a pipe or a device. Save it as a file.")
            on_disk = Path(location)
            file = File(path, parts, status.st_size, lambda: on_disk.open("rb"), on_disk=location)
            yield from self.expand(file, 0)
        elif (identity := (status.st_dev, status.st_ino)) not in above:  # else a link in a circle
            for entry in entries:
                is_mail_folder = entry.name[0] == "." and Path(entry.path, "cur").is_dir()
                if is_mail_folder or not _LITTER.fullmatch(entry.name):  # a Maildir's .Sent
                    below = (*parts, well_formed(entry.name))
                    yield from self.disk(entry.path, below, above | {identity})

    def expand(self, file: File, depth: int) -> Iterator[File]:
        """The file itself, unpacked if it is compressed, or the members of a zip."""
        if file.suffix in _COMPRESSED:
            parts = (*file.parts[:-1], file.stem)
            yield replace(
                file, parts=parts, opener=lambda: io.BufferedReader(_Unpacked(file), 1 << 16)
            )
            return
        if file.suffix != ".zip":
            yield file
            return
        limits.check(file.path, "archives inside one another", depth + 1, limits.ARCHIVE_DEPTH)
        archive = self.unzip(file, depth)
        for member in archive.infolist():
            names = _member_names(member, file.path)
            if names and not _is_litter(names):
                path = "/".join([file.path, *names])
                parts = (*file.parts[:-1], file.stem, *names)
                opener = partial(archive.open, member)
                inner = File(path, parts, member.file_size, opener, on_disk=file.on_disk)
                yield from self.expand(inner, depth + 1)

    def unzip(self, file: File, depth: int) -> zipfile.ZipFile:
        with explained(file.path):
            stream = self.stack.enter_context(file.opener())
            if depth:  # seeking in a compressed member would unpack it again and again
                copy = self.stack.enter_context(tempfile.SpooledTemporaryFile(limits.MB))  # noqa: SIM115
                shutil.copyfileobj(stream, copy)
                stream = copy
            else:
                self.packed += file.size
            archive = zipfile.ZipFile(stream)
        self.entries += len(archive.infolist())
        self.unpacked += sum(member.file_size for member in archive.infolist())
        limits.check(file.path, "entries", self.entries, limits.ARCHIVE_ENTRIES)
        limits.check_unpacked(file.path, self.unpacked, self.packed)
        return archive


class _Unpacked(io.RawIOBase):
    """A compressed file's content. Its size is only known once it is read."""

    def __init__(self, file: File) -> None:
        self.file, self.unpacked = file, 0
        self.packed = file.opener()
        self.stream = _COMPRESSED[file.suffix](self.packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self.stream.readinto(buffer)
        self.unpacked += size
        limits.check_unpacked(self.file.path, self.unpacked, self.file.size)
        return size

    def close(self) -> None:
        self.packed.close()
        super().close()


def _is_litter(names: list[str]) -> bool:
    """A Maildir's folders, such as .Sent, look hidden but are not litter."""
    checked = names[:-3] + names[-1:] if names[-2:-1] in (["cur"], ["new"]) else names
    return any(_LITTER.fullmatch(name) for name in checked)


def _member_names(member: zipfile.ZipInfo, archive: str) -> list[str]:
    """The folders and the name of a member; nothing for a folder."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 names and does not say so
            name = name.encode("cp437").decode()
    names = re.split(r"[/\\]", well_formed(name))
    if ".." in names:
        raise WhosehandError(f"{archive} has a path that leads outside it ({name}). Pack it again.")
    return [part for part in names if part not in ("", ".")] if names[-1] else []
