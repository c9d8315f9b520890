"""A measure over each group of problems, then macro (their mean) and micro (all pooled)."""

from collections.abc import Sequence

import numpy as np

from whosehand.metrics.measures import Bools, Floats, Measure

MACRO, MICRO = "macro", "micro"


class Scopes:
    """The scopes of some problems, given each one's truth and group."""

    def __init__(self, truth: Bools, groups: Sequence[str]) -> None:
        self.truth = truth
        names, number = np.unique(groups, return_inverse=True)
        self.groups: list[str] = names.tolist()
        self.members: list[np.ndarray] = [
            np.flatnonzero(number == index) for index in range(len(names))
        ]
        self.names = [*self.groups, MACRO, MICRO]

    def figures(self, function: Measure, scores: Floats) -> Floats:
        """One figure per scope. Macro is undefined if any group is."""
        groups = [function(self.truth[rows], scores[rows], None) for rows in self.members]
        return np.array([*groups, np.mean(groups), function(self.truth, scores, None)])

    def weighted(self, function: Measure, scores: Floats, weights: Floats) -> Floats:
        """Scopes by samples, for `weights` of samples by problems.

        A sample may miss a group, so here macro is the mean of the groups that have a figure.
        """
        groups = np.array(
            [function(self.truth[rows], scores[rows], weights[:, rows]) for rows in self.members]
        )
        with np.errstate(invalid="ignore"):
            macro = np.nansum(groups, axis=0) / np.sum(~np.isnan(groups), axis=0)
        return np.vstack([groups, macro, function(self.truth, scores, weights)])
