"""Measures `verify` on corpora and authors that nothing was fitted on, by protocol.py's protocol.

    python benchmarks/casework.py CORPORA --cache FOLDER [--only PART...]

It needs the calibrations and backgrounds that calibration_refit.py leaves in the same cache.
"""

from functools import cache
from random import Random

import numpy as np
import protocol
from calibration_refit import fold_of, left_out, parsed
from calibration_trials import kin_of
from corpora import cleaned, language_of, screened

import whosehand
from whosehand import Document
from whosehand.calibration import model
from whosehand.casework.examination import FEWEST_WORDS
from whosehand.corpus.copies import variety
from whosehand.reports.tables import show
from whosehand.style.background import shipped
from whosehand.style.populations import Populations
from whosehand.style.sides import Side
from whosehand.style.weighing import Weigher, calibrated
from whosehand.style.word_lists import word_list

DRAWS, AT_OTHER_LENGTHS = 160, 16  # in each corpus, of five cases each
LENGTHS = 50, 100, 500, 1000, 2000


def compared(draws, language, populations):
    """By population and kind of case, the comparisons. One that cannot be made is None."""
    found, listed = {key: ([], [], []) for key in populations}, word_list(language)
    side = cache(lambda works: Side.known(works, listed))
    weighers = cache(lambda works, key: Weigher(populations[key], [side(works)]))
    for draw in draws:
        kinds = [kind for kind, texts in enumerate(draw[2:]) for _ in texts]
        cases = screened(draw.known, [text for texts in draw[2:] for text in texts], language)
        for kind, case in zip(kinds, cases, strict=True):
            fit = case and min(variety(case[0]), variety(" ".join(case[1]))) >= FEWEST_WORDS
            asked = fit and Side.questioned(case[0], listed)
            for key in populations:
                found[key][kind].append(
                    weighers(case[1], key).compare(asked, side(case[1])) if fit else None
                )
    return found


def backgrounds(corpora, name, fold):
    """The one that has learnt the genre but not these authors, and the one without the genre."""
    if name not in protocol.ENGLISH:
        return None, None
    few = len(corpora.authors(name)[1]) > 1
    return corpora.background(fold) if few else shipped("english").writers, corpora.background(
        without=name
    )


