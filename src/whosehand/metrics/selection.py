"""The best of several runs, and what choosing the best is worth on problems that had no say."""

from dataclasses import dataclass

import numpy as np

from whosehand.metrics.clusters import Ints
from whosehand.metrics.measures import LOWER_IS_BETTER, MEASURES, Floats
from whosehand.metrics.scopes import Scopes


@dataclass(frozen=True)
class Selection:
    """`figures` is runs by scopes. `best` (a run's number) and `held_out` have an entry a scope."""

    figures: Floats
    best: Ints
    held_out: Floats


def select(scopes: Scopes, runs: Floats, measure: str, fold: Ints) -> Selection:
    """Choose among `runs` (runs by problems) in every scope; the first wins a tie.

    For `held_out` the choice is made again without each fold and measured on that fold alone.
    Folds are then averaged by their size, since different runs' scores cannot be pooled.
    """
    function, sign = MEASURES[measure], -1 if measure in LOWER_IS_BETTER else 1
    inside = (fold == np.unique(fold)[:, None]).astype(float)
    figures = np.array([scopes.figures(function, run) for run in runs])
    # These two are runs by scopes by folds.
    without = np.array([scopes.weighted(function, run, 1 - inside) for run in runs])
    within = np.array([scopes.weighted(function, run, inside) for run in runs])
    chosen = _argmax(sign * without)
    met = np.take_along_axis(within, chosen[None], axis=0)[0]
    met[np.isnan(without).all(axis=0)] = np.nan
    sizes = [inside[:, rows].sum(axis=1) for rows in scopes.members] + [inside.sum(axis=1)] * 2
    weights = np.where(np.isnan(met), 0, sizes)
    with np.errstate(invalid="ignore"):
        held_out = np.nansum(met * weights, axis=1) / weights.sum(axis=1)
    return Selection(figures, _argmax(sign * figures), held_out)


def _argmax(gains: Floats) -> Ints:
    # Rounded, so that a true tie goes to the first and not to the last bit.
    return np.asarray(np.nan_to_num(gains.round(12), nan=-np.inf).argmax(axis=0))
