"""Remakes the weights that join a candidate's own ratio with their standing among the candidates.

    python benchmarks/pooling_refit.py CORPORA --cache FOLDER

Each trial sets a text against 2 to 30 candidates. It is by one of them, by any outsider or, in a
dispute, by the outsider who is nearest in subject to one. Its ratios are from a calibration without
its corpus.
"""

import json
import zipfile
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np
import protocol
from calibration_refit import KIND_WEIGHTS, fold_of, left_out, parsed
from calibration_trials import length, topic_swapped
from corpora import cleaned, language_of
from scipy.optimize import minimize
from scipy.special import log_softmax

from whosehand.calibration import model, pooling
from whosehand.calibration.logistic import fit_weighted
from whosehand.calibration.pooling import CLASS, DISPUTE, Pooling
from whosehand.calibration.trials import NEAR, RANDOM, SAME, TrialRecord, Trials
from whosehand.casework.contest import Contest, standings
from whosehand.corpus.forms import NOTHING
from whosehand.corpus.passages import Work
from whosehand.corpus.subjects import subject_likeness
from whosehand.features.folding import fold
from whosehand.readers.languages import detect_language
from whosehand.reports.tables import show
from whosehand.style.background import shipped
from whosehand.style.populations import Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import calibrated
from whosehand.style.word_lists import word_list

# Their numbers, in each of a corpus's two folds.
CANDIDATES = {DISPUTE: [(2, 2, 3, 6, 30), (2, 3, 4, 10, 16)], CLASS: [(4, 8, 30), (4, 12, 24)]}
MEASURED_CLASSES = "spanish-essays", "english-blogs", "english-forum"  # by crowds.py
QUESTIONS = 10  # of each kind, for each set of candidates


def compared(populations, known, asked, is_class=False):
    """For each text: its kind, candidate and writer; the candidates, comparisons and ranking.

    `asked` has those first three and the text. Texts whose form lacks something are left out.
    """
    listed = populations.word_list
    sides = {each: Side.known(works, listed) for each, works in known.items()}
    names = [each for each in known if not sides[each].lacking]
    asked = [(*about, Side.questioned(text, listed)) for *about, text in asked if about[1] in names]
    if not (asked := [each for each in asked if not each[3].lacking]) or len(names) < 2:
        return []
    works = {each: [Work(each, "", text) for text in known[each]] for each in names}
    contest = Contest(populations, works, {each: sides[each] for each in names}, is_class)
    rankings = contest.ranker(NOTHING).rank([[Work("", "", side.text)] for *_, side in asked])

    def comparisons(side):
        found = {}
        for weigher in set(contest.weighers.values()):
            found |= zip(weigher.known, weigher.compare_each(side, weigher.known), strict=True)
        return [found[sides[each]] for each in names]

    return [
        (*about, names, comparisons(side), ranking)
        for (*about, side), ranking in zip(asked, rankings, strict=True)
    ]


