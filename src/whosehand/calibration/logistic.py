"""The one logistic regression: at even prior odds, so that its log odds are a log ratio."""

import numpy as np

from whosehand.features.arrays import Flags, Floats

_MOST_STEPS = 60
_SETTLED = 1e-9


def sigmoid(logits: Floats) -> Floats:
    # Past 30, a double could no longer tell the score from 1.
    return np.asarray(1 / (1 + np.exp(-np.clip(logits, -30, 30))))


def fit_logistic(
    inputs: Floats,
    truth: Flags,
    *,
    prior: Floats | float = 0.0,
    shrinkage: float = 0.5,
    least: float = 0.0,
) -> tuple[Floats, float]:
    """Weights of at least `least`, shrunk toward `prior`, and an intercept.

    `inputs` is trials by inputs. Both classes weigh the same, whatever their sizes.
    """
    balance = len(truth) / (2 * np.where(truth, truth.sum(), (~truth).sum()))
    ones = np.ones(inputs.shape[1])
    fitted = fit_weighted(
        np.column_stack([inputs, np.ones(len(inputs))]),
        truth,
        balance[None],
        np.append(prior * ones, 0),
        np.diag(np.append(shrinkage * ones, 0)),
        np.append(least * ones, -np.inf),
    )[0]
    return fitted[:-1], float(fitted[-1])


def fit_weighted(
    inputs: Floats,
    truth: Flags,
    weights: Floats,
    prior: Floats,
    precision: Floats,
    least: Floats | float = -np.inf,
) -> Floats:
    """Fits by inputs: one fit for each row of `weights`, by Newton's method with a normal prior."""
    signed, one = inputs * np.where(truth, 1.0, -1.0)[:, None], np.eye(inputs.shape[1])
    outer = (signed[:, :, None] * signed[:, None, :]).reshape(len(signed), -1)

    def loss(fits: Floats) -> Floats:
        errors = (weights * np.logaddexp(0, -fits @ signed.T)).sum(axis=1)
        return np.asarray(errors + ((fits - prior) @ precision * (fits - prior)).sum(axis=1) / 2)

    fits = np.tile(np.maximum(prior, least), (len(weights), 1))
    losses, reach = loss(fits), np.ones((len(fits), 1))
    for _ in range(_MOST_STEPS):
        wrong = sigmoid(-fits @ signed.T)
        gradient = (fits - prior) @ precision - (weights * wrong) @ signed
        curvature = ((weights * wrong * (1 - wrong)) @ outer).reshape(-1, *one.shape) + precision
        # A weight that presses against its bound stays there.
        free = (fits > least) | (gradient < 0)
        curvature = curvature * free[:, :, None] * free[:, None, :] + one * (~free[:, None] + 1e-9)
        step = np.linalg.solve(curvature, (gradient * free)[:, :, None])[:, :, 0]
        if (step * gradient).sum(axis=1).max() < _SETTLED:
            break
        tried = np.maximum(fits - reach * step, least)
        better = (now := loss(tried)) <= losses
        fits[better], losses[better] = tried[better], now[better]
        reach = np.where(better[:, None], np.minimum(2 * reach, 1), reach / 4)
    return fits
