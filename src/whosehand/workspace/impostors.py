"""Collecting impostors for a corpus: from a stored collection, or from the web."""

import logging
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from typing import Literal

import numpy as np

from whosehand.corpus.copies import SHINGLES
from whosehand.errors import UsageError, WhosehandError, nearest
from whosehand.features.likeness import TOKENS, Likeness
from whosehand.readers.records import Document
from whosehand.store.corpora import StoredText
from whosehand.workspace.collecting import (
    Collected,
    Collecting,
    HarvestOptions,
    Sieve,
    distinct,
    in_groups,
    placed,
)

_log = logging.getLogger(__name__)


class Impostors(Collecting):
    def select_impostors(
        self,
        corpus: str,
        collection: str,
        name: str,
        *,
        size: int = 300,
        groups: Sequence[str] = (),
        replace: bool = False,
    ) -> list[Collected]:
        """Store as `name`, for each group of `corpus`, the `size` texts of `collection` that are
        nearest to it in topic, genre and length. Copies and duplicates are passed over."""
        if size < 1:
            raise UsageError("--size must be at least 1.")
        if name == collection:
            raise UsageError(f"'{name}' is the collection itself. Choose another --name.")
        own, candidates = self.texts(corpus), self.texts(collection)
        wanted, before = in_groups(own, corpus, groups), self._impostors(name)
        sieve = Sieve(self._all_counts(SHINGLES, own))
        chosen: list[Document] = []
        dropped: dict[str, Counter[str]] = defaultdict(Counter)
        for group, members in wanted.items():
            spoken = [text for text in candidates if text.language == members[0].language]
            if not spoken:
                raise WhosehandError(
                    f"'{collection}' has no {members[0].language} texts for the group {group}. "
                    "Add some, or pick groups with --group."
                )
            sieve.restart([])
            ranked = self._sifted(self._ranked(spoken, members), sieve, dropped[group])
            digests = set(islice(ranked, size))
            texts = self._texts(digests)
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
        self.add_texts(chosen, name, "impostors", replace=replace)
        return self._collected(name, [] if replace else before, dropped)

    def harvest_queries(
        self, corpus: str, options: HarvestOptions | None = None
    ) -> dict[str, list[str]]:
        """By group, every query that a harvest could send. Sends nothing."""
        from whosehand.readers.web.queries import make_queries

        options = options or HarvestOptions()
        queries = {}
        for group, members in in_groups(self.texts(corpus), corpus, options.groups).items():
            digests = distinct(members)[: options.queries]
            texts = self._texts(digests)
            queries[group] = make_queries(
                [texts[each] for each in digests],
                options.queries,
                options.query_words,
                options.seed,
            )
        return queries

    def harvest_impostors(
        self,
        corpus: str,
        name: str,
        service: Literal["searxng", "mediawiki"],
        address: str,
        options: HarvestOptions | None = None,
    ) -> list[Collected]:
        """Search the service at `address` for words of `corpus`, and store the pages as `name`.

        Each page is stored as it comes, so the same call resumes a harvest that was stopped.
        """
        from whosehand.readers.web.fetcher import Fetcher
        from whosehand.readers.web.search import SERVICES
        from whosehand.workspace.harvesting import Harvester

        if service not in SERVICES:
            raise UsageError(f"Unknown service '{service}'. {nearest(service, SERVICES)}")
        options = options or HarvestOptions()
        own, before = self.texts(corpus), self._impostors(name)
        queries = self.harvest_queries(corpus, options)
        sieve = Sieve(self._all_counts(SHINGLES, own))
        deadline = time.monotonic() + 60 * options.minutes
        dropped = {}
        with closing(Fetcher(address, options.delay)) as fetcher:
            for group, (like, *_) in in_groups(own, corpus, options.groups).items():
                stored = [text for text in before if text.group == group]
                sieve.restart(self._all_counts(SHINGLES, stored))
                harvester = Harvester(
                    fetcher, SERVICES[service], options, like.language, stored, sieve, deadline
                )
                pages = islice(harvester.pages(queries[group]), max(options.size - len(stored), 0))
                for count, page in enumerate(pages, len(stored) + 1):
                    self.add_texts([placed(page, like)], name, "impostors")
                    self.progress(f"Harvesting {group}", count, options.size)
                dropped[group] = harvester.dropped
        if harvester.out_of_time:
            _log.warning("Stopped after %g minutes. Repeat the command to go on.", options.minutes)
        collected = self._collected(name, before, dropped)
        if not any(group.texts for group in collected):
            reasons = ", ".join(
                f"{why}: {n}" for why, n in sum(dropped.values(), Counter()).items()
            )
            raise WhosehandError(
                f"No page could be used ({reasons or 'no results'}). "
                "Try another service, more --queries or a smaller --min-words."
            )
        return collected

    def _ranked(self, candidates: Sequence[StoredText], group: Sequence[StoredText]) -> list[str]:
        """The candidates' digests, nearest first."""
        digests = distinct(candidates)
        # Stored texts come in the order of their hashes, so the first batch is a fair sample.
        batches = self._counts(TOKENS, digests)
        sample = next(batches)
        likeness = Likeness(next(self._counts(TOKENS, distinct(group))), sample)
        nearness: list[float] = []
        for batch in chain([sample], batches):
            nearness += likeness(batch).tolist()
            self.progress(f"Comparing with {group[0].group}", len(nearness), len(digests))
        return [digests[index] for index in np.argsort(nearness, kind="stable")[::-1]]

    def _sifted(self, digests: Sequence[str], sieve: Sieve, dropped: Counter[str]) -> Iterator[str]:
        shingles = chain.from_iterable(self._counts(SHINGLES, digests))
        for digest, counts in zip(digests, shingles, strict=True):
            if sieve.is_copy(counts):
                dropped["copy of the corpus"] += 1
            elif sieve.admits(counts):
                yield digest
            else:
                dropped["duplicate"] += 1
