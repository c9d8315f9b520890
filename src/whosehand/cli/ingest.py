"""whosehand ingest"""

from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from whosehand.cli.options import Db, Format
from whosehand.cli.session import opened
from whosehand.cli.shared import READING, with_options
from whosehand.reports.tables import show_one

app = Typer()
ingest = Typer(no_args_is_help=True, help="Store PAN corpora, texts, impostors, truth or answers.")
app.add_typer(ingest, name="ingest")

Name = Annotated[str, Option("--name", metavar="NAME", help="What to call it. It may exist.")]
Sources = Annotated[
    list[str],
    Argument(
        metavar="SOURCE...", help="Files, folders, zips, mailboxes, chats, tables or addresses."
    ),
]
Language = Annotated[str | None, Option(metavar="L", help="A name or ISO code; else detected.")]
Genre = Annotated[str | None, Option(metavar="G", help="Puts the texts in the group L-G.")]
Replace = Annotated[bool, Option("--replace", help="Drop the texts that the name held.")]

_STORING = {
    **READING,
    "language": (Language, None),
    "genre": (Genre, None),
    "replace": (Replace, False),
}


@ingest.command()
def pan(
    source: Annotated[str, Argument(metavar="SOURCE", help="A folder, a zip or its address.")],
    name: Name,
    language: Language = None,
    replace: Annotated[bool, Option("--replace", help="Replace problems that differ.")] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Store every PAN dataset below SOURCE, in any year's layout."""
    with opened(db) as workspace:
        ingested = workspace.ingest_pan(source, name, language=language, replace=replace)
    show_one(ingested, format, title="Problems")


@ingest.command()
@with_options(_STORING)
def texts(
    sources: Sources,
    name: Name,
    authors: Annotated[
        Literal["auto", "folder", "prefix", "none"],
        Option(help="Authors from subfolders, or from names like Author_Title."),
    ] = "auto",
    metadata: Annotated[
        str | None, Option(metavar="FILE.csv", help="A table of files, authors and more.")
    ] = None,
    db: Db = None,
    format: Format = "table",
    **shared: Any,
) -> None:
    """Store texts, with their authors where these are known."""
    with opened(db) as workspace:
        ingested = workspace.ingest_texts(
            sources, name, authors=authors, metadata=metadata, **shared
        )
    show_one(ingested, format, title="Texts")


@ingest.command()
@with_options(_STORING)
def impostors(
    sources: Sources,
    name: Name,
    db: Db = None,
    format: Format = "table",
    **shared: Any,
) -> None:
    """Store texts by other authors, as a pool for runs."""
    with opened(db) as workspace:
        ingested = workspace.ingest_impostors(sources, name, **shared)
    show_one(ingested, format, title="Impostors")


@ingest.command()
def truth(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Truth, in any PAN form.")],
    corpus: Annotated[str, Option("--corpus", metavar="CORPUS", help="The corpus it is about.")],
    db: Db = None,
    format: Format = "table",
) -> None:
    """Add or correct truth. Evaluations follow it; no score changes."""
    with opened(db) as workspace:
        ingested = workspace.ingest_truth(files, corpus)
    show_one(ingested, format, title="Truth")


@ingest.command()
def answers(
    file: Annotated[str, Argument(metavar="FILE", help="A problem and a score a line, or JSON.")],
    corpus: Annotated[str, Option("--corpus", metavar="CORPUS", help="The corpus it answers.")],
    name: Annotated[str, Option("--name", metavar="RUN", help="What to call the run.")],
    method: Annotated[
        str | None, Option(metavar="NAME", help="The system, whose runs share a row of a matrix.")
    ] = None,
    trained_on: Annotated[
        str | None, Option(metavar="WORDS", help="What it was trained on, for the tables.")
    ] = None,
    pool: Annotated[
        str | None, Option(metavar="WORDS", help="Its pool: 'none', 'own texts' or another.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Take the name from a run with other answers.")
    ] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Store any system's answers as a run, to evaluate, compare and plot."""
    with opened(db) as workspace:
        ingested = workspace.ingest_answers(
            file, corpus, name, method=method, trained_on=trained_on, pool=pool, replace=replace
        )
    show_one(ingested.as_json() if format == "json" else ingested, format, title="Answers")
