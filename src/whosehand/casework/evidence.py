"""A ratio as evidence: its verdict or the reasons for none, and the errors on like trials."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from whosehand.calibration.trials import NEAR, Tested, Trials
from whosehand.calibration.verdicts import DECISIVE, Reason, decide
from whosehand.casework.error_rates import upper_limit
from whosehand.casework.findings import CALIBRATION, Errors, Evidence, OwnTrials, Tally, Validation
from whosehand.casework.writers import CaseWriters
from whosehand.features.arrays import Flags, Floats
from whosehand.metrics.measures import auc, cllr
from whosehand.style.sides import Side
from whosehand.style.weighing import FEWEST_ALONE, FEWEST_ON_TRIAL, Ratio

_MOST_OWN_TRIALS = 200  # of each kind

BRING = (
    f"Bring a reference: writing of the same kind by at least {FEWEST_ALONE} other authors "
    "(better twelve), two or more texts each, in one folder an author."
)
_REASONS = {
    Reason.NO_POPULATION: "There is no word list or background for this language, and without "
    f"other writing to compare, a likeness means nothing. {BRING}",
    Reason.UNFAMILIAR: "The case's texts are unlike the reference, if there is one, and unlike any "
    f"that the method was tried on, so it cannot say what their likeness means. {BRING} Check "
    "the texts for tables, headers and other debris, too.",
    Reason.OTHER_GENRE: "The questioned and known texts may differ in register or genre, as speech "
    "does from narration, and that alone can make one author's texts unlike. Check that the known "
    "texts are of the same kind as the questioned one.",
    Reason.REPETITIVE: "The questioned or the known texts are mostly the same words over again, "
    "which is too little text for a verdict.",
    Reason.SEVERAL_HANDS: "The evidence changes sides along the text, which may be by more than "
    "one hand. The figures for the whole average over its parts, and fit none of them.",
}


def evidence_of(author: str, ratio: Ratio | None, doubts: Iterable[Reason] = ()) -> Evidence:
    """The one place where a ratio is bounded and decided."""
    if ratio is None:
        return unweighed(author, _REASONS[Reason.NO_POPULATION], Reason.NO_POPULATION)
    decision = decide(ratio.log10, ratio.spread, ratio.tested.bounds, {*ratio.doubts, *doubts})
    return Evidence(
        author,
        round((1 + ratio.likeness) / 2, 4),
        decision.log10_lr,
        decision.interval,
        decision.verdict,
        [_REASONS[reason] for reason in decision.reasons],
        decision.bounded,
        reason_codes=[reason.value for reason in decision.reasons],
        set_aside=[str(aspect.name).lower() for aspect in ratio.aside],
    )


def unweighed(author: str, why: str, reason: Reason = Reason.UNFIT_TEXT) -> Evidence:
    return Evidence(author, reasons=[why], reason_codes=[reason.value])


def own_trials_of(
    writers: CaseWriters, questioned: Side, name: str, ratio: Ratio
) -> OwnTrials | None:
    """None where the other writers are too few, or of another kind."""
    counted = writers.weigher.counted(ratio.aside)
    if len(counted.sides) <= FEWEST_ON_TRIAL or not ratio.fitted:
        return None
    trials = counted.trials(questioned.words, writers.known[name].words)
    ratios = counted.trial_ratios(trials, writers.weigher.calibration).clip(*ratio.tested.bounds)
    same, different = (
        np.sort(own)[np.linspace(0, len(own) - 1, min(len(own), _MOST_OWN_TRIALS), dtype=int)]
        for own in (ratios[trials.same].round(2), ratios[~trials.same].round(2))
    )
    asked, known = np.median(trials.words, axis=1).astype(int).tolist()
    return OwnTrials(len(counted.sides), asked, known, same.tolist(), different.tolist())


def validation_of(ratio: Ratio) -> Validation | None:
    """None where the trials are not like the case, and so say nothing of it."""
    return None if Reason.UNFAMILIAR in ratio.doubts else _validation(ratio.tested)


@lru_cache(maxsize=64)
def _validation(tested: Tested) -> Validation:
    trials, bounds = tested.trials, tested.bounds
    ratios, same = trials.ratios.clip(*bounds), trials.same
    called_same, called_different = ratios >= DECISIVE, ratios <= -DECISIVE
    undecided = ~called_same & ~called_different
    return Validation(
        authors=len(np.union1d(trials.known_authors, trials.questioned_authors)),
        same_trials=int(same.sum()),
        different_trials=int((~same).sum()),
        questioned_words=tested.words[0],
        known_words=tested.words[1],
        known_texts=1,
        across_works=True,
        cllr=rounded(cllr(same, 1 / (1 + 10**-ratios))),
        auc=rounded(auc(same, trials.ratios.astype(float))),
        false_same=rounded(called_same[~same].mean()),
        false_different=rounded(called_different[same].mean()),
        misleading_same=rounded((ratios[~same] > 0).mean()),
        misleading_different=rounded((ratios[same] < 0).mean()),
        inconclusive=rounded((undecided[same].mean() + undecided[~same].mean()) / 2),
        bounds=bounds,
        population=CALIBRATION,
        errors=Errors(
            _tally(trials, called_same, ~same),
            _tally(trials, called_same, trials.kinds == NEAR),
            _tally(trials, called_different, same),
            int(called_same[same].sum()),
        ),
        corpora=tested.corpora,
        borrowed=tested.borrowed,
    )


def rounded(value: float | Floats) -> float:
    """Past six decimals, machines may differ."""
    return round(float(value), 6)


def _tally(trials: Trials, wrong: Flags, among: Flags) -> Tally:
    """The upper limit rests on the mean of the authors' rates, or the overall rate if higher."""
    author_of = np.unique(trials.known_authors[among], return_inverse=True)[1]
    if not (n := len(rates := np.bincount(author_of, wrong[among]) / np.bincount(author_of))):
        return Tally(0, 0, 0, 1.0)
    at_most = upper_limit(float(max(rates.mean(), wrong[among].mean())), n)
    return Tally(int(wrong[among].sum()), int(among.sum()), n, at_most)
