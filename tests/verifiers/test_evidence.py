import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from support import prose

from whosehand.calibration.ratios import Ratios, Trials, held_out
from whosehand.features.library import Library
from whosehand.studies.cases.joints import joints
from whosehand.style.profiles import Profiles
from whosehand.style.space import StyleSpace


def made_trials(authors, apart, each=20):
    """Unit Gaussians: the true natural log ratio of a score is apart * (score - apart / 2)."""
    pairs = np.array([(a, b) for a in range(authors) for b in range(authors)] * each)
    scores = np.random.default_rng(1).normal(apart * (pairs[:, 0] == pairs[:, 1]))
    return Trials(scores, pairs, pairs[:, 0] * each + np.arange(len(pairs)) // authors**2)


def test_the_fit_is_logistic_regression_shrunk_for_its_authors():
    trials = made_trials(12, 2, each=100)
    oracle = LogisticRegression(C=1e6, class_weight="balanced")
    oracle.fit(trials.scores[:, None], trials.same)
    scores = np.array([-0.5, 1.0, 2.5])
    expected = oracle.decision_function(scores[:, None]) / np.log(10) * 12 / 13
    assert Ratios.fit(trials)(scores) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("authors", [6, 20])
def test_however_clear_the_trials_a_ratio_stays_within_what_they_support(authors):
    ratios = Ratios.fit(made_trials(authors, 50, each=3))
    assert 10 ** ratios(np.array([1e6, -1e6])) == pytest.approx(
        [authors * (authors - 1) + 1, 1 / (3 * authors + 1)]
    )


def test_the_interval_holds_the_ratio_and_narrows_with_more_authors():
    widths = []
    for authors in (6, 40):
        ratios = Ratios.fit(made_trials(authors, 2))
        low, high = ratios.interval(2.0)
        assert low < ratios(np.array(2.0)) < high
        widths.append(high - low)
    assert widths[1] < widths[0]


def test_trials_that_point_backwards_give_no_evidence():
    assert not Ratios.fit(made_trials(8, -2))(np.array([-3.0, 3.0])).any()


def test_a_fold_is_calibrated_without_any_trial_of_its_authors():
    trials = made_trials(9, 2)
    inside = (trials.authors < 3).all(axis=1)
    touching = (trials.authors < 3).any(axis=1) & ~inside
    spoilt = trials._replace(scores=trials.scores + 9 * touching)
    assert np.array_equal(*(held_out(t, ~inside * 1)[inside] for t in (trials, spoilt)))
    assert np.isfinite(held_out(trials, ~inside * 1)[inside]).all()


@pytest.mark.parametrize(
    ("ratios", "expected"),
    [
        ([1, 1, 1, -1, -1, -1], [3]),
        ([1, 1, -1.2, 1, 1], []),
        ([-1, -1, 1.5, 1.5, -1, -1], [2, 4]),
        ([0.1, 0.1, -0.1, -0.1], []),
    ],
)
def test_joints_need_sustained_evidence(ratios, expected):
    assert joints(np.array(ratios, float)) == expected


def placed_pair(first_author):
    """Two texts, in a space of authors 1 to 6 from a pool that also holds `first_author`."""
    library, authors = Library(), np.repeat(np.arange(7), 3)
    names = [first_author, *range(1, 7)]
    pool = [library.add(prose(names[author], at)) for at, author in enumerate(authors)]
    profiles = Profiles(pool, library)
    space = StyleSpace(profiles, np.flatnonzero(authors), np.arange(21), authors)
    texts = ([library.add(prose(50, seed))] for seed in (0, 1))
    return space, *(space.place(profiles.tables(text, library)) for text in texts)


def test_authors_who_are_left_out_do_not_move_a_score():
    (one, *first), (other, *second) = placed_pair(50), placed_pair(99)
    assert one.similarities(*first) == pytest.approx(other.similarities(*second), abs=1e-5)


def test_the_features_parts_add_up_to_the_score():
    space, *texts = placed_pair(0)
    score = space.similarities(*texts)[0, 0, 0]
    assert (1 + space.contributions(*texts).sum()) / 2 == pytest.approx(score, abs=1e-5)
