"""From a ratio to a verdict, the reasons for withholding one, and the errors on like trials."""

from collections.abc import Sequence

import numpy as np

from whosehand.calibration.trials import NEAR, Trials
from whosehand.features.arrays import Flags, Floats
from whosehand.metrics.measures import auc, cllr
from whosehand.studies.cases.records import DECISIVE, Errors, Evidence, Tally, Validation, Verdict
from whosehand.style.ratios import FEWEST_AUTHORS
from whosehand.style.weight import DOUBTFUL, Weight

BRING = (
    f"Bring a reference: writing of the same kind by at least {FEWEST_AUTHORS} other authors "
    "(better twelve), two or more texts each, in one folder an author."
)

_Z = 1.645  # one side at 95%, and so both at 90%


def evidence_of(author: str, weight: Weight, doubts: Sequence[str] = ()) -> Evidence:
    score = rounded((1 + weight.likeness) / 2)
    if weight.ratio is None:
        few = "There are too few other authors, or too little of their text, to calibrate a ratio."
        return Evidence(author, score, reasons=[*doubts, f"{few} {BRING}"])
    reasons, (lowest, highest) = [*doubts, *_doubts(weight)], weight.supported
    bounded = not reasons and not lowest <= weight.ratio <= highest
    if reasons:
        lowest, highest = max(lowest, -DOUBTFUL), min(highest, DOUBTFUL)
    reach = _Z * weight.others.std()
    low, ratio, high = map(
        rounded, (weight.ratio + np.array([-reach, 0, reach])).clip(lowest, highest)
    )
    return Evidence(author, score, ratio, (low, high), _verdict(ratio, low, high), reasons, bounded)


def validation_of(weight: Weight) -> Validation | None:
    """None where the trials are not like the case, and so say nothing of it."""
    if weight.tested is None or weight.novel or weight.far:
        return None
    trials, lengths, genre, across_works = weight.tested
    lowest, highest = weight.supported
    ratios, same = trials.ratios.clip(lowest, highest), trials.same
    called_same, called_different = ratios >= DECISIVE, ratios <= -DECISIVE
    undecided = ~called_same & ~called_different
    return Validation(
        authors=len(np.union1d(trials.known_authors, trials.questioned_authors)),
        same_trials=int(same.sum()),
        different_trials=int((~same).sum()),
        questioned_words=lengths.questioned,
        known_words=lengths.known,
        known_texts=lengths.known_texts,
        across_works=across_works,
        cllr=rounded(cllr(same, 1 / (1 + 10**-ratios))),
        auc=rounded(auc(same, trials.ratios.astype(float))),
        false_same=rounded(called_same[~same].mean()),
        false_different=rounded(called_different[same].mean()),
        misleading_same=rounded((ratios[~same] > 0).mean()),
        misleading_different=rounded((ratios[same] < 0).mean()),
        inconclusive=rounded((undecided[same].mean() + undecided[~same].mean()) / 2),
        bounds=(lowest, highest),
        population=_population(genre),
        errors=Errors(
            _tally(trials, called_same, ~same),
            _tally(trials, called_same, trials.kinds == NEAR),
            _tally(trials, called_different, same),
            int(called_same[same].sum()),
        ),
    )


def rounded(value: float | Floats) -> float:
    """Past six decimals, machines may differ."""
    return round(float(value), 6)


def _doubts(weight: Weight) -> list[str]:
    assert weight.ratio is not None
    debris = "Check the texts for tables, headers and other debris, too."
    if weight.novel and weight.unlike_reference and weight.tested and weight.tested.genre is None:
        return [
            "The case's texts are unlike the reference, so its trials cannot say what their "
            f"likeness means. Bring a reference of the same genre and period. {debris}"
        ]
    if weight.novel or weight.far or weight.tested is None:
        return [
            "The case's texts are unlike any that the background was learnt from, so it cannot "
            f"say what their likeness means. {BRING} {debris}"
        ]
    if weight.ratio < 0 and weight.other_register:
        return [
            "The questioned and known texts may differ in register or genre, as speech does from "
            "narration, and that alone can make one author's texts unlike. Check that the known "
            "texts are of the same kind as the questioned one."
        ]
    if weight.ratio <= -DECISIVE and not weight.tested.across_works:
        return [
            "The texts differ more than two parts of one work do, but this reference cannot show "
            "how much one author's separate works differ. Bring two texts by each author."
        ]
    return []


def _population(genre: str | None) -> str:
    if genre is None:
        return "the reference"
    return f"the background's {genre}" if genre else "genres that the background had not learnt"


def _tally(trials: Trials, wrong: Flags, among: Flags) -> Tally:
    """The bound is Wilson's, on the authors' own rates: one author's trials are not independent."""
    author_of = np.unique(trials.known_authors[among], return_inverse=True)[1]
    if not (n := len(rates := np.bincount(author_of, wrong[among]) / np.bincount(author_of))):
        return Tally(0, 0, 0, 1.0)
    rate = max(rates.mean(), wrong[among].mean())
    margin = _Z * np.sqrt(rate * (1 - rate) / n + (_Z / (2 * n)) ** 2)
    at_most = (rate + _Z**2 / (2 * n) + margin) / (1 + _Z**2 / n)
    return Tally(int(wrong[among].sum()), int(among.sum()), n, rounded(at_most))


def _verdict(ratio: float, low: float, high: float) -> Verdict:
    if abs(ratio) < DECISIVE or low <= 0 <= high:
        return "inconclusive"
    return "same" if ratio > 0 else "different"
