"""What a case's own reference teaches, in folds that leave some of its authors out in turn.

A fold centres texts on its authors, and damps the ways in which one author's passages differ
(within-class covariance normalisation). With no background, it also fits the features' scales.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from random import Random
from typing import NamedTuple

import numpy as np

from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.tables import Bundle, CountTable
from whosehand.features.threads import in_threads
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.likeness import Metric, Profiles, Space, likeness
from whosehand.style.model import StyleModel, compare
from whosehand.style.novelty import Novelty
from whosehand.style.views import PHRASES, Outline, View, case_outlines

READINGS = 4

_PASSAGE = 250
_PASSAGES = 360
_KEPT_WORDS = 150
_FEATURES = 0.5  # of as many as a background has
_SHARES = np.array([0.34, 0.22, 0.18, 0.18, 0.08, 0.03])
_RIDGE = 0.3
_FOLDS = 12


class Fold(NamedTuple):
    """The metric is for the last of the space's anchors, which are the reference's passages."""

    left_out: Flags
    space: Space
    metric: Metric

    def read(self, questioned: Profiles, known: Profiles, products: Floats) -> Floats:
        """Questioned by known texts by their cosine, that within each, and how unlike they are."""
        first = questioned.anchored.shape[-1] - len(self.metric.centre)
        asked, held = (
            side._replace(among=_mixed(side.among), anchored=_mixed(side.anchored[..., first:]))
            for side in (questioned, known)
        )
        found = likeness(asked, held, _mixed(products), self.metric)
        within = found.questioned.within[0, :, None], found.known.within[0]
        return np.dstack(np.broadcast_arrays(found.between[0], *within, found.unlike[0]))


def folds_of(
    authors: Sequence[Sequence[Work]], nearest: Integers, learnt: Space | None
) -> list[Fold]:
    """`nearest` has each author's nearest in subject. `learnt` is a background's space."""
    most = _PASSAGES // (2 if learnt else 1)  # a background leaves less to be learnt
    cuts = [_passages(works, most // len(authors)) for works in authors]
    texts = [text for own in cuts for text in own]
    author_of = np.repeat(np.arange(len(cuts)), [len(own) for own in cuts])
    if learnt:
        space = learnt.with_anchors(texts)
        pool = [view[-len(texts) :] for view in space.anchors]
        phrases = learnt.model.views[PHRASES]
        table = Bundle(texts).ngrams(phrases.features).table(phrases.vocabulary)
        space = replace(space, novelty=Novelty.fit(phrases.vocabulary, table))
        products = _mixed(compare(pool, pool))
        return [Fold(out, space, _metric(products, author_of, out)) for out in _left_out(nearest)]
    tables = _tables(texts)

    def fold(left_out: Flags) -> Fold:
        rows = ~left_out[author_of]
        space = _space(tables, rows)
        products = _mixed(compare(space.anchors, space.anchors))
        return Fold(left_out, space, _metric(products, author_of[rows], left_out))

    return in_threads(fold, list(_left_out(nearest)))


def _mixed(by_view: Floats) -> Floats:
    shares = _SHARES[: len(by_view)] / _SHARES[: len(by_view)].sum()
    return np.asarray(np.einsum("v,v...->...", shares, by_view)[None])


def _metric(products: Floats, author_of: Integers, left_out: Flags) -> Metric:
    members = author_of == np.flatnonzero(~left_out)[:, None]
    means = members / members.sum(axis=1, keepdims=True)
    within = (np.eye(len(author_of)) - members.T @ means)[members.any(axis=0)]
    return Metric.without(products, within, _RIDGE, means.mean(axis=0))


def _passages(works: Sequence[Work], most: int) -> list[str]:
    chosen = works[:most]
    shares = ((most + at) // len(chosen) for at in range(len(chosen)))
    return [
        text
        for work, share in zip(chosen, shares, strict=True)
        for text in passages(work.text, _PASSAGE, share)
    ]


class _Counted(NamedTuple):
    """The vocabulary has every feature that `fewest` passages hold.

    So a fold that applies this threshold gets the features that it would have chosen alone.
    """

    outline: Outline
    vocabulary: Vocabulary
    table: CountTable
    fewest: int


def _tables(texts: Sequence[str]) -> dict[str, _Counted]:
    bundle, tables = Bundle(texts), {}
    words = bundle.ngrams(LOWER_CASE_WORDS).holders()
    kept = Vocabulary.heaviest(words.keys, words.values, _KEPT_WORDS)
    for name, outline in case_outlines(kept).items():
        held = (ngrams := bundle.ngrams(outline.features)).holders()
        fewest = max(int(np.sort(held.values)[-int(outline.size * _FEATURES) :][0]), 2)
        vocabulary = Vocabulary(held.keys[held.values >= fewest])
        tables[name] = _Counted(outline, vocabulary, ngrams.table(vocabulary), fewest)
    return tables


def _space(tables: dict[str, _Counted], rows: Flags) -> Space:
    views, placed = {}, []
    for name, (outline, offered, (counts, lengths), fewest) in tables.items():
        counts = counts[rows]
        columns = np.count_nonzero(counts, axis=0) >= fewest
        vocabulary = Vocabulary(offered.keys[columns])
        table = CountTable(counts.compress(columns, axis=1), lengths[rows])
        if name == PHRASES:
            novelty = Novelty.fit(vocabulary, table)
        views[name], own = View.fit(outline, vocabulary, table)
        placed.append(own)
    return Space(StyleModel(views), novelty, placed)


def _left_out(nearest: Integers) -> Flags:
    """Folds by authors: about a quarter of them each, among them pairs near in subject."""
    random, number = Random(0), len(nearest)
    folds, turns = np.zeros((_FOLDS, number), bool), cycle(range(number))
    for at, fold in enumerate(folds):
        for _ in range(-(-number // _FOLDS)):
            author = next(turns)
            fold[[author, nearest[author] if at < number else random.randrange(number)]] = True
        while fold.sum() < max(number // 4, 3 if number >= 8 else 2):
            fold[random.randrange(number)] = True
    return np.unique(folds, axis=0)
