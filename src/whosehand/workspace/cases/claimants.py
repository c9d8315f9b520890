"""Matches the authors of texts to screen with those of earlier texts, by name."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath

from whosehand.casework.request import Role
from whosehand.errors import first_few
from whosehand.readers.records import Document
from whosehand.workspace.cases.people import Folders, Sender, spellings
from whosehand.workspace.cases.roles import Kept, SeparateTexts

_log = logging.getLogger(__name__)

_Names = Mapping[str, set[str]]  # by author, all that their texts call them


class ClaimedTexts(SeparateTexts):
    """Texts that each keep their author. One that has none may bear a known author's name."""

    def __init__(self, folders: Folders) -> None:
        super().__init__(())
        self._folders = folders

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        keys = [self._folders.key(text.document) for _, text in self._texts]
        authors, texts = self._folders.authors(), []
        for key, (_, text) in zip(keys, self._texts, strict=True):
            if not isinstance(key, Sender):
                texts.append(text)
            elif author := authors[key]:
                texts.append(text._replace(document=replace(text.document, author=author)))
        if "known" not in earlier:
            return Kept([(text, text.document.author) for text in texts], 0)
        known = _names((text.document, author) for text, author in earlier["known"].texts)
        matches = matched(_names((text.document, None) for text in texts), known)
        if spelt := [f"{one} as {other}" for one, other in matches.items() if one != other]:
            _log.warning("Matched by a name that is written otherwise: %s.", first_few(spelt))
        return Kept(
            [(text, matches.get(_label(text.document), text.document.author)) for text in texts], 0
        )


def matched(claimed: _Names, known: _Names) -> dict[str, str]:
    """The known author of each claimed one. Where a name would fit two people, there is none."""
    matches = {name: name for name in claimed if name in known}
    bearers = defaultdict(set)
    for author in known.keys() - matches.keys():
        for spelling in spellings(known[author]):
            bearers[spelling].add(author)
    fitting = {
        name: {author for spelling in spellings(own) for author in bearers[spelling]}
        for name, own in claimed.items()
        if name not in matches
    }
    claims = Counter(author for authors in fitting.values() for author in authors)
    sole = {name: min(authors) for name, authors in fitting.items() if len(authors) == 1}
    return matches | {name: author for name, author in sole.items() if claims[author] == 1}


def _label(document: Document) -> str:
    return document.author or PurePath(document.path).stem


def _names(documents: Iterable[tuple[Document, str | None]]) -> _Names:
    """Each document comes with its author in the case, if that is settled."""
    names = defaultdict[str, set[str]](set)
    for document, author in documents:
        label = author or _label(document)
        names[label] |= {label, *document.aliases}
    return names
