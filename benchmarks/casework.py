"""Measures `verify` on authors that nothing was fitted on, by the protocol in protocol.py.

    python benchmarks/casework.py CORPORA --cache FOLDER [--only PART...]

Besides the shipped background, this needs others: without the authors of each fold of the small
genres, and without each genre. They take about twenty minutes to make, and are kept in the cache.
"""

import argparse
import pickle
from functools import cache
from pathlib import Path

import numpy as np
import protocol

import whosehand
from whosehand import Document
from whosehand.corpus.passages import joined
from whosehand.features.digests import text_digest
from whosehand.readers.texts import read_texts
from whosehand.reports.tables import show
from whosehand.studies.background.authors import authors_by_genre
from whosehand.studies.background.habits import learn_space
from whosehand.studies.background.training import calibrate, split
from whosehand.studies.cases.evidence import evidence_of
from whosehand.studies.cases.records import Exhibit
from whosehand.studies.cases.screening import screen
from whosehand.style.background_file import SHIPPED, pack, shipped, unpack
from whosehand.style.ratios import RatioModel

DRAWS = 160  # in each genre, of five cases each
LENGTHS = 50, 100, 250, 500, 1000, 2000


def quietly(*_):
    pass


class Corpora:
    """The genres, the authors to report on, and the backgrounds that have not met them."""

    def __init__(self, folder, cache_folder):
        self.folder, self._cache = folder, cache_folder / shipped("english").fingerprint
        self._cache.mkdir(parents=True, exist_ok=True)

    def genre(self, genre):
        """Its authors, and its folds of authors to report on."""

        def make():
            authors = protocol.read(self.folder, genre)
            folds = 1 if len(authors) >= protocol.MANY_AUTHORS else protocol.FOLDS
            return pickle.dumps((authors, [protocol.reported(authors, at) for at in range(folds)]))

        return pickle.loads(self._kept(f"../{genre}.pickle", make).read_bytes())

    def background(self, genre, fold, unlearnt=False):
        """The file of a background that has not met this fold's authors, or this genre at all."""
        if genre not in protocol.ENGLISH:
            return "none"
        if unlearnt:
            return self._kept(f"without-{genre}.npz", lambda: self._train(without=genre))
        if len(self.genre(genre)[1]) == 1:
            return SHIPPED["english"]
        return self._kept(f"fold-{fold}.npz", lambda: self._train(fold=fold))

    @cache  # noqa: B019
    def works(self):
        """By English genre, the authors that the shipped background was made from."""
        return pickle.loads(self._kept("../works.pickle", self._pickled_works).read_bytes())

    def _pickled_works(self):
        documents = {}
        for genre in protocol.ENGLISH:
            folds, table = self.genre(genre)[1], self.folder / "authors" / f"{genre}.jsonl.xz"
            apart = set(folds[0] if len(folds) == 1 else ())
            documents[genre] = [each for each in read_texts([table]) if each.author not in apart]
        return pickle.dumps(authors_by_genre(documents, quietly)[1])

    def _train(self, without=None, fold=None):
        genres = {genre: own for genre, own in self.works().items() if genre != without}
        for genre, authors in genres.items() if fold is not None else ():
            if len(folds := self.genre(genre)[1]) > 1:
                genres[genre] = [works for works in authors if works[0].author not in folds[fold]]
        learning, calibrating = split(genres)
        # The small genres teach no features, so the shipped ones have not met them.
        relearn = without and len(self.genre(without)[1]) == 1
        space = learn_space(learning, quietly) if relearn else shipped("english").space
        return pack(calibrate("english", space, learning, calibrating, quietly))

    def _kept(self, name, make):
        if not (path := self._cache / name).exists():
            path.write_bytes(make())
        return path


