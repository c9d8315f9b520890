"""A corpus at a glance. Nothing is stored but the counts of a corpus that is stored already."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict, Unpack, get_args

from whosehand.errors import UsageError, nearest
from whosehand.exploration.collection import Collection, collect
from whosehand.exploration.contrast import Sides
from whosehand.exploration.frequencies import MOST_WORDS, USUAL_WORDS, FrequentWords
from whosehand.exploration.records import (
    Clusters,
    Contrast,
    Distances,
    Exploration,
    Linkage,
    Map,
    Measure,
    Projection,
    Ranking,
    Unit,
)
from whosehand.exploration.sides import chosen_sides
from whosehand.features.count_cache import CountCache
from whosehand.features.counts import LONGEST_NGRAM
from whosehand.readers.sources.files import natural
from whosehand.readers.sources.layout import Authors
from whosehand.workspace.cases.sources import Texts, is_corpus_name, listed, read_documents
from whosehand.workspace.context import Context

_CONSENSUS_WORDS = 1000
_CHOICES = {"measure": Measure, "linkage": Linkage, "method": Projection, "rank": Ranking}
_CHOICES |= {"by": Unit}
_RANGES = {
    "words": (2, MOST_WORDS),
    "culling": (0, 100),
    "characters": (1, LONGEST_NGRAM),
    "word_ngrams": (1, LONGEST_NGRAM),
    "segment": (10, 1_000_000),
    "top": (1, 1000),
    "seed": (0, 2**31),
}


class ReadingOptions(TypedDict, total=False):
    """Where the authors come from, and whether to compare texts, works or whole authors."""

    authors: Authors
    text_column: str | None
    author_column: str | None
    keep_all: bool
    by: Unit


class WordOptions(ReadingOptions, total=False):
    """What a Delta or a PCA counts: the `words` most frequent features (100), among those that
    `culling` percent of the texts have. They are words, `word_ngrams`, or n-grams of so many
    `characters`. `compounds` keeps "don't" and "to-day" whole, and `without` lists words to skip.
    """

    words: int | None
    culling: float | None
    characters: int | None
    word_ngrams: int | None
    compounds: bool
    without: Sequence[str] | None


def distances(
    context: Context, texts: Texts, measure: Measure = "style", **options: Unpack[WordOptions]
) -> Distances:
    """How far each text lies from each other: by the style model, a Delta or minmax."""
    from whosehand.exploration.measures import measured

    _check(measure=measure, **options)
    wanted = _frequent_words(options, measure)
    with _collection(context, texts, options) as collection:
        return measured(collection, measure, wanted)[0]


def cluster(
    context: Context,
    texts: Texts,
    measure: Measure = "style",
    *,
    groups: int | None = None,
    consensus: bool = False,
    linkage: Linkage | None = None,
    seed: int = 0,
    **options: Unpack[WordOptions],
) -> Clusters:
    """A tree of the texts, cut into `groups`, or else into as many as stand out most clearly.

    The linkage is "average" for the style distance, and stylo's "ward" for the others.
    """
    from whosehand.exploration.measures import measured
    from whosehand.exploration.trees import clustered, with_consensus

    _check(measure=measure, linkage=linkage, seed=seed, **options)
    wanted = _frequent_words(options, measure, _CONSENSUS_WORDS if consensus else USUAL_WORDS)
    linkage = linkage or ("average" if measure == "style" else "ward")
    with _collection(context, texts, options) as collection:
        measures, variants = measured(collection, measure, wanted, seed, consensus)
    clusters = clustered(measures, linkage, groups)
    return with_consensus(clusters, variants, linkage, context.progress) if consensus else clusters


def map_texts(
    context: Context,
    texts: Texts,
    method: Projection | None = None,
    *,
    measure: Measure | None = None,
    **options: Unpack[WordOptions],
) -> Map:
    """The texts as points: a "pca" of the most frequent words, or "mds" of a `measure`."""
    from whosehand.exploration.maps import principal_components, scaled

    _check(method=method, measure=measure, **options)
    if method == "pca" and measure:
        raise UsageError('A PCA has no measure. Leave out `measure`, or give `method="mds"`.')
    if method == "mds" or measure:
        return scaled(distances(context, texts, measure or "style", **options))
    wanted = _frequent_words(options, None)
    with _collection(context, texts, options) as collection:
        collection.check_size()
        return principal_components(collection, wanted)


def contrast(
    context: Context,
    texts: Texts,
    first: str | Sequence[str],
    second: str | Sequence[str] | None = None,
    *,
    column: str | None = None,
    rank: Ranking = "zeta",
    segment: int | None = None,
    top: int = 15,
    compounds: bool = True,
    **options: Unpack[ReadingOptions],
) -> Contrast:
    """The words and habits that separate one author from a second, or from all the others.

    A side may be several authors. With `column`, the sides are that column's values instead.
    `compounds` keeps "don't" and "to-day" whole.
    """
    _check(rank=rank, segment=segment, top=top, **options)
    with _collection(context, texts, {**options, "by": "text"}) as collection:
        members = chosen_sides(collection, first, second, column)
        one, other = members
        return Sides(collection, members, segment, compounds).contrast(one, other, rank, top)


def explore(context: Context, texts: Texts, **options: Unpack[ReadingOptions]) -> Exploration:
    """A tree with support, a map, contrasts, copies, and the texts that sit with another author."""
    from whosehand.exploration.overview import explored

    _check(**options)
    with _collection(context, texts, options) as collection:
        return explored(collection)


@contextmanager
def _collection(context: Context, texts: Texts, options: Mapping[str, Any]) -> Iterator[Collection]:
    reading = {key: options[key] for key in ReadingOptions.__optional_keys__ & options.keys()}
    by = reading.pop("by", "auto")
    documents = read_documents(context, texts, **reading)
    stored = all(map(is_corpus_name, listed(texts)))
    if stored:
        documents.sort(key=lambda document: natural(document.path))
    library = CountCache(stored=context.cached if stored else None)
    yield collect(documents, library, context.progress, by, reading.get("keep_all", False))
    if stored:
        context.keep(library)


def _frequent_words(
    options: Mapping[str, Any], measure: Measure | None, words: int = USUAL_WORDS
) -> FrequentWords:
    given = {k: v for k, v in options.items() if v and k not in ReadingOptions.__optional_keys__}
    if measure == "style" and given:
        raise UsageError(
            f"The style distance chooses its own features, so it takes no `{next(iter(given))}`. "
            'Leave that out, or give a measure such as `measure="cosine"`.'
        )
    if "characters" in given and (clash := given.keys() & {"word_ngrams", "without"}):
        raise UsageError(f"Give either `characters` or `{min(clash)}`.")
    if given.get("word_ngrams", 1) > 1 and "without" in given:
        raise UsageError("`without` leaves out single words. Do not give it with `word_ngrams`.")
    if isinstance(given.get("without"), str):
        given["without"] = given["without"].split()
    return FrequentWords(**{"words": words, **given})


def _check(**settings: Any) -> None:
    known = {*_CHOICES, *_RANGES, *WordOptions.__optional_keys__}
    for name, value in settings.items():
        if name not in known:
            raise UsageError(f"There is no option '{name}'. {nearest(name, known)}")
        if value is None:
            continue
        if name in _CHOICES and value not in (choices := get_args(_CHOICES[name])):
            raise UsageError(f"'{value}' is no choice for `{name}`. {nearest(value, choices)}")
        if name in _RANGES and not _RANGES[name][0] <= value <= _RANGES[name][1]:
            low, high = _RANGES[name]
            raise UsageError(f"`{name}` runs from {low} to {high:,}. Give a number in that range.")
