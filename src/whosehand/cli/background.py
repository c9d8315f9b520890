"""whosehand background"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from whosehand.cli.options import AuthorColumn, Db, Format, KeepAll, TextColumn
from whosehand.cli.session import opened

if TYPE_CHECKING:
    from whosehand.casework.background.records import BackgroundSummary

app = Typer()
background = Typer(help="Learn from many authors which habits stay put.", no_args_is_help=True)
app.add_typer(background, name="background")


@background.command()
def train(
    texts: Annotated[
        list[str], Argument(metavar="TEXTS...", help="Texts with authors: a source for each genre.")
    ],
    to: Annotated[Path, Option(metavar="FILE", help="Where to write the background.")],
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    keep_all: KeepAll = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Make a background from texts in one language by two dozen authors or more."""
    with opened(db) as workspace:
        made = workspace.train_background(
            texts, to, text_column=text_column, author_column=author_column, keep_all=keep_all
        )
    _present(made, format)


@background.command()
def show(
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="Else the English one that is shipped.")
    ] = None,
    format: Format = "table",
) -> None:
    """Show what a background was learnt from, and its errors on its own trials."""
    with opened(None) as workspace:
        found = workspace.background(file)
    _present(found, format)


def _present(summary: "BackgroundSummary", format: str) -> None:
    from whosehand.reports import tables

    if format == "json":
        tables.show_one(summary.as_json(), format)
        return
    title = f"{summary.language.title()} background {summary.fingerprint}"
    tables.show(summary.genres, format, title=title)
    tables.tell(["The figures are for trials of about 250 questioned words and 1,000 known."])
