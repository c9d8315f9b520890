"""A case from its texts to its findings: clean them, weigh them, and judge the ratios."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, reduce
from itertools import islice
from math import ceil
from operator import or_

from whosehand.calibration.model import shipped
from whosehand.calibration.verdicts import Reason
from whosehand.casework.cautions import FEWEST_NAMED, cautions, misfits
from whosehand.casework.cleaning.parallels import one_source
from whosehand.casework.cleaning.questions import Question, dispute_of
from whosehand.casework.description import describe
from whosehand.casework.evidence import evidence_of, own_trials_of, unweighed, validation_of
from whosehand.casework.findings import Evidence, Finding, FirstPass, Outcome, Rolling
from whosehand.casework.naming import Naming, Order, named
from whosehand.casework.request import Exhibit, Request
from whosehand.casework.rolling import Windows
from whosehand.casework.writers import CaseWriters
from whosehand.corpus.copies import variety
from whosehand.corpus.passages import Work, joined
from whosehand.features.words import count_words
from whosehand.progress import Progress, unheard
from whosehand.style.background import Background
from whosehand.style.population import Population
from whosehand.style.sides import MOST_WORDS, Side
from whosehand.style.weighing import MOST_WRITERS, Ratio, Standing, Weigher

Backgrounds = Callable[[str], Background | None]  # by language
_Works = tuple[Work, ...]

FEWEST_WORDS = 30  # on either side

_SAMPLE = 20_000  # characters
_BATCH = 48  # texts that are compared at once, if together they are no longer than one side


def examine(
    request: Request,
    exhibits: Sequence[Exhibit],
    texts: Mapping[str, str],
    backgrounds: Backgrounds,
    progress: Progress,
) -> tuple[Outcome, list["Weighed"]]:
    cleaned = dispute_of(exhibits, texts, request.together or request.kind == "verify", progress)
    questions = cleaned.questions
    if request.shortlists:
        questions = list(map(Question.shortlisted, questions, request.shortlists))
    by_place: dict[int, tuple[Weighed, Finding]] = {}
    progress("Weighing the texts", 0, len(questions))
    for place, each in Examination(request, texts, backgrounds, progress).weighed(questions):
        by_place[place] = each, each.finding
        progress("Weighing the texts", len(by_place), len(questions))
    weighed, findings = zip(*(by_place[place] for place in range(len(questions))), strict=True)
    outcome = Outcome(
        cleaned.language,
        list(findings),
        list(dict.fromkeys(warning for each in findings for warning in each.warnings)),
        [place for place, account in enumerate(cleaned.accounts) if account.used],
        cleaned.accounts,
        cleaned.absent,
    )
    return outcome, list(weighed)


class Examination:
    """Works that cleaning left unchanged are the same in all comparisons, and are read once."""

    def __init__(
        self,
        request: Request,
        texts: Mapping[str, str],
        backgrounds: Backgrounds,
        progress: Progress = unheard,
    ) -> None:
        self.request, self.texts, self.progress = request, texts, progress
        self.size = cache(lambda works: variety(joined(works)))
        self.repeats = cache(lambda works: is_repetitive(joined(works)))
        self.population = population = cache(lambda tongue: population_of(tongue, backgrounds))
        self.side = cache(
            lambda language, works: Side([w.text for w in works], population(language).word_list)
        )

    def weighed(self, questions: Sequence[Question]) -> Iterator[tuple[int, "Weighed"]]:
        """Each question with its place. Questions that have the same writers share the work."""
        alike = defaultdict(list)
        for place, each in enumerate(questions):
            known = tuple((name, tuple(works)) for name, works in each.known.items())
            known = tuple(pair for pair in known if self.size(pair[1]) >= FEWEST_WORDS)
            if self.fault(each) or not known:
                yield place, Weighed(self, each, None)
            else:
                others = self._reference(each, MOST_WRITERS - len(known))
                alike[each.language, known, others, each.shortlist and place].append(place)
        earlier = set[Side]()
        for (language, known, reference, _), places in alike.items():
            sides = {name: self.side(language, works) for name, works in known}
            everyone, standing = (
                [*sides.values(), *(self.side(language, r) for r in reference)],
                None,
            )
            if shortlist := questions[places[0]].shortlist:
                standings = {side: shortlist.standings[name] for name, side in sides.items()}
                standing = Standing(standings, shortlist.candidates)
            for side in earlier.difference(everyone):
                side.forget()
            earlier = set(everyone)
            writers = CaseWriters(Weigher(self.population(language), everyone, standing), sides)
            yield from self._in_batches({place: questions[place] for place in places}, writers)
            if len(alike) > 1:
                writers.forget()

    def fault(self, question: Question) -> str | None:
        if question.fault or (size := self.size(tuple(question.questioned))) >= FEWEST_WORDS:
            return question.fault
        return _too_little(question.name, size)

    def _in_batches(
        self, questions: Mapping[int, Question], writers: CaseWriters
    ) -> Iterator[tuple[int, "Weighed"]]:
        longest, places = max(each.words for each in questions.values()), iter(questions)
        size = min(ceil(MOST_WORDS / max(longest, 1)), _BATCH)
        while batch := {at: Weighed(self, questions[at], writers) for at in islice(places, size)}:
            writers.expect([each.questioned for each in batch.values()])
            yield from batch.items()

    def _reference(self, question: Question, most: int) -> tuple[_Works, ...]:
        """Authors who can show how a hand varies between works come first."""
        authors = list(map(tuple, question.reference.values()))
        authors += [(work,) for work in question.nameless if len(question.reference) < FEWEST_NAMED]
        authors = [works for works in authors if self.size(works) >= FEWEST_WORDS]
        authors.sort(key=lambda works: (len(works) < 2, -self.size(works), works[0].wording))
        return tuple(authors[:most])


class Weighed:
    """One question beside its `writers`, who are None if it cannot be weighed at all."""

    def __init__(
        self, examination: Examination, question: Question, writers: CaseWriters | None
    ) -> None:
        self._examination, self.question, self.writers = examination, question, writers
        self._request, self._ratios = examination.request, dict[str, Ratio | None]()

    @cached_property
    def questioned(self) -> Side:
        listed = self._examination.population(self.question.language).word_list
        return Side([work.text for work in self.question.questioned], listed)

    def ratio(self, name: str) -> Ratio | None:
        if self.writers and name in self.writers.known and name not in self._ratios:
            self._ratios |= self.writers.weigh(self.questioned, [name])
        return self._ratios.get(name)

    def evidence(self, name: str) -> Evidence:
        """For one candidate against an outsider. Every command has its figure from here."""
        examination, works = self._examination, tuple(self.question.known[name])
        if not self.writers or name not in self.writers.known:
            return self._unweighed(name)
        repeats = examination.repeats(tuple(self.question.questioned)) or examination.repeats(works)
        doubts = [Reason.SEVERAL_HANDS] * self._is_mixed + [Reason.REPETITIVE] * repeats
        return evidence_of(name, self.ratio(name), doubts)

    def _unweighed(self, name: str) -> Evidence:
        examination, question = self._examination, self.question
        if fault := examination.fault(question):
            return unweighed(name, fault, question.code)
        if own := [p.other for p in question.parallels if p.other_author == name and not p.is_copy]:
            return unweighed(name, one_source(question.name, own), Reason.ONE_SOURCE)
        words = examination.size(tuple(question.known[name]))
        return unweighed(name, _lacking(self._request, name, words))

    @property
    def best(self) -> str | None:
        naming = self._naming[1]
        return naming.candidates[0].author if naming.candidates and not naming.obstacle else None

    @cached_property
    def finding(self) -> Finding:
        question, request, shortlist = self.question, self._request, self.question.shortlist
        order, naming = self._naming
        others = [self.evidence(name) for name in question.known if name not in order.behind]
        codes, first_pass = [Reason.NOT_SHORTLISTED.value], None
        if shortlist:
            others += [Evidence(name, reason_codes=codes) for name in shortlist.others]
            errors = shipped().searches.errors
            first_pass = FirstPass(shortlist.candidates, len(question.known), errors)
        candidates, (rolling, warnings) = [*naming.candidates, *others], self._rolled
        ratio, traits, own_trials = self.ratio(first := candidates[0].author), [], None
        warnings = [*question.warnings, *warnings, *naming.warnings]
        if self.writers:
            warnings += cautions(question, self.questioned, self.writers, first, ratio)
            if ratio and request.kind == "verify":
                warnings += misfits(question.known[first], self.writers.weigher.population)
            elif request.kind == "verify":
                traits = describe(joined(question.questioned), joined(question.known[first]))
            if ratio and not shortlist:
                own_trials = own_trials_of(self.writers, self.questioned, first, ratio)
            self.questioned.forget()
        return Finding(
            question.name,
            question.words,
            self.best,
            candidates[: request.top],
            validation_of(ratio) if ratio and not shortlist else None,
            rolling,
            warnings,
            traits,
            naming.candidates[1].log10_lr_behind if naming.candidates[1:] else None,
            request.closed,
            order.validation,
            first_pass,
            naming.obstacle,
            round(naming.needed, 4) or None,
            own_trials,
            question.parallels,
        )

    @cached_property
    def _naming(self) -> tuple[Order, Naming]:
        if not (writers := self.writers):
            return Order({}, None), Naming([], None, 0, [])
        order, shortlist = writers.order(self.questioned), self.question.shortlist
        self._ratios |= writers.weigh(self.questioned, list(order.behind))
        # If every rival writes in another genre, the first one's lead is no test of style.
        apart = [bool(r and Reason.OTHER_GENRE in r.doubts) for r in map(self.ratio, order.behind)]
        return order, named(
            self.question.name,
            list(map(self.evidence, order.behind)),
            order,
            closed=self._request.closed,
            crowd=shortlist.candidates if shortlist else None,
            is_tested=bool(order.validation and not shortlist and (apart[0] or not all(apart[1:]))),
            is_mixed=self._is_mixed,
        )

    @cached_property
    def _rolled(self) -> tuple[Rolling | None, list[str]]:
        if self._request.window is None or not self.writers:
            return None, []
        asides = (side.lacking for side in (self.questioned, *self.writers.known.values()))
        windows = Windows(self.question, self._examination.texts, self._request.window)
        return windows.followed(self.writers, reduce(or_, asides), self._examination.progress)

    @property
    def _is_mixed(self) -> bool:
        return bool(self._rolled[0] and self._rolled[0].joints)


def population_of(language: str, backgrounds: Backgrounds) -> Population:
    """A text that is too short to tell its language is taken to be in its background's."""
    if background := backgrounds(language):
        return Population(background.language, background.writers)
    return Population(language, None)


def is_repetitive(text: str) -> bool:
    return 2 * variety(text[:_SAMPLE]) < count_words(text[:_SAMPLE])


def _lacking(request: Request, author: str, words: int) -> str:
    if not words:
        return f"No known text by {author} is left once copies and other languages are dropped."
    return _too_little("The known texts" + f" by {author}" * (request.kind == "attribute"), words)


def _too_little(what: str, size: int) -> str:
    return f"{what}: too little text. It comes to {size} words, and a ratio needs {FEWEST_WORDS}."