def drawn(authors, likeness, size, chance):
    """Some candidates' known works, and texts to ask about. Three candidates have a work each."""
    known_words = chance.choice([400, 1000, 2000, 4000])
    able = [each for each, own in authors.items() if own[1:]]
    known, spare, asked = {}, {}, []
    for each in chance.sample(able, min(size, len(able), len(authors) * 2 // 3)):
        works = chance.sample(authors[each], len(authors[each]))
        spare[each], number = works[: -(-len(works) // 3)], chance.choice([1, 2, 4, 4, 4])
        works = works[len(spare[each]) :][: 1 if size == 3 else max(number, known_words // 300)]
        pieces = (protocol.take([work], known_words // len(works), chance) for work in works)
        known[each] = [" ".join(own or [work]) for own, work in zip(pieces, works, strict=True)]
    outsiders = [each for each in authors if each not in known]
    for _ in range(QUESTIONS if known else 0):
        candidate, words = chance.choice([*known]), length(2000, 0.65, chance)
        near = max(outsiders, key=lambda each, of=candidate: likeness[of][each])
        for kind, writer in enumerate([candidate, chance.choice(outsiders), near]):
            works = spare[writer] if kind == SAME else authors[writer]
            if pieces := protocol.take(chance.sample(works, len(works)), words, chance):
                asked.append((kind, candidate, writer, " ".join(pieces)))
    return known, asked


def with_topics(asked, known, language, chance):
    """The near outsiders' texts with their candidate's topic words."""
    return [
        (kind, candidate, writer, topic_swapped(text, " ".join(known[candidate]), language, chance))
        for kind, candidate, writer, text in asked
        if kind == NEAR
    ]


def contests(corpora, name, setting):
    language, chance, found = language_of(name), Random(name), []
    for half, sizes in enumerate(CANDIDATES[setting]):
        names = corpora.split(name, half)[0][:60]
        authors = {each: cleaned(corpora.authors(name)[0][each][:16]) for each in names}
        authors = {each: own for each, own in authors.items() if own}
        rows = zip(authors, subject_likeness([*authors.values()]), strict=True)
        likeness = {each: dict(zip(authors, row, strict=True)) for each, row in rows}
        for size in sizes:
            background = None
            if language == "english":
                background = corpora.background(half, chance.choice([None, name]))
            populations = Populations(language, word_list(language), background)
            known, asked = drawn(authors, likeness, size, chance)
            if setting == CLASS:
                asked = [each for each in asked if each[0] != NEAR]
            else:
                asked += with_topics(asked[: len(asked) // 5], known, language, chance)
            found += compared(populations, known, asked, setting == CLASS)
    return found


def fan_fiction(corpora):
    """PAN 2019's training problems: long texts, of which the questioned are on a new subject."""
    found = []
    for problem in zipfile.Path(corpora.folder / "pan19-attribution.zip").iterdir():
        if not problem.name.startswith("problem"):
            continue

        def read(file):
            return fold(file.read_text(encoding="utf-8"))

        folders = sorted((f for f in problem.iterdir() if "candidate" in f.name), key=str)
        known = {each.name: list(map(read, sorted(each.iterdir(), key=str))) for each in folders}
        by_author = defaultdict(list)
        for each in json.loads((problem / "ground-truth.json").read_bytes())["ground_truth"]:
            by_author[each["true-author"]].append(problem / "unknown" / each["unknown-text"])
        asked = [
            (SAME, author, author, read(file))
            if author in known
            else (RANDOM, min(known), author, read(file))
            for author, files in by_author.items()
            for file in files[: QUESTIONS * (1 if author in known else 4)]
        ]
        language = detect_language(asked[0][3])
        background = shipped(language) and shipped(language).writers
        populations = Populations(language, word_list(language), background)
        found += [(language, each) for each in compared(populations, known, asked)]
    return found


def trials(corpora, setting):
    """Each is its standings, kind, candidate's place, candidate, writer, corpus and lengths."""

    def row(contest, name, language, calibration):
        kind, candidate, writer, known, comparisons, ranking = contest
        weights, at = (
            [calibrated(c, language, calibration) for c in comparisons],
            known.index(candidate),
        )
        about = kind, at, (name, candidate), (name, writer), name, comparisons[at].words
        return standings(weights, ranking), *about

    calibrations = left_out(corpora)
    rows = [
        row(each, name, language_of(name), calibrations[fold_of(name)])
        for name in protocol.CORPORA
        if setting == DISPUTE or name not in MEASURED_CLASSES
        for each in corpora.kept(f"{setting}-{name}", lambda n=name: contests(corpora, n, setting))
    ]
    if setting == DISPUTE:
        for language, each in corpora.kept("dispute-pan19", lambda: fan_fiction(corpora)):
            rows.append(row(each, None, language, model.shipped()))
    return [each for each in rows if each[0].comparable.sum() > 1]


def tested(kind, at, candidates):
    """The candidates whom a text tests. In a crowd, no outsider shares everybody's subject."""
    is_anyone = kind == RANDOM or (kind == NEAR and candidates >= pooling.A_CROWD)
    return [*range(candidates)] if is_anyone else [at]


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

    among = minimize(loss, np.ones(6), jac=True, bounds=[(0, None)] * 6).x
    inputs, same, weights = [], [], []
    kinds = np.array([row[1] for row in rows])
    for each, kind, at, *_ in rows:
        own = each.outsider_inputs(each.inputs() @ among)
        own = own[tested(kind, at, len(own))]
        inputs.append(own)
        same += [kind == SAME] * len(own)
        weights += [len(rows) * KIND_WEIGHTS[kind] / (kinds == kind).sum() / len(own)] * len(own)
    inputs, same, weights = np.vstack(inputs), np.array(same), np.array(weights)
    prior = np.zeros(inputs.shape[1])
    line = fit_weighted(inputs, same, weights[None], prior, 0.1 * np.eye(len(prior)))[0]
    line[4] -= np.log(weights[same].sum() / weights[~same].sum())
    assert line[0] > 0 and line[0] + line[1] / 2 > 0, "a ratio must rise with the order"
    return among, line


def main(corpora, setting):
    rows = trials(corpora, setting)
    folds = np.array([fold_of(row[5]) % 4 if row[5] else -1 for row in rows])
    tried = []
    for part in np.unique(folds[folds >= 0]):
        others = Pooling(
            *fitted([row for row, own in zip(rows, folds, strict=True) if own != part]), None
        )
        for each, kind, at, candidate, writer, source, words in (
            rows[i] for i in np.flatnonzero(folds == part)
        ):
            ratios = others(each)[1]
            for place in tested(kind, at, len(ratios)):
                own, author = (kind, candidate) if place == at else (RANDOM, (*candidate, place))
                tried.append(
                    (own, str(author), str(writer), ratios[place], source, len(ratios), words)
                )
    kinds, authors, writers, ratios, sources, sizes, words = map(np.array, zip(*tried, strict=True))
    sources = np.array(list(map(protocol.CORPORA.index, sources)))
    numbers = np.unique([authors, writers], return_inverse=True)[1].reshape(2, -1)
    record = TrialRecord(
        protocol.CORPORA, Trials(kinds, *numbers, ratios), sources, sizes >= pooling.A_CROWD, words
    )
    made = Pooling(*fitted(rows), record)
    Path(str(pooling.FILES[setting])).write_bytes(made.packed())
    print(made.among.round(2), made.against_outsider.round(2))
    near, found = NEAR if setting == DISPUTE else RANDOM, []
    for crowd in (False, True):
        own = (ratios[(kinds == k) & (record.helped == crowd)] for k in (SAME, RANDOM, near))
        found.append({"five or more": crowd, **protocol.figures(*own)})
    show(found, "markdown")


if __name__ == "__main__":
    corpora, settings = parsed(__doc__, CANDIDATES)
    for setting in settings:
        main(corpora, setting)
