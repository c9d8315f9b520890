"""The shipped calibration, its record of trials, and the one rule for a verdict."""

import json
from hashlib import sha256
from importlib.resources import files

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from whosehand.calibration import model
from whosehand.calibration.regression import Inputs
from whosehand.calibration.trials import NEAR, RANDOM, SAME, Trials
from whosehand.calibration.verdicts import DOUBTFUL, Reason, decide


def test_the_shipped_calibration_comes_back_from_its_bytes():
    assert model.shipped().packed() == model.FILE.read_bytes()


def test_the_manifest_has_the_hash_of_every_fitted_file():
    """If this fails, run benchmarks/manifest.py."""
    package = files("whosehand")
    fitted = [*package.rglob("*.npz"), *package.glob("verifiers/*.json")]
    hashes = {p.relative_to(package).as_posix(): sha256(p.read_bytes()).hexdigest() for p in fitted}
    assert json.loads(model.MANIFEST.read_text())["files"] == hashes


@given(st.integers(0, 999))
def test_writers_who_do_not_fit_can_only_weaken_the_ratio_that_needs_none(seed):
    listed, random = model.shipped().listed, np.random.default_rng(seed)
    figures = listed.centre + listed.spread * random.standard_normal((5, len(listed.centre)))
    alone, *inputs = np.split(figures, [1, listed.weights.shape[1] - 1], axis=1)
    never = np.zeros_like(listed.fit)
    never[0, 0] = -50
    ratios, fit = listed._replace(fit=never)(Inputs(*inputs), alone[:, 0])
    shares = ratios / alone[:, 0]
    assert fit.max() < 1e-9 and shares.min() > -1e-6 and shares.max() < 1 + 1e-6


def test_error_rates_are_borrowed_only_for_a_language_that_was_not_tried():
    record = model.shipped().record
    german, czech = (record.like(each, False, (250, 1000)) for each in ("german", "czech"))
    assert not german.borrowed and {name[:7] for name in german.corpora} == {"german-"}
    assert czech.borrowed and czech.bounds == german.bounds
    assert {*german.corpora} < {*czech.corpora} and "english-blogs" not in czech.corpora
    assert record.like("czech", False, (50, 200)).words[0] < 100 < czech.words[0]


def test_trials_bear_out_no_more_than_their_number_and_their_errors_allow():
    def highest(pairs, misleading):
        kinds = np.repeat([SAME, RANDOM, NEAR], pairs)
        ratios = np.where(kinds == SAME, 3.0, -3.0)
        ratios[len(kinds) - misleading :] = 3
        authors = np.arange(len(kinds))
        return Trials(kinds, authors, authors + 1, ratios).bounds()[1]

    assert highest(50, 0) == 2.0 < highest(5000, 0)
    assert highest(5000, 200) < 1.7


@given(st.floats(-5, 5), st.floats(0, 1), st.sets(st.sampled_from(Reason)))
def test_a_verdict_agrees_with_its_ratio_bounds_and_reasons(ratio, spread, doubts):
    held, (low, high), verdict, reasons, _ = decide(ratio, spread, (-2, 2.5), doubts)
    assert -2 <= low <= held <= high <= 2.5
    assert (verdict == "same") == (not reasons and held >= 1 and low > 0)
    assert (verdict == "different") == (not reasons and held <= -1 and high < 0)
    assert not reasons or abs(held) <= DOUBTFUL
    assert set(reasons) == doubts - ({Reason.OTHER_GENRE} if ratio >= 0 else set())
