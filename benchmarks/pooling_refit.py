"""Remakes the weights that join a candidate's own ratio with their standing among the candidates.

    python benchmarks/pooling_refit.py CORPORA --cache FOLDER

Each trial sets a text against 2 to 30 candidates. It is by one of them, by any outsider, or by the
outsider who is nearest in subject to one. Its ratios are from a calibration without its corpus.
"""

from pathlib import Path
from random import Random

import numpy as np
import protocol
from calibration_refit import KIND_WEIGHTS, fold_of, left_out, parsed
from calibration_trials import length
from corpora import cleaned, language_of
from scipy.optimize import minimize
from scipy.special import log_softmax

from whosehand.calibration import pooling
from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.pooling import Pooling
from whosehand.calibration.trials import NEAR, RANDOM, SAME, Record, Trials
from whosehand.corpus.passages import Work
from whosehand.reports.tables import show
from whosehand.studies.attribution.contest import standings
from whosehand.studies.attribution.ranking import Ranker
from whosehand.style.populations import Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher, calibrated
from whosehand.style.word_lists import word_list

CANDIDATES = (2, 2, 3, 6, 30), (2, 3, 4, 10, 16)  # in each fold of a corpus
QUESTIONS = 6  # of each kind, for each set of candidates


def contests(corpora, name):
    """For each text: its kind, candidate and writer; the candidates, comparisons and ranking."""
    language, chance, found = language_of(name), Random(name), []
    listed = word_list(language)
    for fold, sizes in enumerate(CANDIDATES):
        names = corpora.split(name, fold)[0][:60]
        authors = {each: cleaned(corpora.authors(name)[0][each][:16]) for each in names}
        authors = {each: own for each, own in authors.items() if own}
        near = protocol.nearest(
            {a: [w[:4000] for w in own] for a, own in authors.items()}, [*authors]
        )
        for size in sizes:
            background = None
            if language == "english":
                background = corpora.background(fold, chance.choice([None, name]))
            populations = Populations(language, listed, background)
            words, known_words = length(1200, 0.7, chance), chance.choice([400, 1000, 2000, 4000])
            able = [each for each, own in authors.items() if own[1:]]
            chosen = chance.sample(able, min(size, len(able), len(authors) * 2 // 3))
            known, spare = {}, {}
            for each in chosen:
                works = chance.sample(authors[each], len(authors[each]))
                spare[each], number = works[: -(-len(works) // 3)], chance.choice([1, 2, 4, 4, 4])
                works = works[len(spare[each]) :][: max(number, known_words // 300)][
                    : 1 if size == 3 else None
                ]
                known[each] = [
                    " ".join(protocol.take([w], known_words // len(works), chance) or [w])
                    for w in works
                ]
            sides = {each: Side.known(works, listed) for each, works in known.items()}
            known = {each: works for each, works in known.items() if not sides[each].lacking}
            if len(known) < 2:
                continue
            outsiders, asked = [each for each in authors if each not in chosen], []
            for _ in range(QUESTIONS):
                candidate = chance.choice([*known])
                writers = candidate, chance.choice(outsiders), near[candidate]
                for kind, writer in enumerate(writers):
                    works = spare[writer] if kind == SAME else authors[writer]
                    pieces = protocol.take(chance.sample(works, len(works)), words, chance)
                    if pieces and (kind == SAME or writer in outsiders):
                        side = Side.questioned(" ".join(pieces), listed)
                        asked += [(kind, candidate, writer, side)] * (not side.lacking)
            weigher = Weigher(populations, [sides[each] for each in known])
            ranker = Ranker({a: [Work(a, "", text) for text in own] for a, own in known.items()})
            rankings = (
                ranker.rank([[Work("", "", side.text)] for *_, side in asked]) if asked else []
            )
            for (*about, side), ranking in zip(asked, rankings, strict=True):
                found.append(
                    (*about, [*known], [weigher.compare(side, k) for k in weigher.known], ranking)
                )
    return found


def trials(corpora, names=protocol.CORPORA):
    calibrations, rows = left_out(corpora), []
    for name in names:
        calibration, source = calibrations[fold_of(name)], protocol.CORPORA.index(name)
        for kind, candidate, writer, known, comparisons, ranking in corpora.kept(
            f"contests-{name}", lambda n=name: contests(corpora, n)
        ):
            weights = [calibrated(each, language_of(name), calibration) for each in comparisons]
            at = known.index(candidate)
            about = kind, at, (name, candidate), (name, writer), source, comparisons[at].words
            rows.append((standings(weights, ranking), *about))
    return [row for row in rows if row[0].comparable.sum() > 1]


def fitted(rows):
    """Both sets of weights, by maximum likelihood."""
    true = [(each.inputs(), at) for each, kind, at, *_ in rows if kind == SAME]

    def loss(weights):
        logs = [log_softmax(inputs @ weights) for inputs, _ in true]
        slopes = [
            np.exp(own) @ inputs - inputs[at] for own, (inputs, at) in zip(logs, true, strict=True)
        ]
        return -sum(own[at] for own, (_, at) in zip(logs, true, strict=True)), np.sum(
            slopes, axis=0
        )

    among = minimize(loss, np.ones(3), jac=True, bounds=[(0, None)] * 3).x
    inputs, same, weights = [], [], []
    kinds = np.array([row[1] for row in rows])
    for each, kind, at, *_ in rows:
        own = each.outsider_inputs(each.inputs() @ among)
        # Any outsider's text tests every candidate, and the other kinds only their own.
        own = own if kind == RANDOM else own[[at]]
        inputs.append(own)
        same += [kind == SAME] * len(own)
        weights += [len(rows) * KIND_WEIGHTS[kind] / (kinds == kind).sum() / len(own)] * len(own)
    inputs, same, weights = np.vstack(inputs), np.array(same), np.array(weights)
    prior = np.zeros(inputs.shape[1])
    line = fit_weighted(inputs, same, weights[None], prior, 0.1 * np.eye(len(prior)))[0]
    line[4] -= np.log(weights[same].sum() / weights[~same].sum())
    assert line[0] > 0 and line[0] + line[1] / 2 > 0, "a ratio must rise with the order"
    return among, line


def main(corpora, names=protocol.CORPORA):
    rows = trials(corpora, names)
    folds = np.array([fold_of(protocol.CORPORA[row[5]]) % 4 for row in rows])
    tried = []
    for fold in np.unique(folds):
        others = Pooling(
            *fitted([row for row, own in zip(rows, folds, strict=True) if own != fold]), None
        )
        for each, kind, at, candidate, writer, source, words in (
            rows[i] for i in np.flatnonzero(folds == fold)
        ):
            ratios = others(each)[1]
            for place in range(len(ratios)) if kind == RANDOM else [at]:
                author = candidate if place == at else (*candidate, place)
                tried.append(
                    (kind, str(author), str(writer), ratios[place], source, len(ratios), words)
                )
    kinds, authors, writers, ratios, sources, sizes, words = map(np.array, zip(*tried, strict=True))
    numbers = np.unique([authors, writers], return_inverse=True)[1].reshape(2, -1)
    record = Record(
        protocol.CORPORA, Trials(kinds, *numbers, ratios), sources, sizes >= pooling.A_CROWD, words
    )
    made = Pooling(*fitted(rows), record)
    Path(str(pooling.FILE)).write_bytes(made.packed())
    print(made.among.round(2), made.against_outsider.round(2))
    found = [
        {
            "five or more": crowd,
            **protocol.figures(
                *(
                    ratios[(kinds == kind) & (record.helped == crowd)]
                    for kind in (SAME, RANDOM, NEAR)
                )
            ),
        }
        for crowd in (False, True)
    ]
    show(found, "markdown")


if __name__ == "__main__":
    main(parsed(__doc__)[0])
