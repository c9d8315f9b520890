"""Intervals and paired comparisons, by resampling whole clusters of problems that share texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from whosehand.metrics.clusters import Ints
from whosehand.metrics.measures import LOWER_IS_BETTER, MEASURES, Floats, defined
from whosehand.metrics.scopes import Scopes
from whosehand.tabular import Record

RESAMPLES = 1_999
CONFIDENCE = 0.95
ENOUGH_CLUSTERS = 20
TOO_FEW = "too few clusters"
NO_DIFFERENCE = "no clear difference"
_WEIGHTS_AT_ONCE = 2_000_000
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Support:
    """How much independent evidence a scope holds.

    `effective_clusters` is Kish's count, (sum of sizes)^2 / sum of squared sizes: one large
    cluster among many small ones leaves it near 1.
    """

    clusters: int
    effective_clusters: float

    @classmethod
    def of(cls, sizes: np.ndarray) -> "Support":
        return cls(
            int(np.count_nonzero(sizes)), round(float(sizes.sum() ** 2 / (sizes @ sizes)), 1)
        )

    @property
    def too_few(self) -> bool:
        return self.effective_clusters < ENOUGH_CLUSTERS

    def row(self) -> dict[str, Any]:
        return vars(self) | {"too_few_clusters": self.too_few}


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


def bounds(interval: Interval | None, prefix: str = "") -> dict[str, Any]:
    return {f"{prefix}low": interval and interval.low, f"{prefix}high": interval and interval.high}


class Difference(Record):
    """One run's figure minus another's, on the same problems.

    The interval and `p` are corrected for all the differences that were asked for together.
    `verdict` is "better" or "worse" (of `run`), NO_DIFFERENCE, TOO_FEW or "undefined".
    """

    run: str
    against: str
    measure: str
    group: str
    difference: float | None
    interval: Interval | None
    p: float | None
    verdict: str
    support: Support

    def row(self) -> dict[str, Any]:
        row = {k: vars(self)[k] for k in ("run", "against", "measure", "group", "difference")}
        verdict = {"p": self.p, "verdict": self.verdict}
        return row | bounds(self.interval) | verdict | self.support.row()


class Bootstrap:
    """Resamples of some problems, given each one's cluster. Every run meets the same resamples."""

    def __init__(self, scopes: Scopes, cluster: Ints) -> None:
        self.scopes, self.cluster = scopes, cluster
        sizes = [np.bincount(cluster[rows]) for rows in scopes.members]
        macro_weight = np.empty(len(cluster))
        for rows in scopes.members:
            macro_weight[rows] = 1 / len(rows)
        sizes += [np.bincount(cluster, macro_weight), np.bincount(cluster)]
        self.support = [Support.of(size) for size in sizes]

    def intervals(
        self, scores: Floats, measures: Sequence[str] = (*MEASURES,)
    ) -> list[dict[str, Interval | None]]:
        """For each scope, the percentile interval of each measure."""
        found: list[dict[str, Interval | None]] = [{} for _ in self.support]
        tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
        for name, resampled in zip(measures, self._resample([scores], measures)[0], strict=True):
            usable = self._usable(self.scopes.figures(MEASURES[name], scores))
            for scope, figures, has_one in zip(found, resampled, usable, strict=True):
                scope[name] = (
                    Interval(*np.nanquantile(figures, tails).tolist()) if has_one else None
                )
        return found

    def compare(self, runs: dict[str, Floats], measures: Sequence[str]) -> list[Difference]:
        """Each pair of runs, in every scope, with Westfall and Young's single-step correction.

        The chance that any interval at all misses its true difference is 1 - CONFIDENCE, since
        all are as many standard errors wide as the largest deviation of a resample tends to be.
        """
        names, pairs = list(runs), np.array(list(combinations(range(len(runs)), 2)))
        figures = np.array(
            [
                [self.scopes.figures(MEASURES[m], scores) for m in measures]
                for scores in runs.values()
            ]
        )
        resampled = self._resample(list(runs.values()), measures)
        # From here on the axes are pairs by measures by scopes (by resamples).
        differences = figures[pairs[:, 0]] - figures[pairs[:, 1]]
        usable = self._usable(differences)
        deviations = abs(resampled[pairs[:, 0]] - resampled[pairs[:, 1]] - differences[..., None])
        errors = np.full(differences.shape, np.nan)
        errors[usable] = np.sqrt(np.nanmean(deviations[usable] ** 2, axis=-1)) + _ROUNDING
        # Scopes with too few clusters get no verdict, so their wild tails need not widen the rest.
        judged = usable & [not each.too_few for each in self.support]
        family = judged if judged.any() else usable
        largest = np.nanmax(deviations[family] / errors[family, None], axis=0, initial=0)
        critical = np.quantile(largest, CONFIDENCE, method="higher")

        def difference(at: tuple[int, ...]) -> Difference:
            pair, measure, scope = at
            value, support = float(differences[at]), self.support[scope]
            interval = p = None
            if usable[at]:
                error = float(errors[at]) * _small_sample_factor(support)
                interval = Interval(
                    value - float(critical) * error, value + float(critical) * error
                )
                if not support.too_few:
                    p = (1 + int(np.sum(largest >= abs(value) / error))) / (1 + RESAMPLES)
            return Difference(
                run=names[pairs[pair, 0]],
                against=names[pairs[pair, 1]],
                measure=measures[measure],
                group=self.scopes.names[scope],
                difference=defined(value),
                interval=interval,
                p=p,
                verdict=_verdict(-value if measures[measure] in LOWER_IS_BETTER else value, p),
                support=support,
            )

        return [difference(at) for at in np.ndindex(differences.shape)]

    def _usable(self, figures: Floats) -> np.ndarray:
        """Which figures (scopes on the last axis) can have an interval: one cluster cannot vary."""
        return np.asarray(~np.isnan(figures) & [each.clusters > 1 for each in self.support])

    def _resample(self, runs: Sequence[Floats], measures: Sequence[str]) -> Floats:
        """Runs by measures by scopes by resamples."""
        random = np.random.default_rng(0)
        count = int(self.cluster.max()) + 1
        step = max(1, _WEIGHTS_AT_ONCE // len(self.cluster))
        blocks = []
        for start in range(0, RESAMPLES, step):
            draws = random.integers(count, size=(min(step, RESAMPLES - start), count))
            times_drawn = np.array([np.bincount(draw, minlength=count) for draw in draws], float)
            weights = times_drawn[:, self.cluster]
            blocks.append(
                [
                    [self.scopes.weighted(MEASURES[m], run, weights) for m in measures]
                    for run in runs
                ]
            )
        return np.concatenate(blocks, axis=-1)


def _small_sample_factor(support: Support) -> float:
    """Resampling n clusters understates an error by this much, Student's t included."""
    n = max(support.effective_clusters, 4)
    return float(np.sqrt(n / (n - 3)))


def _verdict(gain: float, p: float | None) -> str:
    if np.isnan(gain):
        return "undefined"
    if p is None:
        return TOO_FEW
    if p > 1 - CONFIDENCE:
        return NO_DIFFERENCE
    return "better" if gain > 0 else "worse"
