"""The method by which a questioned text is weighed against known ones, in five steps.

1. Set aside what either side's form cannot show, such as capitals.
2. Count every feature of both sides, each in a few parts.
3. Find how usual each feature is: in the language, and among the writers most like the known ones.
4. Score how far both sides depart from the usual in the same ways, beside each one's own parts.
5. Turn the scores into a likelihood ratio, by the one calibration.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

import numpy as np

from whosehand.calibration.model import Calibrated, RatioCalibration, shipped
from whosehand.calibration.network import PairScores
from whosehand.calibration.trials import Tested
from whosehand.calibration.verdicts import DECISIVE, Decision, Reason, decide
from whosehand.corpus.forms import NOTHING, Aspect
from whosehand.features.arrays import Flags
from whosehand.style import pair
from whosehand.style.population import Blend
from whosehand.style.populations import Populations
from whosehand.style.sides import Side


class Comparison(NamedTuple):
    """Steps 1 to 4. Scores have a row for each pair of the two sides' passages."""

    aside: Aspect
    at_large: PairScores | None
    blended: PairScores | None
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
        self._panels: dict[tuple[Aspect | Side, ...], pair.Panel] = {}

    def weigh(self, questioned: Side, known: Side, aside: Aspect = NOTHING) -> Weight:
        """`aside` is more to set aside, as when a rival candidate's texts lack it."""
        return self.weigh_each(questioned, [known], aside)[0]

    def weigh_each(self, questioned: Side, known: Sequence[Side], aside: Aspect) -> list[Weight]:
        """Against several candidates, in what all of them can show."""
        each = self.compare_each(questioned, known, aside)
        return _calibrated_each(each, self.populations.language, shipped())

    def compare(self, questioned: Side, known: Side, aside: Aspect = NOTHING) -> Comparison:
        return self.compare_each(questioned, [known], aside)[0]

    def compare_each(
        self, questioned: Side, known: Sequence[Side], aside: Aspect = NOTHING
    ) -> list[Comparison]:
        # Step 1.
        aside = reduce(or_, (side.lacking for side in (questioned, *known)), aside)
        # Steps 2 and 3.
        population, blend = self.populations.without(aside), self.blend(aside)
        passages = questioned.profiles(aside, population, blend)
        of_known = [side.profiles(aside, population, blend) for side in known]
        # Step 4.
        panel = self._panels.get((aside, *known)) or pair.Panel([*chain(*of_known)])
        if known[1:]:  # a lone side may be one of too many to keep
            self._panels[aside, *known] = panel
        owners = np.repeat(np.arange(len(known)), [*map(len, of_known)])
        facts = np.array([_facts(questioned, side) for side in known])[owners]
        scores = (pair.scores(each, panel, population, blend, aside, facts) for each in passages)
        at_large, blended = map(_joined, zip(*scores, strict=True))
        comparisons = []
        for at, side in enumerate(known):
            own, words = np.tile(owners == at, len(passages)), (questioned.words, side.words)
            comparisons.append(Comparison(aside, _rows(at_large, own), _rows(blended, own), words))
        return comparisons

    def blend(self, aside: Aspect) -> Blend | None:
        """One for all the candidates, so that their ratios are against the same writers."""
        if aside not in self._blends:
            population = self.populations.without(aside)
            tables = (table for side in self.known for table in side.tables(aside, population.kept))
            self._blends[aside] = population.blend(tables)
        return self._blends[aside]


def calibrated(comparison: Comparison, language: str, calibration: RatioCalibration) -> Weight:
    """Step 5."""
    return _calibrated_each([comparison], language, calibration)[0]


def _calibrated_each(
    comparisons: Sequence[Comparison], language: str, calibration: RatioCalibration
) -> list[Weight]:
    """Of comparisons that set the same aspects aside. The networks take them in one pass."""
    asides, at_large, blended, _ = zip(*comparisons, strict=True)
    found = calibration(_joined(at_large), _joined(blended), bool(asides[0]))
    edges = np.cumsum([len((a or b).facts) for a, b in zip(at_large, blended, strict=True)])
    whole = (np.broadcast_to(each, (*each.shape[:-1], edges[-1])) for each in found)
    parts = map(Calibrated, *(np.split(each, edges[:-1], axis=-1) for each in whole))
    return [_weight(*own, language, calibration) for own in zip(comparisons, parts, strict=True)]


def _weight(
    comparison: Comparison, found: Calibrated, language: str, calibration: RatioCalibration
) -> Weight:
    """A long text's figures are the means of its passages'."""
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


def _facts(questioned: Side, known: Side) -> tuple[bool, float]:
    return known.has_several_works, known.templates.share(questioned.templates) ** 0.5


def _joined(parts: Sequence[PairScores | None]) -> PairScores | None:
    return parts[0] and PairScores._make(
        map(np.concatenate, zip(*filter(None, parts), strict=True))
    )


def _rows(scores: PairScores | None, rows: Flags) -> PairScores | None:
    return scores and PairScores(scores.products[rows], scores.facts[rows])
