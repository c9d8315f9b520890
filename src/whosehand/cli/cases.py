"""whosehand verify, whosehand attribute, whosehand screen, whosehand link, whosehand replay"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from whosehand.cli.options import AuthorColumn, Format, KeepAll, TextColumn
from whosehand.cli.session import opened
from whosehand.output import REPORT

if TYPE_CHECKING:
    from whosehand.casework.case import Case

app = Typer()


def _checked(report: Path | None) -> Path | None:
    """Before the work is done."""
    return report and REPORT.check(report)


Db = Annotated[
    str | None,
    Option(metavar="PATH_OR_URL", help="Where the case is kept. Only this can name a server."),
]
Reference = Annotated[
    str | None, Option(metavar="TEXTS", help="Comparable writing by other authors.")
]
Background = Annotated[
    str | None,
    Option(metavar="FILE|none", help="From 'background train'; else the one shipped for English."),
]
QuestionedBy = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Whose messages are in question. Repeat it for each address."),
]
Rolling = Annotated[bool, Option("--rolling", help="Find where the hand changes along the text.")]
Window = Annotated[
    int | None, Option(metavar="WORDS", help="The rolling window; else up to 250 words.")
]
Title = Annotated[str | None, Option(metavar="T", help="The case's title, for the report.")]
Examiner = Annotated[
    str | None,
    Option(metavar="NAME|FILE.toml", help="Who examined it, or their statement, for the report."),
]
CaseName = Annotated[str, Argument(metavar="CASE", help="See 'whosehand list cases'.")]
Report = Annotated[
    Path | None, Option(metavar="FILE.html", callback=_checked, help="Write the full report.")
]


@app.command()
def verify(
    questioned: Annotated[
        str,
        Argument(
            metavar="QUESTIONED",
            help="The text in question, or a folder, mailbox or table of texts by one hand.",
        ),
    ],
    known: Annotated[list[str], Argument(metavar="KNOWN...", help="Texts by the candidate.")],
    reference: Reference = None,
    background: Background = None,
    questioned_by: QuestionedBy = None,
    known_by: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Whose messages are known. Repeat it for each address."),
    ] = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    keep_all: KeepAll = False,
    report: Report = None,
    title: Title = None,
    examiner: Examiner = None,
    rolling: Rolling = False,
    window: Window = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Weigh whether the author of the known texts wrote the questioned one."""
    _open("verify", **locals())


@app.command()
def attribute(
    questioned: Annotated[
        list[str], Argument(metavar="QUESTIONED...", help="Files or folders in question.")
    ],
    candidates: Annotated[
        str | None,
        Option(
            metavar="TEXTS",
            help="A subfolder an author, or Author_Title files. A PAN problem holds its own.",
        ),
    ] = None,
    reference: Reference = None,
    background: Background = None,
    closed: Annotated[
        bool, Option("--closed", help="State that the writer is one of the candidates.")
    ] = False,
    together: Annotated[
        bool, Option("--together", help="Weigh the questioned texts as one hand's.")
    ] = False,
    top: Annotated[int | None, Option(metavar="N", help="List only the first candidates.")] = None,
    questioned_by: QuestionedBy = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    keep_all: KeepAll = False,
    report: Report = None,
    title: Title = None,
    examiner: Examiner = None,
    rolling: Rolling = False,
    window: Window = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Rank several candidates for each questioned text, or find for none of them."""
    _open("attribute", **locals())


@app.command()
def screen(
    texts: Annotated[str, Argument(metavar="TEXTS", help="Texts, each under its claimed author.")],
    known: Annotated[
        list[str] | None,
        Option(metavar="TEXTS", help="Their earlier texts; else their other works. Repeatable."),
    ] = None,
    background: Background = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    keep_all: KeepAll = False,
    report: Report = None,
    title: Title = None,
    examiner: Examiner = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Set each text against the author who claims it, and flag those that do not fit."""
    _open("screen", **locals())


@app.command()
def link(
    texts: Annotated[str, Argument(metavar="TEXTS", help="Texts by many authors or accounts.")],
    top: Annotated[int | None, Option(metavar="N", help="List so many pairs.")] = None,
    background: Background = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    keep_all: KeepAll = False,
    report: Report = None,
    title: Title = None,
    examiner: Examiner = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Rank the pairs of authors who may be one hand, and say which of them to believe."""
    _open("link", **locals())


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
    _write(replayed.case, report)
    if not replayed.same:
        raise Exit(1)


def show_case(
    case: CaseName,
    report: Report = None,
    examiner: Examiner = None,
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
    from whosehand.reports.case.summary import print_case, print_exhibits
    from whosehand.reports.tables import show

    with opened(db) as workspace:
        stored = workspace.case(case, examiner=examiner, explain=bool(report))
    if files:
        show([vars(file) for file in stored.request.files], format)
    else:
        (print_exhibits if exhibits else print_case)(stored, format)
    _write(stored, report)


def _open(call: str, report: Path | None, db: str | None, format: str, **options: object) -> None:
    """Each of a command's other parameters is the API's argument of the same name."""
    from whosehand.reports.case.summary import print_case

    with opened(db) as workspace:
        case = getattr(workspace, call)(**options, explain=bool(report))
    print_case(case, format)
    _write(case, report)


def _write(case: "Case", report: Path | None) -> None:
    if report:
        from whosehand.reports.case.page import write_report
        from whosehand.reports.tables import tell

        write_report(case, report)
        tell([f"The report is in {report}."])
