"""What the readers hand over."""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple

from whosehand.errors import UsageError
from whosehand.readers.decoding import canonical

ENCRYPTED = "encrypted mail"
UNREAD = "\0unread"  # a key of the metadata, which no table has: why a file could not be read
_LONGEST_LABEL = 300


class Omission(NamedTuple):
    """Words in a file that are not its author's."""

    reason: str
    """What they are, to follow "120 words of": "quoted mail", "speaker labels"."""
    text: str
    at: int = 0
    """Where they stood, as an offset into the text that was kept."""


class Division(NamedTuple):
    """An act, a scene or a chapter, which begins `at` this offset into its text.

    It lasts until one begins that is no deeper.
    """

    at: int
    depth: int
    name: str


@dataclass(frozen=True, slots=True)
class Document:
    """One text and where it came from. Only the text is needed."""

    text: str
    """Made canonical: without byte-order marks, with LF line ends, in NFC."""
    path: str = ""
    """For people to read: `a.zip/x.txt` is in an archive, and `Inbox#3` is a third message."""
    original: str = ""
    """The SHA-256 of the original bytes, in hexadecimal."""
    author: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    """`work`, `title`, `language`, `genre`, `date` and any other column of a table."""
    aliases: tuple[str, ...] = ()
    """What the file itself calls its writer: an address, a name, a number. The first tells
    writers apart. There are none if the author was only taken from the layout of folders."""
    left_out: tuple[Omission, ...] = ()
    divisions: tuple[Division, ...] = ()
    """Those that the file's markup shows."""
    folder: str | None = None
    """Where the file names a writer: the folder that would else have been taken for its author."""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise UsageError(f"A Document's text is a string, not {type(self.text).__name__}.")
        if not isinstance(self.author, str | None):
            # From a data frame comes a writer's number, or NaN for nobody.
            object.__setattr__(
                self, "author", None if str(self.author) in ("nan", "<NA>") else str(self.author)
            )
        if not self.original:
            original = hashlib.sha256(self.text.encode(errors="surrogatepass")).hexdigest()
            object.__setattr__(self, "original", original)
        if not self.path:
            object.__setattr__(self, "path", f"text {self.original[:8]}")
        object.__setattr__(self, "text", canonical(self.text, self.path))

    @property
    def work(self) -> str | None:
        """The book or thread that a table says the text is part of."""
        return self.metadata.get("work")

    def is_by(self, name: str) -> bool:
        """Whether `name` is the author or an alias, whatever its case, spacing or dashes."""
        return _name_key(name) in map(_name_key, filter(None, (self.author, *self.aliases)))

    def without(self, spans: Iterable[tuple[int, int, str]]) -> "Document":
        """With each (start, stop, reason) moved from the text to `left_out`. None may overlap."""
        cuts = sorted(spans)
        if not cuts:
            return self
        starts, stops = [cut[0] for cut in cuts], [0, *(cut[1] for cut in cuts)]
        removed = [0, *accumulate(stop - start for start, stop, _ in cuts)]

        def moved(at: int) -> int:
            before = bisect_right(starts, at)
            return max(at, stops[before]) - removed[before]

        new = (Omission(reason, self.text[start:stop], start) for start, stop, reason in cuts)
        omissions = sorted((*self.left_out, *new), key=lambda omission: omission.at)
        return replace(
            self,
            text="".join(self.text[a:b] for a, b in zip(stops, [*starts, None], strict=True)),
            left_out=tuple(each._replace(at=moved(each.at)) for each in omissions),
            divisions=tuple(each._replace(at=moved(each.at)) for each in self.divisions),
        )


@dataclass(frozen=True, slots=True)
class Problem:
    """Did the author of the known texts write the questioned one?"""

    name: str
    questioned: Document
    known: Sequence[Document]
    language: str | None = None
    genre: str | None = None
    truth: bool | None = None
    fields: Mapping[str, object] = field(default_factory=dict)
    """What `evaluate` can split by. Each is a value, or a list with one for each side."""

    def __post_init__(self) -> None:
        known = tuple(self.known) if isinstance(self.known, Iterable) else (self.known,)
        if not known or not all(isinstance(each, Document) for each in (self.questioned, *known)):
            raise UsageError(
                f"Problem {self.name} needs a questioned Document and at least one known Document."
            )
        if self.truth not in (True, False, None):
            raise UsageError(f"The truth of problem {self.name} must be True, False or None.")
        object.__setattr__(self, "name", str(self.name))
        object.__setattr__(self, "known", known)
        object.__setattr__(self, "fields", plain_fields(self.fields, f"Problem {self.name}"))
        object.__setattr__(self, "truth", None if self.truth is None else bool(self.truth))


def plain_fields(given: Mapping[str, object], where: str) -> dict[str, str | list[str]]:
    """Those that can label a problem, as text. Long or nested values, such as texts, cannot."""

    def label(value: object) -> str:
        text = "" if value is None or isinstance(value, Mapping | list | tuple) else str(value)
        return canonical(text, where).strip() if len(text) <= _LONGEST_LABEL else ""

    fields: dict[str, str | list[str]] = {}
    for key, value in given.items():
        several = isinstance(value, list | tuple)
        labels = [*map(label, value if isinstance(value, list | tuple) else [value])]
        if label(key) and labels and all(labels):
            fields[label(key).lower()] = labels if several else labels[0]
    return fields


def _name_key(name: str) -> str:
    name = " ".join(canonical(name, "The name").casefold().split()).strip("<>~ ")
    digits = "".join(filter(str.isdigit, name))
    is_number = len(digits) >= 7 and not any(map(str.isalpha, name))
    return digits.removeprefix("00") if is_number else name
