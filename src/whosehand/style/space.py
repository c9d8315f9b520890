"""A similarity that learns from labelled authors what stays put in a hand and what drifts.

1. Each count becomes its root's excess over what the pool predicts at that length, in z-scores.
2. A feature weighs more if an author's different works agree on it.
3. The directions in which one author's passages differ (topic, dialogue) are damped, which is
   within-class covariance normalisation; those in which authors differ are stressed.
4. The similarity is the cosine that results, moved to run from 0 to 1.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import run_starts
from whosehand.style.profiles import Listing, Profiles, Table
from whosehand.style.views import cosines, expected_root

_LEAST_STEADINESS = 0.1
_COMMON = 200
_RIDGE = 0.3
_STRESS = 0.7
# Whole-numbered vectors no longer than this have exact float32 products, however BLAS adds.
_LENGTH = 4000


class Placed(NamedTuple):
    """`vectors` is texts by features, `to_pool` texts by pool passages.

    `distances` says how far each text lies from the pool in its use of the commonest features.
    """

    vectors: Floats
    to_pool: Floats
    distances: Floats


class _Scale:
    """Steps 1 and 2, for one view."""

    def __init__(self, view: Listing, pool: Table, works: Integers, authors: Integers) -> None:
        holders = np.count_nonzero(pool.counts, axis=0)
        totals, self._rate_of = np.unique(pool.counts.sum(axis=0), return_inverse=True)
        self._rates = totals / pool.lengths.sum()
        self.pool = self._excess(pool)
        self._mean = self.pool.mean(axis=0)
        self.pool -= self._mean
        variance = np.einsum("tf,tf->f", self.pool, self.pool) / len(self.pool)
        usable = (holders >= view.fewest) & (variance > 0)
        variance[~usable] = np.inf
        self._common = np.argsort(-holders, kind="stable")[:_COMMON]
        steadiness = np.maximum(_agreement(self.pool, works, authors) / variance, 0)
        weights = np.sqrt((steadiness + _LEAST_STEADINESS) / variance)
        self._weights = (weights * np.maximum(holders - 1, 0) ** view.outline.favour).astype("f4")
        self.pool *= self._weights
        self._variance = (variance * np.where(usable, self._weights, 1) ** 2)[self._common]

    def __call__(self, table: Table) -> Floats:
        excess = self._excess(table)
        excess -= self._mean
        excess *= self._weights
        return excess

    def distances(self, scaled: Floats) -> Floats:
        """The log of each text's mean squared z-score."""
        squares = (scaled[:, self._common] ** 2 / self._variance).sum(axis=1)
        distances: Floats = np.log(squares / _COMMON + 1e-9)
        return distances

    def _excess(self, table: Table) -> Floats:
        expected = expected_root(np.outer(table.lengths, self._rates)).astype(np.float32)
        roots: Floats = np.sqrt(table.counts, dtype=np.float32)
        roots -= expected.take(self._rate_of, axis=1)
        roots /= np.sqrt(table.lengths, dtype=np.float32)[:, None]
        return roots


class StyleSpace:
    """Fitted on some `rows` of the pool. `works` and `authors` number each pool row, in order."""

    def __init__(
        self, profiles: Profiles, rows: Integers, works: Integers, authors: Integers
    ) -> None:
        views, works, authors = list(profiles.views.values()), works[rows], authors[rows]
        self._scales = [
            _Scale(view, table.rows(rows), works, authors)
            for view, table in zip(views, profiles.pool, strict=True)
        ]
        self._shares = np.array([view.outline.share for view in views])
        edges = np.cumsum([0, *(len(view.vocabulary) for view in views)])
        self.columns = [slice(*pair) for pair in pairwise(edges)]
        self._pool = self._joined([scale.pool for scale in self._scales])
        self._metric = _metric(_products(self._pool, self._pool), authors)

    def place(self, tables: Sequence[Table]) -> Placed:
        scaled = [scale(table) for scale, table in zip(self._scales, tables, strict=True)]
        vectors = self._joined(scaled)
        distances = [
            scale.distances(view) for scale, view in zip(self._scales, scaled, strict=True)
        ]
        return Placed(vectors, _products(vectors, self._pool), self._shares @ distances)

    def similarities(self, some: Placed, others: Placed) -> Floats:
        """Some by others by readings: the similarity, then each view's plain cosine."""
        by_view = [_products(some.vectors[:, at], others.vectors[:, at]) for at in self.columns]
        learnt = np.sum(by_view, axis=0) + some.to_pool @ self._metric @ others.to_pool.T
        learnt /= np.outer(self._norms(some), self._norms(others))
        return np.dstack([(1 + learnt) / 2, np.dstack(by_view) / self._shares])

    def contributions(self, some: Placed, others: Placed) -> Floats:
        """Each feature's part in the mean cosine of some texts to others."""
        plain, bent = [], []
        for placed in (some, others):
            weights = 1 / (self._norms(placed) * len(placed.vectors))
            plain.append(weights @ placed.vectors)
            bent.append(plain[-1] + (weights @ placed.to_pool @ self._metric) @ self._pool)
        parts: Floats = (plain[0] * bent[1] + plain[1] * bent[0]) / (2 * _LENGTH**2)
        return parts

    def _norms(self, placed: Placed) -> Floats:
        own = np.einsum("tf,tf->t", placed.vectors, placed.vectors).astype(float) / _LENGTH**2
        squares = own + ((placed.to_pool @ self._metric) * placed.to_pool).sum(axis=1)
        norms: Floats = np.sqrt(np.maximum(squares, 1e-12))
        return norms

    def _joined(self, scaled: Sequence[Floats]) -> Floats:
        """The views side by side, each at the length of its share."""
        vectors = np.empty((len(scaled[0]), self.columns[-1].stop), np.float32)
        lengths = np.sqrt([np.einsum("tf,tf->t", view, view) for view in scaled])
        for view, length, share, at in zip(
            scaled, lengths, self._shares, self.columns, strict=True
        ):
            factors = _LENGTH * np.sqrt(share) / np.where(length > 0, length, np.inf)
            np.multiply(view, factors.astype(np.float32)[:, None], out=vectors[:, at])
        return np.rint(vectors, out=vectors)


def _products(some: Floats, others: Floats) -> Floats:
    return cosines(some, others) / _LENGTH**2


def _agreement(pool: Floats, works: Integers, authors: Integers) -> Floats:
    """For each feature, its covariance between two works of one author."""
    total, pairs = np.zeros(pool.shape[1], np.float32), 0
    edges = run_starts(authors.astype(np.uint64))
    for start, stop in pairwise(edges):
        inner = start + run_starts(works[start:stop].astype(np.uint64))
        means = np.array([pool[a:b].mean(axis=0) for a, b in pairwise(inner)])
        total += means.sum(axis=0) ** 2 - np.einsum("wf,wf->f", means, means)
        pairs += len(means) * (len(means) - 1)
    return total / max(pairs, 1)


def _metric(products: Floats, authors: Integers) -> Floats:
    """Step 3, as the matrix M for which x.y + (x.pool) M (y.pool) is the learnt product."""
    one = np.eye(len(authors))
    members = authors == np.unique(authors)[:, None]
    means = members / members.sum(axis=1, keepdims=True)
    within = one - members.T @ means
    damping = -within @ np.linalg.solve(within @ products @ within + _RIDGE * one, within)
    centres = means + means @ products @ damping
    among = centres @ products @ means.T + 0.01 * np.eye(len(means))
    metric: Floats = damping + _STRESS * centres.T @ np.linalg.solve(among, centres)
    return metric
