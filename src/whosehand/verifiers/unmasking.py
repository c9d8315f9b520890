"""Unmasking: Koppel and Schler 2004. One author's works differ in only a few features.

The linear classifier is a least-squares support vector machine, whose cross-validation has a
closed form: one small inverse gives all ten folds.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Pool
from whosehand.features.arrays import Floats, Integers
from whosehand.features.count_cache import CountCache
from whosehand.features.function_words import LOWER_CASE_WORDS
from whosehand.features.text import Text
from whosehand.verifiers.base import Scorer, Size, Verifier

_FOLDS = 10
_MOST_CHUNKS_IN_A_FOLD = 10  # of each side; more would be slow, and add little


class Unmasking(Verifier, frozen=True):
    """How soon a classifier fails to tell the two sides apart as it loses its best words."""

    name = "unmasking"
    uses_pool = False
    uses_seed = False
    chance_pairs = 200
    size: Size = 250
    chunk: Annotated[
        int, Meta(ge=1, description="Words in a chunk; fewer if a side would have under ten chunks")
    ] = 500
    steps: Annotated[int, Meta(ge=1, le=100, description="Points on the curve of accuracy")] = 10
    removed: Annotated[int, Meta(ge=1, description="Words that each side loses at each step")] = 3

    def fit(self, pool: Pool, library: CountCache, seed: int) -> Scorer:
        return _Scorer(self)

    def explain(self, scores: Scores, calibration: Calibration) -> Mapping[str, Floats]:
        """The classifier's accuracy at each step."""
        return {"curve": scores.details}


@dataclass
class _Scorer(Scorer):
    settings: Unmasking

    def score(self, batch: Batch) -> Scores:
        """The mean error along the curve."""
        words = [LOWER_CASE_WORDS.read(Text(batch.library.texts[t])).ids for t in batch.texts]
        curves = np.full((len(batch.trials), self.settings.steps), np.nan)
        for curve, questioned, trial in zip(curves, batch.questioned, batch.trials, strict=True):
            # In an order drawn from content, so that file names change nothing.
            known = np.concatenate([words[batch.places[text]] for text in sorted(trial.known)])
            if min(len(words[questioned]), len(known)) >= _FOLDS:
                curve[:] = self._curve(self._counts(words[questioned], known))
        return Scores(1 - curves.mean(axis=1), curves)

    def _counts(self, *sides: Integers) -> Floats:
        """Chunks by the commonest words. Folds lie in a row, each with both sides by turns."""
        shorter = min(map(len, sides))
        length = min(self.settings.chunk, shorter // _FOLDS)
        number = _FOLDS * min(shorter // (_FOLDS * length), _MOST_CHUNKS_IN_A_FOLD)
        starts = [np.linspace(0, len(side) - length, number).astype(int) for side in sides]
        chunks = np.stack(
            [side[at[:, None] + np.arange(length)] for side, at in zip(sides, starts, strict=True)],
            axis=1,
        ).reshape(2 * number, length)
        _, words, totals = np.unique(chunks, return_inverse=True, return_counts=True)
        cells = words + len(totals) * np.arange(len(chunks))[:, None]
        counts = np.bincount(cells.ravel(), minlength=len(chunks) * len(totals))
        commonest = np.argsort(-totals, kind="stable")[: self.settings.size]
        return counts.reshape(len(chunks), -1)[:, commonest].astype(float)

    def _curve(self, counts: Floats) -> list[float]:
        """Ten-fold accuracy, again and again without the words that weigh most on each side."""
        sides, removed = np.resize([1.0, -1.0], len(counts)), self.settings.removed
        folds = np.arange(len(counts)).reshape(_FOLDS, -1)
        chunks = counts - counts.mean(axis=0)
        ridge = np.eye(len(chunks)) * (np.square(chunks).sum() / len(chunks) or 1)
        curve = []
        for _ in range(self.settings.steps):
            inverse = np.linalg.inv(chunks @ chunks.T + ridge)
            support = inverse @ sides
            within_folds = inverse[folds[:, :, None], folds[:, None, :]]
            held_out = sides - np.linalg.solve(within_folds, support[folds, None]).ravel()
            # Rounded, so that a true tie counts half, whatever the last bit says.
            curve.append((1 + np.sign(held_out.round(9) * sides).mean()) / 2)
            by_weight = np.argsort((support @ chunks).round(9), kind="stable")
            chunks = chunks[:, by_weight[removed:-removed]]
        return curve
