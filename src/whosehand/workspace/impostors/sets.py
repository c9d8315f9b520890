"""What selecting and harvesting impostors have in common."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from whosehand.corpus.copies import SHINGLES
from whosehand.errors import UsageError, nearest
from whosehand.features.counts import Counts
from whosehand.readers.records import Document
from whosehand.results import StoredText
from whosehand.store import corpora
from whosehand.tabular import Record, Table
from whosehand.workspace.context import Context, check_name, check_numbers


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
    contact: str | None = None
    """An e-mail or web address, which every request gives in its User-Agent."""

    def __post_init__(self) -> None:
        check_numbers(vars(self))
        for name in ("size", "queries", "query_words", "per_query", "words", "min_words"):
            if not 1 <= getattr(self, name) <= 100_000:
                raise UsageError(f"`{name}` must be from 1 to 100,000.")
        if not (0 <= self.delay <= 3600 and self.minutes > 0):
            raise UsageError("`delay` must be from 0 to 3,600, and `minutes` above 0.")
        if self.contact and not (self.contact.isascii() and self.contact.isprintable()):
            raise UsageError("`contact` must be an e-mail or web address in plain ASCII.")


class Collected(Record):
    """One group of an impostor set: its size, how much of it is new, and what was dropped why."""

    impostors: str
    group: str
    texts: int
    added: int
    dropped: Mapping[str, int]


def members_of(context: Context, name: str) -> list[StoredText]:
    """What the set holds so far. A name that cannot be a set's is refused before any work."""
    with context.database.reading() as transaction:
        if corpora.lookup_corpus(transaction, check_name(name)) is None:
            return []
        return corpora.texts_in(transaction, corpora.ensure_corpus(transaction, name, "impostors"))


def collected(
    context: Context, name: str, before: Sequence[StoredText], dropped: Mapping[str, Counter[str]]
) -> Table[Collected]:
    def size(texts: Sequence[StoredText], group: str) -> int:
        return len({text.digest for text in texts if text.group == group})

    after = members_of(context, name)
    return Table(
        Collected(
            name,
            group,
            size(after, group),
            size(after, group) - size(before, group),
            dict(reasons),
        )
        for group, reasons in dropped.items()
    )


def shingles_of(context: Context, texts: Sequence[StoredText]) -> list[Counts]:
    return list(chain.from_iterable(context.counts(SHINGLES, distinct(texts))))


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
