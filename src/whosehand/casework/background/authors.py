"""Labelled documents as authors' works, cleaned as a case's texts would be."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from whosehand.casework.cleaning.material import Material, uncut_material
from whosehand.casework.request import Exhibit
from whosehand.errors import WhosehandError
from whosehand.features.digests import text_digest
from whosehand.progress import Progress
from whosehand.readers.records import Document

_log = logging.getLogger(__name__)


def authors_by_genre(
    genres: Mapping[str, Sequence[Document]], progress: Progress, *, keep_all: bool = False
) -> tuple[str, dict[str, list[list[str]]]]:
    """The main language, and in each genre the works of those who write in it."""
    authors = defaultdict[tuple[str, str], list[Document]](list)
    for genre, documents in genres.items():
        for document in documents:
            authors[genre, document.author or ""].append(document)
    if nameless := sum(len(authors.pop((genre, ""), ())) for genre in genres):
        _log.warning("%s texts have no author and went unused.", f"{nameless:,}")
    if not authors:
        raise WhosehandError(
            "A background is learnt from texts with authors. Give each author a subfolder, or use "
            "a table with an author column."
        )
    found = []
    for done, ((genre, _), documents) in enumerate(authors.items()):
        progress("Cleaning the texts", done, len(authors))
        language, cleaned, *_ = _material(documents, keep_all=keep_all)
        if cleaned:
            found.append((genre, language, [work.text for work in cleaned]))
    if not found:
        raise WhosehandError(
            "No words are left once quotations and the like are cut. If they are the authors' own, "
            "give `keep_all=True`."
        )
    languages = Counter(language for _, language, _ in found)
    language = languages.most_common(1)[0][0]
    if others := len(found) - languages[language]:
        _log.warning("%s authors do not write %s, and went unused.", others, language.title())
    kept = defaultdict(list)
    for genre, own, works in found:
        if own == language:
            kept[genre].append(works)
    return language, dict(kept)


def works_of(documents: Sequence[Document]) -> list[str]:
    """One author's, folded."""
    return [work.text for work in _material(documents).works]


def _material(documents: Sequence[Document], *, keep_all: bool = False) -> Material:
    exhibits, texts = [], {}
    for each in documents:
        texts[digest := text_digest(each.text)] = each.text
        language = each.metadata.get("language")
        exhibits.append(
            Exhibit(
                "known", each.path, "the author", digest, "", language, each.work, keep_all=keep_all
            )
        )
    return uncut_material(exhibits, texts)
