"""whosehand reproduce"""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from whosehand.cli import options
from whosehand.cli.session import opened
from whosehand.output import PLOT

app = Typer()
reproduce = Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(reproduce, name="reproduce", help="Redo a paper's experiments, beside its figures.")


@reproduce.command()
def vebav(
    corpus: options.Corpus,
    plots: Annotated[
        Path | None, Option(metavar="FOLDER", help="Draw Figures 1 to 4 here.")
    ] = None,
    jobs: options.Jobs = 1,
    db: options.Db = None,
    format: options.Format = "table",
) -> None:
    """Experiments I to IV of Halvani and Steinebach 2014, on the PAN 2014 training corpus."""
    from whosehand.reports.papers import plot_figures, show_paper

    for figure in range(1, 5) if plots else ():
        PLOT.check(f"{plots}/figure-{figure}.png")
    with opened(db) as workspace:
        tables = workspace.reproduce_vebav(corpus, jobs=jobs)
    if plots:
        plot_figures(tables, plots)
    show_paper(tables, format)


@reproduce.command()
def asgalf(
    corpus: options.Corpus,
    pos: Annotated[
        list[str] | None,
        Option(metavar="LANGUAGE=MODEL", help="Add POS features, by this spaCy model."),
    ] = None,
    impostors: options.Impostors = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = 1,
    db: options.Db = None,
    format: options.Format = "table",
) -> None:
    """The tables of Khonji and Iraqi 2014, on the PAN 2014 training corpus."""
    from whosehand.reports.papers import show_paper

    models = {language: str(model) for language, model in options.parse_settings(pos).items()}
    with opened(db) as workspace:
        tables = workspace.reproduce_asgalf(
            corpus, impostors=impostors, pos=models, seed=seed, jobs=jobs
        )
    show_paper(tables, format)
