"""Two readings of one view's cosines: what the pool cannot explain, and what it vouches for."""

import numpy as np

from whosehand.features.arrays import Flags, Floats

LARGEST_POOL = 3000  # a cohort's memory grows with the square of the pool, its time with the cube

_RIDGE = 1.0
_NEIGHBOURLY = 1.0  # standard deviations above a pool text's usual cosine
_DOUBT = 2.0  # the weight of "no evidence" beside the neighbours' weights
_GRAIN = 2.0**22  # on this grid, products of cosines and the inverse are exact in a double


class Cohort:
    """The pool's texts as they relate to each other. A trial's barred ones are taken back out."""

    def __init__(self, cosines: Floats) -> None:
        """`cosines` is pool texts by pool texts."""
        # Adding 1 to every cosine gives the regression an intercept.
        inverse = np.linalg.inv(cosines + 1 + _RIDGE * np.eye(len(cosines)))
        self._inverse = np.rint(inverse * _GRAIN) / _GRAIN
        self._others = cosines - np.diag(cosines.diagonal())
        self._sums, self._squares = self._others.sum(axis=0), (self._others**2).sum(axis=0)

    def regress(self, to_pool: Floats) -> Floats:
        """Texts by pool texts: the ridge weights that best rebuild each text from the pool."""
        return (to_pool + 1) @ self._inverse

    def direct(self, among: Floats, to_pool: Floats, weights: Floats, allowed: Flags) -> float:
        """The partial correlation of Q and a known text given the impostors, standardised.

        Shared topic or genre is largely explained by the impostors, and so drops out.
        The arrays' rows are the trial's texts, Q first; `among` has their cosines to each other.
        """
        barred = np.flatnonzero(~allowed)
        rows = self._inverse[barred]
        downdate = np.linalg.inv(rows[:, barred]) @ rows
        weights = (weights - weights[:, barred] @ downdate)[:, allowed]
        precisions = (self._inverse.diagonal() - (rows * downdate).sum(axis=0))[allowed]
        left = among + 1 - weights @ (to_pool[:, allowed] + 1).T
        variances = left.diagonal() + _RIDGE
        together = left[0, 1:] / np.sqrt(variances[0] * variances[1:])
        with_impostors = weights / np.sqrt(variances[:, None] * precisions + weights**2)
        mean, spread = with_impostors.mean(axis=1), with_impostors.std(axis=1)
        from_questioned = _standardised(together, mean[:1], spread[:1])
        from_known = _standardised(together, mean[1:], spread[1:])
        return float((from_questioned + from_known).mean() / 2)

    def neighbours(self, to_pool: Floats, allowed: Flags) -> float:
        """How far the impostors that are unusually near Q or a known text are near both.

        An unlabelled pool may hold more of either author, which steadies a short text.
        """
        barred, others = self._others[~allowed], max(allowed.sum() - 1, 1)
        mean = (self._sums - barred.sum(axis=0))[allowed] / others
        square = (self._squares - (barred**2).sum(axis=0))[allowed] / others
        ratings = _standardised(to_pool[:, allowed], mean, np.sqrt(np.maximum(square - mean**2, 0)))
        # Texts outside the pool are nearer to its members than these are to each other.
        ratings -= ratings.mean(axis=1, keepdims=True)
        say = np.maximum(ratings - _NEIGHBOURLY, 0)
        say /= say.sum(axis=1, keepdims=True) + _DOUBT
        # With the lower rating, a text gains nothing by being more typical than its partner.
        vouched = (say[0] + say[1:]) * np.minimum(ratings[0], ratings[1:])
        return float(vouched.sum(axis=1).mean() / 2)


def _standardised(values: Floats, mean: Floats, spread: Floats) -> Floats:
    return (values - mean) / np.where(spread > 1e-6, spread, np.inf)
