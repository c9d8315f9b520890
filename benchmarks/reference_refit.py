"""Refits the formula that turns a reference's readings into a ratio (calibration/reference.json).

    python benchmarks/reference_refit.py CORPORA --cache FOLDER

It uses no author whom casework.py reports on, and no Polish, Arabic or Japanese.
"""

import argparse
import json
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
SAY = 1, 0.35, 0.65  # of true authors, random strangers and near strangers


def authors_of(corpora, genre):
    """In English, those whom the background's features never met."""
    authors, folds = corpora.genre(genre)
    if genre in LARGE:
        names = [works[0].author for works in split(corpora.works())[1][genre]]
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


def fit(by_genre):
    """Every genre has the same say."""
    kinds = [rows[:, -1].astype(int) for rows in by_genre]
    weights = np.concatenate([(SAY / np.bincount(each))[each] for each in kinds])
    inputs, same = np.vstack(by_genre)[:, :-1], np.concatenate(kinds) == 0
    nothing = np.zeros(inputs.shape[1])
    return fit_weighted(inputs, same, 100 * weights[None], nothing, np.diag(nothing + 1))[0]


def main(corpora):
    sources = {
        "alone": [(genre, "none", 10) for genre in [*LARGE, "spanish-tweets", *NOVELS]],
        "with_background": [(genre, SHIPPED["english"], 20) for genre in LARGE],
    }
    formula = {
        name: fit([cases(corpora, *each) for each in genres]).round(3).tolist()
        for name, genres in sources.items()
    }
    PARAMETERS.write_text(json.dumps(formula, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    arguments = parser.parse_args()
    main(Corpora(arguments.corpora, arguments.cache))
