"""Refits fusion's built-in parameters: python benchmarks/fusion_refit.py CORPORA_FOLDER"""

import sys
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np
from fusion_corpora import CROSS_GENRE, PAN, UNSEEN, ingested, scored

from whosehand.calibration.maps import Scores
from whosehand.verifiers.fusion import NARROW_BAND, PARAMETERS, BuiltIn, Weights, unpack
from whosehand.workspace.facade import Workspace
from whosehand.workspace.runs.groups import Group

# Questioned words, known words, known texts.
LENGTHS = (1000, 3000, 3), (1000, 2000, 1), (400, 1200, 3), (400, 400, 1)
# Stronger than for one group: the problems are many, but their authors are few.
SHRINKAGE = 40


def lessons(workspace: Workspace) -> Iterator[tuple[Group, Scores]]:
    for corpus in PAN:
        yield from (each for each in scored(workspace, corpus) if each[0].name != CROSS_GENRE)
    for source in UNSEEN:
        for seed, (questioned, known, texts) in enumerate(LENGTHS):
            name = f"{source}-{questioned}-{known}"
            lengths = {"questioned_words": questioned, "known_words": known, "known_texts": texts}
            workspace.make_problems(f"{source}-seen", name, seed=seed, **lengths)
            yield from scored(workspace, name)
        # Pools of few authors, and pools that hold neither author of any problem.
        workspace.make_problems(f"{source}-seen", source, splits={"a": 1, "b": 1}, number=60)
        for corpus in "ab":
            for pool in "ab":
                yield from scored(workspace, f"{source}-{corpus}", f"{source}-{pool}")


def main(corpora: Path) -> None:
    with ingested(corpora) as workspace:
        groups, scores = zip(*lessons(workspace), strict=True)
    everything = Scores(*map(np.concatenate, zip(*scores, strict=True)))
    truth = np.concatenate([group.truth for group in groups])
    fitted = Weights.fit(*unpack(everything), truth, SHRINKAGE)
    sources = (
        "pan14-train",
        "pan15-train, without Dutch",
        *(f"{name}, without {', '.join(sorted(unseen))}" for name, unseen in UNSEEN.items()),
    )
    weights = tuple(map(tuple, np.round(fitted.weights, 3).tolist()))
    built_in = BuiltIn(weights, round(fitted.intercept, 3), NARROW_BAND, sources)
    Path(str(PARAMETERS)).write_bytes(msgspec.json.format(msgspec.json.encode(built_in)) + b"\n")
    print(f"Fitted on {len(truth):,} problems: {PARAMETERS}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
