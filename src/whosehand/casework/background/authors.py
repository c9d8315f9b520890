"""Labelled documents as authors' works, cleaned as a case's texts would be."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from whosehand.corpus.omissions import own_words
from whosehand.corpus.works import group_works
from whosehand.errors import WhosehandError
from whosehand.features.folding import fold
from whosehand.features.words import count_words
from whosehand.progress import Progress
from whosehand.readers.languages import UNKNOWN, detect_language, language_name
from whosehand.readers.records import Document

_log = logging.getLogger(__name__)


def authors_by_genre(
    genres: Mapping[str, Sequence[Document]], progress: Progress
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
        if works := works_of(documents):
            declared = documents[0].metadata.get("language")
            sample = " ".join(work[:1000] for work in works[:5])
            found.append((genre, language_name(declared or detect_language(sample)), works))
    languages = Counter(language for _, language, _ in found)
    language = languages.most_common(1)[0][0] if languages else UNKNOWN
    if others := len(found) - languages[language]:
        _log.warning("%s authors do not write %s, and went unused.", others, language.title())
    kept = defaultdict(list)
    for genre, own, works in found:
        if own == language:
            kept[genre].append(works)
    return language, dict(kept)


def works_of(documents: Sequence[Document]) -> list[str]:
    """One author's, folded."""
    one = ["the author"] * len(documents)
    texts = [fold(each.text) for each in own_words([each.text for each in documents], one)]
    groups = group_works(list(map(count_words, texts)), one, [each.work for each in documents])
    works = dict.fromkeys(" ".join(texts[at] for at in group if texts[at]) for group in groups)
    return list(filter(None, works))
