"""Scores from each view's cosines: what the pool cannot explain, and the neighbours in it."""

import numpy as np

from whosehand.features.arrays import Flags, Floats
from whosehand.style.collection import Kernel

LARGEST_POOL = 3000  # a cohort's memory grows with the square of the pool, its time with the cube

_RIDGE = 1.0
_NEIGHBOURLY = 1.0  # standard deviations above a pool text's usual cosine
_DOUBT = 2.0  # the weight of "no evidence" beside the neighbours' weights
_LIKE_LENGTHS = 0.1  # if the log lengths spread less than this, no kinds of text are told apart
_FLAT = 1e-6


class Cohort:
    """The pool's texts as they relate to each other. Each trial leaves its own out.

    Every array of numbers, given or returned, has the views as its first axis.
    """

    def __init__(self, cosines: Floats) -> None:
        """`cosines` is views by pool texts by pool texts."""
        self._kernel = Kernel.of(cosines, _RIDGE).exact()
        self._others = cosines * (1 - np.eye(cosines.shape[1]))
        self._sums, self._squares = self._others.sum(axis=1), _squares(self._others)

    def regress(self, to_pool: Floats) -> Floats:
        """Views by texts by pool texts: the ridge weights that rebuild each text from the pool."""
        return self._kernel.weights(to_pool)

    def direct(self, among: Floats, to_pool: Floats, weights: Floats, allowed: Flags) -> Floats:
        """Views by texts by texts: partial correlations given the impostors, standardised.

        Shared topic or genre is largely explained by the impostors, and so drops out.
        The second axis is a trial's texts; `among` has their cosines to each other.
        """
        together, with_impostors = self._kernel.partial_correlations(
            among, to_pool, weights, allowed
        )
        mean, apart = _centred(with_impostors)
        from_each = _standardised(together, mean, _root_mean_square(apart))
        return np.asarray((from_each + from_each.swapaxes(1, 2)) / 2)

    def neighbours(self, to_pool: Floats, allowed: Flags) -> tuple[Floats, Floats]:
        """How far the impostors that are unusually near Q or a known text are near both.

        An unlabelled pool may hold more of either author, which steadies a short text. Whether
        it does shows in the second array, views by views: how one view rates the neighbours
        that another has picked. The second axis of `to_pool` is a trial's texts, Q first.
        """
        barred, others = self._others.compress(~allowed, axis=1), max(allowed.sum() - 1, 1)
        mean = (self._sums - barred.sum(axis=1))[:, None] / others
        square = (self._squares - _squares(barred))[:, None] / others
        spread = np.sqrt(np.maximum(square - mean**2, 0))
        ratings = _standardised(to_pool, mean, spread).compress(allowed, axis=2)
        # Texts outside the pool are nearer to its members than these are to each other.
        _, ratings = _centred(ratings)
        weights = np.maximum(ratings - _NEIGHBOURLY, 0)
        weights /= weights.sum(axis=2, keepdims=True) + _DOUBT
        # The lower rating is taken, so that a text gains nothing by being more typical than its
        # partner.
        shared = (weights[:, :1] + weights[:, 1:]) * np.minimum(ratings[:, :1], ratings[:, 1:])
        agreed, known = weights.swapaxes(0, 1) @ ratings.transpose(1, 2, 0), shared.shape[1]
        score = shared.sum(axis=(1, 2)) / known / 2
        return score, (agreed[0] + agreed[1:].sum(axis=0) / known) / 2


def kind_gap(to_impostors: Floats, own: Floats, impostors: Floats) -> float:
    """From 0 up: how far Q and the known texts are of different kinds, such as a note and an essay.

    Kinds show where the longer side resembles the long impostors and the shorter side the short
    ones. Merely cutting a text short does not do that. `own` and `impostors` are log lengths.
    """
    _, lengths = _centred(impostors)
    _, cosines = _centred(to_impostors)
    trend = (cosines * lengths).sum(axis=2) / len(lengths)
    trend /= _root_mean_square(lengths) + _LIKE_LENGTHS
    leaning = (trend / (_root_mean_square(cosines)[..., 0] + _FLAT)).mean(axis=0)
    return max(float((leaning[0] - leaning[1:].mean()) * (own[0] - own[1:].mean())), 0)


def _centred(values: Floats) -> tuple[Floats, Floats]:
    """Along the last axis: the means, and what is left without them."""
    means = values.sum(axis=-1, keepdims=True) / values.shape[-1]
    return means, values - means


def _root_mean_square(values: Floats) -> Floats:
    return np.asarray(np.sqrt((values * values).sum(axis=-1, keepdims=True) / values.shape[-1]))


def _squares(matrices: Floats) -> Floats:
    """Each column's sum of squares."""
    return np.asarray(np.einsum("vrc,vrc->vc", matrices, matrices))


def _standardised(values: Floats, mean: Floats, spread: Floats) -> Floats:
    return (values - mean) / np.where(spread > _FLAT, spread, np.inf)
