"""Fits the calibration's models to trials: the networks by Adam, and the regressions by Newton."""

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.optimize import minimize
from scipy.special import expit, log_softmax

from whosehand.calibration.network import COMPARISONS, Network, PairScores
from whosehand.calibration.regression import MEMBERS, Regression
from whosehand.casework.ranking import Terms

MIXTURES, HIDDEN, BATCH = 4, 24, 256
RATES, DECAYS = (0.1, 0.02, 0.02), (0.003, 0.15, 0.15)  # of the mixtures, inner and outer weights
# Noise on the inputs, in standard deviations, keeps a member from learning each corpus by heart.
NOISE = 0.2
SHRINKAGE, FIT_SHRINKAGE = 1e-3, 1e-2
NEWTON_STEPS = 10


def resamples(groups, random):
    """Members by trials. Each member has its own resample, so their spread shows sampling error."""
    numbers = np.unique(groups, return_inverse=True)[1]
    return random.exponential(size=(MEMBERS, numbers.max() + 1))[:, numbers]


def network(scores, truth, weights, authors, steps):
    """`weights` set the prior odds of the fit. The network gives a ratio, free of those odds."""
    random, (groups, facts) = np.random.default_rng(0), (s.shape[-1] for s in scores)
    draws = random.choice(len(truth), (steps, BATCH), p=weights / weights.sum())
    sample = PairScores._make(each[draws[:30].ravel()] for each in scores)
    scale = (np.abs(sample.products[:, 2]).mean(axis=0)[:, None] + 1e-3) ** -0.5
    width, prior = COMPARISONS * MIXTURES + facts, np.log(weights @ truth / (weights @ ~truth))
    inner = random.standard_normal((MEMBERS, width + 1, 2 + HIDDEN)) / (3 * width) ** 0.5
    inner[..., :2] = 0
    mixtures = 0.5 * random.standard_normal((MEMBERS, groups, MIXTURES))
    outer = np.zeros((MEMBERS, HIDDEN + 1, 2))
    outer[:, -1, 1] = -4  # the fit starts from few strangers who are just like the author
    fitted = [jnp.asarray(each) for each in (mixtures, inner, outer)]
    # The lengths do not identify a corpus, so they need less noise.
    noise = np.where(np.isin(np.arange(width) - width + facts, (0, 6)), NOISE / 5, NOISE)

    def made(fitted, scores):
        bare = Network(jnp.exp(fitted[0]) * scale, 0, 1, *fitted[1:])
        inputs = bare.inputs(scores)
        spread = jnp.sqrt(inputs.var(axis=1, keepdims=True) + 1e-3)
        return bare._replace(centre=inputs.mean(axis=1, keepdims=True), spread=spread)

    def loss(fitted, batch, truth, shares, key):
        own = made(fitted, batch)
        inputs = own.standardised(batch) + noise * jax.random.normal(key, (BATCH, width))
        errors = optax.sigmoid_binary_cross_entropy(np.log(10) * own.odds(inputs) + prior, truth)
        return (errors * shares).mean(axis=1).sum()

    def adam(rate, decay):
        schedule = optax.linear_onecycle_schedule(steps, rate, 0.04, 0.96)
        return optax.adamw(schedule, b2=0.99, weight_decay=decay)

    optimiser = optax.partition(dict(enumerate(map(adam, RATES, DECAYS))), [0, 1, 2])

    @jax.jit
    def update(fitted, state, *batch):
        updates, state = optimiser.update(jax.grad(loss)(fitted, *batch), state, fitted)
        return optax.apply_updates(fitted, updates), state

    state, shares = optimiser.init(fitted), resamples(authors, random)
    for rows, key in zip(
        draws, np.asarray(jax.random.split(jax.random.PRNGKey(0), steps)), strict=True
    ):
        batch = PairScores._make(each[rows] for each in scores)
        fitted, state = update(fitted, state, batch, truth[rows], shares[:, rows], key)
    return Network._make(np.asarray(each) for each in made(fitted, sample))


def bilinear(left, right, truth, weights, offsets, shrinkage, shares=()):
    """A logistic regression on the products of each left figure with each right one.

    The first result is the fit itself. Each row of `shares` reweights the trials, and gives one
    more result: the fit to those weights, approximated by one Newton step.
    """
    shape, weights = (left.shape[1], right.shape[1]), weights / weights.sum()
    products = (left.astype("f4")[:, :, None] * right.astype("f4")[:, None]).reshape(len(left), -1)
    # Main effects are shrunk less than interactions.
    ridge = np.tile(shrinkage * np.where(np.arange(shape[1]) > 0, 1, 0.1), shape[0])

    def loss(fitted):
        odds = products @ fitted.astype("f4") + offsets
        return weights @ np.logaddexp(0, np.where(truth, -odds, odds)) + ridge @ fitted**2 / 2

    fitted = np.zeros(len(ridge))
    for _ in range(NEWTON_STEPS):
        chances = expit(products @ fitted.astype("f4") + offsets)
        scaled = products * np.sqrt(weights * chances * (1 - chances), dtype="f4")[:, None]
        hessian, errors = scaled.T @ scaled + np.diag(ridge), weights * (chances - truth)
        step = np.linalg.solve(hessian, errors.astype("f4") @ products + ridge * fitted)
        # A whole step can overshoot.
        fitted = min((fitted - step / 3**power for power in range(4)), key=loss)
    steps = (
        np.linalg.solve(hessian, ((own - 1) * errors).astype("f4") @ products) for own in shares
    )
    return np.array([fitted, *(fitted - step for step in steps)]).reshape(-1, *shape)


def regression(inputs, alone, truth, weights, offsets, fits, groups):
    """`offsets` are the log odds at which each trial was drawn. `fits` marks a right reference."""
    figures = np.column_stack([alone, *inputs])
    centre = weights @ figures / weights.sum()
    spread = np.sqrt(weights @ np.square(figures - centre) / weights.sum())
    bare = Regression(centre, np.where(spread > 1e-6, spread, 1), None, None)
    scores, conditions = bare.standardised(inputs, alone)
    shares = resamples(groups, np.random.default_rng(0))
    whole, *each = bilinear(scores, conditions, truth, weights, offsets, SHRINKAGE, shares)
    even = weights / np.where(fits, weights @ fits, weights @ ~fits)
    (fit,) = bilinear(conditions, conditions, fits, even, 0, FIT_SHRINKAGE)
    # The members only show the spread: their mean is the fit to all the trials.
    return bare._replace(weights=each - np.mean(each, axis=0) + whole, fit=fit)


def scale(rankings):
    """The ranking's scale that gives the true writers the highest likelihood."""
    by_size = {}
    for terms, writer in rankings:
        whole = terms._replace(standings=terms.standings + 0 * terms.scores)
        by_size.setdefault(len(terms.scores), []).append((*whole, writer))
    tables = [list(map(np.array, zip(*own, strict=True))) for own in by_size.values()]

    def loss(fitted):
        total = 0
        for scores, standings, conditions, writers in tables:
            odds = np.log(10) * Terms(scores.T, standings.T, conditions).odds(fitted)
            total -= log_softmax(odds, axis=0)[writers, np.arange(len(writers))].sum()
        return total / len(rankings) + 1e-3 * fitted[2:] @ fitted[2:]

    return minimize(loss, np.zeros(1 + len(rankings[0][0].conditions))).x
