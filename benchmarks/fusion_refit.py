"""Refits fusion's built-in parameters: python benchmarks/fusion_refit.py CORPORA_FOLDER"""

import sys
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from fusion_corpora import DESIGNS, GENRES, PAN, author_groups, pan_groups

from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.maps import Scores
from whosehand.verifiers.fusion_weights import PARAMETERS, BuiltIn, ViewScores

BAND = 0.03
SHRINKAGE = 0.0025
# Few answers are given across genres, so such problems should not set the weights of the rest.
CROSS_GENRE = "pan15-train dutch", "speech and narration"
# How much a group counts. PAN's groups count most, since they are whole documents. Strangers picked
# for their subject are harder than real ones, because no same-author pair was picked for it.
PAN_WEIGHT, NEAR_WEIGHT = 5, 0.3
OTHER_PROBLEMS, OTHER_GENRE = "pool of other problems", "pool of another genre"


class Result(NamedTuple):
    source: str
    design: str
    scores: Scores
    truth: np.ndarray


def scored(corpora):
    """Every group against its own texts; some also against other pools."""
    for group in pan_groups(corpora):
        yield Result(group.source, group.design, *group.scored())
    earlier = None
    for genre in GENRES:
        print(genre, file=sys.stderr)
        groups = author_groups(corpora, genre)
        for group in groups.values():
            yield Result(genre, group.design, *group.scored())
        few, many = groups["few authors"], groups["many authors"].problems
        yield Result(genre, OTHER_PROBLEMS, *few.scored(impostors=many))
        if earlier and genre.startswith("english"):
            yield Result(genre, OTHER_GENRE, *few.scored(impostors=earlier))
        earlier = many


def fit(results):
    left_out = (*CROSS_GENRE, OTHER_GENRE)
    used = [r for r in results if not (r.source.startswith(left_out) or r.design in left_out)]
    scores = Scores(*map(np.concatenate, zip(*(each.scores for each in used), strict=True)))
    truth = np.concatenate([each.truth for each in used])
    weights = np.concatenate([_weights(each) for each in used])
    rows = ~np.isnan(scores.raw)
    inputs = BuiltIn.inputs(ViewScores.of(scores.where(rows))).sum(axis=1)
    size = inputs.shape[1]
    least = np.tile([0.01] * (size // 2 - 1) + [-np.inf], 2)
    shares = weights[None, rows] / weights.sum()
    fitted = fit_weighted(
        inputs, truth[rows], shares, np.zeros(size), SHRINKAGE * np.eye(size), least
    )
    without_neighbours, with_neighbours = map(tuple, fitted.round(3).reshape(2, -1).tolist())
    return BuiltIn(
        BAND,
        without_neighbours,
        with_neighbours,
        ("pan14-train", "pan15-train, without Dutch", *GENRES),
    )


def _weights(result):
    """Both classes of a group count alike."""
    near = result.design == OTHER_PROBLEMS or (
        result.design in DESIGNS and DESIGNS[result.design].near
    )
    weight = PAN_WEIGHT if result.source.startswith(PAN) else NEAR_WEIGHT if near else 1
    return weight / np.where(result.truth, result.truth.sum(), (~result.truth).sum())


if __name__ == "__main__":
    built_in = fit(list(scored(Path(sys.argv[1]))))
    Path(str(PARAMETERS)).write_bytes(msgspec.json.format(msgspec.json.encode(built_in)) + b"\n")
    print(f"Wrote {PARAMETERS}")
