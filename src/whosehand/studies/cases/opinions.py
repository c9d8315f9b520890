"""What the other verifiers make of a case, with the reference as their pool."""

from collections.abc import Sequence
from inspect import getdoc

import numpy as np

from whosehand.corpus.trials import Pool, Trial
from whosehand.errors import WhosehandError
from whosehand.features.library import Library
from whosehand.progress import Progress
from whosehand.studies.cases.comparing import Pair
from whosehand.studies.cases.population import Population
from whosehand.studies.cases.records import Opinion
from whosehand.verifiers.registry import VERIFIERS
from whosehand.verifiers.scoring import answer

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
    found: list[list[Opinion]] = [[] for _ in pairs]
    if not pool.random_pairs(_CHANCE_PAIRS, 0):
        return found
    for done, (name, method) in enumerate(VERIFIERS.items()):
        progress("Asking the other methods", done, len(VERIFIERS))
        about = (getdoc(method) or "").partition("\n")[0]
        try:
            scores = answer(method(), trials, pool, library, chance_pairs=_CHANCE_PAIRS)
        except WhosehandError:  # the pool is too small for it
            scores = np.full(len(trials), np.nan)
        for each, score in zip(found, scores, strict=True):
            each.append(Opinion(name, about, None if np.isnan(score) else float(score)))
    return found
