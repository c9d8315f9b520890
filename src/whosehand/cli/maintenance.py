"""whosehand remove, whosehand db"""

from dataclasses import asdict
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from whosehand.cli.flags import with_flags
from whosehand.cli.options import Db, Format
from whosehand.cli.session import opened
from whosehand.errors import UsageError, WhosehandError
from whosehand.reports.tables import show, show_one

app = Typer()
database = Typer(no_args_is_help=True, help="Look after the database.")
app.add_typer(database, name="db")


@app.command()
def remove(
    kind: Annotated[
        Literal["corpus", "impostors", "run", "case", "class"],
        Argument(metavar="corpus|impostors|run|case|class"),
    ],
    names: Annotated[list[str], Argument(metavar="NAME...")],
    with_runs: Annotated[
        bool, Option("--with-runs", help="Also the runs on a corpus, or against impostors.")
    ] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Remove things. Their texts are erased, with all that was derived, once nothing uses them."""
    with opened(db) as workspace:
        removal = workspace.remove(kind, *names, with_runs=with_runs)
    notes = [f"{removal.kept} texts stay, until all that uses them is removed too."]
    show_one(asdict(removal), format, notes=notes if removal.kept else [])


@database.command()
def info(db: Db = None, format: Format = "table") -> None:
    """Show the engine, the schema, and where the space goes."""
    with opened(db) as workspace:
        about = workspace.info()
    if format == "json":
        show_one(vars(about), format)
        return
    note = f"{about.engine}, schema {about.schema}, {about.bytes / 1e6:,.1f} MB on disk."
    show(about.tables, format, title=about.location, notes=[note])


@database.command()
def upgrade(db: Db = None) -> None:
    """Create the schema, or bring it up to this release."""
    with opened(db) as workspace:
        before, after = workspace.upgrade()
    print(f"The schema {'is already' if before == after else 'is now'} at revision {after}.")


@database.command()
def check(db: Db = None, format: Format = "table") -> None:
    """Verify the file, every reference and every hash."""
    with opened(db) as workspace:
        faults = workspace.check()
    show(
        [{"fault": with_flags(fault)} for fault in faults],
        format,
        notes=[] if faults else ["No faults."],
    )
    if faults:
        raise WhosehandError(f"The database has {len(faults)} faults. Restore it from a backup.")


@database.command()
def prune(db: Db = None) -> None:
    """Free the cached counts and raw scores. Texts, runs and cases stay."""
    with opened(db) as workspace:
        freed = workspace.prune()
    print(f"Freed {freed / 1e6:,.1f} MB.")


@database.command()
def copy(
    places: Annotated[
        list[str], Argument(metavar="[SOURCE] TARGET", help="Paths or URLs; SOURCE is else --db.")
    ],
    db: Db = None,
) -> None:
    """Copy everything into an empty database, of either engine."""
    if len(places) > 2:
        raise UsageError("Give a target, or a source and a target.")
    with opened(places[0] if len(places) == 2 else db) as workspace:
        workspace.copy(places[-1])
    print("Copied.")
