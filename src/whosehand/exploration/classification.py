"""How well a labelled corpus's authors can be told apart, each work left out in turn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from whosehand.casework.classifier import Classifier, HeldOut
from whosehand.casework.rank_records import AuthorResult, Classification, ClassifiedWork
from whosehand.casework.samples import WorkPassages, testable
from whosehand.casework.scale import rise_of
from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work
from whosehand.errors import WhosehandError, first_few
from whosehand.features.arrays import Floats, Integers
from whosehand.progress import Progress
from whosehand.tabular import Table

_PASSAGE_WORDS = 2000
_PASSAGES_A_WORK = 5
_BATCH = 500


def classify(
    known: Mapping[str, Sequence[Work]], warnings: Sequence[str], progress: Progress
) -> Classification:
    names = list(known)
    untested = sorted(name for name in names if len(known[name]) < 2)
    if len(names) - len(untested) < 2:
        raise WhosehandError(
            "Leaving a work out needs at least two authors with two works each, and this corpus "
            f"has {len(names) - len(untested)}. Add works, or keep each in a file of its own."
        )
    progress("Learning what separates the authors", 0, None)
    classifier = Classifier.of(known)
    tested = np.flatnonzero(testable(classifier.authors) >= 0)
    works = [
        _classified(classifier.works[at], classifier.authors[at], scores, names)
        for at, scores in zip(tested.tolist(), _held_out(classifier, tested, progress), strict=True)
    ]
    works.sort(key=lambda work: (work.author, work.work))
    confusion = {name: Counter[str]() for name in sorted({*names} - {*untested})}
    for work in works:
        confusion[work.author][work.predicted] += 1
    given = Counter(work.predicted for work in works)
    authors = [
        _result(name, row[name], row.total(), given[name]) for name, row in confusion.items()
    ]
    if untested:
        lone = f"With a single work, these are rivals but are not tested: {first_few(untested)}."
        warnings = [*warnings, lone]
    return Classification(
        sum(author.right for author in authors) / len(works),
        fmean(author.f1 for author in authors),
        max(author.works for author in authors) / len(works),
        Table(authors),
        Table(works),
        {name: dict(sorted(row.items())) for name, row in confusion.items()},
        untested,
        warnings,
    )


def _held_out(classifier: Classifier, tested: Integers, progress: Progress) -> Floats:
    """Tested works by candidates: the mean score of passages from all over the work."""
    scores, shares = [], []
    for start in range(0, len(tested), _BATCH):
        progress("Leaving each work out", start, len(tested))
        batch = tested[start : start + _BATCH]
        cut = [
            passages(classifier.works[at].text, _PASSAGE_WORDS, _PASSAGES_A_WORK) for at in batch
        ]
        sources = np.repeat(batch, [len(each) for each in cut])
        trials = classifier.trials(WorkPassages([text for each in cut for text in each], sources))
        scores += [trials.scores[sources == at].mean(axis=0) for at in batch]
        shares += [trials.shares[sources == at][0] for at in batch]
    whole = HeldOut(np.array(scores), np.array(shares), classifier.authors[tested], tested)
    return whole.scores + rise_of(whole) * whole.shares


def _classified(work: Work, author: int, scores: Floats, names: Sequence[str]) -> ClassifiedWork:
    order = np.argsort(-scores, kind="stable").tolist()
    lead = round(float(scores[order[0]] - scores[order[1]]), 4)
    place = order.index(author) + 1
    return ClassifiedWork(work.name, names[author], work.words, names[order[0]], place, lead)


def _result(author: str, right: int, works: int, given: int) -> AuthorResult:
    precision = right / given if given else None
    return AuthorResult(author, works, right, precision, right / works, 2 * right / (works + given))
