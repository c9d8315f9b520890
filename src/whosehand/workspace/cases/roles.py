"""What each role of a case keeps of the documents that are read for it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from whosehand.corpus.works import SHORTEST_WORK
from whosehand.errors import WhosehandError, first_few
from whosehand.readers.languages import detect_language
from whosehand.readers.records import Document
from whosehand.studies.cases.records import Role
from whosehand.workspace.cases.samples import Drawn, Pile, Sample, even_share
from whosehand.workspace.cases.sources import check_size
from whosehand.workspace.cases.writers import Names, Origin, Writers, writer_of

CANDIDATE = "the candidate"

WRITER_WORDS = 1_000_000
CANDIDATES_WORDS = 8_000_000
REFERENCE_WORDS = 250_000
REFERENCE_AUTHORS = 60

_HELD_AUTHORS, _HELD_WORDS = 1000, 10_000  # of a reference, until it is known who wrote enough
_LONGEST_REFERENCE = 60_000  # characters
_MOST_QUOTED = 50


class Kept(NamedTuple):
    """Texts, each with its author in the case, and the words of those that were let go."""

    texts: Sequence[tuple[Drawn, str | None]]
    beyond: int


class Side(Protocol):
    role: Role

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        """Hear of the roles that were read before this one."""

    def add(self, place: int, document: Document) -> None: ...

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept: ...


class OneWriter:
    """The questioned texts of one hand, or the known texts of one candidate."""

    def __init__(self, role: Role, names: Names) -> None:
        self.role, self._names = role, names
        self._writers, self._sample = Writers(role, names), Sample(lambda _: WRITER_WORDS)

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        self._sample.watch_for(_texts(earlier.get("questioned")), _MOST_QUOTED)

    def add(self, place: int, document: Document) -> None:
        if origin := self._writers.origin(document):
            self._sample.add(origin, place, document)

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        origins = self._writers.picked(key for key in self._sample.piles if isinstance(key, Origin))
        self._writers.require_one()
        piles = [self._sample.piles[origin] for origin in origins]
        texts = [text for pile in piles for text in pile.sample(WRITER_WORDS)]
        authors = {text.document.author for text in texts}
        name = (len(authors) == 1 and authors.pop()) or next(iter(self._names), CANDIDATE)
        return _kept(((text, name if self.role == "known" else None) for text in texts), piles)


class SeparateTexts:
    """Questioned texts that each get a finding, so that none can be let go."""

    role: Role = "questioned"

    def __init__(self, names: Names) -> None:
        self._writers, self._characters = Writers(self.role, names), 0
        self._texts: list[tuple[Origin, Drawn]] = []

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        pass

    def add(self, place: int, document: Document) -> None:
        if (origin := self._writers.origin(document)) and document.text:
            self._texts.append((origin, Drawn.of(0, place, 0, document)))
            self._characters += len(document.text)
            check_size(len(self._texts), self._characters)

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        origins = set(self._writers.picked({origin for origin, _ in self._texts}))
        return Kept([(text, None) for origin, text in self._texts if origin in origins], 0)


class Candidates:
    role: Role = "known"

    def __init__(self) -> None:
        self._sample = Sample(lambda authors: min(WRITER_WORDS, 2 * CANDIDATES_WORDS // authors))
        self._nameless: list[str] = []

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        """No questioned text may change what another is compared with."""

    def add(self, place: int, document: Document) -> None:
        if document.author:
            self._sample.add(document.author, place, document)
            check_size(len(self._sample.piles), 0)
        elif document.text:
            self._nameless.append(document.path)

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        if self._nameless:
            raise WhosehandError(
                f"No author for {first_few(self._nameless)}. Give each candidate a subfolder, name "
                "the files Author_Title, or give a table an author column. For a single "
                "candidate, use verify."
            )
        piles = [pile for pile in self._sample.piles.values() if pile.words]
        share = min(even_share((p.words for p in piles), CANDIDATES_WORDS), self._sample.share)
        texts = [text for pile in piles for text in pile.sample(share)]
        check_size(0, sum(len(text.document.text) for text in texts))
        return _kept(((text, text.document.author) for text in texts), piles)


class Reference:
    """The case's own writers get the names that they have there, by which they are left out."""

    role: Role = "reference"

    def __init__(self, own_names: Mapping[Role, Names]) -> None:
        self._own_names = own_names
        self._named = Sample(
            lambda authors: max(REFERENCE_WORDS // authors, _HELD_WORDS), _HELD_AUTHORS
        )
        self._nameless = Sample(lambda _: REFERENCE_WORDS)

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        self._named.watch_for(_texts(earlier.get("known")), 1)

    def add(self, place: int, document: Document) -> None:
        if document.author:
            self._named.add(document.author, place, document, _LONGEST_REFERENCE)
        else:
            self._nameless.add(None, place, document)

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        writers = {
            name.casefold(): writer
            for role, names in self._own_names.items()
            for text, _ in earlier[role].texts
            if (writer := writer_of(text.document))
            for name in (*names, *text.document.aliases)
        }
        texts = self._chosen(writers.keys() | _authors(earlier["known"]), earlier["known"])
        texts += [
            text for pile in self._nameless.piles.values() for text in pile.sample(REFERENCE_WORDS)
        ]
        beyond = self._named.words + self._nameless.words - sum(text.words for text in texts)
        return Kept([(text, _name_in(writers, text.document)) for text in texts], beyond)

    def _chosen(self, own: set[str], known: Kept) -> list[Drawn]:
        """The case's own writers take no one's place. A few of their texts show why they go."""
        if not (piles := self._named.piles):
            return []
        for pile in piles.values():
            pile.thin(self._named.share)
        others = [pile for name, pile in piles.items() if str(name).casefold() not in own]
        if len(others) > REFERENCE_AUTHORS:
            language = _language(text for text, _ in known.texts)
            others = sorted(others, key=lambda pile: _fitness(pile, language))[-REFERENCE_AUTHORS:]
        share = even_share((pile.held for pile in others), REFERENCE_WORDS)
        texts = [text for pile in others for text in pile.sample(min(share, self._named.share))]
        spare = max(REFERENCE_WORDS - sum(text.size for text in texts), 0)
        owns = [pile for name, pile in piles.items() if str(name).casefold() in own]
        return texts + [text for pile in owns for text in pile.sample(spare // len(owns))]


def _fitness(pile: Pile, language: str) -> tuple[bool, bool, int, int]:
    """The case's language comes first, then several texts, then more words, and then chance."""
    is_enough = len(pile.texts) > 1 and pile.words > 3 * SHORTEST_WORK
    words = min(pile.words, REFERENCE_WORDS // REFERENCE_AUTHORS)
    return (
        _language(pile.texts) == language,
        is_enough,
        words,
        sum(t.rank for t in pile.texts) % 2**32,
    )


def _language(texts: Iterable[Drawn]) -> str:
    return detect_language(" ".join(text.document.text[:500] for text in sorted(texts)[:20]))


def _name_in(writers: Mapping[str, str], document: Document) -> str | None:
    aliases = (alias.casefold() for alias in document.aliases)
    return next((writers[alias] for alias in aliases if alias in writers), document.author)


def _authors(kept: Kept) -> set[str]:
    return {author.casefold() for _, author in kept.texts if author}


def _texts(kept: Kept | None) -> list[str]:
    return [text.document.text for text, _ in kept.texts] if kept else []


def _kept(texts: Iterable[tuple[Drawn, str | None]], piles: Iterable[Pile]) -> Kept:
    kept = list(texts)
    return Kept(kept, sum(pile.words for pile in piles) - sum(text.words for text, _ in kept))
