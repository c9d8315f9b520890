"""The measures of a verifier's answers.

Scores lie in [0, 1], and exactly 0.5 leaves a problem unanswered. Below, of n problems u are
unanswered and c are answered correctly.

Each function takes `truth` and `scores`, one entry per problem, and gives NaN where its measure
is undefined. With `weights` (resamples by problems: how often each problem was drawn) it gives
one figure per resample.
"""

from collections.abc import Callable, Sequence
from math import isnan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whosehand.tabular import Record

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Measure = Callable[[Bools, Floats, Floats | None], Floats]

UNANSWERED = 0.5


class Measures(Record):
    """Every measure of one set of answers; None where it is undefined."""

    problems: int
    unanswered: int
    accuracy: float | None
    auc: float | None
    c_at_1: float | None
    final: float | None
    f1: float | None
    f05u: float | None
    brier: float | None
    overall: float | None
    cllr: float | None
    cllr_min: float | None


def measure(truth: Bools, scores: Floats, minimum: bool = True) -> Measures:
    """All measures of `scores` against `truth`, or all but the `minimum` of Cllr."""
    truth, scores = np.asarray(truth, dtype=bool), np.asarray(scores, dtype=np.float64)
    return Measures(
        problems=len(scores),
        unanswered=int(np.sum(scores == UNANSWERED)),
        cllr_min=defined(cllr_min(truth, scores)) if minimum else None,
        **{name: defined(function(truth, scores, None)) for name, function in MEASURES.items()},
    )


def macro(groups: Sequence[Measures]) -> Measures:
    """The mean of each measure over groups, undefined if it is in any group. Counts are summed."""
    columns = {name: [group[name] for group in groups] for name in groups[0]}
    merged: dict[str, Any] = {name: sum(columns.pop(name)) for name in ("problems", "unanswered")}
    for name, values in columns.items():
        merged[name] = None if None in values else sum(values) / len(values)
    return Measures(**merged)


def defined(figure: Floats | float) -> float | None:
    """The figure as a plain number, or None for NaN."""
    return None if isnan(figure) else float(figure)


def accuracy(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """c / n."""
    return _mean(np.where(truth, scores > UNANSWERED, scores < UNANSWERED), weights)


def auc(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """The share of (same-author, different-author) pairs in the right order; a tie counts half."""
    weights = np.ones(len(scores)) if weights is None else weights
    different = np.flatnonzero(~truth)
    different = different[np.argsort(scores[different])]
    running = np.zeros((*weights.shape[:-1], len(different) + 1))
    np.cumsum(weights[..., different], axis=-1, out=running[..., 1:])
    below = running[..., np.searchsorted(scores[different], scores[truth], side="left")]
    not_above = running[..., np.searchsorted(scores[different], scores[truth], side="right")]
    right = np.sum(weights[..., truth] * (below + not_above), axis=-1) / 2
    return _ratio(right, _total(truth, weights) * running[..., -1])


def c_at_1(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """(c + u * c / n) / n: an unanswered problem earns the accuracy (Peñas and Rodrigo 2011)."""
    return accuracy(truth, scores, weights) * (1 + _mean(scores == UNANSWERED, weights))


def final(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """AUC * c@1, which ranked the entrants of PAN 2014 and 2015."""
    return auc(truth, scores, weights) * c_at_1(truth, scores, weights)


def f1(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """2 TP / (2 TP + FN + FP) for the same-author class, unanswered problems dropped."""
    tp, fn, fp = _outcomes(truth, scores, weights)
    return _ratio(2 * tp, 2 * tp + fn + fp)


def f05u(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """1.25 TP / (1.25 TP + 0.25 (FN + u) + FP)."""
    tp, fn, fp = _outcomes(truth, scores, weights)
    unanswered = _total(scores == UNANSWERED, weights)
    return _ratio(1.25 * tp, 1.25 * tp + 0.25 * (fn + unanswered) + fp)


def brier(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """1 - mean((score - truth)^2), so that higher is better."""
    return 1 - _mean((scores - truth) ** 2, weights)


def overall(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """The mean of AUC, c@1, F1, F0.5u and Brier: the formula of PAN 2021."""
    parts = [part(truth, scores, weights) for part in (auc, c_at_1, f1, f05u, brier)]
    return np.asarray(np.mean(parts, axis=0))


def cllr(truth: Bools, scores: Floats, weights: Floats | None = None) -> Floats:
    """(mean log2(1 + 1/LR) over same-author problems + mean log2(1 + LR) over the others) / 2.

    LR = score / (1 - score). Lower is better, and always answering 0.5 costs 1. A wrong score
    of exactly 0 or 1 costs 52 bits, the precision of a float, instead of infinitely many.
    """
    bits = -np.log2(np.maximum(np.where(truth, scores, 1 - scores), np.finfo(float).eps))
    same = _ratio(_total(bits * truth, weights), _total(truth, weights))
    different = _ratio(_total(bits * ~truth, weights), _total(~truth, weights))
    return (same + different) / 2


def cllr_min(truth: Bools, scores: Floats) -> Floats:
    """Cllr after the best monotone recalibration."""
    from scipy.optimize import isotonic_regression

    if truth.all() or not truth.any():
        return np.asarray(np.nan)
    _, level = np.unique(scores, return_inverse=True)
    # Each class gets the same total weight, so that a block's odds are its likelihood ratio.
    same = np.bincount(level, truth) / np.sum(truth)
    both = same + np.bincount(level, ~truth) / np.sum(~truth)
    return cllr(truth, isotonic_regression(same / both, weights=both).x[level])


MEASURES: dict[str, Measure] = {
    function.__name__: function
    for function in (accuracy, auc, c_at_1, final, f1, f05u, brier, overall, cllr)
}
LOWER_IS_BETTER = {"cllr"}


def _outcomes(
    truth: Bools, scores: Floats, weights: Floats | None
) -> tuple[Floats, Floats, Floats]:
    """True positives, false negatives and false positives."""
    return (
        _total(truth & (scores > UNANSWERED), weights),
        _total(truth & (scores < UNANSWERED), weights),
        _total(~truth & (scores > UNANSWERED), weights),
    )


def _total(values: Bools | Floats, weights: Floats | None) -> Floats:
    return np.asarray(np.sum(values) if weights is None else weights @ values, dtype=np.float64)


def _mean(values: Bools | Floats, weights: Floats | None) -> Floats:
    return _ratio(_total(values, weights), _total(np.ones(len(values)), weights))


def _ratio(above: Floats, below: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return above / below
