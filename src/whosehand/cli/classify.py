"""whosehand classify"""

from typing import Annotated

from typer import Argument, Option, Typer

from whosehand.cli.options import AuthorColumn, Db, Format, KeepAll, TextColumn
from whosehand.cli.session import opened
from whosehand.reports.classification import Part, print_classification

app = Typer()


@app.command()
def classify(
    texts: Annotated[
        str, Argument(metavar="TEXTS", help="Texts with authors: a folder, table or stored corpus.")
    ],
    only: Annotated[Part | None, Option(help="Print this table alone.")] = None,
    text_column: TextColumn = None,
    author_column: AuthorColumn = None,
    keep_all: KeepAll = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Leave out each work in turn, and see whether it is given to its author."""
    with opened(db) as workspace:
        result = workspace.classify(
            texts, text_column=text_column, author_column=author_column, keep_all=keep_all
        )
    print_classification(result, format, only)
