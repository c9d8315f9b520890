"""What a user has put right in a role's texts. Each correction can be undone."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from whosehand.errors import WhosehandError, first_few
from whosehand.readers.sources.uploads import Renaming, Upload, UploadedFile, holder


@dataclass
class Removed:
    """Whole `files`, and `members` of archives that stay. `asked` is what the user named."""

    asked: Sequence[str]
    files: set[str]
    members: set[str]

    def __str__(self) -> str:
        return f"Removed: {first_few(self.asked)}."


@dataclass
class Renamed:
    """`ticks` are the chosen senders before and after. `merges` says if it joins two."""

    renaming: Renaming
    ticks: tuple[list[str], list[str]]
    merges: bool

    def __str__(self) -> str:
        place, read, author = self.renaming
        if read is None:
            return f"The writer of {place} was given as {author}."
        whose = f"by {read}" if read else "with no writer"
        return f"The texts {whose}{f' in {place}' * bool(place)} were given to {author}."

    def ticks_without(self, ticks: list[str]) -> list[str]:
        """The senders who are chosen once this is undone."""
        (before, after), (_, read, author) = self.ticks, self.renaming
        if ticks == after:
            return before
        if self.merges:
            return ticks
        return [read or tick if tick == author else tick for tick in ticks]


Correction = Removed | Renamed


def going_with(paths: Collection[str], files: Sequence[UploadedFile], gone: set[str]) -> set[str]:
    """The files to remove with these, such as a chat's pictures or a zip with no other text.

    `gone` has the members of archives that were removed earlier.
    """
    from whosehand.readers.companions import without_companions
    from whosehand.readers.sources.listing import open_source

    listed, unneeded = [], set[str]()
    with ExitStack() as stack:
        for each in files:
            with suppress(WhosehandError):  # it has its own row, with the fault
                listed += stack.enter_context(open_source(Upload([each], without=gone)))
        rest = [file for file in listed if file.path not in paths]
        with suppress(WhosehandError):
            texts = {file.path for file in without_companions(listed)}
            unneeded = {file.path for file in without_companions(rest)} - texts
            rest = [file for file in rest if file.path in texts]
    names = {each.name for each in files}
    needed = {holder(file.path, names) for file in rest}
    return unneeded | {name for p in paths if (name := holder(p, names)) and name not in needed}
