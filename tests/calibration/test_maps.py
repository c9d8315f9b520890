import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from whosehand.calibration.centring import Centred
from whosehand.calibration.logistic import fit_logistic
from whosehand.calibration.maps import Logistic, Offset, Scores
from whosehand.errors import UsageError
from whosehand.verifiers.registry import make_verifier


@given(st.lists(st.integers(0, 100), min_size=1, max_size=50))
def test_centring_keeps_the_order_and_splits_at_the_80th_percentile(chance):
    chance, raw = np.array(chance) / 100, np.arange(101) / 100
    scores = Centred.fit(chance)(Scores.plain(raw))
    assert (np.diff([0, *scores, 1]) > 0).all()
    assert (scores > 0.5).tolist() == (raw > np.percentile(chance, 80)).tolist()
    assert 0.5 not in scores


def test_the_offset_makes_the_error_rates_equal():
    raw, truth = np.array([0.7, 0.8, 0.9, 1.1, 1.0, 1.2, 1.3, 1.4]), np.arange(8) >= 4
    same = Offset.fit(raw, truth)(Scores.plain(raw)) > 0.5
    assert same[~truth].sum() == (~same[truth]).sum() == 1


def test_the_logistic_fit_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    truth = random.random(300) < 0.3
    inputs = random.normal(size=(300, 2)) + truth[:, None]
    oracle = LogisticRegression(C=2, class_weight="balanced", tol=1e-8).fit(inputs, truth)
    weights, intercept = fit_logistic(inputs, truth, shrinkage=0.5)
    assert [*weights, intercept] == pytest.approx([*oracle.coef_[0], *oracle.intercept_], abs=1e-3)


def test_training_never_turns_the_scores_upside_down():
    raw = np.linspace(0, 1, 20)
    assert (np.diff(Logistic.fit(raw, raw < 0.5)(Scores.plain(raw))) > 0).all()


def test_settings_are_read_as_people_type_them():
    typed = {"Features": " f6", "power": ".5", "chunks": "4", "weight": "0,5"}
    expected = {"features": "F6", "power": 0.5, "chunks": 4, "weight": 0.5}
    assert make_verifier("VEBAV", typed) == make_verifier("vebav", expected)
    assert make_verifier("vebav", {"power": 1}).settings["power"] == 1.0


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("vebab", {}, "Did you mean 'vebav'"),
        ("vebav", {"powr": 1}, "Did you mean 'power'"),
        ("vebav", {"distance": "cosin"}, "Did you mean 'cosine'"),
        ("vebav", {"power": "nan"}, "not a value"),
        ("asgalf", {"offset": "nan"}, "not a value"),
        ("vebav", {"representative": 4}, "first 3 chunks"),
        ("gi", {"rounds": 0}, ">= 1"),
        ("vebav", {"chunks": "1"}, ">= 2"),
    ],
)
def test_bad_settings_say_what_is_wrong(method, settings, message):
    with pytest.raises(UsageError, match=message):
        make_verifier(method, settings)
