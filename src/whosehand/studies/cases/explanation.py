"""What a report adds to a finding."""

from whosehand.studies.cases.examination import Weighed, joined
from whosehand.studies.cases.records import Explanation


def explain(weighed: Weighed) -> Explanation:
    """About the first candidate."""
    text = joined(weighed.comparison.questioned)
    weight = weighed.weights.get(weighed.finding.candidates[0].author)
    if weight is None or weight.tested is None or weighed.finding.validation is None:
        return Explanation(text)
    trials = weight.tested.trials
    return Explanation(
        text, *(trials.ratios[kind].tolist() for kind in (trials.same, ~trials.same))
    )
