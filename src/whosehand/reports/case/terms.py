"""A class over its term in plain words, the same on the terminal and in the report."""

from collections.abc import Iterator, Sequence

from whosehand.casework.classes import EARLIER_WORK, Assignment, ClassText, Pattern, Term
from whosehand.reports.case.figures import counted, odds

PATTERNS: dict[Pattern, str] = {
    "changed": "the latest texts all fit badly",
    "mixed": "several odd texts",
    "latest-odd": "the latest text is odd",
    "one-odd-text": "one odd text",
    "fits": "",
    "unweighed": "",
}
KEY = (
    "Each ratio is for the student against another writer, given the work that came before. One "
    "odd text may come of a new kind of task, or of chance. A run of texts that fit badly may be a "
    "changed hand. A text that is not flagged counts as the student's from then on, so a hand "
    "that once passes will fit better afterwards."
)
HELD_BACK = (
    "A text that is held back does not serve as its student's earlier work until you accept it as "
    "their own."
)


def headline(term: Term) -> str:
    about = term.summary
    return f"{counted(about.students, 'student')} over {counted(about.assignments, 'assignment')}"


def in_order(term: Term) -> dict[str, list[ClassText]]:
    """The students who need a look come first."""

    def concern(texts: Sequence[ClassText]) -> tuple[int, bool]:
        place = list(PATTERNS).index(texts[0].pattern) if PATTERNS[texts[0].pattern] else 9
        return place, not any(each.held_back or each.copied for each in texts)

    return dict(sorted(term.students.items(), key=lambda each: concern(each[1])))


def weighed(term: Term) -> list[Assignment]:
    """The assignments in which anything was found. The first one often has nothing before it."""
    return [
        own
        for own in term.assignments
        if any(each.log10_lr is not None or each.copied for each in own.submissions)
    ]


def ratio(text: ClassText) -> str:
    if text.log10_lr is None:
        return "copied" if text.copied else "not weighed"
    marks = ["flagged"] * text.flagged + ["copied"] * text.copied
    return ", ".join([odds(text.log10_lr, text.bounded), *marks])


def why_held(text: ClassText) -> str:
    marks = ["flagged"] * text.flagged + ["copied"] * text.copied
    return " and ".join(marks) or "in doubt"


def assignment_rows(term: Term) -> Iterator[dict[str, object]]:
    for own in term.assignments:
        yield {
            "assignment": own.name,
            "texts": len(own.submissions),
            "weighed": sum(each.log10_lr is not None for each in own.submissions),
            "flagged": sum(each.flagged for each in own.submissions),
            "copied": sum(each.copied for each in own.submissions),
            "screen": own.case or "erased" * (own.name != EARLIER_WORK),
        }


def merged(term: Term) -> Iterator[str]:
    for name, student in term.register.merged.items():
        yield f"{name} is taken to be {student}."
