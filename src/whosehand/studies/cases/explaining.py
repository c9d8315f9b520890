"""What a report adds to the findings: the trials' scores, the views, habits and other opinions."""

from collections.abc import Mapping, Sequence

from whosehand.calibration.ratios import Ratios
from whosehand.features.arrays import Floats
from whosehand.progress import Progress
from whosehand.studies.cases.comparing import Tested
from whosehand.studies.cases.examining import Examination
from whosehand.studies.cases.habits import habits
from whosehand.studies.cases.opinions import opinions
from whosehand.studies.cases.records import Explanation, Finding


def explanations_of(
    examination: Examination, findings: Sequence[Finding], progress: Progress
) -> list[Explanation]:
    """One for each finding, about its first candidate."""
    items, bench = examination.questioned, examination.bench
    found = [Explanation(item.work.text) for item in items]
    scored = [at for at, item in enumerate(items) if item in examination.judged]
    if bench is None or not scored:
        return found
    firsts = [findings[at].candidates[0] for at in scored]
    judged = [examination.judged[items[at]] for at in scored]
    pairs = [each.pair(first.author) for each, first in zip(judged, firsts, strict=True)]
    heard = opinions(pairs, bench.population, progress)
    parts = bench.contributions(pairs, validated=any(each.judge for each in judged))
    for row, at in enumerate(scored):
        judge, text = judged[row].judge, items[at].work.text
        same, different, views = [], [], {}
        if judge and firsts[row].log10_lr is not None:
            trials = judge.tested.trials
            same, different = (trials.scores[kind].tolist() for kind in (trials.same, ~trials.same))
            readings = judged[row].readings[pairs[row].author]
            views = _views(judge.tested, dict(zip(bench.profiles.views, readings[1:], strict=True)))
        shown = habits(bench.profiles, parts[row], text, pairs[row])
        found[at] = Explanation(text, same, different, views, shown, heard[row])
    return found


def _views(tested: Tested, cosines: Mapping[str, Floats]) -> dict[str, float]:
    """Each view's cosine, calibrated by itself on the same trials."""
    return {
        name: float(Ratios.fit(tested.trials._replace(scores=scores), resamples=0)(cosine))
        for (name, cosine), scores in zip(cosines.items(), tested.readings.T[1:], strict=True)
    }
