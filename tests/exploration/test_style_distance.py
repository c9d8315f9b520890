"""The damping's short cuts agree with its definition."""

import numpy as np
import pytest

from whosehand.exploration.similarity import _RIDGE, _Damping, _drifts
from whosehand.style.views import STEP


@pytest.mark.parametrize("each", [2, 5])
def test_damping_whitens_the_drifts_within_texts(each):
    random = np.random.default_rng(0)
    texts, parts = (random.normal(size=size).astype("f4") for size in [(7, 40), (4, each, 40)])
    texts = np.rint(texts / STEP) * np.float32(STEP)  # as a view places them
    drifts = (parts - parts.mean(axis=1, keepdims=True)).reshape(-1, 40).astype(float)
    ridge = _RIDGE * np.square(drifts).sum(axis=1).mean()
    plain = texts @ np.linalg.solve(drifts.T @ drifts + ridge * np.eye(40), texts.T)
    plain *= 0.3 / np.sqrt(np.outer(plain.diagonal(), plain.diagonal()))
    assert _Damping(texts, _drifts(parts), 0.3).products() == pytest.approx(plain, abs=1e-5)
    moved = np.hstack(list(_Damping(texts, _drifts(parts), 0.3).split()))
    assert moved @ moved.T == pytest.approx(plain, abs=1e-5)
