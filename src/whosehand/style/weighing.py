"""The method by which a questioned text is weighed against known ones, in five steps.

1. Set aside what either side's form cannot show, such as capitals.
2. Count every feature of both sides, each in a few parts.
3. Find how usual each feature is: in the language, and among the writers most like the known ones.
4. Score how far both sides depart from the usual in the same ways, beside each one's own parts.
5. Turn the scores into a likelihood ratio, by the one calibration.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.calibration.model import Calibration, shipped
from whosehand.calibration.network import Scores
from whosehand.calibration.trials import Tested
from whosehand.calibration.verdicts import DECISIVE, Decision, Reason, decide
from whosehand.corpus.forms import NOTHING, Aspect
from whosehand.style import pair
from whosehand.style.population import Blend
from whosehand.style.populations import Populations
from whosehand.style.sides import Side


class Comparison(NamedTuple):
    """Steps 1 to 4. Scores have a row for each pair of the two sides' passages."""

    aside: Aspect
    at_large: Scores | None
    blended: Scores | None
    words: tuple[int, int]


class Weight(NamedTuple):
    """How one questioned text bears on one candidate. `ratio` is log10, and not yet bounded.

    `likeness` is a bare cosine. `fitted` says whether the population has writers of their kind.
    """

    likeness: float
    ratio: float
    spread: float
    fitted: bool
    doubts: Collection[Reason]
    aside: Aspect
    tested: Tested
    known_words: int = 0

    def decided(self, doubts: Iterable[Reason] = (), ceiling: float = np.inf) -> Decision:
        return decide(self.ratio, self.spread, self.tested.bounds, {*self.doubts, *doubts}, ceiling)


class Weigher:
    """Some candidates' known texts, against which any questioned text is weighed by itself."""

    def __init__(self, populations: Populations, known: Sequence[Side]) -> None:
        self.populations, self.known = populations, known
        self._blends: dict[Aspect, Blend | None] = {}

    def weigh(self, questioned: Side, known: Side, aside: Aspect = NOTHING) -> Weight:
        """`aside` is more to set aside, as when a rival candidate's texts lack it."""
        comparison = self.compare(questioned, known, aside)
        return calibrated(comparison, self.populations.language, shipped())

    def compare(self, questioned: Side, known: Side, aside: Aspect = NOTHING) -> Comparison:
        # Step 1.
        aside |= questioned.lacking | known.lacking
        # Steps 2 and 3.
        population, blend = self.populations.without(aside), self.blend(aside)
        of_questioned, of_known = (
            side.profiles(aside, population, blend) for side in (questioned, known)
        )
        # Step 4.
        facts = known.has_several_works, known.templates.share(questioned.text) ** 0.5
        scores = [
            pair.scores(q, k, population, blend, aside, facts)
            for q in of_questioned
            for k in of_known
        ]
        at_large, blended = map(_stacked, zip(*scores, strict=True))
        return Comparison(aside, at_large, blended, (questioned.words, known.words))

    def blend(self, aside: Aspect) -> Blend | None:
        """One for all the candidates, so that their ratios are against the same writers."""
        if aside not in self._blends:
            population = self.populations.without(aside)
            tables = (table for side in self.known for table in side.tables(aside, population.kept))
            self._blends[aside] = population.blend(tables)
        return self._blends[aside]


def calibrated(comparison: Comparison, language: str, calibration: Calibration) -> Weight:
    """Step 5. A long text's figures are the means of its passages'."""
    found = calibration(comparison.at_large, comparison.blended, bool(comparison.aside))
    ratios, fit, same_kind, strangeness = (each.mean(axis=-1) for each in found)
    fitted = bool(fit >= 0.5)
    doubts = {
        Reason.UNFAMILIAR: strangeness > 1 and not fitted,
        Reason.OTHER_GENRE: same_kind <= -DECISIVE,
    }
    scores = comparison.blended or comparison.at_large
    assert scores
    products = scores.products.sum(axis=(0, 2))
    return Weight(
        float(products[0] / np.sqrt(max(products[2] * products[5], 1e-12))),
        float(ratios.mean()),
        float(ratios.std()),
        fitted,
        [reason for reason, holds in doubts.items() if holds],
        comparison.aside,
        calibration.record.like(language, fitted, comparison.words),
        comparison.words[1],
    )


def _stacked(rows: Sequence[Scores | None]) -> Scores | None:
    return rows[0] and Scores._make(map(np.array, zip(*filter(None, rows), strict=True)))
