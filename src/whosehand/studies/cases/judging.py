"""From a score and its trials to a ratio, a verdict, and the reasons for withholding one."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from whosehand.calibration.ratios import Ratios, held_out
from whosehand.features.arrays import Flags, Floats
from whosehand.metrics.measures import auc, cllr
from whosehand.studies.cases.comparing import Tested
from whosehand.studies.cases.mimicry import Design
from whosehand.studies.cases.records import DECISIVE, Evidence, Validation, Verdict

# With a reason for doubt, a ratio is held to this, which is weak.
_DOUBTFUL = 0.5
# Distances from the pool, in standard deviations of the trials' own. Any two novels look alike
# beside news, so a likeness is doubted when both texts lie far out; and past the second figure,
# one text alone is outside what was tested.
_STRANGE, _ALIEN = 1.5, 4.5
_SAME_KIND = "Bring a reference of the same genre and period."
_USELESS_CLLR = 0.9


class Judge:
    """The calibration for one design of trials."""

    def __init__(self, design: Design, tested: Tested) -> None:
        self._design, self.tested = design, tested
        self.ratios = Ratios.fit(tested.trials)

    @cached_property
    def validation(self) -> Validation:
        trials = self.tested.trials
        ratios = np.nan_to_num(held_out(trials, self.tested.folds))
        same, lengths = trials.same, self._design.lengths

        def rate(wrong: Flags, among: Flags) -> float:
            return rounded(wrong[among].mean())

        undecided = np.abs(ratios) < DECISIVE
        distinct = np.unique(self.tested.pairs, axis=0, return_index=True)[1]
        return Validation(
            authors=len(np.unique(trials.authors)),
            same_trials=int(same[distinct].sum()),
            different_trials=int((~same[distinct]).sum()),
            questioned_words=lengths.questioned,
            known_words=lengths.known,
            known_texts=lengths.known_texts,
            across_works=self._design.across_works,
            cllr=rounded(cllr(same, 1 / (1 + 10**-ratios))),
            auc=rounded(auc(same, trials.scores.astype(float))),
            false_same=rate(ratios >= DECISIVE, ~same),
            false_different=rate(ratios <= -DECISIVE, same),
            misleading_same=rate(ratios > 0, ~same),
            misleading_different=rate(ratios < 0, same),
            inconclusive=rounded((undecided[same].mean() + undecided[~same].mean()) / 2),
            bounds=(rounded(self.ratios.lowest), rounded(self.ratios.highest)),
        )

    def evidence(
        self, author: str, score: float, distances: Sequence[float], doubts: Sequence[str]
    ) -> Evidence:
        """`distances` are the questioned and the known text's from the pool."""
        ratio, reasons = float(self.ratios(np.array(score))), list(doubts)
        usual = self.tested.distances
        strangeness = (distances - usual.mean(axis=0)) / (usual.std(axis=0) + 1e-9)
        if strangeness.max() > _ALIEN:
            which = ("The questioned text is", "The known texts are")[strangeness.argmax()]
            reasons.append(
                f"{which} so unlike the reference that its trials cannot say what the score "
                f"means. {_SAME_KIND} Check the texts for tables, headers and other debris too."
            )
            return Evidence(author, score, reasons=reasons)
        if ratio > 0 and strangeness.mean() > _STRANGE:
            reasons.append(
                "The case's texts are unlike the reference, and may resemble each other only in "
                f"being of another kind. {_SAME_KIND}"
            )
        if self.validation.cllr > _USELESS_CLLR:
            reasons.append(
                "On trials like this case the method could hardly tell the reference's authors "
                "apart. Longer texts, or a reference with more text by each author, may help."
            )
        if ratio <= -DECISIVE and not self._design.across_works:
            reasons.append(
                "The texts differ more than two parts of one work do, but this reference cannot "
                "show how much one author's separate works differ. Bring two texts by each author."
            )
        limit = _DOUBTFUL if reasons else np.inf
        ratio, low, high = map(
            rounded, np.clip([ratio, *self.ratios.interval(score)], -limit, limit)
        )
        return Evidence(author, score, ratio, (low, high), _verdict(ratio, low, high), reasons)


def rounded(value: float | Floats) -> float:
    """Past six decimals, machines may differ."""
    return round(float(value), 6)


def _verdict(ratio: float, low: float, high: float) -> Verdict:
    if abs(ratio) < DECISIVE or low <= 0 <= high:
        return "inconclusive"
    return "same" if ratio > 0 else "different"
