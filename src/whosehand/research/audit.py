"""What can be wrong with some texts or problems. Each check yields the faults that it finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whosehand.metrics.bootstrap import Support
from whosehand.metrics.clusters import Copies, clusters, ties
from whosehand.metrics.shortcuts import shortcut_auc
from whosehand.readers.languages import UNKNOWN
from whosehand.results import CorpusProblem, StoredText
from whosehand.tabular import Record

SHORT_WORDS = 100
SMALLEST_CLASS = 0.4
_LONGEST_MEAN_WORD = 10


@dataclass(frozen=True)
class Contents:
    """All that a corpus holds. Problems come in the order of their names."""

    name: str
    texts: Sequence[StoredText]
    problems: Sequence[CorpusProblem]

    @cached_property
    def path_of(self) -> dict[str, str]:
        return {text.wording: text.path for text in self.texts}


class Fault(Record):
    """`items` are the problems, files or authors concerned.

    `figure` is a shortcut's AUC, the same-author share, or the number of distinct texts.
    """

    corpus: str
    group: str
    check: str
    finding: str
    items: Sequence[str]  # type: ignore[assignment]
    figure: float | None


class _Found(NamedTuple):
    check: str
    finding: str
    items: Sequence[str] = ()
    figure: float | None = None


def faults(
    corpora: Sequence[Contents], languages: Mapping[str, str], copies: Copies
) -> Iterator[Fault]:
    """Group by group, with each corpus's overlap with the last. `languages` are by wording."""
    for corpus in corpora:
        groups = sorted({text.group for text in corpus.texts})
        # A copy in the other corpus ties nothing together in this one.
        within = {text: corpus.path_of.keys() & others for text, others in copies.items()}
        for group in groups:
            texts = [text for text in corpus.texts if text.group == group]
            problems = [problem for problem in corpus.problems if problem.group == group]
            found = [
                *_shared_texts(problems, within),
                *_problem_faults(problems, within),
                *_truth_faults(problems),
                *_shortcuts(texts, problems, len(groups)),
                *_text_faults(texts, languages, within, corpus.path_of),
            ]
            if corpus is not corpora[-1]:
                found += _overlap_faults(texts, problems, corpora[-1], copies)
            yield from (Fault(corpus.name, group, *each) for each in found)


def _text_faults(
    texts: Sequence[StoredText],
    languages: Mapping[str, str],
    copies: Copies,
    path_of: Mapping[str, str],
) -> Iterator[_Found]:
    """`languages` (as detected) and `path_of` are by wording; `path_of` has the whole corpus."""
    distinct = list({text.wording: text for text in texts}.values())

    def of_texts(check: str, what: str, items: Sequence[str]) -> Iterator[_Found]:
        if items:
            yield _Found(check, f"{len(items)} of {len(distinct)} texts {what}.", sorted(items))

    near = [
        f"{text.path} ~ {min(path_of[each] for each in others)}"
        for text in distinct
        if (others := copies.get(text.wording))
    ]
    yield from of_texts("near duplicates", "have a near copy or an excerpt in the corpus", near)
    foreign = [text for text in distinct if languages[text.wording] not in (text.language, UNKNOWN)]
    read_as = ", ".join(sorted({languages[text.wording] for text in foreign}))
    yield from of_texts("wrong language", f"read as {read_as}", [text.path for text in foreign])
    short = [t.path for t in distinct if _length(t) < SHORT_WORDS]
    yield from of_texts("short texts", f"have under {SHORT_WORDS} words", short)
    authors = defaultdict[str, set[str | None]](set)
    for text in texts:
        authors[text.wording] |= {text.author} - {None}
    disputed = [text.path for text in distinct if len(authors[text.wording]) > 1]
    yield from of_texts("two authors", "are labelled with more than one author", disputed)


def _shared_texts(problems: Sequence[CorpusProblem], copies: Copies) -> Iterator[_Found]:
    cluster = clusters(ties((problem.wordings for problem in problems), copies))
    sizes = np.bincount(cluster)
    if sharing := [p.name for p, at in zip(problems, cluster, strict=True) if sizes[at] > 1]:
        support, files = Support.of(sizes), [text for p in problems for text in p.wordings]
        finding = (
            f"{len(files)} files hold {len(set(files))} distinct texts, and {len(sharing)} of "
            f"{len(problems)} problems share a text or a near copy. Clusters: {support.clusters}, "
            f"worth {support.effective_clusters:g} of equal size"
            f"{', too few for an interval' if support.too_few else ''}."
        )
        yield _Found("shared texts", finding, sharing, len(set(files)))


