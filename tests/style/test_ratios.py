"""From readings to ratios: the fits, their bounds, and the check by a reference's trials."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from support import prose

from whosehand.calibration.genres import Genres
from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.network import Network
from whosehand.calibration.reference import ReferenceCalibration
from whosehand.calibration.trials import NEAR, RANDOM, SAME, Trials
from whosehand.corpus.templates import Templates


def trials_of(authors, same, strangers):
    """Every ordered pair of authors once, with ratios that the two functions give."""
    known, asked = np.indices((authors, authors)).reshape(2, -1)
    kinds = np.select([known == asked, asked == (known + 1) % authors], [SAME, NEAR], RANDOM)
    return Trials(
        kinds, known, asked, np.where(kinds == SAME, same(len(known)), strangers(len(known)))
    )


def test_weighted_fits_equal_those_of_scikit_learn():
    random = np.random.default_rng(0)
    inputs, weights = random.normal(size=(200, 3)), random.exponential(size=(4, 200))
    truth = inputs @ [2, -1, 0] + random.logistic(size=200) > 0
    for fit, own in zip(
        fit_weighted(inputs, truth, weights, np.zeros(3), np.eye(3)), weights, strict=True
    ):
        theirs = LogisticRegression(fit_intercept=False, tol=1e-10).fit(inputs, truth, own)
        assert fit == pytest.approx(theirs.coef_[0], abs=1e-4)


def test_the_network_recovers_a_known_ratio_whatever_the_lengths():
    random = np.random.default_rng(0)
    truth, lengths = np.arange(8000) % 2 == 0, random.integers(50, 2000, (8000, 2))
    signal = random.normal(np.where(truth, 1, -1))
    # Length moves the reading, and must not move the ratio.
    readings = np.column_stack([signal + np.log(lengths[:, 0]), random.normal(size=8000)])
    network = Network.fit(readings, lengths, truth, np.ones(8000), np.arange(8000) // 8, 3)
    found, exact = network(readings, lengths).mean(axis=1), 2 * signal / np.log(10)
    assert np.abs(found - exact)[np.abs(exact) < 1].mean() < 0.08


def test_a_ratio_goes_no_further_than_the_trials_bear_out():
    def bound(authors, strangers):
        return 10 ** trials_of(authors, lambda n: np.full(n, 3), strangers).bounds()[1]

    assert bound(12, lambda n: np.full(n, -2)) == pytest.approx(12 * 11 + 1, rel=0.12)
    assert bound(40, lambda n: np.full(n, -2)) > 1000
    assert bound(40, lambda n: np.where(np.arange(n) % 3, -2, 3)) < 10


def test_a_reference_weakens_a_ratio_that_its_strangers_reach_too_and_never_strengthens_one():
    noise = np.random.default_rng(0).normal

    def checked(same, strangers):
        trials = trials_of(12, lambda n: noise(same, 0.2, n), lambda n: noise(strangers, 0.2, n))
        calibration = ReferenceCalibration(trials, np.zeros((144, 4)), (250, 1000), None, True)
        return calibration(np.zeros(4), np.full(10, 1.5), (250, 1000))[0]

    assert checked(1.6, 1.5) < 0.7
    assert checked(0.3, -3) == 1.5


def test_a_text_is_given_its_genre_or_is_found_far_from_all():
    random = np.random.default_rng(0)
    genres, words = np.arange(600) % 2, np.full(600, 500)
    fitted = Genres.fit(random.normal(5 * genres[:, None], 1, (600, 4)), words, genres)
    nearest, distance = fitted(np.array([[0.0] * 4, [5] * 4, [9, -9, 9, -9]]), words[:3])
    assert nearest[:2].tolist() == [0, 1]
    assert distance[:2].max() < 0.5 and distance[2] > 3


def test_a_template_that_fills_both_texts_weakens_the_evidence_and_prose_does_not():
    posts = " ".join(f"I just rated film {number} on the app!" for number in range(20))
    known, asked = f"{prose(1, 0, 800)} {posts}", prose(2, 0, 100)
    assert Templates(known).kept(f"{asked} {posts}") < 0.5
    assert Templates(known).kept(asked) == Templates(prose(2, 1, 800)).kept(asked) == 1
