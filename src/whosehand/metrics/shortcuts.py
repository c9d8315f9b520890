"""Tests whether something that is no evidence of authorship predicts the truth all the same."""

from whosehand.metrics.measures import Bools, Floats, auc

# In a large corpus even a useless trait passes the test.
SMALLEST_ADVANTAGE = 0.05
FALSE_ALARMS = 0.05


def shortcut_auc(truth: Bools, trait: Floats, tests: int) -> float | None:
    """The trait's AUC if chance cannot explain it, on either side of 0.5, and otherwise None.

    This is Mann and Whitney's test, corrected for ties and, as Bonferroni did, for `tests`.
    """
    if truth.all() or not truth.any():
        return None
    area = float(auc(truth, trait))
    if abs(area - 0.5) < SMALLEST_ADVANTAGE:
        return None
    from scipy.stats import mannwhitneyu

    return area if mannwhitneyu(trait[truth], trait[~truth]).pvalue * tests < FALSE_ALARMS else None