def weigh(draws, file, language, reference=None):
    """For each kind of case, its evidence and weight. All share the fit to their reference."""
    background = None if file == "none" else unpack(file.read_bytes(), file.name)
    others = [("reference", name, text) for name, own in (reference or {}).items() for text in own]
    model, found = None, ([], [], [])
    for draw in draws:
        known, placed = [("known", "the candidate", text) for text in draw.known], {}
        for kind, texts in enumerate([draw.same, draw.random, draw.near]):
            for text in texts:
                sides = [("questioned", None, text), *known, *(() if model else others)]
                exhibits = [Exhibit(r, r, a, text_digest(t), "", language) for r, a, t in sides]
                by_digest = {text_digest(text): text for _, _, text in sides}
                (case,) = screen(exhibits, by_digest, True).comparisons
                model = model or RatioModel(background, case.reference)
                if (key := joined(case.known["the candidate"])) not in placed and not case.fault:
                    placed[key] = model.against(case.known)
                weights = [] if case.fault else placed[key].weigh(joined(case.questioned))
                found[kind].append((evidence_of("", *weights), *weights) if weights else None)
    return found


def ratios(found):
    """A missing ratio counts as 1, and one without a verdict as just short of it."""

    def ratio(evidence, _):
        limit = 0.999 if evidence.verdict == "inconclusive" else np.inf
        return np.clip(evidence.log10_lr or 0, -limit, limit)

    return [[ratio(*case) if case else 0.0 for case in kind] for kind in found]


def check_against_verify(draw, file, language, reference, ratio):
    """The short cut above must give what users get."""

    def documents(texts, author=None):
        return [Document(text, author=author, metadata={"language": language}) for text in texts]

    others = [each for name, own in (reference or {}).items() for each in documents(own, name)]
    with whosehand.open(":memory:") as workspace:
        sides = documents(draw.same[:1]), documents(draw.known)
        case = workspace.verify(*sides, reference=others or None, background=file)
    if abs((case.evidence.log10_lr or 0) - ratio) > 0.25:
        print(f"verify gives {case.evidence.log10_lr}, and this benchmark {ratio}.")


def measure(corpora, genre, *, size=0, unlearnt=False, words=250, number=DRAWS):
    """The log10 ratios of true authors, random strangers and near strangers."""
    (authors, folds), language, found = corpora.genre(genre), genre.split("-")[0], ([], [], [])
    for fold, names in enumerate(folds):
        file, each = corpora.background(genre, fold, unlearnt), number // len(folds)
        groups = (
            protocol.with_references(authors, names, each, size)
            if size
            else [(None, protocol.draws(authors, names, each, words))]
        )
        for reference, draws in groups:
            for kind, own in zip(
                found, ratios(weigh(draws, file, language, reference)), strict=True
            ):
                kind += own
        if not fold and draws and words == 250:
            check_against_verify(draws[0], file, language, reference, found[0][-2 * len(draws)])
    return found


def by_genre(corpora, genres, **options):
    rows = [
        {"genre": each, **protocol.figures(*measure(corpora, each, **options))} for each in genres
    ]
    mean = {key: np.mean([row[key] for row in rows]).item() for key in list(rows[0])[1:]}
    return [*rows, {"genre": "mean", **mean}]


def by_length(corpora):
    """Genres weigh alike. At the greater lengths, only some have enough text."""
    rows = []
    for words in LENGTHS:
        every = [measure(corpora, genre, words=words, number=60) for genre in protocol.ENGLISH]
        every = [found for found in every if len(found[0]) >= 20]
        figures = [protocol.figures(*found) for found in every]
        strangers = [np.concatenate(found[1:]) for found in every]
        row = {"words": words, "genres": len(every), "strangers": sum(map(len, strangers))}
        row |= {key: np.mean([each[key] for each in figures]).item() for key in figures[0]}
        for power in (1, 2, 3):
            row[f"reach {10**power}"] = np.mean(
                [(each >= power).mean() for each in strangers]
            ).item()
        rows.append(row)
    return rows


PARTS = {
    "alone": lambda corpora: by_genre(corpora, protocol.ENGLISH),
    "unlearnt": lambda corpora: by_genre(corpora, protocol.ENGLISH, unlearnt=True),
    "lengths": by_length,
    "reference": lambda corpora: by_genre(corpora, protocol.ENGLISH, size=12),
    "two": lambda corpora: by_genre(corpora, protocol.ENGLISH, size=2),
    "languages": lambda corpora: by_genre(corpora, protocol.OTHERS, size=12),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    found_in = Corpora(arguments.corpora, arguments.cache)
    for part in arguments.only:
        print(f"\n{part}\n")
        show(PARTS[part](found_in), "markdown")
        print(flush=True)
