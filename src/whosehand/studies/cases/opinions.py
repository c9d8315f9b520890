"""What the other verifiers make of a case, with the reference as their pool."""

from collections.abc import Sequence
from inspect import getdoc

import numpy as np

from whosehand.calibration.centring import Centred
from whosehand.corpus.trials import Batch, Exclusions, Pool, Trial
from whosehand.errors import WhosehandError
from whosehand.features.arrays import Floats
from whosehand.features.library import Library
from whosehand.progress import Progress
from whosehand.studies.cases.comparing import Pair
from whosehand.studies.cases.population import Population
from whosehand.studies.cases.records import Opinion
from whosehand.verifiers.base import Verifier
from whosehand.verifiers.registry import VERIFIERS

_POOL = 100
_CHANCE_PAIRS = 40
_KNOWN_PASSAGES = 3


def opinions(pairs: Sequence[Pair], others: Population, progress: Progress) -> list[list[Opinion]]:
    """For each pair, every method's answer by its own untrained rule."""
    library = Library()
    names = (others.authors[author].name for author in others.author_of)
    digests = map(library.add, others.texts)
    pool = Pool.sample(((d, d, name) for d, name in zip(digests, names, strict=True)), _POOL)
    trials = [
        Trial(
            library.add(pair.questioned[len(pair.questioned) // 2]),
            tuple(map(library.add, pair.known[:: -(-len(pair.known) // _KNOWN_PASSAGES)])),
            (pair.author,),
        )
        for pair in pairs
    ]
    exclusions = Exclusions(pool, library)

    def batch(trials: Sequence[Trial]) -> Batch:
        return Batch(trials, library, exclusions.allowed(trials, library))

    chance = pool.random_pairs(_CHANCE_PAIRS, 0)
    if not chance or not (asked := batch(trials)).allowed.any(axis=1).all():
        return [[] for _ in pairs]
    found: list[list[Opinion]] = [[] for _ in pairs]
    by_chance = batch(chance)
    for done, (name, method) in enumerate(VERIFIERS.items()):
        progress("Asking the other methods", done, len(VERIFIERS))
        about = (getdoc(method) or "").partition("\n")[0]
        for each, score in zip(found, _scores(method(), pool, asked, by_chance), strict=True):
            each.append(Opinion(name, about, None if np.isnan(score) else float(score)))
    return found


def _scores(verifier: Verifier, pool: Pool, asked: Batch, chance: Batch) -> Floats:
    """NaN where a method has no answer, as when the pool is too small for it."""
    unanswered = np.full(len(asked.trials), np.nan)
    try:
        scorer = verifier.fit(pool, asked.library, 0)
        scores = scorer.score(asked)
        if (calibration := verifier.untrained()) is None:
            raw = scorer.score(chance).raw
            if np.isnan(raw).all():
                return unanswered
            calibration = Centred.fit(raw[~np.isnan(raw)])
    except WhosehandError:
        return unanswered
    return np.where(np.isnan(scores.raw), np.nan, calibration(scores))
