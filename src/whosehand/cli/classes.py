"""whosehand class, whosehand show class"""

from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option, Typer

from whosehand.cli.cases import Db, Report, write_files
from whosehand.cli.options import Format
from whosehand.cli.session import opened
from whosehand.reports.tables import show_one, tell

app = Typer()
keeping = Typer(no_args_is_help=True, help="Look after a class that 'screen --class' keeps.")
app.add_typer(keeping, name="class")

ClassName = Annotated[str, Argument(metavar="CLASS", help="See 'whosehand list classes'.")]
Student = Annotated[str, Argument(metavar="STUDENT")]
Assignment = Annotated[
    str | None, Option(metavar="NAME", help="The assignment, as 'show class' names it.")
]
Text = Annotated[
    str | None, Option(metavar="FILE", help="Which text, if the student handed in several.")
]

_AGAIN = "Ratios that were found before stay, until 'whosehand class weigh' finds them again."


def show_class(
    name: ClassName, report: Report = None, db: Db = None, format: Format = "table"
) -> None:
    """Show each student's ratios over the term, and the texts that are held back."""
    from whosehand.reports.case.summary import print_term

    with opened(db) as workspace:
        term = workspace.term(name)
    print_term(term, format)
    write_files(term, report)


@keeping.command()
def accept(
    name: ClassName,
    student: Student,
    assignment: Assignment = None,
    text: Text = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Say that a flagged or copied text is the student's own, and may serve as earlier work."""
    with opened(db) as workspace:
        term = workspace.accept(name, student, assignment=assignment, text=text)
    show_one(term.summary, format)


@keeping.command()
def hold(
    name: ClassName,
    student: Student,
    assignment: Assignment = None,
    text: Text = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Keep a text from serving as the student's earlier work."""
    with opened(db) as workspace:
        term = workspace.hold_back(name, student, assignment=assignment, text=text)
    show_one(term.summary, format)


@keeping.command()
def merge(
    name: ClassName,
    students: Annotated[list[str], Argument(metavar="STUDENT OTHER_NAME...")],
    db: Db = None,
    format: Format = "table",
) -> None:
    """Say that several names are one student, who goes by the first from now on."""
    with opened(db) as workspace:
        term = workspace.merge_students(name, *students)
    show_one(term.summary, format, notes=[_AGAIN])


@keeping.command()
def separate(
    name: ClassName,
    other: Annotated[str, Argument(metavar="OTHER_NAME")],
    db: Db = None,
    format: Format = "table",
) -> None:
    """Take back that a name is another student's."""
    with opened(db) as workspace:
        term = workspace.separate_student(name, other)
    show_one(term.summary, format, notes=[_AGAIN])


@keeping.command("take-out")
def take_out(
    name: ClassName,
    student: Annotated[str | None, Argument(metavar="[STUDENT]")] = None,
    assignment: Assignment = None,
    text: Text = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Take a student's text out of the class, or a whole assignment with its screens."""
    with opened(db) as workspace:
        removal = workspace.take_out(name, student, assignment=assignment, text=text)
    show_one(asdict(removal), format)
    tell(["What 'used_by' names keeps its copy, until that is removed too."] * bool(removal.kept))


@keeping.command()
def weigh(
    name: ClassName,
    assignment: Assignment = None,
    report: Report = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Weigh an assignment again, by default the latest, as the class stands now."""
    from whosehand.reports.case.summary import print_case

    with opened(db) as workspace:
        screen = workspace.weigh_again(name, assignment, explain=bool(report))
    print_case(screen, format)
    write_files(screen, report)
