"""Tells a subject from a hand: a subject's features cluster in single works."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from whosehand.features.arrays import Floats, Integers
from whosehand.features.counts import run_starts
from whosehand.style.views import View, to_directions


def without_subjects(view: View, pieces: Floats, works: Integers, strength: float) -> View:
    """The view with less weight on features that cluster in single works, as a subject does.

    `pieces` are moved to their places in it. `works` numbers them, in order. No author's name is
    used, so that trials stay fair.
    """
    edges = run_starts(works.astype(np.uint64))
    sizes, squares = np.diff(edges), np.einsum("pf,pf->f", pieces, pieces)
    together = sum(np.square(pieces[start:stop].sum(axis=0)) for start, stop in pairwise(edges))
    covariances = (together - squares) / max(sizes @ (sizes - 1), 1)
    correlations = covariances / np.maximum(squares / len(pieces), 1e-12)
    factors = (1 - strength * correlations.clip(0, 1)).astype(np.float32)
    to_directions(pieces, factors)
    return replace(view, weights=view.weights * factors)
