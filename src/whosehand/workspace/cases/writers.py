"""One writer on a side. Senders and author columns tell writers apart; folders only suggest."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whosehand.casework.request import Role
from whosehand.errors import Advice, WhosehandError
from whosehand.readers.records import Document

Names = Sequence[str]

_MOST_SHOWN = 10


class Origin(NamedTuple):
    """What is known of a text that may be the writer's, while its source is still being read."""

    source: str = ""
    """The file of a message that has no sender."""
    is_filed: bool = False
    """Whether a folder or a prefix gives it another author."""


class _Writer(NamedTuple):
    author: str | None
    aliases: tuple[str, ...]
    source: str
    """Only of a message that has no sender."""

    @property
    def identity(self) -> str:
        return next(iter(self.aliases), self.author or "").casefold()

    @property
    def label(self) -> str:
        first, *others = self.aliases or (self.author or "no name",)
        name = next((each for each in (self.author, *others) if each and each != first), None)
        return f"{name} <{first}>" if name else first


def writer_of(document: Document) -> str | None:
    """The writer that the text's own source names."""
    return (document.author or document.aliases[0]) if document.aliases else None


class Senders:
    """Counts a side's writers as it is read, and picks those who bear these names."""

    def __init__(self, role: Role, names: Names) -> None:
        self._role, self._names = role, names
        self._texts = Counter[_Writer]()
        self._borne: dict[_Writer, list[str]] = {}
        # Where some messages have a sender, one without may be anybody's.
        self._signed: set[str] = set()

    def origin(self, document: Document) -> Origin | None:
        """None for somebody else's text."""
        source, _, number = document.path.rpartition("#")
        source = source if number.isdigit() else ""
        if document.aliases and source:
            self._signed.add(source)
        writer = _Writer(document.author, document.aliases, "" if document.aliases else source)
        if writer not in self._borne:
            self._borne[writer] = list(filter(document.is_by, self._names))
        if document.text:
            self._texts[writer] += 1
        if self._borne[writer] or not self._names:
            return Origin()
        return None if document.aliases else Origin(source, bool(document.author))

    def picked(self, origins: Iterable[Origin]) -> list[Origin]:
        """The texts by the names, and the loose files beside them, which name nobody."""
        chosen = [writer for writer in self._texts if self._borne[writer]]
        for name in self._names:
            if not any(name in self._borne[writer] for writer in chosen):
                role, found = self._role, self._roll(w for w in self._texts if w.identity)
                cause = f"None of the {role} texts is by '{name}'."
                raise WhosehandError(
                    f"{cause} They are by {found}."
                    if found
                    else Advice(
                        f"{cause} They name no writer:", f"omit `{role}_by`.", "untick that name."
                    )
                )
        by_folder = not all(writer.aliases for writer in chosen)
        return [
            origin
            for origin in origins
            if not (origin.source in self._signed or (by_folder and origin.is_filed))
        ]

    def require_one(self) -> None:
        named = [each for each in self._texts if each.aliases or each.source in self._signed]
        if not self._names and (writers := len({each.identity for each in named})) > 1:
            raise WhosehandError(
                Advice(
                    f"The {self._role} texts are by {writers:,} writers: {self._roll(named)}.",
                    f"Pick one with `{self._role}_by`, and repeat it for each name or address "
                    "that this person has.",
                    "Under “Whose messages?”, tick each name or address that this person has.",
                )
            )

    def _roll(self, writers: Iterable[_Writer]) -> str:
        """Each writer with their number of texts, the most prolific first."""
        texts, last = Counter[str](), {}
        for writer in writers:
            texts[writer.identity] += self._texts[writer]
            last[writer.identity] = writer
        shown = ", ".join(f"{last[who].label} ({n:,})" for who, n in texts.most_common(_MOST_SHOWN))
        return shown + f" and {len(texts) - _MOST_SHOWN:,} more" * (len(texts) > _MOST_SHOWN)
