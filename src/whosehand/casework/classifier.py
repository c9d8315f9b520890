"""Kernel ridge regression from short pieces of the candidates' works to their names.

Many short pieces show how one writer's text varies, between dialogue and narration for example,
and the regression learns to look past that. Leaving works out needs no new fit.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from whosehand.casework.samples import WorkPassages, sample
from whosehand.casework.subjects import without_subjects
from whosehand.corpus.passages import Work
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Floats, Integers
from whosehand.features.count_cache import CountCache
from whosehand.style.collection import Kernel, Regression
from whosehand.style.model import StyleModel, mixed
from whosehand.style.views import collection_views

_MOST_CANDIDATES = 1000
# A large corpus gets longer pieces, and then a sample of them. Many works get more pieces.
_PIECE_WORDS = 200, 1000
_PIECES = 1000, 2000
_FEW_WORKS = 20
_BATCH = 250


class HeldOut(NamedTuple):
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
        library = CountCache()
        digests = [library.add(piece) for piece in pieces]
        # Among few works, or with one an author, a subject cannot be told from a hand.
        strength = (len(works) - authors.max() - 1) / (len(works) + _FEW_WORKS)
        model, self._placed = StyleModel.fit(digests, library, collection_views)
        views = zip(model.views.items(), self._placed, strict=True)
        self._model = StyleModel(
            {
                name: without_subjects(view, own, self._work_of, strength)
                for (name, view), own in views
            }
        )
        self._names = np.eye(authors.max() + 1)[authors[self._work_of]]
        cosines = mixed(self._placed, self._placed)
        self._among = dict(zip(pieces, cosines, strict=True))
        self._regression = Regression(Kernel.of_short_texts(cosines), self._names)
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
        """Folded texts by candidates."""
        return self._regression.predict(self._to_pieces(texts)) - self.shares

    def trials(self, passages: WorkPassages) -> HeldOut:
        to_pieces = self._to_pieces(passages.texts)
        scores = self._regression.held_out(to_pieces, passages.works, self._work_of)
        # A work that is left out takes its pieces from its author's share.
        authors, pieces = self.authors[passages.works], self._names.sum(axis=0)
        left = np.tile(pieces, (len(authors), 1))
        gone = np.bincount(self._work_of, minlength=len(self.works))[passages.works]
        left[np.arange(len(authors)), authors] -= gone
        shares = left / left.sum(axis=1, keepdims=True)
        return HeldOut(scores - shares, shares, authors, passages.works)

    def _to_pieces(self, texts: Sequence[str]) -> Floats:
        """Texts by pieces: their cosines."""
        cosines = np.empty((len(texts), len(self._work_of)))
        new = []
        for at, text in enumerate(texts):
            if text in self._among:  # a short work is both a piece and a passage
                cosines[at] = self._among[text]
            else:
                new.append(at)
        for start in range(0, len(new), _BATCH):
            rows, library = new[start : start + _BATCH], CountCache()
            placed = self._model.place([library.add(texts[at]) for at in rows], library)
            cosines[rows] = mixed(placed, self._placed)
        return cosines
