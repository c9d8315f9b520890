"""What a case keeps of its reference: about twice as much as the weighing uses."""

from collections.abc import Iterable, Mapping

from whosehand.casework.request import Role
from whosehand.corpus.works import SHORTEST_WORK
from whosehand.features.sharing import even_share
from whosehand.readers.languages import detect_language
from whosehand.readers.records import Document
from whosehand.workspace.cases.roles import Kept, texts_of
from whosehand.workspace.cases.samples import Item, Sampler, Stratum
from whosehand.workspace.cases.writers import Names, writer_of

REFERENCE_WORDS = 200_000
REFERENCE_AUTHORS = 48

_HELD_AUTHORS, _HELD_WORDS = 1000, 10_000  # of a reference, until it is known who wrote enough
_LONGEST_REFERENCE = 60_000  # characters


class ReferenceSide:
    """The case's own writers get the names that they have there, by which they are left out."""

    role: Role = "reference"

    def __init__(self, own_names: Mapping[Role, Names]) -> None:
        self._own_names = own_names
        self._named = Sampler(
            lambda authors: max(REFERENCE_WORDS // authors, _HELD_WORDS), _HELD_AUTHORS
        )
        self._nameless = Sampler(lambda _: REFERENCE_WORDS)

    def expect(self, earlier: Mapping[Role, Kept]) -> None:
        self._named.watch_for(texts_of(earlier.get("known")), 1)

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
            text
            for stratum in self._nameless.strata.values()
            for text in stratum.sample(REFERENCE_WORDS)
        ]
        beyond = self._named.words + self._nameless.words - sum(text.words for text in texts)
        return Kept([(text, _name_in(writers, text.document)) for text in texts], beyond)

    def _chosen(self, own: set[str], known: Kept) -> list[Item]:
        """The case's own writers take no one's place. A few of their texts show why they go."""
        if not (strata := self._named.strata):
            return []
        for stratum in strata.values():
            stratum.thin(self._named.share)
        others = [stratum for name, stratum in strata.items() if str(name).casefold() not in own]
        if len(others) > REFERENCE_AUTHORS:
            language = _language(text for text, _ in known.texts)
            others.sort(key=lambda stratum: _fitness(stratum, language), reverse=True)
            del others[REFERENCE_AUTHORS:]
        share = even_share((stratum.held for stratum in others), REFERENCE_WORDS)
        texts = [
            text for stratum in others for text in stratum.sample(min(share, self._named.share))
        ]
        spare = max(REFERENCE_WORDS - sum(text.size for text in texts), 0)
        owns = [stratum for name, stratum in strata.items() if str(name).casefold() in own]
        return texts + [text for stratum in owns for text in stratum.sample(spare // len(owns))]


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
