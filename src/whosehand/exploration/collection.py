"""The texts of a corpus as the things to compare: single texts, works, or joined messages."""

import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from whosehand.corpus.gutenberg import gutenberg_matter
from whosehand.corpus.works import SHORTEST_WORK, group_works
from whosehand.errors import Advice, WhosehandError, first_few
from whosehand.exploration.records import Entry, Unit
from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.words import count_words
from whosehand.progress import Progress
from whosehand.readers.records import Document

log = logging.getLogger(__name__)

MOST_TEXTS = 5000  # the distances grow with the square of this, and their time with its cube

_AT_ONCE = 50  # texts that are counted between two reports of progress
_MESSAGES = 10  # fewer short texts than this are an author's poems or notes, and stay apart
_SURELY_LONG = 50 * SHORTEST_WORK  # characters
_MATTER = 50_000  # characters; a book with no header or licence this near its ends has none
_LONGEST_LABEL = 48
_LETTER = re.compile(r"[^\W\d_]")


@dataclass
class Collection:
    """For each entry, `parts` has the digests of its texts and `sources` those of its documents.

    They differ where a distributor's matter was cut off.
    """

    library: CountCache
    progress: Progress
    entries: list[Entry] = field(default_factory=list)
    parts: list[list[str]] = field(default_factory=list)
    sources: list[list[str]] = field(default_factory=list)
    metadata: list[Mapping[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    keep_all: bool = False

    def text(self, number: int) -> str:
        return "\n".join(self.library.texts[part] for part in self.parts[number])

    @property
    def all_parts(self) -> list[str]:
        return [part for parts in self.parts for part in parts]

    def count(self, feature_sets: Sequence[FeatureSet], digests: Sequence[str]) -> None:
        """Have the library count these texts, with progress."""
        for features in feature_sets:
            self.library.fetch(features, digests)
        for done in range(0, len(digests), _AT_ONCE):
            self.progress("Counting", done, len(digests))
            self.library.prepare(feature_sets, digests[done : done + _AT_ONCE])
        self.progress("Counting", len(digests), len(digests))

    def note(self, note: str) -> None:
        self.notes.append(note)
        log.warning("%s", note)

    def check_size(self) -> None:
        if (number := len(self.entries)) < 3:
            raise WhosehandError(
                Advice(
                    f"A corpus needs at least three texts to compare, and this one has {number}. "
                    "Add texts, or weigh one against another",
                    "with `verify()`.",
                    "under “Did this person write it?”",
                )
            )
        if number > MOST_TEXTS:
            raise WhosehandError(
                Advice(
                    f"There are {number:,} texts, and at most {MOST_TEXTS:,} can be compared.",
                    'Give fewer, or join them with `by="work"` or `by="author"`.',
                    "Bring fewer.",
                )
            )
        heads = (self.text(at)[:_SURELY_LONG] for at in range(number))
        short = [e.label for e, head in zip(self.entries, heads, strict=True) if _is_short(head)]
        if short:
            self.note(
                f"Under {SHORTEST_WORK} words, and so placed largely by chance: {first_few(short)}."
            )


def collect(
    documents: Sequence[Document],
    library: CountCache,
    progress: Progress,
    by: Unit,
    keep_all: bool = False,
) -> Collection:
    collection = Collection(library, progress, keep_all=keep_all)
    if wordless := [each.path for each in documents if not _LETTER.search(each.text)]:
        collection.note(f"Left out for having no words: {first_few(wordless)}.")
        documents = [each for each in documents if _LETTER.search(each.text)]
    bundles = [[documents[at] for at in places] for places in _bundles(documents, by)]
    if by == "auto" and (joined := [bundle for bundle in bundles if len(bundle) > 1]):
        collection.note(
            f"{sum(map(len, joined)):,} short messages were joined, writer by writer, "
            f"into {len(joined):,} longer texts."
        )
    names = _distinct([_name(bundle, by) for bundle in bundles])
    for bundle, name, label in zip(bundles, names, _labels(bundles, by), strict=True):
        alone = len(bundle) == 1 and name.startswith(bundle[0].path)
        paths = (name,) if alone else tuple(each.path for each in bundle)
        work = bundle[0].work if len({each.work for each in bundle}) == 1 else None
        collection.entries.append(Entry(name, label, bundle[0].author, work, paths))
        collection.metadata.append(bundle[0].metadata)
        collection.sources.append([library.add(each.text) for each in bundle])
        collection.parts.append(
            [s if keep_all else _body(s, library) for s in collection.sources[-1]]
        )
    return collection


def whole_words(text: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    """The text of each span of characters, with its edges moved on to a space nearby."""

    def moved(edge: int) -> int:
        return edge and max(text.find(" ", edge, edge + 30), edge)

    return [text[moved(start) : moved(stop)] for start, stop in spans]


def _body(source: str, library: CountCache) -> str:
    text = library.texts[source]
    if len(text) > 2 * _MATTER and not any(gutenberg_matter(text[:_MATTER] + text[-_MATTER:])):
        return source
    kept, position = [], 0
    for start, stop, _ in sorted(gutenberg_matter(text)):
        kept.append(text[position:start])
        position = max(position, stop)
    body = "\n".join([*kept, text[position:]])
    return library.excerpt(body, [source]) if kept and _LETTER.search(body) else source


def _is_short(text: str) -> bool:
    return len(text) < _SURELY_LONG and count_words(text) < SHORTEST_WORK


def _bundles(documents: Sequence[Document], by: Unit) -> list[list[int]]:
    """The places of the documents that make each entry."""
    keyed: defaultdict[Hashable, list[int]] = defaultdict(list)
    for at, each in enumerate(documents):
        if by == "work" and each.work:
            keyed[each.author, each.work].append(at)
        elif each.author and (by == "author" or (by != "text" and _is_short(each.text))):
            keyed[each.author].append(at)
        else:
            keyed[at].append(at)
    bundles = []
    for key, places in keyed.items():
        if by == "author" or not isinstance(key, str):
            bundles.append(places)
        elif len(places) < _MESSAGES:
            bundles += [[at] for at in places]
        else:
            sizes = [count_words(documents[at].text) for at in places]
            works = group_works(sizes, [key] * len(places), [None] * len(places))
            bundles += [[places[at] for at in work] for work in works]
    return sorted(bundles)


def _name(bundle: Sequence[Document], by: Unit) -> str:
    first = bundle[0]
    if by == "author" and first.author:
        return first.author
    if by == "work" and first.work:
        return first.work
    return first.path if len(bundle) == 1 else f"{first.path} and {len(bundle) - 1} more"


def _labels(bundles: Sequence[Sequence[Document]], by: Unit) -> list[str]:
    """A title, or else a path without the folders that all share. The author's name leads."""
    paths = [bundle[0].path for bundle in bundles]
    shared = re.sub(r"[^/\\#]*\Z", "", os.path.commonprefix(paths))  # noqa: RUF071
    labels, works = [], Counter(bundle[0].work for bundle in bundles)
    for bundle, path in zip(bundles, paths, strict=True):
        first, name = bundle[0], _name(bundle, by)
        if name.startswith(path):
            rest = path[len(shared) - shared.endswith("#") :]
            title = first.metadata.get("title") if len(bundle) == 1 else None
            stem = rest if "#" in rest else rest.removesuffix(PurePath(rest).suffix)
            if first.work and "#" in rest:
                stem = first.work if works[first.work] == 1 else f"{first.work} {stem}"
            name = title or stem
            name += f" +{len(bundle) - 1}" * (len(bundle) > 1)
        if first.author and first.author.casefold() not in name.casefold():
            name = f"{first.author}: {name}"
        if first.author and len(name) > _LONGEST_LABEL:  # the writer's name is what must stay
            who = shortened(first.author, _LONGEST_LABEL - 16)
            room, last = _LONGEST_LABEL - len(who) - 2, name.rpartition("/")[2]
            name = f"{who}: {last if len(last) <= room else '…' + last[1 - room :]}"
        labels.append(shortened(name))
    return _distinct(labels)


def shortened(label: str, longest: int = _LONGEST_LABEL) -> str:
    half = longest // 2
    return label if len(label) <= longest else f"{label[: half - 1]}…{label[-half:]}"


def _distinct(names: Sequence[str]) -> list[str]:
    """A name that recurs is numbered."""
    taken, met, distinct = set(names), Counter[str](), []
    for name in names:
        met[name] += 1
        while met[name] > 1 and f"{name} ({met[name]})" in taken:
            met[name] += 1
        distinct.append(name if met[name] == 1 else f"{name} ({met[name]})")
    return distinct
