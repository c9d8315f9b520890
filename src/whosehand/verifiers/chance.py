"""Trials that show how alike texts are by chance, for centring. They need no truth."""

from collections.abc import Collection, Iterator

import numpy as np

from whosehand.corpus.trials import Pool, Trial

_FEWEST_CROSSED = 50


def chance_trials(pool: Pool, own: Collection[Trial], number: int, seed: int) -> list[Trial]:
    """Up to `number` trials. `own` are the problems whose texts make up the pool, if any do.

    Crossed problems resemble the real ones in length, genre and number of known texts.
    Random pairs of pool texts serve where there are too few.
    """
    crossed = list(dict.fromkeys(_crossed(sorted(set(own)), 4 * number, seed)))
    if len(crossed) < min(number, _FEWEST_CROSSED):
        return pool.random_pairs(number, seed)
    return crossed[:number]


def _crossed(problems: list[Trial], draws: int, seed: int) -> Iterator[Trial]:
    """A text of one problem against the known texts of another."""
    if not problems:
        return
    real = set(problems)
    for places in np.random.default_rng(seed).integers(len(problems), size=(draws, 2)).tolist():
        one, other = (problems[place] for place in places)
        # With author labels, a known text is sure to be by someone else.
        trial = other._replace(questioned=one.known[0] if one.authors else one.questioned)
        unrelated = {*one.texts, *one.authors}.isdisjoint({*other.known, *other.authors})
        if unrelated and trial not in real:
            yield trial
