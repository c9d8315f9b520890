"""The kernel's short cuts agree with solving afresh."""

import numpy as np
import pytest

from whosehand.style.collection import Kernel, Regression

RIDGE = 0.3


@pytest.fixture
def cosines():
    vectors = np.random.default_rng(0).normal(size=(20, 40))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors @ vectors.T


def correlation_of_residuals(cosines, pair, given):
    covariance = cosines + 1 + RIDGE * np.eye(len(cosines))
    across = covariance[np.ix_(given, pair)]
    explained = across.T @ np.linalg.solve(covariance[np.ix_(given, given)], across)
    left = covariance[np.ix_(pair, pair)] - explained
    return left[0, 1] / np.sqrt(left[0, 0] * left[1, 1])


def test_members_correlate_in_what_the_others_leave_unexplained(cosines):
    expected = correlation_of_residuals(cosines, [0, 1], range(2, 20))
    assert Kernel.of(cosines, RIDGE).among_members()[0, 1] == pytest.approx(expected)


def test_other_texts_correlate_given_the_allowed_members_alone(cosines):
    kernel, to_members = Kernel.of(cosines, RIDGE), cosines[:2]
    among, with_members = kernel.partial_correlations(
        cosines[:2, :2], to_members, kernel.weights(to_members), np.arange(20) >= 5
    )
    assert among[0, 1] == pytest.approx(correlation_of_residuals(cosines, [0, 1], range(5, 20)))
    expected = correlation_of_residuals(cosines, [1, 5], range(6, 20))
    assert with_members[1, 0] == pytest.approx(expected)


def test_holding_a_group_out_equals_a_regression_without_it(cosines):
    targets, members = np.eye(3)[np.arange(16) % 3], np.arange(16) // 4
    to_members, groups = cosines[16:, :16], np.array([0, 2, 2, 7])
    whole = Regression(Kernel.of(cosines[:16, :16], RIDGE), targets)
    for row, found in enumerate(whole.held_out(to_members, groups, members)):
        kept = np.flatnonzero(members != groups[row])
        without = Regression(Kernel.of(cosines[np.ix_(kept, kept)], RIDGE), targets[kept])
        assert found == pytest.approx(without.predict(to_members[[row]][:, kept])[0])


def test_short_texts_that_repeat_each_other_still_give_a_kernel():
    assert np.linalg.eigvalsh(Kernel.of_short_texts(np.ones((6, 6))).inverse).min() > 0


def test_a_large_kernel_has_the_same_inverse(cosines, monkeypatch):
    plain = Kernel.of(cosines, RIDGE).inverse
    monkeypatch.setattr("whosehand.style.collection._WORTH_IMPORTING", 0)
    assert Kernel.of(cosines, RIDGE).inverse == pytest.approx(plain)
