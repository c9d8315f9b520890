"""whosehand list, whosehand show, whosehand features"""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from whosehand.cli.cases import show_case
from whosehand.cli.classes import show_class
from whosehand.cli.options import AuthorColumn, Corpus, Db, Format, KeepAll, TextColumn
from whosehand.cli.session import opened
from whosehand.errors import NoDatabaseError, WhosehandError, nearest
from whosehand.reports.cells import Row
from whosehand.reports.escaping import printable
from whosehand.reports.tables import show, show_one

if TYPE_CHECKING:
    from whosehand.workspace.facade import Workspace

app = Typer()
showing = Typer(
    no_args_is_help=True, help="Show a corpus, a run, a problem, a case, a class or a text."
)
showing.command("case")(show_case)
showing.command("class")(show_class)
app.add_typer(showing, name="show")

Listed = Literal["corpora", "impostors", "runs", "cases", "classes"]
TextName = Annotated[
    str, Argument(metavar="TEXT_OR_DOCUMENT", help="A file, or the start of a stored digest.")
]
_GROUP_COLUMNS = ["group", "problems", "with_truth", "texts", "authors", "words"]


@app.command("list")
def list_(
    what: Annotated[Listed, Argument(metavar="corpora|impostors|runs|cases|classes")],
    db: Db = None,
    format: Format = "table",
) -> None:
    """List what is stored."""
    with opened(db) as workspace:
        try:
            rows = _listing(workspace, what)
            notes = [] if rows else [f"No {what} are stored."]
        except NoDatabaseError as error:
            rows, notes = [], [str(error)]
    columns = ["name", "corpus", "method", "finished_at", "seconds"] if what == "runs" else None
    if what == "cases" and format == "table":
        columns = ["name", "created_at", "title", "finding"]
    show(rows, format, columns=columns, notes=notes)


def _listing(workspace: "Workspace", what: Listed) -> Sequence[Row]:
    match what:
        case "runs":
            return [vars(run) for run in workspace.runs()]
        case "cases":
            return workspace.cases()
        case "classes":
            return workspace.classes()
    wanted = what == "impostors"
    return [each for each in workspace.corpora() if (each.kind == "impostors") == wanted]


@showing.command("corpus")
@showing.command("impostors")
def corpus(name: Corpus, db: Db = None, format: Format = "table") -> None:
    """Show the groups of a corpus or an impostor set."""
    with opened(db) as workspace:
        groups = workspace.groups(name)
    show(groups, format, title=name, columns=_GROUP_COLUMNS)


@showing.command()
def texts(name: Corpus, db: Db = None, format: Format = "table") -> None:
    """Show the texts of a corpus or an impostor set, and where they came from."""
    with opened(db) as workspace:
        stored = sorted(workspace.texts(name), key=lambda text: text.path)
    rows = [{"document": text.digest[:12], **vars(text)} for text in stored]
    show(rows, format, title=name, columns=["document", "group", "author", "words", "path"])


@showing.command()
def problem(
    name: Corpus,
    problem: Annotated[str, Argument(metavar="PROBLEM")],
    db: Db = None,
    format: Format = "table",
) -> None:
    """Show a problem's texts and truth."""
    with opened(db) as workspace:
        problems = {each.name: each for each in workspace.problems(name)}
    if (found := problems.get(problem)) is None:
        hint = nearest(problem, problems) if len(problems) < 20 else ""
        raise WhosehandError(f"'{name}' has no problem '{problem}'. {hint}".strip())
    about = {"problem": found.name, "group": found.group, "truth": found.truth}
    rows = [
        {**about, "role": "known" if at else "unknown", "document": digest[:12], "characters": size}
        for at, (digest, size) in enumerate(zip(found.texts, found.characters, strict=True))
    ]
    show(rows, format)


@showing.command()
def run(
    name: Annotated[str, Argument(metavar="RUN")], db: Db = None, format: Format = "table"
) -> None:
    """Show how a run was made: settings, versions, pools and calibration."""
    with opened(db) as workspace:
        record = workspace.run_record(name)
    groups = {
        each.group_name: {"pool": each.impostor_set, "pool_size": size, "fitted_on": each.fitted_on}
        | ({"parameters": each.parameters} if format != "table" else {})
        for each, size in zip(record.calibrations, record.pool_sizes, strict=True)
    }
    row = vars(record.run)
    show_one(row | (groups if format == "table" else {"groups": groups}), format)


@showing.command()
def results(
    name: Annotated[str, Argument(metavar="RUN")], db: Db = None, format: Format = "table"
) -> None:
    """Show a run's answer to each problem. Other formats add each view's part in it."""
    with opened(db) as workspace:
        rows = [vars(result) for result in workspace.results(name)]
    show(rows, format, columns=["problem", "group", "truth", "raw", "score", "decision"])


@showing.command()
def text(
    name: TextName,
    left_out: Annotated[
        bool, Option("--left-out", help="Mark what was left out, and why.")
    ] = False,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    keep_all: KeepAll = False,
    db: Db = None,
) -> None:
    """Print exactly the text that is analysed; of several, each under its label."""
    with opened(db) as workspace:
        columns = {"text_column": text_column, "author_column": author_column}
        for part in workspace.text_parts(name, left_out=left_out, keep_all=keep_all, **columns):
            sys.stdout.write(printable(part, keep="\n\t"))


@app.command()
def features(
    name: TextName,
    features: Annotated[str, Option(metavar="F", help="One of VEBAV's sets, F1 to F14.")] = "F6",
    top: Annotated[int, Option(metavar="N", help="How many to show.")] = 20,
    n: Annotated[int, Option("-n", help="Length of the n-grams.")] = 3,
    k: Annotated[int, Option("-k", help="Length of prefixes and suffixes.")] = 3,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Show a text's most frequent features."""
    with opened(db) as workspace:
        rows = [vars(each) for each in workspace.features(name, features, top=top, n=n, k=k)]
    if format == "table":
        # Quoted, because spaces at a feature's edges are part of it.
        rows = [row | {"feature": json.dumps(row["feature"], ensure_ascii=False)} for row in rows]
    show(rows, format)
