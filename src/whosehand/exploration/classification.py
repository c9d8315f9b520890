"""How well a labelled corpus's authors can be told apart, each work left out in turn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from whosehand.casework.ranking import HeldOut
from whosehand.corpus.cuts import passages
from whosehand.corpus.passages import Work
from whosehand.errors import WhosehandError, first_few
from whosehand.exploration.records import AuthorResult, Classification, ClassifiedWork
from whosehand.features.arrays import Floats, Integers
from whosehand.features.sharing import dealt
from whosehand.features.tables import blocks
from whosehand.progress import Progress
from whosehand.style.collection import Regression
from whosehand.style.counting import count
from whosehand.style.model import mixed
from whosehand.style.pieces import PieceKernel
from whosehand.style.population import common_words
from whosehand.tabular import Table

_MOST_AUTHORS = 1000
# A large corpus gets longer pieces, and then a sample of them. Many works get more pieces.
_PIECE_WORDS = 200, 1000
_PIECES = 1000, 2000
_PASSAGE_WORDS = 2000
_PASSAGES_A_WORK = 5
_BATCH = 100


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
    if len(names) > _MOST_AUTHORS:
        raise WhosehandError(
            f"There are {len(names):,} authors, and at most {_MOST_AUTHORS:,} can be set "
            "against each other. Give fewer."
        )
    progress("Learning what separates the authors", 0, None)
    every = [work for own in known.values() for work in own]
    writers = np.repeat(np.arange(len(known)), [len(own) for own in known.values()])
    tested = np.flatnonzero(np.bincount(writers)[writers] > 1)
    held_out = _held_out(every, writers, tested, progress)
    scores = held_out.evened(held_out.scores, held_out.shares)
    works = [
        _classified(every[at], writers[at], own, names)
        for at, own in zip(tested.tolist(), scores, strict=True)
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


def _held_out(
    works: Sequence[Work], writers: Integers, tested: Integers, progress: Progress
) -> HeldOut:
    """For each tested work, the mean score of passages from all over it. No new fit is needed."""
    pieces, work_of = _pieces(works, writers)
    names = np.eye(writers.max() + 1)[writers[work_of]]
    kept = common_words(
        [[p for p, is_own in zip(pieces, own, strict=True) if is_own] for own in names.T]
    )
    tables = [count(pieces[run.start : run.stop], kept) for run in blocks(pieces)]
    model = PieceKernel(tables, np.unique_inverse(work_of)[1], names.shape[1], kept)
    regression, among = (
        Regression(model.kernel, names),
        dict(zip(pieces, model.cosines, strict=True)),
    )
    scores = []
    for start in range(0, len(tested), _BATCH):
        progress("Leaving each work out", start, len(tested))
        batch = tested[start : start + _BATCH]
        cut = [passages(works[at].text, _PASSAGE_WORDS, _PASSAGES_A_WORK) for at in batch]
        texts, sources = [text for own in cut for text in own], np.repeat(batch, [*map(len, cut)])
        new, cosines = [text for text in texts if text not in among], dict(among)
        for run in blocks(new) if new else ():  # a short work is both a piece and a passage
            own = new[run.start : run.stop]
            cosines |= zip(own, mixed(model.place(count(own, kept)), model.placed), strict=True)
        found = regression.held_out(np.array([cosines[text] for text in texts]), sources, work_of)
        scores += [found[sources == at].mean(axis=0) for at in batch]
    # A work that is left out takes its pieces from its author's share.
    left = np.tile(names.sum(axis=0), (len(tested), 1))
    left[np.arange(len(tested)), writers[tested]] -= np.bincount(work_of, None, len(works))[tested]
    return HeldOut(np.array(scores), left / left.sum(axis=1, keepdims=True), writers[tested])


def _pieces(works: Sequence[Work], writers: Integers) -> tuple[list[str], Integers]:
    """With each one's work. Writers share the pieces alike, and so do their works."""
    most = int(np.clip(len(works), *_PIECES))
    size = int(np.clip(sum(work.words for work in works) / most, *_PIECE_WORDS))
    offered = np.array([max(round(work.words / size), 1) for work in works])
    taken = np.zeros_like(offered)
    for writer, share in enumerate(dealt(np.bincount(writers, offered).astype(int), most)):
        taken[writers == writer] = dealt(offered[writers == writer], share)
    cut = [passages(work.text, size, n) for work, n in zip(works, taken.tolist(), strict=True) if n]
    return [text for own in cut for text in own], np.repeat(np.arange(len(works)), taken)


def _classified(work: Work, author: int, scores: Floats, names: Sequence[str]) -> ClassifiedWork:
    order = np.argsort(-scores, kind="stable").tolist()
    lead = round(float(scores[order[0]] - scores[order[1]]), 4)
    place = order.index(author) + 1
    return ClassifiedWork(work.name, names[author], work.words, names[order[0]], place, lead)


def _result(author: str, right: int, works: int, given: int) -> AuthorResult:
    precision = right / given if given else None
    return AuthorResult(author, works, right, precision, right / works, 2 * right / (works + given))
