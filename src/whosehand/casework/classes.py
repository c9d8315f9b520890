"""A class over a term: what each student handed in, how it fitted, and what serves from now on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from whosehand.casework.findings import WEAK
from whosehand.casework.request import Exhibit
from whosehand.tabular import Record, Tabular

EARLIER_WORK = "earlier work"

Pattern = Literal["fits", "one-odd-text", "latest-odd", "changed", "mixed", "unweighed"]

_KNOWN_TEXTS, _KNOWN_WORDS = 4, 1000


@dataclass(frozen=True)
class Submission:
    """A text, with what its screen found. `is_own` is the teacher's decision, if there is one."""

    exhibit: Exhibit
    words: int
    log10_lr: float | None = None
    bounded: bool = False
    flagged: bool = False
    copied: bool = False
    in_doubt: bool = False
    """Whether it is flagged or copied, or has no ratio beside a text of its student's that is."""
    is_own: bool | None = None

    @property
    def held_back(self) -> bool:
        return self.in_doubt if self.is_own is None else not self.is_own


@dataclass(frozen=True)
class Assignment:
    """`case` names its latest screen, and `key` is a hash of all that went into that screen."""

    name: str
    submissions: Sequence[Submission]
    language: str = ""
    case: str | None = None
    key: str = ""


@dataclass(frozen=True)
class Register:
    """All that is kept of a class, but for its texts' words. Assignments are in order."""

    assignments: Sequence[Assignment] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By a name that texts were handed in under, all else that their files called that student."""
    merged: Mapping[str, str] = field(default_factory=dict)
    """By a name, the student whose other name the teacher says that it is."""
    screens: Sequence[tuple[str, str]] = ()
    """The assignment and the case of every screen, which are erased with the class."""

    def student(self, submission: Submission) -> str:
        name = str(submission.exhibit.author)
        return self.merged.get(name, name)

    @property
    def students(self) -> list[str]:
        names = {self.student(each) for own in self.assignments for each in own.submissions}
        return sorted(names, key=lambda name: (name.casefold(), name))

    @property
    def roll(self) -> dict[str, set[str]]:
        """By student, every name that they go by."""
        roll = {name: {name} for name in self.students}
        for name in {*self.aliases, *self.merged}:
            if (student := self.merged.get(name, name)) in roll:
                roll[student] |= {name, *self.aliases.get(name, ())}
        return roll

    def assignment(self, name: str) -> Assignment | None:
        return next((each for each in self.assignments if each.name == name), None)

    def with_assignment(self, new: Assignment) -> Self:
        """It replaces one of the same name. Else it comes last, or first if it is earlier work."""
        assignments = {each.name: each for each in self.assignments} | {new.name: new}
        kept = (each for each in assignments.values() if each.submissions)
        return replace(self, assignments=sorted(kept, key=lambda each: each.name != EARLIER_WORK))

    def with_one_student(self, name: str, others: Sequence[str]) -> Self:
        """The `others` are further names of the student, who goes by `name` from now on."""
        theirs = {self.merged.get(each, each) for each in (name, *others)} | {*others}
        merged = {one: name if whose in theirs else whose for one, whose in self.merged.items()}
        merged |= dict.fromkeys(sorted(theirs), name)
        return replace(self, merged={one: whose for one, whose in merged.items() if one != whose})

    def before(self, name: str) -> tuple[list[Exhibit], list[Exhibit]]:
        """The texts that came before an assignment: those to weigh it against, and the rest.

        A student's first text and their latest few serve, so that the work does not grow all term.
        """
        by_student = defaultdict[str, list[tuple[Exhibit, int]]](list)
        for assignment in self.assignments:
            if assignment.name == name:
                break
            for each in assignment.submissions:
                path, student = f"{each.exhibit.path} ({assignment.name})", self.student(each)
                about: dict[str, Any] = {"author": student, "held_back": each.held_back}
                exhibit = replace(each.exhibit, role="known", path=path, divisions=(), **about)
                by_student[student].append((exhibit, each.words))
        serving, rest = list[Exhibit](), list[Exhibit]()
        for _, own in sorted(by_student.items()):
            rest += [exhibit for exhibit, _ in own if exhibit.held_back]
            own, words, chosen = [each for each in own if not each[0].held_back], 0, set[int]()
            for at in [0, *range(len(own) - 1, 0, -1)][: len(own)]:
                if len(chosen) < _KNOWN_TEXTS or words < _KNOWN_WORDS:
                    chosen.add(at)
                    words += own[at][1]
            for at, (exhibit, _) in enumerate(own):
                (serving if at in chosen else rest).append(exhibit)
        return serving, rest


class ClassSummary(Record):
    name: str
    students: int
    assignments: int
    texts: int
    held_back: int


class ClassText(Record):
    """One student's text. `pattern` is how all that student's ratios run over the term."""

    author: str
    assignment: str
    text: str
    words: int
    log10_lr: float | None
    bounded: bool
    flagged: bool
    copied: bool
    held_back: bool
    pattern: Pattern
    case: str | None


@dataclass(frozen=True)
class Term(Tabular):
    """A class as it stands. It yields a row for each text, student by student."""

    name: str
    register: Register
    stored_in: str

    @property
    def assignments(self) -> Sequence[Assignment]:
        return self.register.assignments

    @property
    def students(self) -> dict[str, list[ClassText]]:
        """Each one's texts, in the order of the assignments."""
        found = {name: list[tuple[Assignment, Submission]]() for name in self.register.students}
        for assignment in self.assignments:
            for each in assignment.submissions:
                found[self.register.student(each)].append((assignment, each))
        return {name: list(_texts(name, own)) for name, own in found.items()}

    @property
    def held_back(self) -> list[ClassText]:
        return [text for own in self.students.values() for text in own if text.held_back]

    @property
    def summary(self) -> ClassSummary:
        texts = [each for own in self.assignments for each in own.submissions]
        screened = sum(each.name != EARLIER_WORK for each in self.assignments)
        held_back = sum(each.held_back for each in texts)
        return ClassSummary(self.name, len(self.register.students), screened, len(texts), held_back)

    def __iter__(self) -> Iterator[ClassText]:
        return (text for own in self.students.values() for text in own)


def pattern_of(submissions: Sequence[Submission]) -> Pattern:
    """A label that describes a student's ratios over the term. It adds no evidence to them."""
    if not (rated := [each for each in submissions if each.log10_lr is not None]):
        return "unweighed"
    flags = [each.flagged for each in rated]
    leaning = [(each.log10_lr or 0) <= -WEAK for each in rated]
    if rated[1:] and all(leaning[-2:]):
        run = leaning[::-1].index(False) if not all(leaning) else len(rated)
        if any(flags[-run:]):
            return "changed"
    if not any(flags):
        return "fits"
    if sum(flags) > 1:
        return "mixed"
    return "latest-odd" if flags[-1] else "one-odd-text"


def _texts(student: str, own: Sequence[tuple[Assignment, Submission]]) -> Iterator[ClassText]:
    pattern = pattern_of([each for _, each in own])
    for assignment, each in own:
        text = assignment.name, each.exhibit.path, each.words, each.log10_lr, each.bounded
        yield ClassText(
            student, *text, each.flagged, each.copied, each.held_back, pattern, assignment.case
        )
