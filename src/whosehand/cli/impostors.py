"""whosehand impostors"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from whosehand.cli.options import Corpus, Db, Format, Groups, Seed
from whosehand.cli.session import opened
from whosehand.errors import UsageError
from whosehand.reports.tables import show

if TYPE_CHECKING:
    from whosehand.workspace.impostors.sets import Collected

app = Typer()
impostors = Typer(no_args_is_help=True, help="Collect impostors that suit a corpus.")
app.add_typer(impostors, name="impostors")

Size = Annotated[int, Option(metavar="N", help="Texts wanted for each group.")]


@impostors.command()
def select(
    corpus: Corpus,
    collection: Annotated[
        str, Option("--from", metavar="COLLECTION", help="The stored texts to choose from.")
    ],
    name: Annotated[str, Option("--name", metavar="SET", help="The impostor set to add to.")],
    size: Size = 300,
    groups: Groups = None,
    replace: Annotated[bool, Option("--replace", help="Drop the texts that the set held.")] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Choose the stored texts nearest to CORPUS in topic, genre and length."""
    with opened(db) as workspace:
        collected = workspace.select_impostors(
            corpus, collection, name, size=size, groups=groups or (), replace=replace
        )
    _show(collected, format)


@impostors.command()
def harvest(
    corpus: Corpus,
    name: Annotated[
        str | None, Option("--name", metavar="SET", help="The impostor set to fill or resume.")
    ] = None,
    searxng: Annotated[str | None, Option(metavar="URL", help="Search this SearXNG.")] = None,
    mediawiki: Annotated[
        str | None, Option(metavar="URL", help="Search the wiki with this api.php.")
    ] = None,
    contact: Annotated[
        str | None,
        Option(metavar="EMAIL_OR_URL", help="Tell each site how to reach you, as Wikimedia asks."),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the queries; send nothing.")] = False,
    size: Size = 300,
    groups: Groups = None,
    queries: Annotated[int, Option(metavar="N", help="The most queries for each group.")] = 100,
    query_words: Annotated[int, Option(metavar="N", help="Words in a query.")] = 5,
    per_query: Annotated[int, Option(metavar="N", help="Results tried for each query.")] = 10,
    words: Annotated[int, Option(metavar="N", help="Cut a page to this many words.")] = 1500,
    min_words: Annotated[int, Option(metavar="N", help="Drop a page with fewer words.")] = 100,
    delay: Annotated[float, Option(metavar="S", help="Seconds between requests to a host.")] = 1.0,
    minutes: Annotated[float, Option(metavar="M", help="Stop after this long.")] = 60,
    seed: Seed = 0,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Search the web for impostors. The queries disclose words of CORPUS to the service."""
    from whosehand.workspace.impostors.sets import HarvestOptions

    options = HarvestOptions(
        groups=groups or (),
        size=size,
        queries=queries,
        query_words=query_words,
        per_query=per_query,
        words=words,
        min_words=min_words,
        delay=delay,
        minutes=minutes,
        seed=seed,
        contact=contact,
    )
    if dry_run:
        with opened(db) as workspace:
            planned = workspace.harvest_queries(corpus, options)
        show([{"group": g, "query": query} for g in planned for query in planned[g]], format)
        return
    if not (address := searxng or mediawiki) or (searxng and mediawiki):
        raise UsageError(
            "Name one search service, with --searxng URL or --mediawiki URL. There is no default, "
            "because queries disclose words of the texts; --dry-run shows them."
        )
    if name is None:
        raise UsageError("Name the impostor set with --name.")
    with opened(db) as workspace:
        collected = workspace.harvest_impostors(
            corpus, name, "searxng" if searxng else "mediawiki", address, options
        )
    _show(collected, format)


def _show(collected: Sequence["Collected"], format: str) -> None:
    notes = [
        f"Dropped from {each.group}: " + ", ".join(f"{n} {why}" for why, n in each.dropped.items())
        for each in collected
        if each.dropped
    ]
    columns = ["impostors", "group", "texts", "added"]
    show([vars(each) for each in collected], format, columns=columns, notes=notes)
