"""whosehand verify, whosehand attribute, whosehand screen, whosehand link, whosehand replay"""

from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

from whosehand.casework.case import Case
from whosehand.casework.classes import Term
from whosehand.cli.flags import flag_of
from whosehand.cli.options import Format
from whosehand.cli.session import opened
from whosehand.cli.shared import with_options
from whosehand.output import PLOT, REPORT
from whosehand.workspace.cases.declarations import DECLARATIONS, WORDING, Declaration, Input

app = Typer()


def _checked(report: Path | None) -> Path | None:
    """Before the work is done."""
    return report and REPORT.check(report)


Db = Annotated[
    str | None,
    Option(metavar="PATH_OR_URL", help="Where the case is kept. Only this can name a server."),
]
Examiner = Annotated[
    str | None, Option(metavar=WORDING["examiner"].metavar, help=WORDING["examiner"].help)
]
CaseName = Annotated[str, Argument(metavar="CASE", help="See 'whosehand list cases'.")]
Report = Annotated[
    Path | None,
    Option(metavar="FILE", callback=_checked, help="Write the full report, as .html or .docx."),
]
Plot = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        callback=lambda plot: plot and PLOT.check(plot),
        help="Draw the answer in a .svg, .png or .pdf file.",
    ),
]


def _add_command(question: Declaration) -> None:
    inputs = {each.name: _parameter(each) for each in (*question.texts, *question.options)}
    inputs["report"] = Report, None
    if "rolling" in inputs:
        inputs["plot"] = Plot, None

    @app.command(question.name, help=question.help)
    @with_options(inputs)
    def ask(db: Db = None, format: Format = "table", **given: Any) -> None:
        from whosehand.reports.case.summary import print_case

        report, plot = given.pop("report"), given.pop("plot", None)
        with opened(db) as workspace:
            case = getattr(workspace, question.name)(**given, explain=bool(report))
        print_case(case, format)
        write_files(case, report, plot)


def _parameter(declared: Input) -> tuple[object, object]:
    """Its type for Typer, and its default."""
    name, plain, default, (help, metavar, _) = declared
    several = plain is list
    kind: Any = list[str] if several else plain
    if default is Parameter.empty:
        return Annotated[kind, Argument(metavar=name.upper() + "..." * several, help=help)], default
    flag, help = flag_of(name), help + " Repeatable." * several
    return Annotated[kind | None, Option(flag, metavar=metavar, help=help)], default


for _question in DECLARATIONS:
    _add_command(_question)


@app.command()
def replay(
    case: CaseName,
    report: Report = None,
    examiner: Examiner = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Work a stored case out again. The exit status is 1 if its result has changed."""
    from whosehand.reports.case.summary import print_replay

    with opened(db) as workspace:
        replayed = workspace.replay(case, examiner=examiner, explain=bool(report))
    print_replay(replayed, format)
    write_files(replayed.case, report)
    if not replayed.same:
        raise Exit(1)


@app.command()
def edit(
    case: CaseName,
    title: Annotated[str | None, Option(metavar="T", help=WORDING["title"].help)] = None,
    examiner: Examiner = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Change a stored case's title, or its examiner and statement. Nothing is weighed again."""
    from whosehand.reports.tables import show_one

    with opened(db) as workspace:
        now = workspace.edit_case(case, title=title, examiner=examiner)
    shown = {"title": now.title, "examiner": now.examiner, "statement": bool(now.statement)}
    show_one({"case": case, **shown}, format)


def show_case(
    case: CaseName,
    report: Report = None,
    plot: Plot = None,
    examiner: Examiner = None,
    cite: Annotated[
        bool, Option("--cite", help="Print a paragraph of method and a citation instead.")
    ] = False,
    exhibits: Annotated[
        bool, Option("--exhibits", help="List every document with its label and hash instead.")
    ] = False,
    files: Annotated[
        bool, Option("--files", help="List every file that was read, with its size and hash.")
    ] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Show a stored case's result as it was found, whatever today's method would find."""
    from whosehand.reports.case.summary import print_case, print_citation, print_exhibits
    from whosehand.reports.tables import show

    with opened(db) as workspace:
        stored = workspace.case(case, examiner=examiner, explain=bool(report))
    if cite:
        print_citation(stored, format)
    elif files:
        show([vars(file) for file in stored.request.files], format)
    else:
        (print_exhibits if exhibits else print_case)(stored, format)
    write_files(stored, report, plot)


def write_files(case: Case | Term, report: Path | None, plot: Path | None = None) -> None:
    from whosehand.reports.case.writing import write_figure, write_report
    from whosehand.reports.tables import tell

    if report:
        write_report(case, report)
        tell([f"The report is in {report}."])
    if plot and isinstance(case, Case):
        write_figure(case, plot)
        tell([f"The figure is in {plot}."])
