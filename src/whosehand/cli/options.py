"""Options that several commands share, declared once."""

from collections.abc import Sequence
from typing import Annotated, Literal

from typer import Argument, Option

from whosehand.errors import UsageError

Db = Annotated[
    str | None,
    Option(metavar="PATH_OR_URL", help="The database; else WHOSEHAND_DB, else ./whosehand.db."),
]
Format = Annotated[
    Literal["table", "json", "csv", "markdown", "latex"],
    Option("--format", case_sensitive=False, help="How to print the result."),
]
TextColumn = Annotated[
    str | None, Option(metavar="NAME", help="A table's column of texts, if it is not 'text'.")
]
AuthorColumn = Annotated[
    str | None, Option(metavar="NAME", help="A table's column of authors, if it is not 'author'.")
]
KeepAll = Annotated[
    bool, Option("--keep-all", help="Make no guesses at quotations, signatures or chats.")
]
Corpus = Annotated[str, Argument(metavar="CORPUS", help="A stored corpus.")]
Method = Annotated[str, Option(metavar="M", help="The verifier; see 'whosehand methods'.")]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A setting of the method. @FILE gives a word list."),
]
Impostors = Annotated[
    str | None, Option(metavar="SET_OR_CORPUS", help="The pool; else each group's own texts.")
]
Train = Annotated[str | None, Option(metavar="CORPUS", help="Fit the calibration on this corpus.")]
CrossValidate = Annotated[int | None, Option(metavar="K", help="Give out-of-fold scores.")]
Groups = Annotated[list[str] | None, Option("--group", metavar="G", help="Only this group.")]
PoolSize = Annotated[int, Option(metavar="N", help="Sample a larger pool down to this many texts.")]
Seed = Annotated[int, Option(metavar="N", help="Seeds every random draw.")]
Jobs = Annotated[int, Option(metavar="N", help="Processes that score.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Score on this Dask cluster.")]


def parse_settings(assignments: Sequence[str] | None) -> dict[str, object]:
    """From KEY=VALUE."""
    return {key: _value(value) for key, value in _split(assignments).items()}


def parse_grid(assignments: Sequence[str] | None) -> dict[str, list[object]]:
    """From KEY=V1,V2,..."""
    return {
        key: [_value(value) for value in dict.fromkeys(map(str.strip, values.split(","))) if value]
        for key, values in _split(assignments).items()
    }


def _split(assignments: Sequence[str] | None) -> dict[str, str]:
    values: dict[str, str] = {}
    for assignment in assignments or ():
        key, equals, value = map(str.strip, assignment.partition("="))
        if not equals:
            raise UsageError(f"'{assignment}' is not a setting. Write KEY=VALUE.")
        if values.setdefault(key, value) != value:
            raise UsageError(f"The setting {key} is given twice. Give it once.")
    return values


def _value(typed: str) -> object:
    if not typed.startswith("@"):
        return typed
    from whosehand.readers.texts import read_word_list

    return read_word_list(typed[1:])
