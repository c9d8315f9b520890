"""A case from its texts to its findings: screen them, weigh them, and judge the ratios."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import inf
from typing import NamedTuple

from whosehand.calibration import crowds
from whosehand.calibration.pooling import A_CROWD
from whosehand.calibration.verdicts import Reason
from whosehand.casework.cautions import cautions, misfits
from whosehand.casework.cleaning.questions import Question
from whosehand.casework.cleaning.questions import dispute_of as screen
from whosehand.casework.contest import Contest, ContestResult
from whosehand.casework.description import describe
from whosehand.casework.evidence import evidence_of, unweighed, validation_of
from whosehand.casework.findings import Evidence, Finding, FirstPass, Outcome
from whosehand.casework.naming import attributed
from whosehand.casework.request import Exhibit, Request
from whosehand.casework.rolling import Windows, rolled
from whosehand.casework.runoff import Runoff
from whosehand.corpus.copies import variety
from whosehand.corpus.passages import Work, joined
from whosehand.features.words import count_words
from whosehand.progress import Progress
from whosehand.style.background import Background
from whosehand.style.populations import FEWEST_ALONE, Populations
from whosehand.style.sides import Side
from whosehand.style.word_lists import word_list
from whosehand.style.writers import Authors

Backgrounds = Callable[[str], Background | None]  # by language
_Works = tuple[Work, ...]

FEWEST_WORDS = 30  # on either side

_SAMPLE = 20_000  # characters


class Weighed(NamedTuple):
    """A finding, and what it was worked out from."""

    finding: Finding
    question: Question
    contest: Contest | None = None
    result: ContestResult | None = None


def examine(
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    backgrounds: Backgrounds,
    progress: Progress,
) -> tuple[Outcome, list[Weighed]]:
    screened = screen(exhibits, texts, request.together or request.kind == "verify", progress)
    examiner, questions = Examiner(request, texts, backgrounds), screened.questions
    if request.shortlists:
        questions = list(map(Question.shortlisted, questions, request.shortlists))
    by_place: dict[int, Weighed] = {}
    progress("Weighing the texts", 0, len(questions))
    for place, each in examiner.weighed(questions):
        listed = each.finding.candidates[: request.top]
        by_place[place] = each._replace(finding=replace(each.finding, candidates=listed))
        progress("Weighing the texts", len(by_place), len(questions))
    weighed = [by_place[place] for place in range(len(questions))]
    findings = [each.finding for each in weighed]
    outcome = Outcome(
        screened.language,
        findings,
        list(dict.fromkeys(warning for each in findings for warning in each.warnings)),
        [place for place, account in enumerate(screened.accounts) if account.used],
        screened.accounts,
        screened.absent,
    )
    return outcome, weighed


class Examiner:
    """Works that screening left unchanged are the same in all comparisons, and are read once."""

    def __init__(
        self, request: Request, texts: Mapping[str, str], backgrounds: Backgrounds
    ) -> None:
        self._request, self._texts, self._backgrounds = request, texts, backgrounds
        self._size = cache(lambda works: variety(joined(works)))
        self._repeats = cache(lambda works: is_repetitive(joined(works)))
        self._populations = cache(self._new_populations)

    def weighed(self, questions: Sequence[Question]) -> Iterator[tuple[int, Weighed]]:
        """Each with its place. Those that have the same candidates and reference go together."""
        alike, side = defaultdict(list), cache(self._new_side)
        for place, each in enumerate(questions):
            known = tuple((name, tuple(works)) for name, works in each.known.items())
            known = tuple(pair for pair in known if self._size(pair[1]) >= FEWEST_WORDS)
            if (fault := self._fault(each)) or not known:
                yield place, Weighed(self._unweighed(each, fault), each)
            else:
                alike[each.language, known, _reference(each), each.shortlist and place].append(
                    place
                )
        for (language, known, reference, _), places in alike.items():
            sides = {name: side(language, works, len(known) >= A_CROWD) for name, works in known}
            entered = self._populations(language, reference), dict(known), sides
            shortlist, is_class = questions[places[0]].shortlist, self._request.kind == "screen"
            contest = Runoff(*entered, shortlist) if shortlist else Contest(*entered, is_class)
            results = contest.results([questions[place].questioned for place in places])
            for place, result in zip(places, results, strict=True):
                finding = self._finding(questions[place], contest, result)
                yield place, Weighed(finding, questions[place], contest, result)
            for own in sides.values() if shortlist else ():
                own.forget()

    def _finding(self, question: Question, contest: Contest, result: ContestResult) -> Finding:
        request, blank = self._request, self._unweighed(question, None)
        rolling, warnings = None, list(question.warnings)
        if request.window is not None:
            windows = Windows(question, self._texts, request.window)
            rolling, more = rolled(windows, question.name, contest, result)
            warnings += more
        mixed, repeats = (
            bool(rolling and rolling.joints),
            self._repeats(tuple(question.questioned)),
        )
        candidates, ceiling = [], inf
        for name in result.order:
            doubts = [Reason.SEVERAL_HANDS] * mixed
            doubts += [Reason.REPETITIVE] * (repeats or self._repeats(contest.known[name]))
            candidates.append(each := evidence_of(name, result.entry(name).weight, doubts, ceiling))
            ceiling = ceiling if each.log10_lr is None else each.log10_lr
        candidates += [each for each in blank.candidates if each.author not in contest.known]
        finding = replace(blank, candidates=candidates, rolling=rolling, warnings=warnings)
        finding = attributed(finding, result, nameable=not mixed)
        first = finding.candidates[0].author
        warnings = [*finding.warnings, *cautions(question, contest, result, first)]
        if weight := result.entry(first).weight:
            warnings += misfits(question, contest) if request.kind == "verify" else ()
            validation = None if question.shortlist else validation_of(weight)
            return replace(finding, validation=validation, warnings=warnings)
        sides = joined(question.questioned), joined(contest.known[first])
        description = describe(*sides) if request.kind == "verify" else ()
        return replace(finding, warnings=warnings, description=description)

    def _unweighed(self, question: Question, fault: str | None) -> Finding:
        """With, for each candidate, the `fault` or else what their known texts would lack."""
        found = [
            unweighed(name, fault or _lacking(self._request, name, self._size(tuple(works))))
            for name, works in question.known.items()
        ]
        about = question.name, question.words, None
        finding = Finding(*about, found, warnings=question.warnings, closed=self._request.closed)
        if (shortlist := question.shortlist) is None:
            return finding
        codes = [Reason.NOT_SHORTLISTED.value]
        found += [Evidence(name, reason_codes=codes) for name in shortlist.others]
        first_pass = FirstPass(shortlist.candidates, len(question.known), crowds.shipped().errors)
        return replace(finding, candidates=found, first_pass=first_pass)

    def _fault(self, question: Question) -> str | None:
        if question.fault or (size := self._size(tuple(question.questioned))) >= FEWEST_WORDS:
            return question.fault
        return _too_little(question.name, size)

    def _new_side(self, language: str, works: _Works, in_crowd: bool) -> Side:
        listed = self._populations(language, ()).word_list
        return Side.known([work.text for work in works], listed, in_crowd)

    def _new_populations(self, language: str, reference: tuple[_Works, ...]) -> Populations:
        authors = [[work.text for work in works] for works in reference]
        return populations_of(language, self._backgrounds, authors)


def populations_of(language: str, backgrounds: Backgrounds, reference: Authors = ()) -> Populations:
    """A text that is too short to tell its language is taken to be in its background's."""
    background = backgrounds(language)
    language, writers = (
        (background.language, background.writers) if background else (language, None)
    )
    return Populations(language, word_list(language), writers, reference)


def _reference(question: Question) -> tuple[_Works, ...]:
    """Beside too few named authors, each text that has none counts as an author of its own."""
    named = tuple(map(tuple, question.reference.values()))
    return named + tuple((work,) for work in question.nameless if len(named) < FEWEST_ALONE)


def is_repetitive(text: str) -> bool:
    return 2 * variety(text[:_SAMPLE]) < count_words(text[:_SAMPLE])


def _lacking(request: Request, author: str, words: int) -> str:
    if not words:
        return f"No known text by {author} is left once copies and other languages are dropped."
    return _too_little("The known texts" + f" by {author}" * (request.kind == "attribute"), words)


def _too_little(what: str, size: int) -> str:
    return f"{what}: too little text. It comes to {size} words, and a ratio needs {FEWEST_WORDS}."
