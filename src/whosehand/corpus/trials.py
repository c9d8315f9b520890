"""What a verifier works on: trials, a pool of impostors, and batches that join the two."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from whosehand.corpus.copies import SHINGLES, CopyIndex
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.count_cache import CountCache
from whosehand.features.digests import fingerprint


class Trial(NamedTuple):
    """A questioned text and known texts, by digest. Texts of `authors` are not its impostors."""

    questioned: str
    known: tuple[str, ...]
    authors: tuple[str, ...] = ()

    @classmethod
    def of(cls, texts: Sequence[str], known_author: str | None) -> "Trial":
        """From a problem's texts, the questioned one first."""
        return cls(texts[0], tuple(texts[1:]), (known_author,) if known_author else ())

    @property
    def texts(self) -> tuple[str, ...]:
        return self.questioned, *self.known

    @property
    def key(self) -> str:
        return fingerprint(*self)


@dataclass(frozen=True)
class Pool:
    """Impostor texts by digest, in an order drawn from content, and each one's author labels."""

    texts: tuple[str, ...] = ()
    authors: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def sample(cls, candidates: Iterable[tuple[str, str, str | None]], size: int) -> "Pool":
        """At most `size` of the (wording digest, digest, author) rows, one for each wording."""
        texts, authors = [], []
        for _, group in islice(groupby(sorted(candidates, key=itemgetter(0)), itemgetter(0)), size):
            _, digests, labels = zip(*group, strict=True)
            texts.append(min(digests))
            authors.append(tuple(sorted(set(filter(None, labels)))))
        return cls(tuple(texts), tuple(authors))

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.texts, self.authors)

    def without_authors_of(self, texts: Collection[str]) -> "Pool":
        rows = zip(self.texts, self.authors, strict=True)
        return Pool(self.texts, tuple(() if text in texts else authors for text, authors in rows))

    def random_pairs(self, number: int, seed: int) -> list[Trial]:
        """Distinct pairs that are not known to share an author: what chance similarity is like."""
        pairs = np.random.default_rng([seed, len(self)]).integers(len(self), size=(4 * number, 2))
        trials = (
            Trial(self.texts[one], (self.texts[other],), self.authors[other])
            for one, other in pairs.tolist()
            if one != other and set(self.authors[one]).isdisjoint(self.authors[other])
        )
        return list(dict.fromkeys(trials))[:number]


class Exclusions:
    """Keeps a trial's own texts, their copies and its authors' texts from being its impostors."""

    def __init__(self, pool: Pool, library: CountCache) -> None:
        self._pool = pool
        self._copies = CopyIndex(library.counts(SHINGLES, pool.texts))
        self._alone = set(compress(pool.texts, self._copies.alone()))
        self._columns_of: dict[str, list[int]] = {}
        for column, authors in enumerate(pool.authors):
            for author in authors:
                self._columns_of.setdefault(author, []).append(column)

    def allowed(self, trials: Sequence[Trial], library: CountCache) -> Flags:
        """Trials by pool texts."""
        texts = distinct_texts(trials)
        barred = np.zeros((len(texts), len(self._pool)), bool)
        doubtful = [digest for digest in texts if digest not in self._alone]
        for digest, shingles in zip(doubtful, library.counts(SHINGLES, doubtful), strict=True):
            barred[texts[digest], self._copies.copies_of(shingles)] = True
        for column, digest in enumerate(self._pool.texts):
            if digest in texts:
                barred[texts[digest], column] = True
        allowed = np.empty((len(trials), len(self._pool)), bool)
        for row, trial in zip(allowed, trials, strict=True):
            row[:] = ~barred[[texts[digest] for digest in trial.texts]].any(axis=0)
            for author in trial.authors:
                row[self._columns_of.get(author, [])] = False
        return allowed


class Batch:
    """Trials laid out for array work. A *pair* is a trial's questioned text and one known text.

    `texts` are the distinct digests. `places` (by digest), `questioned` (by trial),
    `pair_questioned` and `pair_known` index them; `pair_trial` indexes trials; `allowed` is
    trials by pool texts.
    """

    def __init__(self, trials: Sequence[Trial], library: CountCache, allowed: Flags) -> None:
        self.places = places = distinct_texts(trials)
        self.trials, self.library, self.allowed = trials, library, allowed
        self.texts = list(places)
        self.questioned = np.array([places[trial.questioned] for trial in trials])
        self.known_counts = np.array([len(trial.known) for trial in trials])
        self.first_pairs: Integers = self.known_counts.cumsum() - self.known_counts
        self.pair_trial = np.repeat(np.arange(len(trials)), self.known_counts)
        self.pair_questioned = self.questioned[self.pair_trial]
        self.pair_known = np.array([places[known] for trial in trials for known in trial.known])

    @classmethod
    def of(
        cls, trials: Sequence[Trial], library: CountCache, exclusions: Exclusions | None
    ) -> "Batch":
        """With no `exclusions`, for a method that uses no pool."""
        nobody = np.empty((len(trials), 0), bool)
        return cls(trials, library, exclusions.allowed(trials, library) if exclusions else nobody)

    def mean_over_known(self, values: Floats) -> Floats:
        """From pairs to trials, along the first axis."""
        sums = np.add.reduceat(values, self.first_pairs, dtype=float)
        means: Floats = (sums.T / self.known_counts).T
        return means

    def known_by_trial(self) -> list[Integers]:
        return np.split(self.pair_known, self.first_pairs[1:])

    def best_over_known(self, values: Floats) -> Floats:
        """From pairs to trials, along the first axis."""
        return np.maximum.reduceat(values, self.first_pairs)


def distinct_texts(trials: Iterable[Trial]) -> dict[str, int]:
    """Each digest that the trials name, with its place in order of first use."""
    digests = dict.fromkeys(digest for trial in trials for digest in trial.texts)
    return {digest: place for place, digest in enumerate(digests)}
