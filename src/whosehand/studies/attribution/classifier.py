"""Kernel ridge regression from short pieces of the candidates' works to their names.

Many short pieces show how one writer's text varies, between dialogue and narration for example,
and the regression learns to look past that. Leaving works out needs no new fit.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from whosehand.corpus.passages import Work
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Floats, Integers
from whosehand.features.library import Library
from whosehand.features.tables import Bundle
from whosehand.studies.attribution.samples import Sample, sample
from whosehand.studies.attribution.views import SHARES, outlines, without_subjects
from whosehand.style.model import Placed, StyleModel
from whosehand.style.views import cosines

_MOST_CANDIDATES = 1000
# A large corpus gets longer pieces, and then a sample of them. Many works get more pieces.
_PIECE_WORDS = 200, 1000
_PIECES = 1000, 2000
_FEW_WORKS = 20
_BATCH = 64
# A piece's cosine with itself holds all its sampling noise, which acts as too large a ridge.
# So this share of the median eigenvalue is taken back, down to a floor.
_TAKEN_BACK = 0.35
_FLOOR = 0.25
_LEAST_MEDIAN = 0.1  # where most pieces repeat each other


class Trials(NamedTuple):
    """Passages of the candidates' own works, each scored as if its work had never been seen.

    `scores` and `shares` are passages by candidates; `authors` and `works` give each one's source.
    """

    scores: Floats
    shares: Floats
    authors: Integers
    works: Integers


class Classifier:
    """`authors` numbers each work's candidate, from 0. `shares` are their parts of the pieces.

    A score is about 0 for a text that favours nobody, and a text's scores sum to 0.
    """

    def __init__(self, works: Sequence[Work], authors: Integers) -> None:
        self.works, self.authors = works, authors
        most = int(np.clip(len(works), *_PIECES))
        size = int(np.clip(sum(work.words for work in works) / most, *_PIECE_WORDS))
        pieces, self._work_of = sample(works, authors, size, most)
        library = Library()
        digests = [library.add(piece) for piece in pieces]
        # Among few works, or with one an author, a subject cannot be told from a hand.
        strength = (len(works) - authors.max() - 1) / (len(works) + _FEW_WORKS)
        model, self._placed = StyleModel.fit(digests, library, outlines)
        self._views = [
            without_subjects(view, placed, self._work_of, strength)
            for view, placed in zip(model.views.values(), self._placed, strict=True)
        ]
        self._inverse = _inverse(_kernel(self._placed, self._placed))
        self._names = np.eye(authors.max() + 1)[authors[self._work_of]]
        self._weights = self._inverse @ self._names
        self.shares: Floats = self._names.mean(axis=0)

    @classmethod
    def of(cls, known: Mapping[str, Sequence[Work]]) -> Self:
        if len(known) > _MOST_CANDIDATES:
            raise WhosehandError(
                f"There are {len(known):,} authors, and at most {_MOST_CANDIDATES:,} can be set "
                "against each other. Give fewer."
            )
        authors = np.repeat(np.arange(len(known)), [len(works) for works in known.values()])
        return cls([work for works in known.values() for work in works], authors)

    def scores(self, texts: Sequence[str]) -> Floats:
        """Folded texts by candidates. Each row is summed alone, so that it ignores the batch."""
        return np.array([row @ self._weights for row in self._likeness(texts)]) - self.shares

    def trials(self, passages: Sample) -> Trials:
        likeness = np.array(list(self._likeness(passages.texts)))
        scores = likeness @ self._weights
        shares, totals = np.empty_like(scores), self._names.sum(axis=0)
        for work in np.unique(passages.works):
            rows, gone = passages.works == work, np.flatnonzero(self._work_of == work)
            # The inverse of a matrix without some rows and columns follows from that of the whole.
            undone = np.linalg.solve(self._inverse[np.ix_(gone, gone)], self._weights[gone])
            scores[rows] -= likeness[rows] @ self._inverse[gone].T @ undone
            left = totals - self._names[gone].sum(axis=0)
            shares[rows] = left / left.sum()
        return Trials(scores - shares, shares, self.authors[passages.works], passages.works)

    def _likeness(self, texts: Sequence[str]) -> Iterator[Floats]:
        for start in range(0, len(texts), _BATCH):
            bundle = Bundle(texts[start : start + _BATCH])
            placed = [
                view.directions(bundle.ngrams(view.features).table(view.vocabulary))[0]
                for view in self._views
            ]
            yield from _kernel(placed, self._placed)


def _kernel(some: Placed, others: Placed) -> Floats:
    """The added 1 gives the regression its intercept."""
    views = zip(SHARES.values(), some, others, strict=True)
    return np.asarray(1 + sum(share * cosines(one, other) for share, one, other in views))


def _inverse(kernel: Floats) -> Floats:
    values, vectors = np.linalg.eigh(kernel)
    middle = max(np.median(values), _LEAST_MEDIAN)
    values = np.maximum(values - _TAKEN_BACK * middle, _FLOOR * middle)
    return np.asarray((vectors / values) @ vectors.T)
