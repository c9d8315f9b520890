"""The sections of a class's report over the term."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from whosehand.casework.classes import Assignment, ClassText, Term
from whosehand.reports.case import crowds, terms, wording
from whosehand.reports.case.content import (
    Block,
    Break,
    Column,
    Heading,
    Paragraph,
    Row,
    Span,
    Table,
    Text,
    joined,
    own,
    section,
)
from whosehand.reports.case.figures import counted

_ACROSS = 5  # assignments in one table
_ASSIGNMENTS = (
    Column("Assignment", "path", 3),
    *(Column(name, "figure") for name in ("Texts", "Weighed", "Flagged", "Copied")),
    Column("Screen", "path", 2),
)
_HELD_BACK = tuple(Column(name, "path") for name in ("Student", "Assignment", "Text", "Why"))


def overview(term: Term) -> Iterator[Block]:
    """A browser has the rest with its buttons."""
    held_back = term.held_back
    waiting = f"{counted(len(held_back), 'text')} {'are' if held_back[1:] else 'is'} held back."
    yield section(
        "answer",
        Heading(terms.headline(term), 1),
        Paragraph(waiting if held_back else "No text is held back.", "lead"),
        Paragraph(crowds.NO_PROOF, "reason"),
    )
    yield section("", Heading("Each student's ratios"), *_ratios(term))


def sections(term: Term) -> Iterator[Block]:
    yield from overview(term)
    if held_back := term.held_back:
        rows = [
            Row([own(t.author), own(t.assignment), PurePath(t.text).name, terms.why_held(t)])
            for t in held_back
        ]
        table = Table(_HELD_BACK, rows, "crowd")
        yield section("held-back", Heading("Held back"), Paragraph(terms.HELD_BACK), table)
    rows = [Row([*map(str, row.values())]) for row in terms.assignment_rows(term)]
    names = [Paragraph(each, "quiet") for each in terms.merged(term)]
    yield section("assignments", Heading("The assignments"), Table(_ASSIGNMENTS, rows), *names)


def _ratios(term: Term) -> Iterator[Block]:
    weighed, students = terms.weighed(term), terms.in_order(term)
    for start in range(0, max(len(weighed), 1), _ACROSS):
        some = weighed[start : start + _ACROSS]
        columns = [Column("Student", "path", 1.4), *(Column(own(each.name)) for each in some)]
        rows = [_row(name, texts, some) for name, texts in students.items()]
        yield Table(columns, rows, "crowd term")
    first = "Nothing has been weighed yet: the next assignment will be set against these texts."
    said = f"{terms.KEY} {wording.NOT_A_PROBABILITY}" if weighed else first
    yield Paragraph(said, "quiet")


def _row(student: str, texts: Sequence[ClassText], assignments: Sequence[Assignment]) -> Row:
    pattern = terms.PATTERNS[texts[0].pattern]
    cells = [
        joined([_ratio(each) for each in texts if each.assignment == assignment.name], Break())
        or Span("quiet", "no text")
        for assignment in assignments
    ]
    return Row([joined([own(student), pattern and Span("strong", pattern)], Break()), *cells])


def _ratio(text: ClassText) -> Text:
    said = terms.ratio(text)
    if text.flagged or text.copied:
        return Span("against", Span("strong", said))
    return Span("quiet", said) if text.log10_lr is None else said
