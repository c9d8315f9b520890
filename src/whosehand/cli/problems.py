"""whosehand problems"""

from typing import Annotated

from typer import Option, Typer

from whosehand.cli.options import Corpus, Db, Format, Seed
from whosehand.cli.session import opened
from whosehand.errors import UsageError
from whosehand.reports.tables import show

app = Typer()
problems = Typer(no_args_is_help=True, help="Make verification problems from texts with authors.")
app.add_typer(problems, name="problems")


@problems.command()
def make(
    corpus: Corpus,
    name: Annotated[str, Option("--name", metavar="NAME", help="What to call the new corpus.")],
    questioned_words: Annotated[int, Option(metavar="N", help="In the questioned text.")] = 1000,
    known_words: Annotated[int, Option(metavar="N", help="In all the known texts.")] = 3000,
    known_texts: Annotated[int, Option(metavar="N", help="Known texts of each problem.")] = 3,
    number: Annotated[
        int | None,
        Option("--problems", metavar="N", help="For each group and split; else up to 200."),
    ] = None,
    split: Annotated[
        list[str] | None,
        Option(metavar="SPLIT=SHARE", help="Give NAME-SPLIT this share of the authors."),
    ] = None,
    seed: Seed = 0,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Make balanced problems across different works, from a corpus of texts with authors."""
    with opened(db) as workspace:
        made = workspace.make_problems(
            corpus,
            name,
            questioned_words=questioned_words,
            known_words=known_words,
            known_texts=known_texts,
            number=number,
            splits=_shares(split or []),
            seed=seed,
        )
    show(made, format, title="Problems")


def _shares(splits: list[str]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for typed in splits:
        split, _, share = map(str.strip, typed.partition("="))
        if not split or split in shares:
            raise UsageError(f"'{typed}' needs a name of its own, as in --split train=2.")
        try:
            shares[split] = float(share)
        except ValueError:
            raise UsageError(f"'{typed}' has no share. Write it like --split train=2.") from None
    return shares
