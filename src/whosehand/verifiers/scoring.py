"""The step that all scores pass through, and the whole path from trials to answers."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from whosehand.calibration.centring import Centred
from whosehand.calibration.maps import Calibration, Scores
from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.errors import Advice, WhosehandError
from whosehand.features.arrays import Flags, Floats
from whosehand.features.count_cache import CountCache
from whosehand.verifiers.base import Scorer, Training, Verifier

FEWEST_CHARACTERS = 100  # a shorter text shows no habit, however alike it looks


def checked_scores(scorer: Scorer, batch: Batch) -> Scores:
    """A finite raw score for each trial, or NaN where it has none.

    A scorer never sees a trial with too little text, or one for which its pool has no impostor.
    """
    rows = _answerable(batch)
    if not rows.any():
        return Scores.plain(np.full(len(rows), np.nan))
    able = _part(batch, rows)
    found = scorer.score(able)
    if not isinstance(found, Scores) or not (
        np.shape(found.raw) == np.shape(found.details)[:-1] == (len(able.trials),)
    ):
        raise WhosehandError(
            f"{type(scorer).__name__}.score must return Scores with one number for each trial, "
            "such as Scores.plain(numbers)."
        )
    table = np.full((len(rows), 1 + np.shape(found.details)[1]), np.nan)
    table[rows] = np.column_stack(found)
    table[~np.isfinite(table[:, 0])] = np.nan
    return Scores(table[:, 0], table[:, 1:])


def training_of(trials: Sequence[Trial], truth: Flags, pool: Pool, library: CountCache) -> Training:
    """Without the trials that a scorer would never see."""
    batch = Batch.of(trials, library, exclusions_of(pool, library))
    rows = _answerable(batch)
    if len(set(truth[rows])) < 2:
        raise WhosehandError(
            "Training needs problems of both kinds, same author and not, that have "
            f"{FEWEST_CHARACTERS} characters a side. Add problems, or truth for them."
        )
    return Training(_part(batch, rows), truth[rows], pool)


def _answerable(batch: Batch) -> Flags:
    rows = batch.library.memo((_long_enough, *batch.trials), lambda: _long_enough(batch))
    return rows & batch.allowed.any(axis=1) if batch.allowed.size else rows


def _part(batch: Batch, rows: Flags) -> Batch:
    if rows.all():
        return batch
    return Batch(list(compress(batch.trials, rows)), batch.library, batch.allowed[rows])


def _long_enough(batch: Batch) -> Flags:
    lengths = np.array([len(batch.library.texts[text].strip()) for text in batch.texts])
    known = np.add.reduceat(lengths[batch.pair_known], batch.first_pairs)
    return np.asarray(np.minimum(lengths[batch.questioned], known) >= FEWEST_CHARACTERS)


def exclusions_of(pool: Pool, library: CountCache) -> Exclusions | None:
    return library.memo((Exclusions, pool), lambda: Exclusions(pool, library)) if pool else None


def calibrated(calibration: Calibration, scores: Scores) -> Floats:
    """From 0 to 1, and 0.5 where there is no raw score."""
    answers, answered = np.full(len(scores.raw), 0.5), ~np.isnan(scores.raw)
    if answered.any():
        answers[answered] = calibration(scores.where(answered)).clip(0, 1)
    return answers


def centred(chance: Scores, own: Scores | None = None, pool_name: str = "The pool") -> Centred:
    """The calibration of a method with no threshold of its own, from chance trials' scores.

    `own` are the scores of the problems whose texts make up the pool, if any do.
    """
    if np.isnan(chance.raw).all():
        raise WhosehandError(
            Advice(
                f"{pool_name} is too small to show what chance looks like. Give it more texts by "
                "several authors, or",
                "use `train`.",
                "choose a corpus under “Calibrate on”.",
            )
        )
    return Centred.fit(chance.raw[~np.isnan(chance.raw)], own and own.raw[~np.isnan(own.raw)])


def answer(
    verifier: Verifier,
    trials: Sequence[Trial],
    pool: Pool,
    library: CountCache,
    seed: int = 0,
    chance_pairs: int | None = None,
) -> Floats:
    """Fit, score and centre in memory, as an untrained run does. NaN where there is no answer."""
    calibration = verifier.untrained()
    number = chance_pairs or verifier.chance_pairs
    every = [*trials, *(pool.random_pairs(number, seed) if calibration is None else ())]
    pool = pool if verifier.uses_pool else Pool()
    scorer = verifier.fit(pool, library, seed)
    batch = Batch.of(every, library, exclusions_of(pool, library))
    scores = verifier.graded(checked_scores(scorer, batch))
    real = np.arange(len(every)) < len(trials)
    answers = calibrated(calibration or centred(scores.where(~real)), scores.where(real))
    return np.where(np.isnan(scores.raw[real]), np.nan, answers)
