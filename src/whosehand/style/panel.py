"""A panel is all the writers of a case, candidates and others, with their texts in one kernel.

The texts are cut into short pieces. A text's remainder is what a ridge regression on other writers'
pieces cannot rebuild of it. One matrix inverse gives the remainders, whichever writers are left out
of that regression.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.corpus.forms import Aspect
from whosehand.features.arrays import Floats, Integers
from whosehand.features.threads import in_threads
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.counting import FeatureTable
from whosehand.style.model import mixed
from whosehand.style.pieces import PieceKernel
from whosehand.style.sides import Side
from whosehand.style.views import SHARES, label_means

# The fewest words in a piece; in a large case, pieces grow so that there are about 400.
_SHORTEST_PIECE, _PIECES = 200, 400


class Texts(NamedTuple):
    """Texts as the panel's pieces rebuild them, each in two halves.

    `weights` is texts by halves by pieces: the ridge weights that rebuild each half. `left` is
    texts by halves by halves: the products of what is not rebuilt.
    """

    weights: Floats
    left: Floats

    def where(self, rows: Integers) -> "Texts":
        return Texts(self.weights[rows], self.left[rows])


class Remainders:
    """The remainders of some known texts, when the pieces `out` are left out of the regression.

    Each known text is given as two halves, and each half is a set of those pieces.
    """

    def __init__(self, inverse: Floats, out: Integers, known: Sequence[Sequence[Integers]]) -> None:
        self.out, self.among = out, np.linalg.inv(inverse[np.ix_(out, out)])
        # For each known text, three sums of pieces: each half's mean, and its ridge regression.
        self.sums = np.zeros((len(known), 3, len(out)))
        for sums, halves in zip(self.sums, known, strict=True):
            for row, half in zip(sums, halves, strict=False):
                row[out.searchsorted(half)] = 1 / len(half)
            own = np.flatnonzero(sums.any(axis=0))
            sums[2, own] = np.linalg.solve(self.among[np.ix_(own, own)], np.ones(len(own)))
        self._own = _own_products(self.sums[:, :2] @ self.among @ self.sums[:, :2].swapaxes(1, 2))

    def products(self, texts: Texts) -> Floats:
        """Nine by texts by known texts: a pair's eight products, and the regression's score."""
        weights = texts.weights[..., self.out]
        shared = weights @ self.among
        between = np.einsum("tp,ksp->stk", shared.mean(axis=1), self.sums)
        own = _own_products(texts.left + shared @ weights.swapaxes(1, 2))[:, :, None]
        across = between[:2].mean(axis=0)
        return np.array(np.broadcast_arrays(across, across, *own, *self._own[:, None], between[2]))


class Panel:
    """For each piece, `writers` has its side, `works` its work and `words` its size."""

    def __init__(self, sides: Sequence[Side], aside: Aspect, kept: Vocabulary) -> None:
        self.sides, self.aside, self.kept = sides, aside, kept
        # Sizes go in steps, so that a side's counts serve again beside a few other writers.
        doublings = np.log2(sum(side.words for side in sides) / _PIECES / _SHORTEST_PIECE + 1e-9)
        self.size = _SHORTEST_PIECE * 2 ** (max(round(2 * doublings), 0) / 2)
        self.pieces = pieces = in_threads(lambda s: s.pieces(aside, kept, self.size, 2), sides)
        self.writers = np.repeat(np.arange(len(sides)), [len(own.texts) for own in pieces])
        self.words = np.concatenate([own.words for own in pieces]).clip(min=1)
        firsts = np.cumsum([0, *(own.works[-1] + 1 for own in pieces)])
        self.works = np.concatenate(
            [own.works + at for own, at in zip(pieces, firsts, strict=False)]
        )
        self.model = PieceKernel([own.table for own in pieces], self.works, len(sides), kept)
        self._whole: dict[int, Remainders] = {}

    def place(self, tables: Sequence[FeatureTable], halves: Integers) -> Texts:
        """Texts from outside the panel. For each piece, `halves` numbers its half, two a text."""
        placed, means = self.model.place(*tables), label_means(halves)
        cosines = means @ mixed(placed, self.model.placed)
        return self._texts(cosines, means @ mixed(placed, placed) @ means.T)

    def place_own(self, halves: Sequence[Integers]) -> Texts:
        """Texts made of the panel's own pieces. Each two sets of pieces in a row are one text."""
        means = np.zeros((len(halves), len(self.writers)))
        for row, half in zip(means, halves, strict=True):
            row[half] = 1 / len(half)
        cosines = means @ self.model.cosines
        return self._texts(cosines, cosines @ means.T)

    def whole(self, writer: int) -> Remainders:
        """The remainder of all of one writer's texts, once the other writers account for them."""
        if writer not in self._whole:
            own, halves = np.flatnonzero(self.writers == writer), self.pieces[writer].halves
            known = [own[halves == 0], own[halves == 1]]
            self._whole[writer] = Remainders(self.model.kernel.inverse, own, [known])
        return self._whole[writer]

    def by_feature(self, table: FeatureTable, halves: Integers, writer: int) -> Floats:
        """Nine by features: each one's part in the products of a text and a writer's texts."""
        known, weights = self.whole(writer), self.place([table], halves).weights[0]
        without = known.among @ self.model.kernel.inverse[known.out]
        weights = weights - weights[:, known.out] @ without
        roots = np.sqrt(list(SHARES.values()))
        questioned, pieces = (
            np.hstack([root * view for root, view in zip(roots, placed, strict=True)])
            for placed in (self.model.place(table), self.model.placed)
        )
        one, other = (
            label_means(halves) @ questioned - weights @ pieces,
            known.sums[0] @ without @ pieces,
        )
        own = (_own_products(np.einsum("af,bf->fab", two, two)) for two in (one, other[:2]))
        across, score = one.mean(axis=0) * [other[:2].mean(axis=0), other[2]]
        return np.vstack([across, across, *own, score])

    def _texts(self, to_pieces: Floats, among: Floats) -> Texts:
        weights = self.model.kernel.weights(to_pieces)
        left = self.model.kernel.left(among, to_pieces, weights).reshape(-1, 2, len(among) // 2, 2)
        return Texts(weights.reshape(len(left), 2, -1), np.einsum("tatb->tab", left))


def _own_products(halves: Floats) -> Floats:
    """From texts by halves by halves to the products of the whole, of two halves, and of one."""
    return np.array([halves.mean(axis=(1, 2)), halves[:, 0, 1], halves.trace(0, 1, 2) / 2])
