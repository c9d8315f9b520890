"""whosehand distances, cluster, map, contrast and explore"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from whosehand.cli.options import Db, Format, Seed
from whosehand.cli.session import opened
from whosehand.cli.shared import READING, with_options
from whosehand.errors import UsageError, first_few
from whosehand.exploration.records import Linkage, Measure, Projection, Ranking, Unit
from whosehand.output import CORPUS_REPORT, PLOT
from whosehand.readers.sources.layout import Authors
from whosehand.readers.texts import read_word_list
from whosehand.reports.corpus import exports
from whosehand.reports.corpus import terminal as printed

app = Typer()

Texts = Annotated[
    list[str], Argument(metavar="TEXTS...", help="Folders, zips, tables, mail or stored corpora.")
]
Measured = Annotated[Measure, Option(help="The style model, one of three Deltas, or minmax.")]
Words = Annotated[int | None, Option(metavar="N", help="Count the N most frequent words (100).")]
Culling = Annotated[
    float | None, Option(metavar="PERCENT", help="Only words that so many of the texts have.")
]
Characters = Annotated[int | None, Option(metavar="N", help="Count character N-grams instead.")]
WordNgrams = Annotated[int | None, Option(metavar="N", help="Count word N-grams instead.")]
Compounds = Annotated[bool, Option("--compounds", help="Keep don't and to-day as one word.")]
Without = Annotated[Path | None, Option(metavar="FILE", help="Words to skip, such as pronouns.")]
By = Annotated[Unit, Option(help="What to compare; auto is texts, with short messages joined.")]
AuthorsFrom = Annotated[Authors, Option(help="Where the authors' names are.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Draw it in a .svg, .png or .pdf file.")]

_AUTHORS = {"authors": (AuthorsFrom, "auto"), **READING}
_READING = {"by": (By, "auto"), **_AUTHORS}
_WORDS = {
    "words": (Words, None),
    "culling": (Culling, None),
    "characters": (Characters, None),
    "word_ngrams": (WordNgrams, None),
    "compounds": (Compounds, False),
    "without": (Without, None),
    **_READING,
}


@app.command()
@with_options(_WORDS)
def distances(
    texts: Texts,
    measure: Measured = "style",
    nearest: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Only each text's N nearest; a table shows 3."),
    ] = None,
    matrix: Annotated[bool, Option("--matrix", help="A row and a column for each text.")] = False,
    plot: Plot = None,
    db: Db = None,
    format: Format = "table",
    **shared: Any,
) -> None:
    """Measure how far each text lies from each other."""
    _check(plot)
    with opened(db) as workspace:
        result = workspace.distances(texts, measure, **_listed(shared))
    _draw(result, plot)
    printed.show_distances(result, format, nearest, matrix)


@app.command()
@with_options(_WORDS)
def cluster(
    texts: Texts,
    groups: Annotated[
        int | None, Option(metavar="N", help="Cut into N groups; else where they are clearest.")
    ] = None,
    consensus: Annotated[
        bool, Option("--consensus", help="Keep the branches that most of many trees have.")
    ] = False,
    plot: Plot = None,
    newick: Annotated[Path | None, Option(metavar="FILE", help="Write the tree as Newick.")] = None,
    edges: Annotated[
        Path | None, Option(metavar="FILE", help="Write a CSV of links for Gephi.")
    ] = None,
    measure: Measured = "style",
    linkage: Annotated[
        Linkage | None, Option(help="Else average for style, and stylo's ward for the others.")
    ] = None,
    seed: Seed = 0,
    db: Db = None,
    format: Format = "table",
    **shared: Any,
) -> None:
    """Group texts by style in a tree. Their authors' names play no part."""
    _check(plot)
    files = [
        (newick, exports.NEWICK, exports.write_newick),
        (edges, exports.EDGES, exports.write_edges),
    ]
    named = [path.absolute() for path in (plot, newick, edges) if path]
    if twice := [path for path in named if named.count(path) > 1]:
        raise UsageError(f"{twice[0].name} is named twice. Give each file a name of its own.")
    for path, kind, _ in files:
        if path:
            kind.check(path)
    with opened(db) as workspace:
        result = workspace.cluster(
            texts,
            measure,
            groups=groups,
            consensus=consensus,
            linkage=linkage,
            seed=seed,
            **_listed(shared),
        )
    _draw(result, plot)
    for path, _, write in files:
        if path:
            write(result, path)
    printed.show_clusters(result, format)


