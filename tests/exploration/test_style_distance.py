"""The damping's short cuts agree with its definition."""

import numpy as np
import pytest

from whosehand.exploration.similarity import _RIDGE, _Damping


@pytest.mark.parametrize("each", [2, 5])
def test_damping_whitens_the_drifts_within_texts(each):
    random = np.random.default_rng(0)
    texts, parts = (random.normal(size=size).astype("f4") for size in [(7, 40), (4, each, 40)])
    drifts = (parts - parts.mean(axis=1, keepdims=True)).reshape(-1, 40).astype(float)
    ridge = _RIDGE * np.square(drifts).sum(axis=1).mean()
    plain = texts @ np.linalg.solve(drifts.T @ drifts + ridge * np.eye(40), texts.T)
    plain *= 0.3 / np.sqrt(np.outer(plain.diagonal(), plain.diagonal()))
    damping = _Damping(texts, parts, 0.3)
    assert damping.products() == pytest.approx(plain, abs=1e-5)
    moved = damping.move()
    assert moved @ moved.T == pytest.approx(plain, abs=1e-5)
