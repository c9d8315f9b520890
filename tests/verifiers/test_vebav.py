"""VEBAV agrees with a plain reading of its definition."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import distance
from support import prose

from whosehand.corpus.trials import Batch, Pool, Trial
from whosehand.features.count_cache import CountCache
from whosehand.verifiers.vebav import Vebav

DISTANCES = {
    "minkowski": lambda x, y, power: (np.abs(x - y) ** power).sum() ** (1 / power),
    "chebyshev": lambda x, y, _: distance.chebyshev(x, y),
    "canberra": lambda x, y, _: distance.canberra(x, y),
    "sorensen": lambda x, y, _: distance.braycurtis(x, y),
    "soergel": lambda x, y, _: np.abs(x - y).sum() / np.maximum(x, y).sum(),
    "cosine": lambda x, y, _: distance.cosine(x, y),
    "jensen-shannon": lambda x, y, _: distance.jensenshannon(x, y) ** 2,
}


def plain_f12(verifier, questioned, known):
    joined = "\n".join(known)
    number = verifier.chunks if verifier.chunks != "auto" else 5 if len(joined) > 15_000 else 3
    edges = [index * len(joined) // number for index in range(number + 1)]
    texts = [*(joined[a:b] for a, b in pairwise(edges)), questioned]
    counts = [
        Counter(
            [("F1", c) for c in text]
            + [("F3", c) for c in text if c in ".,"]
            + [("F6", text[at : at + 3]) for at in range(len(text) - 2)]
        )
        for text in texts
    ]
    shared = sorted(set.intersection(*map(set, counts)))
    table = np.array([[each[feature] for feature in shared] for each in counts])
    lengths = {
        "characters": [len(text) for text in texts],
        "features": [each.total() for each in counts],
        "shared": table.sum(axis=1),
    }[verifier.normalisation]
    *chunks, target = table / np.array(lengths)[:, None]
    if verifier.representative == "outlier":
        likeness = [round(sum(1 - distance.cosine(x, y) for y in chunks), 12) for x in chunks]
        representative = chunks[likeness.index(min(likeness))]
    else:
        representative = chunks[verifier.representative - 1]
    *near, far = (
        DISTANCES[verifier.distance](representative, x, verifier.power) for x in [*chunks, target]
    )
    limit = np.mean(near) + verifier.weight * np.std(near)
    return 0.5 if abs(limit - far) < verifier.epsilon else limit / (limit + far)


def score(verifier, problems):
    library = CountCache()
    trials = [Trial(library.add(q), tuple(map(library.add, known))) for q, known in problems]
    batch = Batch(trials, library, np.empty((len(trials), 0), bool))
    return verifier.fit(Pool(), library, 0).score(batch).raw


@given(
    st.builds(
        Vebav,
        chunks=st.sampled_from(["auto", 2, 4]),
        normalisation=st.sampled_from(["characters", "features", "shared"]),
        representative=st.sampled_from(["outlier", 1, 2]),
        distance=st.sampled_from(list(DISTANCES)),
        power=st.sampled_from([0.2, 0.6, 1.0, 10.0]),
        weight=st.sampled_from([0.0, 1.0, 2.5]),
        epsilon=st.sampled_from([1e-9, 0.001]),
    ),
    st.integers(0, 99),
)
@settings(max_examples=60)
def test_every_setting_follows_the_definition(verifier, seed):
    problems = [
        (prose(seed, 0, 80), [prose(seed, 1, 90), prose(seed, 2, 50)]),
        (prose(seed, 3, 40), [prose(seed + 1, 1, 3200)]),
    ]
    expected = [plain_f12(verifier, *problem) for problem in problems]
    assert score(verifier, problems) == pytest.approx(expected, abs=1e-6)


def test_no_shared_feature_leaves_a_problem_unanswered():
    raw = score(Vebav(), [("xyz" * 50, ["a" * 150]), (prose(1, 0), [prose(1, 1)])])
    assert np.isnan(raw).tolist() == [True, False]