def _problem_faults(problems: Sequence[CorpusProblem], copies: Copies) -> Iterator[_Found]:
    given_away = [
        problem.name
        for problem in problems
        if {problem.wordings[0], *copies.get(problem.wordings[0], ())} & {*problem.wordings[1:]}
    ]
    what = "have the questioned text, or a near copy, among their known texts"
    yield from _of_problems("answer given away", what, given_away, problems)
    twins = defaultdict(list)
    for problem in problems:
        twins[_content(problem)].append(problem)
    repeated = [p.name for same in twins.values() for p in same[1:]]
    yield from _of_problems("repeated problems", "repeat another's texts", repeated, problems)
    torn = [
        p.name for same in twins.values() if {p.truth for p in same} >= {True, False} for p in same
    ]
    what = "have the same texts as one with the opposite truth"
    yield from _of_problems("contradictory truth", what, torn, problems)


def _truth_faults(problems: Sequence[CorpusProblem]) -> Iterator[_Found]:
    unlabelled = [problem.name for problem in problems if problem.truth is None]
    yield from _of_problems("missing truth", "have no truth", unlabelled, problems)
    same, labelled = sum(p.truth is True for p in problems), len(problems) - len(unlabelled)
    if min(same, labelled - same) < SMALLEST_CLASS * labelled:
        finding = (
            f"{same} of {labelled} problems are same-author, so one fixed answer "
            f"has accuracy {max(same, labelled - same) / labelled:.2f}."
        )
        yield _Found("unbalanced truth", finding, figure=same / labelled)


def _shortcuts(
    texts: Sequence[StoredText], problems: Sequence[CorpusProblem], groups: int
) -> Iterator[_Found]:
    """`problems` come in the order of their names; `groups` is how many are tested in all."""
    length_of = {text.wording: _length(text) for text in texts}
    uses = Counter(text for problem in problems for text in set(problem.wordings))
    labelled = [problem for problem in problems if problem.truth is not None]
    truth = np.array([problem.truth for problem in labelled], bool)
    questioned = np.array([length_of[p.wordings[0]] for p in labelled])
    known = np.array([sum(length_of[text] for text in p.wordings[1:]) for p in labelled])
    number = np.array([len(p.wordings) - 1 for p in labelled])
    traits = {
        "The length of the unknown text": questioned,
        "The total length of the known texts": known,
        "The gap in length between unknown and known texts": abs(
            np.log(questioned * number / known)
        ),
        "The number of known texts": number,
        "How often the unknown text recurs": [uses[p.wordings[0]] for p in labelled],
        "How often the known texts recur": [max(uses[t] for t in p.wordings[1:]) for p in labelled],
        "The problem's place in the order of names": range(len(labelled)),
    }
    for name, values in traits.items():
        if (area := shortcut_auc(truth, np.array(values, float), groups * len(traits))) is not None:
            figure, way = (area, "higher") if area > 0.5 else (1 - area, "lower")
            finding = f"{name} alone predicts the truth: AUC {figure:.2f}, {way} for same-author."
            yield _Found("shortcut", finding, figure=figure)


def _overlap_faults(
    texts: Sequence[StoredText], problems: Sequence[CorpusProblem], other: Contents, copies: Copies
) -> Iterator[_Found]:
    path_of = {text.wording: text.path for text in texts}
    copied = {text for text in path_of if other.path_of.keys() & copies.get(text, ())}
    shared = path_of.keys() & other.path_of.keys()
    for found, what in (shared, "are also"), (copied - shared, "have a near copy"):
        if found:
            finding = f"{len(found)} of {len(path_of)} texts {what} in '{other.name}'."
            yield _Found("overlap", finding, sorted(path_of[text] for text in found))
    theirs = set(map(_content, other.problems))
    again = [problem.name for problem in problems if _content(problem) in theirs]
    yield from _of_problems("overlap", f"are also in '{other.name}'", again, problems)
    authors = {text.author for text in texts if text.author}
    if both := authors & {text.author for text in other.texts}:
        finding = f"{len(both)} of {len(authors)} authors are also in '{other.name}'."
        yield _Found("overlap", finding, sorted(both))


def _length(text: StoredText) -> float:
    """In words, since characters would bring in word length, which is style.

    A script without spaces has few "words" however long the text, so there characters decide.
    """
    return max(text.words, text.characters / _LONGEST_MEAN_WORD)


def _content(problem: CorpusProblem) -> tuple[str, frozenset[str]]:
    return problem.wordings[0], frozenset(problem.wordings[1:])


def _of_problems(
    check: str, what: str, names: Sequence[str], problems: Sequence[CorpusProblem]
) -> Iterator[_Found]:
    if names:
        yield _Found(check, f"{len(names)} of {len(problems)} problems {what}.", names)
