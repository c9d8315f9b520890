"""What can be wrong with some texts or problems. Each check yields the faults that it finds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from whosehand.metrics.bootstrap import Support
from whosehand.metrics.clusters import clusters
from whosehand.metrics.shortcuts import shortcut_auc
from whosehand.readers.languages import UNKNOWN
from whosehand.store.corpora import StoredText
from whosehand.store.problems import StoredProblem

# Both must hold, since a script without spaces has few "words" however long the text.
SHORT_WORDS, SHORT_CHARACTERS = 100, 600
SMALLEST_CLASS = 0.4

Copies = Mapping[str, Collection[str]]  # by wording, the wordings of its near copies


@dataclass(frozen=True)
class Contents:
    """All that a corpus holds. Problems come in the order of their names."""

    name: str
    texts: Sequence[StoredText]
    problems: Sequence[StoredProblem]

    @cached_property
    def path_of(self) -> dict[str, str]:
        return {text.wording: text.path for text in self.texts}


class Fault(NamedTuple):
    """`items` are the problems or files concerned."""

    check: str
    finding: str
    items: Sequence[str] = ()
    figure: float | None = None


def text_faults(
    texts: Sequence[StoredText],
    languages: Mapping[str, str],
    copies: Copies,
    path_of: Mapping[str, str],
) -> Iterator[Fault]:
    """`languages` (as detected) and `path_of` are by wording; `path_of` has the whole corpus."""
    distinct = list({text.wording: text for text in texts}.values())

    def of_texts(check: str, what: str, items: Sequence[str]) -> Iterator[Fault]:
        if items:
            yield Fault(check, f"{len(items)} of {len(distinct)} texts {what}.", sorted(items))

    near = [
        f"{text.path} ~ {min(others)}"
        for text in distinct
        if (others := [path_of[each] for each in copies.get(text.wording, ()) if each in path_of])
    ]
    yield from of_texts("near duplicates", "have a near copy or an excerpt in the corpus", near)
    foreign = [text for text in distinct if languages[text.wording] not in (text.language, UNKNOWN)]
    read_as = ", ".join(sorted({languages[text.wording] for text in foreign}))
    yield from of_texts("wrong language", f"read as {read_as}", [text.path for text in foreign])
    short = [t.path for t in distinct if t.words < SHORT_WORDS and t.characters < SHORT_CHARACTERS]
    yield from of_texts("short texts", f"have under {SHORT_WORDS} words", short)
    authors = defaultdict[str, set[str | None]](set)
    for text in texts:
        authors[text.wording] |= {text.author} - {None}
    disputed = [text.path for text in distinct if len(authors[text.wording]) > 1]
    yield from of_texts("two authors", "are labelled with more than one author", disputed)


def problem_faults(problems: Sequence[StoredProblem], copies: Copies) -> Iterator[Fault]:
    uses = Counter(text for problem in problems for text in set(problem.wordings))
    if sharing := [p.name for p in problems if any(uses[text] > 1 for text in p.wordings)]:
        support = Support.of(np.bincount(clusters([problem.wordings for problem in problems])))
        files = sum(len(problem.wordings) for problem in problems)
        finding = (
            f"{files} files hold {len(uses)} distinct texts, so the {len(problems)} problems are "
            f"not independent. Clusters: {support.clusters}, worth {support.effective_clusters:g} "
            f"of equal size{', too few for an interval' if support.too_few else ''}."
        )
        yield Fault("shared texts", finding, sharing, len(uses))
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
    unlabelled = [problem.name for problem in problems if problem.truth is None]
    yield from _of_problems("missing truth", "have no truth", unlabelled, problems)
    same, labelled = sum(p.truth is True for p in problems), len(problems) - len(unlabelled)
    if min(same, labelled - same) < SMALLEST_CLASS * labelled:
        finding = (
            f"{same} of {labelled} problems are same-author, so one fixed answer "
            f"has accuracy {max(same, labelled - same) / labelled:.2f}."
        )
        yield Fault("unbalanced truth", finding, figure=same / labelled)


def shortcuts(problems: Sequence[StoredProblem], groups: int) -> Iterator[Fault]:
    """`problems` come in the order of their names; `groups` is how many are tested in all."""
    labelled = [problem for problem in problems if problem.truth is not None]
    uses = Counter(text for problem in problems for text in set(problem.wordings))
    place = {problem.name: number for number, problem in enumerate(problems)}
    traits: dict[str, Callable[[StoredProblem], float]] = {
        "The length of the unknown text": lambda p: p.characters[0],
        "The total length of the known texts": lambda p: sum(p.characters[1:]),
        "The gap in length between unknown and known texts": _length_gap,
        "The number of known texts": lambda p: len(p.texts) - 1,
        "How often the unknown text recurs": lambda p: uses[p.wordings[0]],
        "How often the known texts recur": lambda p: max(uses[text] for text in p.wordings[1:]),
        "The problem's place in the order of names": lambda p: place[p.name],
    }
    truth = np.array([problem.truth for problem in labelled], bool)
    for name, trait in traits.items():
        values = np.array([trait(problem) for problem in labelled], float)
        if (area := shortcut_auc(truth, values, groups * len(traits))) is not None:
            figure, way = (area, "higher") if area > 0.5 else (1 - area, "lower")
            finding = f"{name} alone predicts the truth: AUC {figure:.2f}, {way} for same-author."
            yield Fault("shortcut", finding, figure=figure)


def overlap_faults(
    texts: Sequence[StoredText], problems: Sequence[StoredProblem], other: Contents, copies: Copies
) -> Iterator[Fault]:
    path_of = {text.wording: text.path for text in texts}
    copied = {text for text in path_of if other.path_of.keys() & copies.get(text, ())}
    shared = path_of.keys() & other.path_of.keys()
    for found, what in (shared, "are also"), (copied - shared, "have a near copy"):
        if found:
            finding = f"{len(found)} of {len(path_of)} texts {what} in '{other.name}'."
            yield Fault("overlap", finding, sorted(path_of[text] for text in found))
    theirs = set(map(_content, other.problems))
    again = [problem.name for problem in problems if _content(problem) in theirs]
    yield from _of_problems("overlap", f"are also in '{other.name}'", again, problems)
    authors = {text.author for text in texts if text.author}
    if both := authors & {text.author for text in other.texts}:
        finding = f"{len(both)} of {len(authors)} authors are also in '{other.name}'."
        yield Fault("overlap", finding, sorted(both))


def _content(problem: StoredProblem) -> tuple[str, frozenset[str]]:
    return problem.wordings[0], frozenset(problem.wordings[1:])


def _of_problems(
    check: str, what: str, names: Sequence[str], problems: Sequence[StoredProblem]
) -> Iterator[Fault]:
    if names:
        yield Fault(check, f"{len(names)} of {len(problems)} problems {what}.", names)


def _length_gap(problem: StoredProblem) -> float:
    questioned, *known = problem.characters
    return abs(log(questioned * len(known) / sum(known)))
