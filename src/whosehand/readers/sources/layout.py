"""Authors from the layout of a source: its folders, or file names like Author_Title."""

import re
from collections import Counter, defaultdict
from itertools import takewhile
from pathlib import Path
from typing import Literal

from whosehand.readers.sources.files import File

Authors = Literal["auto", "folder", "prefix", "none"]

_LETTER = re.compile(r"[^\W\d_]")
# What opens a file's name in the place of an author: Letter_to_bank, my_essay.
_KIND_OF_TEXT = re.compile(
    r"(?i)(?:letter|note|e-?mail|message|memo|essay|draft|report|statement|chapter|document|doc"
    r"|text|scan|copy|reply|diary|assignment|transcript|my|the|lettre|carta|lettera|aufsatz"
    r"|kapitel|chapitre|capítulo|письмо)s? ?\d*"
)
_PHRASE = re.compile(r"[^_]+_(?:to|from|for|about|of|on|an|vom|für|à|au|pour|para|al|aan)_")
_HANDED_IN = re.compile(r"(?P<name>[^\W\d_][^\d_]*? [^\d_]+?) - (?P<title>.+?)(?: ?\(\d+\))?")


def layout_authors(groups: list[list[File]], authors: Authors) -> dict[str, str]:
    """Authors by path, from each source's files."""
    if authors == "none":
        return {}
    if authors != "folder" and (students := _classroom([f for files in groups for f in files])):
        return students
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
    if authors == "prefix":
        return labels | prefixes
    if _are_prefixed(flat):
        return labels | {path: name for path, name in prefixes.items() if may_be_name(name)}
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
    if "_-_" in file.stem:  # faststylometry's jane_austen_-_emma
        return file.stem.partition("_-_")[0] or None
    author, _, title = file.stem.partition("_")
    return author.strip() if title and _LETTER.search(author) else None


def may_be_name(prefix: str | None) -> bool:
    return prefix is not None and " - " not in prefix and not _KIND_OF_TEXT.fullmatch(prefix)


def _classroom(files: list[File]) -> dict[str, str]:
    """Google Classroom has a folder an assignment, and names each copy "Ida Marsh - Essay 1"."""
    folders = defaultdict[str, list[File]](list)
    for file in files:
        folders[file.folder].append(file)
    students, classes, are_assignments = dict[str, str](), Counter[str](), True
    for inside in folders.values():
        found = {f.path: each for f in inside if (each := _HANDED_IN.fullmatch(f.stem))}
        if len(names := {each["name"] for each in found.values()}) < 2:
            return {}
        ((title, copies),) = Counter(each["title"] for each in found.values()).most_common(1)
        if copies < max(len(inside) / 2, 2):
            return {}
        students |= {path: each["name"] for path, each in found.items()}
        classes.update(names)
        are_assignments &= title.replace("_", " ") == _folder(inside[0]).replace("_", " ")
    # Otherwise the folders may be authors', with "Hard Times - Chapter 1" in them.
    is_one_class = len(folders) == 1 or are_assignments or max(classes.values(), default=0) > 1
    return students if is_one_class else {}


def _folder(file: File) -> str:
    return file.parts[-2] if file.parts[1:] else Path(file.path).absolute().parent.name


def _are_prefixed(files: list[File], depth: int | None = None) -> bool:
    """Whether most files are named Author_Title, as against letter_1, letter_2, letter_3.

    With `depth`, only files that lie that many folders down count as such.
    """
    level = files if depth is None else [file for file in files if len(file.parts) == depth + 1]
    named = [file for file in level if may_be_name(_prefix(file))]
    if all(_PHRASE.match(file.stem) for file in named):  # Complaint_about_noise
        return False
    titled = any(_LETTER.search(file.stem.partition("_")[2]) for file in named)
    return len(named) > len(files) / 2 and (titled or len(set(map(_prefix, named))) > 1)
