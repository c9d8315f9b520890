"""The files that lie among texts without being any: indexes, a chat's pictures, our own output."""

import re
from pathlib import Path

from whosehand.output import is_own, is_own_content
from whosehand.readers.kinds import WHATSAPP_NAME, kind_of
from whosehand.readers.sources.exports import MEDIA, Folder, without_bulk
from whosehand.readers.sources.files import File
from whosehand.readers.sources.lines import file_encoding, lines

_JOURNAL = re.compile(r"-(journal|wal|shm)$")
_MAIL_INDEX = re.compile(
    r".*\.msf|table_of_contents|Info\.plist|(msgFilterRules|popstate)\.dat|filterlog\.html"
)
_EXPORT = re.compile(rf"{WHATSAPP_NAME}|result\.json", re.IGNORECASE)
_MEDIA = re.compile(MEDIA)


def without_companions(files: list[File]) -> list[File]:
    """The files of one source that may hold texts."""
    if len(files) == 1 and len(files[0].parts) == 1:
        return files
    ours = {file.path for file in files if is_ours(file)}
    paths = {file.path for file in files}
    maildirs = {file.parts[:-2] for file in files if _is_in_maildir(file)}
    kept = [
        file
        for file in files
        if _JOURNAL.sub("", file.path) not in ours
        and not _MAIL_INDEX.fullmatch(file.name)
        and (file.size or f"{file.path}.msf" not in paths)  # an empty folder of Thunderbird's
        and not _serves_maildir(file, maildirs)
    ]
    for chat in [file for file in kept if _EXPORT.fullmatch(file.name)]:
        if kind_of(chat) in ("chat", "json"):
            attached = _attachments(chat, kept)
            kept = [file for file in kept if file.path not in attached]
    return without_bulk(kept)


def is_ours(file: File) -> bool:
    """Whether it is a database or a report that whosehand wrote."""
    if _JOURNAL.search(file.name):
        return bool(file.on_disk) and is_own(Path(_JOURNAL.sub("", file.path)))
    with file.open() as stream:
        return is_own_content(stream)


def _is_in_maildir(file: File) -> bool:
    return file.parts[-2:-1] in (("cur",), ("new",)) and bool(re.match(r"\d{9,}[._]", file.name))


def _serves_maildir(file: File, maildirs: set[Folder]) -> bool:
    """A server's lists, which lie beside cur and new, and the half-written mail in tmp."""
    if file.parts[-2:-1] == ("tmp",):
        return file.parts[:-2] in maildirs
    is_list = re.match("dovecot|courier|maildir|subscriptions", file.name)
    return bool(is_list) and file.parts[:-1] in maildirs


def _attachments(chat: File, files: list[File]) -> set[str]:
    """The media below a chat's folder, and the other files there that it names."""
    folder = chat.parts[:-1]
    below = [file for file in files if file.parts[: len(folder)] == folder and file is not chat]
    media = {file.path for file in below if _MEDIA.fullmatch(file.suffix)}
    others = [file for file in below if file.path not in media and not _EXPORT.fullmatch(file.name)]
    if not others:
        return media
    suffixes = re.compile("|".join({re.escape(file.suffix or file.name) for file in others}), re.I)
    mentions = "".join(filter(suffixes.search, lines(chat, file_encoding(chat))))
    return media | {file.path for file in others if file.name in mentions}
