"""The texts that are brought for one role, with the user's corrections."""

import hashlib
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from whosehand.errors import UsageError
from whosehand.readers import limits
from whosehand.readers.sources.uploads import (
    EarlierTexts,
    Renaming,
    Upload,
    UploadedFile,
    file_of,
    holder,
    is_within,
)
from whosehand.workspace.cases.sources import CorpusName
from whosehand.workspace.drafts.corrections import Correction, Removed, Renamed, going_with
from whosehand.workspace.preview import Sender


class Typed(NamedTuple):
    """What stands in the box for pasting. It is weighed, whether or not it was added."""

    text: str = ""
    author: str = ""


class Missing(NamedTuple):
    """A file of a `drop` that has not arrived, and why, if it was refused."""

    drop: str
    fault: str | None = None


def in_memory(name: str, content: bytes, drop: str = "") -> UploadedFile:
    sha256 = hashlib.sha256(content).hexdigest()
    return UploadedFile(name, len(content), sha256, partial(io.BytesIO, content), drop)


class RoleTexts:
    """A removed file is held until the draft ends, so that it can be brought back.

    `earlier` texts come from a stored case, which recorded the `earlier_corrections`.
    """

    def __init__(
        self, earlier: EarlierTexts | None = None, earlier_corrections: Sequence[str] = ()
    ) -> None:
        self.corpus, self.typed = "", Typed()
        self.ticked: list[str] = []
        """The senders who are meant, by name or address."""
        self.missing: dict[str, Missing] = {}
        self.columns: dict[str, tuple[str | None, str | None]] = {}
        """The columns of texts and of authors, by a table's path. Those of "" serve the rest."""
        self._files, self._authors = dict[str, UploadedFile](), dict[str, str]()
        self._corrections, self._numbers = dict[int, Correction](), count(1)
        self._earlier, self._earlier_corrections = earlier or EarlierTexts(), earlier_corrections
        self._earlier_files = {file_of(each.path) for each in self._earlier.documents}

    @property
    def names(self) -> list[str]:
        """Of the files that are to be read, and those whose texts come from the earlier case."""
        removed = self._removed
        return [
            name for name in (*sorted(self._earlier_files), *self._files) if name not in removed
        ]

    @property
    def folders(self) -> list[str]:
        """The dropped folders that have subfolders. Each may be one writer's as a whole."""
        return list(dict.fromkeys(n.partition("/")[0] for n in self.names if n.count("/") > 1))

    @property
    def unfinished(self) -> dict[str, tuple[int, dict[str, str | None]]]:
        """By drop, how many of its files have arrived, and each that has not, with any fault."""
        arrived, drops = Counter(each.drop for each in self._files.values()), dict[str, Any]()
        for name, (drop, fault) in self.missing.items():
            drops.setdefault(drop, (arrived[drop], {}))[1][name] = fault
        return drops

    @property
    def has_texts(self) -> bool:
        return bool(self.corpus or self.typed.text.strip() or self.names)

    @property
    def corrections(self) -> dict[int, Correction]:
        """Those that still apply, by number."""
        return {number: each for number, each in self._corrections.items() if self._stands(each)}

    @property
    def sources(self) -> list[Upload | CorpusName]:
        stored = [CorpusName(self.corpus)] if self.corpus else []
        return [self._upload(), *stored] if self.names else [*stored]

    def holds(self, path: str) -> bool:
        """Whether a text is of these files, and so can be corrected, unlike a stored corpus's."""
        return bool(holder(path, self._files) or holder(path, self._earlier_files))

    def expect(self, drop: str, names: Iterable[str]) -> None:
        """Until each of these files has arrived or is removed, the role cannot be weighed."""
        expected = dict.fromkeys(names, Missing(drop))
        limits.check("This upload", "files", len(expected), limits.UPLOAD_FILES)
        self.missing |= expected

    def refuse(self, name: str, fault: str) -> None:
        if name in self.missing:
            self.missing[name] = self.missing[name]._replace(fault=fault)

    def add(self, file: UploadedFile, author: str = "") -> None:
        """Another file of the same name is kept too, under a number."""
        limits.check("This upload", "files", len(self._files) + 1, limits.UPLOAD_FILES)
        name, suffix, numbers = file.name, PurePosixPath(file.name).suffix, count(2)
        while self._is_another(name, file.sha256, author):
            name = f"{file.name.removesuffix(suffix)} ({next(numbers)}){suffix}"
        self._make_way_for(name)
        self._files[name] = file._replace(name=name)
        self._authors |= {name: author} if author else {}
        self.missing.pop(file.name, None)

    def add_typed(self) -> None:
        if self.typed.text.strip():
            content = self.typed.text.encode(errors="replace")
            self.add(in_memory("Pasted text.txt", content, "typed"), self.typed.author.strip())
        self.typed = Typed()

    def remove(self, paths: Sequence[str]) -> None:
        """Files, folders, or members of archives."""
        asked, names = set(paths), set(self.names)
        self.missing = {n: each for n, each in self.missing.items() if not holder(n, asked)}
        files = {name for name in names if holder(name, asked)}
        members = {path for path in asked - files if holder(path, names)}
        if files == names:
            members = set()
        elif files or members:
            live = [each for each in self._files.values() if each.name in names]
            more = going_with(files | members, live, self._removed)
            files |= more & names
            members = {path for path in members | more if not holder(path, files)}
        if files or members:
            self._corrections[next(self._numbers)] = Removed(paths, files, members)

    def remove_drop(self, drop: str) -> None:
        """Give up an unfinished drop, with the part of it that arrived."""
        self.missing = {name: each for name, each in self.missing.items() if each.drop != drop}
        for name in [name for name, each in self._files.items() if each.drop == drop]:
            del self._files[name]
            self._make_way_for(name)

    def rename(self, renaming: Renaming, senders: Sequence[Sender] = ()) -> None:
        """A ticked one of the `senders` stays ticked. An empty name takes a correction back."""
        place, read, author = renaming = renaming._replace(author=renaming.author.strip())
        for number, each in reversed(list(self._corrections.items())):
            if isinstance(each, Renamed) and each.renaming.place == place:
                is_outdated = read is None and each.renaming.read is None
                if is_outdated or (not author and each.renaming.author == read):
                    self.undo(number)
        if not author or author == read:
            return
        theirs, before = {read, *(each.key for each in senders if each.name == read)}, self.ticked
        self.ticked = list(dict.fromkeys(author if tick in theirs else tick for tick in before))
        merges = any(each.name == author for each in senders)
        self._corrections[next(self._numbers)] = Renamed(renaming, (before, self.ticked), merges)

    def correct_author(self, key: str, author: str, senders: Sequence[Sender] = ()) -> None:
        """`key` is the path of a file, a folder or a text, or else a name that was read."""
        names = self.names
        is_place = holder(key, set(names)) or any(is_within(name, key) for name in names)
        self.rename(Renaming(key, None, author) if is_place else Renaming("", key, author), senders)

    def undo(self, number: int) -> None:
        if isinstance(undone := self._corrections.pop(number, None), Renamed):
            self.ticked = undone.ticks_without(self.ticked)

    def check_whole(self, title: str) -> None:
        if number := len(self.missing):
            raise UsageError(
                f"The upload under “{title}” is not finished: {number:,} of its files "
                f"{'have' if number > 1 else 'has'} not arrived. Add the rest, or remove it."
            )

    def forget_earlier(self) -> None:
        """The stored case has been erased."""
        for name in list(self._earlier_files):
            self._earlier_files.remove(name)
            self._make_way_for(name)
        self._earlier, self._earlier_corrections, self.ticked = EarlierTexts(), (), []

    @property
    def _removed(self) -> set[str]:
        removals = (each for each in self._corrections.values() if isinstance(each, Removed))
        return set[str]().union(*(each.files | each.members for each in removals))

    def _stands(self, correction: Correction) -> bool:
        if isinstance(correction, Removed):
            return bool(correction.files or correction.members)
        place = correction.renaming.place
        is_there = any(is_within(name, place) or is_within(place, name) for name in self.names)
        return is_there and not holder(place, self._removed)

    def _is_another(self, name: str, sha256: str, author: str) -> bool:
        """Whether a different file that is to be read has this name."""
        if name in self._files:
            is_theirs = not author or self._authors.get(name, author) == author
            differs = self._files[name].sha256 != sha256 or not is_theirs
        else:
            is_taken = name in self._earlier_files
            differs = is_taken and (name, sha256) not in {(f[0], f[2]) for f in self._earlier.files}
        return differs and name not in self._removed

    def _make_way_for(self, name: str) -> None:
        """A file that comes again starts afresh, whatever was done to it before it was removed."""
        for number, each in reversed(list(self._corrections.items())):
            if isinstance(each, Renamed) and not self._stands(each):
                place = each.renaming.place
                if is_within(name, place) or is_within(place, name):
                    self.undo(number)
        for each in self._corrections.values():
            if isinstance(each, Removed):
                if name in each.files:
                    each.files.remove(name)
                    self._authors.pop(name, None)
                    self.columns.pop(name, None)
                each.members = {path for path in each.members if not is_within(path, name)}
        if any(name == path for path, _, _ in self._earlier.files):
            self._earlier_files = {n for n in self._earlier_files if not is_within(n, name)}
            for each in self._corrections.values():
                if isinstance(each, Removed):
                    each.files = {n for n in each.files if not is_within(n, name)}

    def _upload(self) -> Upload:
        removed, standing = self._removed, self.corrections.values()
        kept = self._earlier_files - removed
        originals = {path for path, _, _ in self._earlier.files}
        needed = {holder(name, originals) for name in kept}
        earlier = replace(
            self._earlier,
            documents=[each for each in self._earlier.documents if file_of(each.path) in kept],
            files=[each for each in self._earlier.files if each[0] in needed],
            warnings=[each for each in self._earlier.warnings if any(n in each for n in kept)],
        )
        files = [each for each in self._files.values() if each.name not in removed]
        # A file that is gone altogether was never part of the case, and its name is not recorded.
        read = {each.name for each in files} | {each[0] for each in earlier.files}
        recorded = [*self._earlier_corrections] if kept else []
        for each in standing:
            if isinstance(each, Renamed):
                recorded.append(str(each))
            else:
                recorded += [f"Left out: {path}." for path in each.asked if holder(path, read)]
        return Upload(
            files,
            removed,
            dict(self._authors),
            *self.columns.get("", (None, None)),
            dict(self.columns),
            [each.renaming for each in standing if isinstance(each, Renamed)],
            earlier,
            recorded,
        )