@app.command("map")
@with_options(_WORDS)
def map_texts(
    texts: Texts,
    plot: Plot = None,
    method: Annotated[
        Projection | None, Option(help="PCA of word frequencies, or MDS of a measure.")
    ] = None,
    measure: Annotated[Measure | None, Option(help="The distance that MDS draws.")] = None,
    loadings: Annotated[
        bool, Option("--loadings", help="Print the words' loadings instead of the texts.")
    ] = False,
    db: Db = None,
    format: Format = "table",
    **shared: Any,
) -> None:
    """Place texts in a plane, so that like ones lie together."""
    _check(plot)
    if loadings and (measure or method == "mds"):
        raise UsageError("Only a PCA has loadings. Leave out --measure and --method.")
    with opened(db) as workspace:
        result = workspace.map(texts, method, measure=measure, **_listed(shared))
    _draw(result, plot)
    printed.show_map(result, format, loadings)


@app.command()
@with_options(_AUTHORS)
def contrast(
    texts: Annotated[str, Argument(metavar="TEXTS", help="A folder, table or stored corpus.")],
    first: Annotated[str, Argument(metavar="AUTHOR", help="One side; A+B joins authors.")],
    second: Annotated[
        str | None, Argument(metavar="[AUTHOR]", help="The other side; else all the other texts.")
    ] = None,
    plot: Plot = None,
    column: Annotated[
        str | None, Option(metavar="NAME", help="The sides are values of this column.")
    ] = None,
    rank: Annotated[Ranking, Option(help="Choose the words by Zeta or log-likelihood.")] = "zeta",
    segment: Annotated[
        int | None, Option(metavar="N", help="Words in a segment for Zeta; else up to 2000.")
    ] = None,
    top: Annotated[int, Option(metavar="N", help="Words, and habits, for each side.")] = 15,
    compounds: Annotated[bool, Option(help="Keep don't and to-day as one word.")] = True,
    db: Db = None,
    format: Format = "table",
    **shared: Any,
) -> None:
    """List the words and habits that separate authors or groups, each in its context."""
    _check(plot)
    shared |= {"column": column, "rank": rank, "segment": segment, "top": top}
    with opened(db) as workspace:
        result = workspace.contrast(texts, first, second, compounds=compounds, **shared)
    _draw(result, plot)
    printed.show_contrast(result, format)


@app.command()
@with_options(_READING)
def explore(
    texts: Texts,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write the page.")] = None,
    db: Db = None,
    format: Format = "table",
    **shared: Any,
) -> None:
    """Show a corpus on one page: tree, map, contrasts, and texts that sit with another author."""
    if report:
        CORPUS_REPORT.check(report)
    with opened(db) as workspace:
        result = workspace.explore(texts, **shared)
    if report:
        from whosehand.reports.corpus.page import write_page

        write_page(result, report, first_few([Path(each).name or each for each in texts]))
    printed.show_exploration(result, format, report)


def _listed(shared: dict[str, Any]) -> dict[str, Any]:
    """With the words to skip in place of their file."""
    return shared | {"without": shared["without"] and read_word_list(shared["without"])}


def _check(plot: Path | None) -> None:
    if plot:
        PLOT.check(plot)


def _draw(result: Any, plot: Path | None) -> None:
    if plot:
        from whosehand.reports.corpus.plots import write_plot

        write_plot(result, plot)
