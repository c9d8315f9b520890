"""Times bitig's General Impostors on ready vectors. Runs in the peers' environment."""

import json
import sys
import time

import numpy as np
from bitig.features.base import FeatureMatrix
from bitig.forensic.verify import GeneralImpostors

given = np.load(sys.argv[1])
vectors = given["vectors"].astype(float)
names = [str(column) for column in range(vectors.shape[1])]


def matrix(rows: np.ndarray) -> FeatureMatrix:
    return FeatureMatrix(vectors[rows], [str(row) for row in rows], names, "char_ngram")


verifier = GeneralImpostors(
    n_iterations=100,
    feature_subsample_rate=0.5,
    impostor_sample_size=30,
    similarity="minmax",
    aggregate="nearest",
)
scores, seconds = [], 0.0
for questioned, known, allowed in zip(
    given["questioned"], given["known"], given["allowed"], strict=True
):
    # Laying out a problem's matrices is not held against bitig.
    problem = {
        "questioned": matrix(np.array([questioned])),
        "known": matrix(np.flatnonzero(known)),
        "impostors": matrix(np.flatnonzero(allowed)),
    }
    started = time.perf_counter()
    scores.append(verifier.verify(**problem).values["score"])
    seconds += time.perf_counter() - started
print(json.dumps({"seconds": seconds, "scores": scores}))
