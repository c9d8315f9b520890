"""Refits the formula that turns a reference's readings into a ratio (calibration/reference.json).

    python benchmarks/reference_refit.py CORPORA --cache FOLDER

It uses no author whom casework.py reports on, and no Polish, Arabic or Japanese.
"""

import argparse
import json
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import protocol
from casework import Corpora, weigh

from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.reference import PARAMETERS
from whosehand.studies.background.training import split
from whosehand.style.background_file import SHIPPED

LARGE = protocol.ENGLISH[:4]
NOVELS = [f"{language}-novels" for language in ("french", "german", "portuguese", "spanish")]
# Questioned words, known words, and the reference's authors.
SHAPES = [(250, 1000, 12), (60, 800, 12), (250, 300, 6), (250, 1000, 12), (700, 2000, 12)]
# A background has allowed already for the known text's own likeness, and for the genre's gap.
UNUSED = {"alone": [], "with_background": [2, 3]}
SAY = 1, 0.35, 0.65  # of true authors, random strangers and near strangers


@cache
def calibrating(corpora):
    return split(corpora.works())[1]


def authors_of(corpora, genre):
    """In English, those whom the background's features never met."""
    authors, folds = corpora.genre(genre)
    if genre in LARGE:
        names = [works[0].author for works in calibrating(corpora)[genre]]
    else:
        names = sorted(set(authors) - set(folds[0] if len(folds) == 1 else ()))
    return {name: authors[name] for name in names}


def cases(corpora, genre, file, references):
    """Each case's inputs and kind."""
    authors, rows = authors_of(corpora, genre), []
    for seed, (questioned, known, size) in zip(range(references), cycle(SHAPES)):
        reference = protocol.reference(authors, authors, size, seed)
        names = list(protocol.reference(authors, set(authors) - set(reference), 80, seed))
        draws = protocol.draws(authors, names, 7, questioned, known, seed)
        for kind, found in enumerate(weigh(draws, file, genre.split("-")[0], reference)):
            inputs = (case[1].inputs for case in found if case)
            rows += [(*each, kind) for each in inputs if each is not None]
    return np.array(rows)


def fit(by_genre, unused):
    """Every genre has the same say."""
    kinds = [rows[:, -1].astype(int) for rows in by_genre]
    weights = np.concatenate([(SAY / np.bincount(each))[each] for each in kinds])
    inputs, same = np.vstack(by_genre)[:, :-1], np.concatenate(kinds) == 0
    inputs[:, unused], size = 0, inputs.shape[1]
    return fit_weighted(inputs, same, 100 * weights[None], np.zeros(size), np.eye(size))[0]


def main(corpora, only):
    sources = {
        "alone": [(genre, "none", 10) for genre in [*LARGE, "spanish-tweets", *NOVELS]],
        "with_background": [(genre, SHIPPED["english"], 20) for genre in LARGE],
    }
    formula = json.loads(PARAMETERS.read_text())
    for name in only or sources:
        found = [cases(corpora, *each) for each in sources[name]]
        formula[name] = fit(found, UNUSED[name]).round(3).tolist()
    PARAMETERS.write_text(json.dumps(formula, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--only", nargs=1, choices=["alone", "with_background"])
    arguments = parser.parse_args()
    main(Corpora(arguments.corpora, arguments.cache), arguments.only)
