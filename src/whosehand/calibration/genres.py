"""Which of the learnt genres a text is of, if any. Each is a normal distribution of traits."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from whosehand.features.arrays import Floats, Integers


@dataclass(frozen=True)
class Genres:
    """Each array's first axis is genres. `means` are for a constant and the log of the length.

    `reach` is the distance within which nine in ten of a genre's own texts lie.
    """

    means: Floats
    whitening: Floats
    reach: Floats

    @classmethod
    def fit(cls, traits: Floats, words: Integers, genres: Integers) -> Self:
        """`traits` is texts by traits."""
        fitted = []
        for rows in genres == np.arange(genres.max() + 1)[:, None]:
            terms = _terms(words[rows])
            means = np.linalg.lstsq(terms, traits[rows])[0]
            strays = traits[rows] - terms @ means
            scatter = strays.T @ strays / len(strays)
            scatter += np.diag(0.05 * scatter.diagonal() + 1e-9)
            whitening = np.linalg.inv(np.linalg.cholesky(scatter)).T
            distances = np.linalg.norm(strays @ whitening, axis=1)
            fitted.append((means, whitening, np.quantile(distances, 0.9)))
        return cls(*map(np.array, zip(*fitted, strict=True)))

    def __call__(self, traits: Floats, words: Integers) -> tuple[Integers, Floats]:
        """Each text's likeliest genre, and its distance from it, in reaches."""
        strays = (traits - _terms(words) @ self.means) @ self.whitening
        distances = np.linalg.norm(strays, axis=2)
        narrowness = np.log(self.whitening.diagonal(axis1=1, axis2=2)).sum(axis=1)
        # Student's tails, since real texts stray further than normal ones.
        fits = narrowness[:, None] - (traits.shape[1] + 8) / 2 * np.log1p(distances**2 / 8)
        nearest = fits.argmax(axis=0)
        return nearest, distances[nearest, np.arange(len(nearest))] / self.reach[nearest]


def _terms(words: Integers) -> Floats:
    return np.column_stack([np.ones(len(words)), np.log(words / 500)])
