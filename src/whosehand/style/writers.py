"""What is learnt from a background's writers: their genres' rates, and a metric."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from whosehand.corpus.cuts import passages
from whosehand.features.arrays import Floats, Integers, Keys
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.style.counting import FeatureTable, count
from whosehand.style.metric import PASSAGE, Metric, leading_directions
from whosehand.style.rates import Rates, levels_of
from whosehand.style.views import label_means

Authors = Sequence[Sequence[str]]  # each one's works, folded

FACTS = 5

_DAMPED, _PROJECTED = 48, 64  # directions


class Passages(NamedTuple):
    """Some authors' passages, counted. `authors` and `works` number each one's origin, in order."""

    table: FeatureTable
    authors: Integers
    works: Integers

    @classmethod
    def of(cls, authors: Authors, most: int, kept: Vocabulary) -> Self:
        """Up to `most` by each author."""
        cuts = [passages_of(works, most) for works in authors]
        origins = np.array([(author, work) for author, own in enumerate(cuts) for work, _ in own])
        table = count([text for own in cuts for _, text in own], kept)
        return cls(table, origins[:, 0], np.unique(origins, axis=0, return_inverse=True)[1].ravel())


class Genre(NamedTuple):
    """One row of `rates`, a `sample` of passages, and tables with a row for each author."""

    rates: Rates
    sample: Passages
    outputs: Sequence[FeatureTable]


@dataclass(frozen=True)
class Writers:
    """`facts` has five figures for each genre, and any that is not known is NaN.

    1. A 0, which is unused.
    2. The log of the number of authors.
    3. Whether any author has two works.
    4. The mean cosine between one author's works, less that between strangers' passages.
    5. The mean cosine between an author and the nearest stranger, less the same.
    """

    kept: Vocabulary
    rates: Rates
    facts: Floats
    metric: Metric

    @cached_property
    def keys(self) -> Keys:
        """Of the metric's features."""
        return self.rates.keys[self.metric.columns]

    @cached_property
    def genres(self) -> Floats:
        """Genres by the metric's features: their rates."""
        return self.rates.values[:, self.metric.columns]

    @classmethod
    def learn(
        cls,
        kept: Vocabulary,
        rates: Rates,
        genres: Sequence[Genre],
        columns: Integers,
        emphasis: Floats,
        spread: Floats,
    ) -> Self:
        """`rates` has a row for each genre. A feature weighs its `emphasis` over its `spread`."""
        keys, levels = rates.keys[columns], levels_of(rates.values[:, columns])
        metric = Metric.of(rates, columns, np.zeros(len(keys), np.float32), np.ones(len(keys)))

        def weighted(table: FeatureTable, genre: int) -> Floats:
            roots = np.sqrt(table.counts / table.lengths.take(table.rows), dtype=np.float32)
            dense = table._replace(counts=roots).dense(keys)
            return metric.weighted(dense, table.lengths, levels[genre])

        samples = [weighted(each.sample.table, at) for at, each in enumerate(genres)]
        mean = np.mean([each.mean(axis=0) for each in samples], axis=0)
        before = metric.weights
        metric = Metric.of(rates, columns, mean / before, emphasis / (spread + 1e-6))
        facts, within = [], []
        for genre, rows in zip(genres, samples, strict=True):
            rows -= rows.mean(axis=0)
            rows *= metric.weights / before
            authors = sum(len(table.lengths) for table in genre.outputs)
            facts.append([0, np.log(authors), *_facts(rows, genre.sample)])
            means = label_means(genre.sample.authors, np.float32) @ rows
            within.append(rows - means[genre.sample.authors])
        metric = replace(metric, damping=metric.damped(np.vstack(within), _DAMPED))
        between = []
        for at, genre in enumerate(genres):
            for table in genre.outputs:
                rows = np.hstack(metric.vectors(weighted(table, at))[:3])
                rows -= rows.mean(axis=0)
                between.append(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-9))
        number = min(_PROJECTED, sum(len(rows) - 1 for rows in between))
        projection = metric.projected(rates, leading_directions(np.vstack(between), number))
        return cls(kept, rates, np.array(facts, float), replace(metric, projection=projection))


def _facts(rows: Floats, sample: Passages) -> tuple[bool, float, float]:
    products = rows @ rows.T
    sizes = np.sqrt(products.diagonal()).clip(min=1e-9)
    cosines, means = products / np.outer(sizes, sizes), label_means(sample.authors, np.float32)
    strangers = sample.authors[:, None] != sample.authors
    same, usual = ~strangers & (sample.works[:, None] != sample.works), cosines[strangers].mean()
    nearest = (means @ cosines @ means.T - 2 * np.eye(len(means))).max(axis=1).mean()
    return bool(same.any()), cosines[same].mean() - usual if same.any() else np.nan, nearest - usual


def passages_of(works: Sequence[str], most: int) -> list[tuple[int, str]]:
    """Each with the number of its work. Short works in a row count as one."""
    joined, texts, words = [], [], 0
    for work in works:
        texts.append(work)
        if (words := words + count_words(work[: 20 * PASSAGE])) >= 0.8 * PASSAGE:
            joined.append(" ".join(texts))
            texts, words = [], 0
    chosen = joined[:: len(joined) // most or 1][:most] or [" ".join(texts)]
    each = max(most // len(chosen), 1)
    return [(at, text) for at, work in enumerate(chosen) for text in passages(work, PASSAGE, each)]
