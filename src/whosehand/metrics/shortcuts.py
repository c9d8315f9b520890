"""Tests whether something that is no evidence of authorship predicts the truth all the same."""

from math import erfc, sqrt

from whosehand.metrics.measures import Bools, Floats, auc

# In a large corpus even a useless trait passes the test.
SMALLEST_ADVANTAGE = 0.05
FALSE_ALARMS = 0.05


def shortcut_auc(truth: Bools, trait: Floats, tests: int) -> float | None:
    """The trait's AUC if chance cannot explain it, on either side of 0.5, and otherwise None.

    This is Mann and Whitney's test in its normal form, with Bonferroni's correction for `tests`.
    """
    same, different = int(truth.sum()), int((~truth).sum())
    if not same or not different:
        return None
    area = float(auc(truth, trait))
    error = sqrt((same + different + 1) / (12 * same * different))
    p = erfc(abs(area - 0.5) / error / sqrt(2))
    return area if p * tests < FALSE_ALARMS and abs(area - 0.5) >= SMALLEST_ADVANTAGE else None
