"""Authors from the layout of a source: its folders, or file names like Author_Title."""

import re
from itertools import takewhile
from pathlib import Path
from typing import Literal

from whosehand.readers.sources.files import File

Authors = Literal["auto", "folder", "prefix", "none"]

_LETTER = re.compile(r"[^\W\d_]")


def layout_authors(groups: list[list[File]], authors: Authors) -> dict[str, str]:
    """Authors by path, from each source's files."""
    if authors == "none":
        return {}
    labels: dict[str, str] = {}
    flat: list[File] = []
    for files in groups:
        depth = _wrapping_folders(files)
        inside = {file.path: file.parts[depth] for file in files if len(file.parts) > depth + 1}
        if (
            inside
            and authors != "prefix"
            and (authors == "folder" or not _are_prefixed(files, depth))
        ):
            labels |= inside
        else:
            flat += files
    prefixes = {file.path: prefix for file in flat if (prefix := _prefix(file))}
    folders = {file.path: _folder(file) for file in flat}
    if authors == "folder":
        return labels | folders
    if authors == "prefix" or _are_prefixed(flat):
        return labels | prefixes
    # Several folders named side by side, as by `authors/*`, are a folder an author too.
    in_folders = {file.path: folders[file.path] for file in flat if file.parts[1:]}
    return labels | in_folders if len(set(in_folders.values())) > 1 else labels


def named_by_layout(layout: dict[str, str], senders: dict[File, str | None]) -> set[str]:
    """The messages whose author is their folder or prefix: all those of `senders`, or none.

    Folders such as Inbox hold several senders, and one sender has prefixes such as Re and Fwd.
    """
    if any(file.parts[-2:-1] in (("cur",), ("new",)) for file in senders):  # a Maildir
        return set()
    pairs = {(layout[file.path], sender) for file, sender in senders.items() if sender}
    by_folder = all(layout[file.path] in file.parts[:-1] for file in senders)
    one_sender_each = len({label for label, _ in pairs}) == len(pairs)
    one_label_each = len({sender for _, sender in pairs}) == len(pairs) > 1
    agrees = one_sender_each and (by_folder or one_label_each)
    return {file.path for file in senders if agrees}


def _wrapping_folders(files: list[File]) -> int:
    levels = zip(*(file.parts[:-1] for file in files), strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _prefix(file: File) -> str | None:
    author, _, title = file.stem.partition("_")
    return author.strip() if title and _LETTER.search(author) else None


def _folder(file: File) -> str:
    return file.parts[-2] if file.parts[1:] else Path(file.path).absolute().parent.name


def _are_prefixed(files: list[File], depth: int | None = None) -> bool:
    """Whether most files are named Author_Title, as against letter_1, letter_2, letter_3.

    With `depth`, only files that lie that many folders down count as such.
    """
    named = [f for f in files if _prefix(f) and (depth is None or len(f.parts) == depth + 1)]
    titled = any(_LETTER.search(file.stem.partition("_")[2]) for file in named)
    return len(named) > len(files) / 2 and (titled or len(set(map(_prefix, named))) > 1)
