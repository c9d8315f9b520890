"""The one kernel: many texts against each other, by the regularised inverse of their cosines.

The texts that it is made from are its members. Any axes before the last two are carried along,
so that each view can have a kernel of its own.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from whosehand.features.arrays import Flags, Floats, Integers

_INTERCEPT = 1  # adding it to every cosine gives the regression an intercept
_GRAIN = 2.0**22  # on this grid, products of cosines and the inverse are exact in a double
_WORTH_IMPORTING = 1000  # with fewer members, loading SciPy takes longer than it saves

# Shares of the median eigenvalue: what is taken back from each, and the least that is left.
_TAKEN_BACK, _FLOOR = 0.35, 0.25
_LEAST_MEDIAN = 0.1  # where most members repeat each other


class PartialCorrelations(NamedTuple):
    """Of some texts with each other, and with each allowed member, given all the other members."""

    among: Floats
    with_members: Floats


@dataclass(frozen=True)
class Kernel:
    """`inverse` is members by members. Leaving members out needs no new one."""

    inverse: Floats
    ridge: float

    @classmethod
    def of(cls, cosines: Floats, ridge: float) -> Self:
        inverse = np.add(cosines, _INTERCEPT, dtype=float)
        for matrix in inverse.reshape(-1, *inverse.shape[-2:]):
            matrix[np.diag_indices_from(matrix)] += ridge
            matrix[:] = _inverse(matrix)
        return cls(inverse, ridge)

    @classmethod
    def of_short_texts(cls, cosines: Floats) -> Self:
        """A kernel for short texts, whose cosines with themselves are mostly sampling noise.

        That noise acts as a ridge that is too large, so part of it is subtracted.
        """
        values, vectors = np.linalg.eigh(cosines + _INTERCEPT)
        middle = max(np.median(values), _LEAST_MEDIAN)
        values = np.maximum(values - _TAKEN_BACK * middle, _FLOOR * middle)
        return cls((vectors / values) @ vectors.T, 0.0)

    def exact(self) -> Self:
        """Rounded, so that the `weights` of one view's cosines are the same in any batch."""
        inverse = self.inverse * _GRAIN
        np.rint(inverse, out=inverse)
        inverse /= _GRAIN
        return replace(self, inverse=inverse)

    def weights(self, to_members: Floats) -> Floats:
        """Texts by members: the ridge weights that rebuild each text from the members."""
        return (to_members + _INTERCEPT) @ self.inverse

    def left(self, among: Floats, to_members: Floats, weights: Floats) -> Floats:
        """Texts by texts: the products of what these weights of the members do not rebuild."""
        return among + _INTERCEPT - weights @ (to_members + _INTERCEPT).swapaxes(-1, -2)

    def downdate(self, left_out: Integers) -> Floats:
        """To leave these members out, subtract the inverse's columns for them times this matrix."""
        rows = self.inverse.take(left_out, axis=-2)
        return np.asarray(np.linalg.inv(rows.take(left_out, axis=-1)) @ rows)

    def among_members(self) -> Floats:
        """The partial correlation of each two members, given the rest. The diagonal is -1."""
        correlations = _correlations(self.inverse, self._precisions)
        return np.negative(correlations, out=correlations)

    def partial_correlations(
        self, among: Floats, to_members: Floats, weights: Floats, allowed: Flags
    ) -> PartialCorrelations:
        """For texts other than the allowed members. `among` has their cosines to each other."""
        barred = np.flatnonzero(~allowed)
        downdate = self.downdate(barred)
        weights = (weights - weights.take(barred, axis=-1) @ downdate).compress(allowed, axis=-1)
        lost = (self.inverse.take(barred, axis=-2) * downdate).sum(axis=-2)
        precisions = (self._precisions - lost).compress(allowed, axis=-1)[..., None, :]
        left = self.left(among, to_members.compress(allowed, axis=-1), weights)
        variances = left.diagonal(axis1=-2, axis2=-1) + self.ridge
        return PartialCorrelations(
            _correlations(left, variances),
            weights / np.sqrt(variances[..., None] * precisions + weights**2),
        )

    @cached_property
    def _precisions(self) -> Floats:
        return self.inverse.diagonal(axis1=-2, axis2=-1).copy()


class Regression:
    """Kernel ridge regression from a text's cosines to the `targets`, members by outputs."""

    def __init__(self, kernel: Kernel, targets: Floats) -> None:
        self._kernel, self._coefficients = kernel, kernel.inverse @ targets

    def predict(self, to_members: Floats) -> Floats:
        """Texts by outputs. Each row is summed alone, so that it ignores the batch."""
        return np.array([(row + _INTERCEPT) @ self._coefficients for row in to_members])

    def held_out(self, to_members: Floats, groups: Integers, member_groups: Integers) -> Floats:
        """The same, as if the members in a text's own group had never been seen."""
        inputs = to_members + _INTERCEPT
        outputs: Floats = inputs @ self._coefficients
        for group in np.unique(groups):
            rows, gone = groups == group, np.flatnonzero(member_groups == group)
            outputs[rows] -= inputs[rows] @ self._kernel.downdate(gone).T @ self._coefficients[gone]
        return outputs


def _inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix, by Cholesky's method, which takes a third of the work."""
    if len(matrix) > _WORTH_IMPORTING:
        from scipy.linalg.lapack import dpotrf, dpotri

        factor, failed = dpotrf(matrix.T, lower=True)
        if not failed:
            inverse: Floats = dpotri(factor, lower=True, overwrite_c=True)[0].T
            np.copyto(inverse, inverse.T, where=np.tri(len(inverse), k=-1, dtype=bool))
            return inverse
    return np.linalg.inv(matrix)


def _correlations(covariances: Floats, variances: Floats) -> Floats:
    scales = variances[..., :, None] * variances[..., None, :]
    return np.divide(covariances, np.sqrt(scales, out=scales), out=scales)
