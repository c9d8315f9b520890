"""What each feature adds to the likeness of two texts in one view."""

from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.features.counts import Counts
from whosehand.style.views import View


class Contributions(NamedTuple):
    """Each array has a value for every feature of the view, and `parts` add up to the cosine.

    A part is above 0 where both texts stray from the usual rate in the same direction.
    """

    parts: Floats
    questioned: Floats
    known: Floats


def contributions(view: View, questioned: Counts, known: Counts) -> Contributions:
    """The parts, and each text's counts."""
    parts = np.prod(view.place([questioned, known]), axis=0)
    return Contributions(parts, *view.vocabulary.matrix([questioned, known], shares=False))
