"""From a comparison's scores beside the other writers' trials to a ratio, by logistic regression.

The conditions, such as the lengths and how far apart the trials lie, set each score's weight. A
second regression on the conditions says whether the other writers are of the texts' kind.
"""

from typing import NamedTuple, Self

import numpy as np

from whosehand.calibration.logistic import sigmoid
from whosehand.calibration.network import FURTHEST, tamed
from whosehand.features.arrays import Flags, Floats

MEMBERS = 8  # of each fitted model; each member is fitted on its own resample of the trials


class Inputs(NamedTuple):
    """What the regression reads. Both arrays are comparisons by figures.

    The ratio that needs no other writer is not among the `scores`, but is passed beside them.
    """

    scores: Floats
    conditions: Floats

    @classmethod
    def of(
        cls,
        own: tuple[Floats, Floats],
        others: int,
        across_works: bool | Flags,
        is_reduced: bool,
        of_others: Floats,
        in_crowd: Floats,
    ) -> Self:
        """Each array is figures by comparisons.

        `own` has the scores and conditions from the other writers' trials.
        `of_others` has the other writers' mean ratio, and the share who write in the text's genre.
        `in_crowd` has the candidate's standing, the others' and the log of the crowd, or else 0.
        """
        facts = np.log(others), 1 / others, across_works, is_reduced, in_crowd[2] > 0, in_crowd[2]
        more = np.broadcast_arrays(*facts, of_others[1])
        standings = tamed(in_crowd[:2] / 3)
        return cls(np.vstack([own[0], standings, of_others[0]]).T, np.vstack([own[1], *more]).T)

    def unlisted(self) -> "Inputs":
        """The inputs as if there were no word list: the last score and condition become 0."""
        return Inputs(*(np.column_stack([each[:, :-1], 0 * each[:, -1]]) for each in self))


class Regression(NamedTuple):
    """Scores and conditions are standardised by `centre` and `spread`, and get a constant term.

    `weights` is members by scores by conditions, and `fit` is conditions by conditions.
    """

    centre: Floats
    spread: Floats
    weights: Floats
    fit: Floats

    def __call__(self, inputs: Inputs, alone: Floats | None = None) -> tuple[Floats, Floats]:
        """The log10 ratios, members by comparisons, and each comparison's chance of a good fit.

        The fit is good if the other writers are of the texts' kind. By that chance, the result is a
        mixture of two figures. One is the regression's own ratio. The other is the weaker of that
        ratio and the one that needs no other writer (`alone`), or 0 if they disagree.
        """
        alone = np.zeros(len(inputs.scores)) if alone is None else alone
        scores, conditions = self.standardised(inputs, alone)
        own = np.vecdot(scores @ self.weights, conditions) / np.log(10)
        fit = sigmoid(np.vecdot(conditions @ self.fit, conditions))
        weaker = own.clip(np.minimum(alone, 0), np.maximum(alone, 0))
        return fit * own + (1 - fit) * weaker, fit

    def standardised(self, inputs: Inputs, alone: Floats) -> tuple[Floats, Floats]:
        figures = np.column_stack([alone, inputs.scores, inputs.conditions])
        figures = ((figures - self.centre) / self.spread).clip(-FURTHEST, FURTHEST)
        scores, conditions = np.split(figures, [1 + inputs.scores.shape[1]], axis=1)
        constant = np.ones((len(figures), 1))
        return np.hstack([constant, scores]), np.hstack([constant, conditions])
