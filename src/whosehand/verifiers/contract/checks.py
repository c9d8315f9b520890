"""The checks. Each takes a verifier, and raises AssertionError with what is wrong."""

import pickle
from collections.abc import Callable, Sequence

import numpy as np

from whosehand.calibration.maps import Scores
from whosehand.verifiers.base import Verifier
from whosehand.verifiers.contract.samples import SCRIPTS, SyntheticCorpus, prose, writer_in
from whosehand.verifiers.pickles import pickled
from whosehand.verifiers.registry import describe_settings, make_verifier
from whosehand.verifiers.scoring import calibrated

Check = Callable[[Verifier], None]

CHECKS: list[Check] = []


def check_verifier(verifier: Verifier) -> None:
    """Run every check, and raise one AssertionError that lists the failures."""
    failures = []
    for check in CHECKS:
        try:
            check(verifier)
        except AssertionError as failure:
            failures.append(f"{check.__name__}: {failure}")
    _require(
        not failures, "\n".join([f"{type(verifier).__name__} breaks the contract.", *failures])
    )


def _check(check: Check) -> Check:
    CHECKS.append(check)
    return check


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(fault)


def _bits(scores: Scores, rows: Sequence[int] | slice = slice(None)) -> bytes:
    """What to compare. Two unanswered trials would agree, and prove nothing."""
    _require(not np.isnan(scores.raw[rows]).any(), "Some ordinary trials got no finite score.")
    return np.column_stack(scores)[rows].tobytes()


def _require_auc(auc: float, least: float, where: str) -> None:
    _require(not np.isnan(auc), f"Some trials got no finite score {where}.")
    _require(auc >= least, f"AUC is {auc:.2f} {where}, under {least}. Higher must mean more alike.")


@_check
def settings_are_described(verifier: Verifier) -> None:
    _require(make_verifier(verifier) == verifier, "Its settings do not have their stated types.")
    _require(verifier.__doc__, "The class has no docstring to show to users.")
    for setting in describe_settings(type(verifier)):
        _require(setting.description, f"{setting.name} has no Meta(description=...).")


@_check
def a_score_does_not_depend_on_its_batch(verifier: Verifier) -> None:
    sample = SyntheticCorpus()
    scorer = sample.fitted(verifier)
    trials = [*sample.trials, sample.trial(prose(0, "questioned"), "Ünsèen § marks ¶! " * 20)]
    whole = sample.scores(verifier, trials, scorer)
    for rows in ([0], [5], [2, 9, 10], range(15, -1, -1), [3, 3]):
        part = sample.scores(verifier, [trials[row] for row in rows], scorer)
        _require(_bits(part) == _bits(whole, rows), "A score changed with the rest of its batch.")


@_check
def a_second_fit_and_a_pickled_copy_score_alike(verifier: Verifier) -> None:
    sample, afresh = SyntheticCorpus(), SyntheticCorpus()
    scorer = sample.fitted(verifier)
    first = _bits(sample.scores(verifier, scorer=scorer))
    _require(
        _bits(afresh.scores(verifier)) == first, "A second fit with one seed scores otherwise."
    )
    copy = pickle.loads(pickled(scorer))
    _require(_bits(afresh.scores(verifier, scorer=copy)) == first, "A copy scores otherwise.")


@_check
def the_seed_matters_just_where_it_is_said_to(verifier: Verifier) -> None:
    sample = SyntheticCorpus()
    found = {_bits(sample.scores(verifier, scorer=sample.fitted(verifier, s))) for s in range(3)}
    matters = len(found) > 1
    effect = "changes the scores" if matters else "changes no score"
    _require(matters == verifier.uses_seed, f"The seed {effect}. Set uses_seed = {matters}.")


@_check
def authors_with_distinct_habits_are_told_apart(verifier: Verifier) -> None:
    sample = SyntheticCorpus()
    _require_auc(sample.auc(verifier), 0.8, "on easy problems")
    trials = [trial._replace(known=trial.known[:1]) for trial in sample.trials]
    _require_auc(sample.auc(verifier, trials), 0.75, "with one known text")


@_check
def training_puts_the_threshold_between_the_classes(verifier: Verifier) -> None:
    sample = SyntheticCorpus()
    _bits(scores := verifier.graded(sample.scores(verifier)))
    calibration = verifier.train(scores, sample.truth)
    answers = calibrated(calibration, scores)
    parted = answers[~sample.truth].mean() < 0.5 < answers[sample.truth].mean()
    _require(parted, "After training, 0.5 does not lie between the two classes.")
    for name, kept in verifier.explain(scores, calibration).items():
        _require(len(kept) == len(answers), f"explain's {name} needs one row for each trial.")


@_check
def a_small_pool_will_do(verifier: Verifier) -> None:
    _require_auc(SyntheticCorpus(impostors=6).auc(verifier), 0.75, "with a pool of six texts")
    SyntheticCorpus(impostors=1).scores(verifier)  # it need not answer, but must not crash


@_check
def a_long_text_compares_with_a_short_one(verifier: Verifier) -> None:
    sample = SyntheticCorpus()
    long, own, other = prose(0, "long", 20_000), prose(0, "short", 300), prose(1, "short", 300)
    sides = [(own, long), (other, long), (long, own), (long, other)]
    raw = verifier.graded(sample.scores(verifier, [sample.trial(*pair) for pair in sides])).raw
    _require(raw[0] > raw[1] and raw[2] > raw[3], "Length counts for more than the author.")


@_check
def other_scripts_work(verifier: Verifier) -> None:
    """Unless the verifier names its one `language`."""
    for script in () if verifier.language else SCRIPTS:
        _require_auc(
            SyntheticCorpus(writer_in(script), 12).auc(verifier), 0.75, f"in {script} script"
        )
