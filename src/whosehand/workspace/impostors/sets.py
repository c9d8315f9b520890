"""What selecting and harvesting impostors have in common."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from whosehand.corpus.copies import CopyIndex, is_copy
from whosehand.errors import UsageError, nearest
from whosehand.features.counts import Counts
from whosehand.features.sets import FeatureSet
from whosehand.readers.records import Document
from whosehand.results import StoredText
from whosehand.store import corpora
from whosehand.store.statements import slices
from whosehand.workspace.context import Context, check_name
from whosehand.workspace.ties import TEXTS_AT_ONCE


@dataclass(frozen=True, kw_only=True)
class HarvestOptions:
    """`query_words`, `per_query` and `words` default to those of Khonji and Iraqi (2014)."""

    groups: Sequence[str] = ()
    size: int = 300
    """Texts wanted for each group."""
    queries: int = 100
    """The most queries for each group."""
    query_words: int = 5
    per_query: int = 10
    """Results tried for each query."""
    words: int = 1500
    """A page is cut to this length."""
    min_words: int = 100
    delay: float = 1.0
    """Seconds between requests to one host."""
    minutes: float = 60
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("size", "queries", "query_words", "per_query", "words", "min_words"):
            if not 1 <= getattr(self, name) <= 100_000:
                raise UsageError(f"--{name.replace('_', '-')} must be from 1 to 100,000.")
        if not (0 <= self.delay <= 3600 and self.minutes > 0):
            raise UsageError("--delay must be from 0 to 3,600, and --minutes above 0.")


@dataclass(frozen=True)
class Collected:
    """One group of an impostor set: its size, how much of it is new, and what was dropped why."""

    impostors: str
    group: str
    texts: int
    added: int
    dropped: Mapping[str, int]


class Sieve:
    """Holds back copies of a corpus's texts, and repeats. Every text comes as its SHINGLES."""

    def __init__(self, corpus: Sequence[Counts]) -> None:
        self._corpus = CopyIndex(corpus)
        self._seen: set[int] = set()

    def restart(self, admitted: Sequence[Counts]) -> None:
        """Begin another pool, which holds these already."""
        self._seen = {key for text in admitted for key in text.keys.tolist()}

    def is_copy(self, text: Counts) -> bool:
        return len(self._corpus.copies_of(text)) > 0

    def admits(self, text: Counts) -> bool:
        """Whether the text is mostly new to the pool. If so, it is in the pool from now on."""
        keys = text.keys.tolist()
        if is_copy(len(self._seen.intersection(keys)), len(keys)):
            return False
        self._seen.update(keys)
        return True


def members_of(context: Context, name: str) -> list[StoredText]:
    """What the set holds so far. A name that cannot be a set's is refused before any work."""
    with context.database.reading() as transaction:
        if corpora.lookup_corpus(transaction, check_name(name)) is None:
            return []
        return corpora.texts_in(transaction, corpora.ensure_corpus(transaction, name, "impostors"))


def collected(
    context: Context, name: str, before: Sequence[StoredText], dropped: Mapping[str, Counter[str]]
) -> list[Collected]:
    def size(texts: Sequence[StoredText], group: str) -> int:
        return len({text.digest for text in texts if text.group == group})

    after = members_of(context, name)
    return [
        Collected(
            name,
            group,
            size(after, group),
            size(after, group) - size(before, group),
            dict(reasons),
        )
        for group, reasons in dropped.items()
    ]


def counts_of(
    context: Context, features: FeatureSet, digests: Sequence[str]
) -> Iterator[list[Counts]]:
    """In batches, so that a large collection is never in memory as a whole."""
    for batch in slices(digests, TEXTS_AT_ONCE):
        library = context.library(batch)
        counts = library.counts(features, batch)
        context.keep(library)
        yield counts


def all_counts(context: Context, features: FeatureSet, texts: Sequence[StoredText]) -> list[Counts]:
    return list(chain.from_iterable(counts_of(context, features, distinct(texts))))


def in_groups(
    texts: Sequence[StoredText], corpus: str, wanted: Sequence[str]
) -> dict[str, list[StoredText]]:
    by_group = defaultdict(list)
    for text in texts:
        by_group[text.group].append(text)
    for group in wanted:
        if group not in by_group:
            raise UsageError(f"'{corpus}' has no group '{group}'. {nearest(group, by_group)}")
    return {group: by_group[group] for group in sorted(wanted or by_group)}


def distinct(texts: Sequence[StoredText]) -> list[str]:
    """A digest for each wording."""
    return list({text.wording: text.digest for text in texts}.values())


def placed(document: Document, like: StoredText) -> Document:
    """The document with the language and genre that put it in the group of `like`."""
    place = {"language": like.language, "genre": like.group[len(like.language) + 1 :]}
    return dataclasses.replace(document, metadata={**document.metadata, **place})