def comparisons(corpora, name):
    """For the cases of 250 words, by what each is weighed against."""
    (authors, folds), language, found = corpora.authors(name), language_of(name), {}

    def against(background, reference=None):
        works = list(filter(None, map(cleaned, (reference or {}).values())))
        return Populations(language, word_list(language), background, works)

    for fold, names in enumerate(folds):
        learnt, unlearnt = backgrounds(corpora, name, fold)
        populations = {"alone": against(learnt)} | (
            {"unlearnt": against(unlearnt)} if unlearnt else {}
        )
        groups = protocol.with_references(authors, names, DRAWS // len(folds))
        for number, (reference, draws) in enumerate(groups):
            populations["reference"] = against(learnt, reference)
            if kin_of(name) and number % 4 == 0:
                others = corpora.authors(Random(f"{name} {fold} {number}").choice(kin_of(name)))[0]
                populations["wrong"] = against(
                    learnt, protocol.reference(others, others, 12, number)
                )
            for key, kinds in compared(draws, language, populations).items():
                for every, own in zip(found.setdefault(key, ([], [], [])), kinds, strict=True):
                    every += own
    return found


def at_length(corpora, name, words):
    (authors, folds), language = corpora.authors(name), language_of(name)
    draws = protocol.draws(authors, folds[0], AT_OTHER_LENGTHS, words)
    populations = Populations(language, word_list(language), backgrounds(corpora, name, 0)[1])
    return compared(draws, language, {"": populations})[""]


class Measures:
    def __init__(self, corpora):
        self._corpora, self._left_out = corpora, left_out(corpora)

    def ratios(self, name, kinds, learnt=False):
        """A missing ratio counts as 1, and one without a verdict as just short of it.

        The shipped calibration has met all the authors of a small corpus, but not of a large one.
        """
        shipped_serves = (
            learnt and name in protocol.ENGLISH and not self._corpora.authors(name)[1][1:]
        )
        calibration = model.shipped() if shipped_serves else self._left_out[fold_of(name)]

        def ratio(comparison):
            decision = calibrated(comparison, language_of(name), calibration).decided()
            limit = 0.999 if decision.verdict == "inconclusive" else np.inf
            return np.clip(decision.log10_lr, -limit, limit)

        return [[ratio(each) if each else 0.0 for each in own] for own in kinds]

    @cache  # noqa: B019
    def cases(self, name):
        return self._corpora.kept(f"cases-{name}", lambda: comparisons(self._corpora, name))

    def by_corpus(self, names, key):
        rows = [
            {"corpus": name, **protocol.figures(*self.ratios(name, found, key != "unlearnt"))}
            for name in names
            if (found := self.cases(name).get(key))
        ]
        return [*rows, {"corpus": "mean", **mean_of(rows)}]

    def by_length(self):
        """Corpora weigh alike, each left out of all fitting. Only some have long texts."""
        rows = []
        for words in sorted([*LENGTHS, 250]):
            every = []
            for name in protocol.CORPORA:
                if words == 250:
                    found = self.cases(name)["unlearnt" if name in protocol.ENGLISH else "alone"]
                else:
                    found = self._corpora.kept(
                        f"length-{words}-{name}",
                        lambda n=name, w=words: at_length(self._corpora, n, w),
                    )
                every += [self.ratios(name, found)] * (len(found[0]) >= AT_OTHER_LENGTHS)
            strangers = [np.concatenate(found[1:]) for found in every]
            row = {"words": words, "corpora": len(every), "strangers": sum(map(len, strangers))}
            row |= mean_of([{"": "", **protocol.figures(*found)} for found in every])
            for power in (1, 2, 3):
                row[f"reach {10**power}"] = np.mean(
                    [(each >= power).mean() for each in strangers]
                ).item()
            rows.append(row)
        return rows

    def check_against_verify(self, name):
        """The short cut above must give what users get."""
        authors, folds = self._corpora.authors(name)
        (draw,), language = protocol.draws(authors, folds[0], 1), language_of(name)

        def documents(texts):
            return [Document(text, metadata={"language": language}) for text in texts]

        with whosehand.open(":memory:") as workspace:
            theirs = workspace.verify(documents(draw.same[:1]), documents(draw.known)).evidence
        ours = calibrated(self.cases(name)["alone"][0][0], language, model.shipped()).decided()
        assert abs(theirs.log10_lr - ours.log10_lr) < 0.01, (name, theirs, ours)


def mean_of(rows):
    return {key: np.mean([row[key] for row in rows]).item() for key in list(rows[0])[1:]}


PARTS = {
    "unlearnt": lambda measures: measures.by_corpus(protocol.ENGLISH, "unlearnt"),
    "learnt": lambda measures: measures.by_corpus(protocol.ENGLISH, "alone"),
    "reference": lambda measures: measures.by_corpus(protocol.ENGLISH, "reference"),
    "wrong": lambda measures: measures.by_corpus(protocol.ENGLISH, "wrong"),
    "languages": lambda measures: measures.by_corpus(protocol.OTHERS, "alone"),
    "languages-reference": lambda measures: measures.by_corpus(protocol.OTHERS, "reference"),
    "languages-wrong": lambda measures: measures.by_corpus(protocol.OTHERS, "wrong"),
    "lengths": Measures.by_length,
}

if __name__ == "__main__":
    corpora, parts = parsed(__doc__, PARTS)
    measures = Measures(corpora)
    for name in ("english-usenet", "german-speeches"):
        measures.check_against_verify(name)
    for part in parts:
        print(f"\n{part}\n")
        show(PARTS[part](measures), "markdown")
        print(flush=True)
