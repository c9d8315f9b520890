"""What the questioned and known sides of a case keep of the documents that are read for them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

from whosehand.casework.request import Exhibit, Role
from whosehand.corpus.omissions import BEYOND_SAMPLE
from whosehand.errors import Advice, WhosehandError, first_few
from whosehand.features.digests import text_digest
from whosehand.readers.records import Document
from whosehand.readers.sources.uploads import file_of
from whosehand.workspace.cases.people import Folders, Sender
from whosehand.workspace.cases.samples import Item, Sampler, Stratum
from whosehand.workspace.cases.sources import check_size
from whosehand.workspace.cases.writers import Names, Origin, Senders, writer_of

CANDIDATE = "the candidate"

WRITER_WORDS = 1_000_000

_MOST_QUOTED = 50


class Kept(NamedTuple):
    """Texts, each with its author in the case, and the words of those that were let go."""

    texts: Sequence[tuple[Item, str | None]]
    beyond: int


class Collector(Protocol):
    role: Role

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        """Called before the reading, with what was kept of the roles that came earlier."""

    def add(self, place: int, document: Document) -> None: ...

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept: ...


class OneWriter:
    """The questioned texts of one hand, or the known texts of one candidate."""

    def __init__(self, role: Role, names: Names) -> None:
        self.role, self._names = role, names
        self._writers, self._sample = Senders(role, names), Sampler(WRITER_WORDS)

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        self._sample.watch_for(texts_of(earlier.get("questioned")), _MOST_QUOTED)

    def add(self, place: int, document: Document) -> None:
        if origin := self._writers.origin(document):
            self._sample.add(origin, place, document)

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        origins = self._writers.picked(
            key for key in self._sample.strata if isinstance(key, Origin)
        )
        self._writers.require_one()
        strata = [self._sample.strata[origin] for origin in origins]
        texts = [text for stratum in strata for text in stratum.sample(WRITER_WORDS)]
        authors = {text.document.author for text in texts}
        name = (len(authors) == 1 and authors.pop()) or next(iter(self._names), CANDIDATE)
        return _kept(((text, name if self.role == "known" else None) for text in texts), strata)


class SeparateTexts:
    """Questioned texts that each get a finding, so that none can be let go."""

    role: Role = "questioned"

    def __init__(self, names: Names) -> None:
        self._writers, self._characters = Senders(self.role, names), 0
        self._texts: list[tuple[Origin, Item]] = []

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        pass

    def add(self, place: int, document: Document) -> None:
        if (origin := self._writers.origin(document)) and document.text:
            self._texts.append((origin, Item.of(0, place, 0, document)))
            self._characters += len(document.text)
            check_size(len(self._texts), self._characters)

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        origins = set(self._writers.picked({origin for origin, _ in self._texts}))
        return Kept([(text, None) for origin, text in self._texts if origin in origins], 0)


class Candidates:
    role: Role = "known"

    def __init__(self, folders: Folders, keeps_nameless: bool = False) -> None:
        """With `keeps_nameless`, a file that has no author is kept, since its name may be one."""
        self._sample, self._folders = Sampler(WRITER_WORDS), folders
        self._nameless, self._keeps_nameless = list[Item](), keeps_nameless
        self._signed: set[str] = set()

    @cached_property
    def passed_over(self) -> dict[str, None]:
        """Once all is read, the rows with no author in a table whose other rows have one."""
        paths = (each.document.path for each in self._nameless)
        return dict.fromkeys(path for path in paths if file_of(path) in self._signed)

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        """Does nothing, so that no questioned text changes the sample that another meets."""

    def add(self, place: int, document: Document) -> None:
        if document.author:
            self._sample.add(self._folders.key(document), place, document)
            self._signed.add(file_of(document.path))
        elif document.text:
            # Only a whole file can be named by its name, so no message's text is held.
            is_file = self._keeps_nameless and file_of(document.path) == document.path
            kept = document if is_file else Document("", document.path)
            self._nameless.append(Item.of(0, place, 0, kept))

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        files = [each for each in self._nameless if each.document.path not in self.passed_over]
        if files and not self._keeps_nameless:
            raise no_author([each.document.path for each in files])
        owners, strata = self._folders.authors(), defaultdict[str, Stratum](Stratum)
        for key, stratum in self._sample.strata.items():
            if stratum.words and (author := owners[key] if isinstance(key, Sender) else str(key)):
                strata[author].take_in(stratum)
        texts = ((text, name) for name, own in strata.items() for text in own.sample(WRITER_WORDS))
        kept = _kept(texts, strata.values())
        return kept._replace(texts=[*kept.texts, *((each, None) for each in files)])


def no_author(paths: Sequence[str]) -> WhosehandError:
    return WhosehandError(
        Advice(
            f"No author for {first_few(paths)}.",
            "Give each author a subfolder, name the files Author_Title, or give a table an "
            "author column. For a single author, use verify.",
            "Type in who wrote each, pick a table's column of authors, or remove them.",
        )
    )


def exhibits_of(role: Role, kept: Kept, keep_all: bool) -> tuple[list[Exhibit], dict[str, str]]:
    """In the order in which they were read; and their texts, by digest."""
    exhibits, texts = [], {}
    for at, (item, author) in enumerate(sorted(kept.texts, key=lambda each: each[0].place)):
        document, left_out = item.document, item.left_out
        if kept.beyond and not at:  # a role's first exhibit accounts for those that were let go
            left_out = {**left_out, BEYOND_SAMPLE: kept.beyond}
        texts[digest := text_digest(document.text)] = document.text
        writer = None if role == "reference" else writer_of(document)
        origin = document.path, author, digest, document.original
        language = document.metadata.get("language")
        divisions = document.divisions if role == "questioned" else ()
        exhibits.append(
            Exhibit(role, *origin, language, document.work, writer, left_out, keep_all, divisions)
        )
    return exhibits, texts


def texts_of(kept: Kept | None) -> list[str]:
    return [text.document.text for text, _ in kept.texts] if kept else []


def _kept(texts: Iterable[tuple[Item, str | None]], strata: Iterable[Stratum]) -> Kept:
    kept = list(texts)
    return Kept(
        kept, sum(stratum.words for stratum in strata) - sum(text.words for text, _ in kept)
    )
