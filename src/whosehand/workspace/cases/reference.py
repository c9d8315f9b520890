"""What a case keeps of its reference: a small one whole, and of a large one an even sample."""

from collections.abc import Iterable, Mapping
from math import inf

from whosehand.casework.request import Role
from whosehand.corpus.works import SHORTEST_WORK
from whosehand.features.sharing import even_share
from whosehand.readers.languages import detect_language
from whosehand.readers.records import Document
from whosehand.workspace.cases.roles import Kept, texts_of
from whosehand.workspace.cases.samples import Item, Sampler, Stratum
from whosehand.workspace.cases.writers import Names, writer_of

REFERENCE_WORDS = 750_000
REFERENCE_AUTHORS = 49

_HELD_AUTHORS = 1000  # until it is known who wrote enough
_LONGEST_TEXT = 60_000  # words, in a reference that is not kept whole
# Empty messages and blocks of code take room too, though they have few words.
_MOST_ROOM, _ROOM_OF_TEXT = 60_000_000, 200  # characters


class ReferenceSide:
    """Collects the reference.

    Texts by the case's own writers get the names that the case uses, so that cleaning leaves them
    out.
    """

    role: Role = "reference"

    def __init__(self, own_names: Mapping[Role, Names]) -> None:
        self._own_names, self._sample = own_names, Sampler(inf, _HELD_AUTHORS)
        self._room = self._room_when_shared = 0

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        self._sample.watch_for(texts_of(earlier.get("known")), 1)

    def add(self, place: int, document: Document) -> None:
        self._sample.add(document.author or None, place, document)
        self._room += len(document.text) + _ROOM_OF_TEXT
        is_large = self._sample.words > REFERENCE_WORDS or self._room > _MOST_ROOM
        if is_large and self._room > 1.2 * self._room_when_shared:
            self._share_out()

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        writers = {
            name.casefold(): writer
            for role, names in self._own_names.items()
            for text, _ in earlier[role].texts
            if (writer := writer_of(text.document))
            for name in (*names, *text.document.aliases)
        }
        texts = self._chosen(writers.keys() | _authors(earlier["known"]), earlier["known"])
        beyond = self._sample.words - sum(text.words for text in texts)
        return Kept([(text, _name_in(writers, text.document)) for text in texts], beyond)

    def _share_out(self) -> None:
        sample, self._room_when_shared = self._sample, self._room
        if sample.share == inf:
            sample.shorten(_LONGEST_TEXT)
        share = even_share((stratum.words for stratum in sample.strata.values()), REFERENCE_WORDS)
        sample.share = min(sample.share, max(share, REFERENCE_WORDS // REFERENCE_AUTHORS))

    def _chosen(self, own: set[str], known: Kept) -> list[Item]:
        """The texts to keep. The case's own writers do not count towards the limit on authors.

        A few of their texts are kept, so that cleaning can say why they were left out.

        The texts that have no author get one author's share.
        """
        sample = self._sample
        if not (is_whole := sample.share == inf):
            self._share_out()
        for stratum in sample.strata.values():
            stratum.thin(sample.share)
        named = [(str(name).casefold(), each) for name, each in sample.strata.items() if name]
        owns = [stratum for name, stratum in named if name in own]
        others = [stratum for name, stratum in named if name not in own]
        if len(others) > REFERENCE_AUTHORS:
            language = _language(text for text, _ in known.texts)
            others.sort(key=lambda stratum: _fitness(stratum, language), reverse=True)
            del others[REFERENCE_AUTHORS:]
        others += [stratum for name, stratum in sample.strata.items() if not name]
        if is_whole:
            return [text for stratum in others + owns for text in stratum.texts]
        share = int(min(even_share((each.held for each in others), REFERENCE_WORDS), sample.share))
        texts = [text for stratum in others for text in sample.within(stratum, share)]
        spare = max(REFERENCE_WORDS - sum(text.size for text in texts), 0)
        return texts + [text for each in owns for text in sample.within(each, spare // len(owns))]


def _fitness(stratum: Stratum, language: str) -> tuple[bool, bool, int, int]:
    """The case's language comes first, then several texts, then more words, and then chance."""
    is_enough = len(stratum.texts) > 1 and stratum.words > 3 * SHORTEST_WORK
    words = min(stratum.words, REFERENCE_WORDS // REFERENCE_AUTHORS)
    return (
        _language(stratum.texts) == language,
        is_enough,
        words,
        sum(t.rank for t in stratum.texts) % 2**32,
    )


def _language(texts: Iterable[Item]) -> str:
    return detect_language(" ".join(text.document.text[:500] for text in sorted(texts)[:20]))


def _name_in(writers: Mapping[str, str], document: Document) -> str | None:
    aliases = (alias.casefold() for alias in document.aliases)
    return next((writers[alias] for alias in aliases if alias in writers), document.author)


def _authors(kept: Kept) -> set[str]:
    return {author.casefold() for _, author in kept.texts if author}
