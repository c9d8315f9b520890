"""Impostors from a stored collection: the texts nearest to each group."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from whosehand.corpus.copies import SHINGLES
from whosehand.errors import UsageError, WhosehandError
from whosehand.readers.records import Document
from whosehand.research.impostors import TOKENS, CopyFilter, Likeness
from whosehand.results import StoredText
from whosehand.tabular import Table
from whosehand.workspace.additions import add_texts
from whosehand.workspace.catalogue import list_texts
from whosehand.workspace.context import Context
from whosehand.workspace.impostors.sets import (
    Collected,
    collected,
    distinct,
    in_groups,
    members_of,
    placed,
    shingles_of,
)


def select_impostors(
    context: Context,
    corpus: str,
    collection: str,
    name: str,
    *,
    size: int = 300,
    groups: Sequence[str] = (),
    replace: bool = False,
) -> Table[Collected]:
    """Store as `name`, for each group of `corpus`, the `size` texts of `collection` that are
    nearest to it in topic, genre and length. Copies and duplicates are passed over."""
    if size < 1:
        raise UsageError("`size` must be at least 1.")
    if name == collection:
        raise UsageError(f"'{name}' is the collection itself. Choose another `name`.")
    own, candidates = list_texts(context, corpus), list_texts(context, collection)
    wanted, before = in_groups(own, corpus, groups), members_of(context, name)
    copies = CopyFilter(shingles_of(context, own))
    chosen: list[Document] = []
    dropped: dict[str, Counter[str]] = defaultdict(Counter)
    for group, members in wanted.items():
        spoken = [text for text in candidates if text.language == members[0].language]
        if not spoken:
            raise WhosehandError(
                f"'{collection}' has no {members[0].language} texts for the group {group}. "
                "Add some, or pick groups with `groups`."
            )
        copies.restart([])
        ranked = _sifted(context, _ranked(context, spoken, members), copies, dropped[group])
        digests = set(islice(ranked, size))
        texts = context.texts(digests)
        chosen += [
            placed(
                Document(texts[t.digest], t.path, t.original, t.author, t.details or {}),
                members[0],
            )
            for t in spoken
            if t.digest in texts
        ]
    if not chosen:
        raise WhosehandError(f"'{collection}' has only copies of the texts of '{corpus}'.")
    add_texts(context, chosen, name, "impostors", replace=replace)
    return collected(context, name, [] if replace else before, dropped)


def _ranked(
    context: Context, candidates: Sequence[StoredText], group: Sequence[StoredText]
) -> list[str]:
    """The candidates' digests, nearest first."""
    digests = distinct(candidates)
    # Stored texts come in the order of their hashes, so the first batch is a fair sample.
    batches = context.counts(TOKENS, digests)
    sample = next(batches)
    likeness = Likeness(next(context.counts(TOKENS, distinct(group))), sample)
    nearness: list[float] = []
    for batch in chain([sample], batches):
        nearness += likeness(batch).tolist()
        context.progress(f"Comparing with {group[0].group}", len(nearness), len(digests))
    return [digests[index] for index in np.argsort(nearness, kind="stable")[::-1]]


def _sifted(
    context: Context, digests: Sequence[str], copies: CopyFilter, dropped: Counter[str]
) -> Iterator[str]:
    shingles = chain.from_iterable(context.counts(SHINGLES, digests))
    for digest, counts in zip(digests, shingles, strict=True):
        if copies.is_copy(counts):
            dropped["copy of the corpus"] += 1
        elif copies.admits(counts):
            yield digest
        else:
            dropped["duplicate"] += 1
