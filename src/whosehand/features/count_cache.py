"""The texts at hand and their counts, each counted at most once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, TypeVar

from whosehand.features.counts import Counts
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import PartsOfSpeech
from whosehand.features.tables import Bundle, blocks
from whosehand.features.tagging import Tagger, Tags
from whosehand.features.text import Text

T = TypeVar("T")

_SHORT = 4_000  # characters; longer texts are counted no quicker in a bundle

Recipe = FeatureSet | Tagger
Stored = Callable[[Recipe, Sequence[str]], Mapping[str, bytes]]


class Summary(NamedTuple):
    """A recipe for what is worked out from several texts, outside any count cache."""

    description: str
    settings: tuple[object, ...]


class ChunkSpan(NamedTuple):
    """The part of a document that lies in a chunk."""

    chunk: str
    document: str
    start: int
    stop: int


class NewCounts(NamedTuple):
    """What a count cache worked out that the store does not have yet."""

    blobs: dict[Recipe | Summary, dict[str, bytes]]
    chunks: list[ChunkSpan]

    @property
    def documents(self) -> set[str]:
        """The documents that were counted, whole or in chunks."""
        whole = set[str]().union(*self.blobs.values()) - {span.chunk for span in self.chunks}
        return whole | {span.document for span in self.chunks}


class CountCache:
    """Gives counts by text digest: from memory, else from the store, else by counting.

    It does no I/O of its own. `stored` reads the store, and stays behind when a count cache
    travels to a worker, so `fetch` first what the worker will ask for.
    """

    def __init__(
        self, texts: Mapping[str, str] | None = None, stored: Stored | None = None
    ) -> None:
        self.texts = dict(texts or {})
        self._stored = stored
        self._fetched: defaultdict[Recipe, set[str]] = defaultdict(set)
        self._blobs: defaultdict[Recipe, dict[str, bytes]] = defaultdict(dict)
        self._counts: defaultdict[FeatureSet, dict[str, Counts]] = defaultdict(dict)
        self._new: defaultdict[Recipe, list[str]] = defaultdict(list)
        self._spans: set[ChunkSpan] = set()
        self._chunks: dict[Hashable, list[str]] = {}
        self._memo: dict[object, Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_stored": None, "_memo": {}}

    def branch(self, texts: Mapping[str, str]) -> "CountCache":
        """A count cache of other texts, which starts with whatever this one knows of them."""
        branch = CountCache(texts, self._stored)
        for features, known in self._counts.items():
            branch._counts[features] = {digest: known[digest] for digest in known.keys() & texts}
            branch._fetched[features] = set(branch._counts[features])
        return branch

    def add(self, text: str) -> str:
        digest = text_digest(text)
        self.texts[digest] = text
        return digest

    def chunks(self, documents: Sequence[str], number: int) -> list[str]:
        """Join documents with newlines, and cut the whole into near-equal chunks."""
        if (key := (*documents, number)) not in self._chunks:
            joined = "\n".join(self.texts[document] for document in documents)
            edges = [index * len(joined) // number for index in range(number + 1)]
            self._chunks[key] = [self._chunk(documents, *at, joined) for at in pairwise(edges)]
        return self._chunks[key]

    def _chunk(self, documents: Sequence[str], start: int, stop: int, joined: str) -> str:
        """Take a passage of the joined documents as a text of its own; gives its digest."""
        texts = [self.texts[document] for document in documents]
        chunk = self.add(joined[start:stop])
        offsets = accumulate((len(text) + 1 for text in texts), initial=0)
        for document, text, offset in zip(documents, texts, offsets, strict=False):
            first, last = max(start - offset, 0), min(stop - offset, len(text))
            if first <= last:
                self._spans.add(ChunkSpan(chunk, document, first, last))
        return chunk

    def excerpt(self, text: str, documents: Iterable[str]) -> str:
        """Add a text made from these stored documents. Its counts are erased with any of them."""
        chunk = self.add(text)
        self._spans.update(ChunkSpan(chunk, each, 0, 0) for each in documents if each != chunk)
        return chunk

    def counts(self, features: FeatureSet, digests: Sequence[str]) -> list[Counts]:
        known = self._counts[features]
        if any(digest not in known for digest in digests):
            self.prepare([features], digests)
        return [known[digest] for digest in digests]

    def prepare(self, feature_sets: Sequence[FeatureSet], digests: Sequence[str]) -> None:
        """Have these counts ready. Sets that are asked for together share the tokenising."""
        uncounted: defaultdict[str, list[FeatureSet]] = defaultdict(list)
        for features in dict.fromkeys(feature_sets):
            self.fetch(features, digests)
            known, blobs = self._counts[features], self._blobs[features]
            for digest in dict.fromkeys(digests):
                if digest in blobs:
                    known[digest] = Counts.unpack(blobs.pop(digest))
                elif digest not in known:
                    uncounted[digest].append(features)
        short: defaultdict[tuple[FeatureSet, ...], list[str]] = defaultdict(list)
        for digest, wanted in uncounted.items():
            if len(self.texts[digest]) < _SHORT and all(each.joinable for each in wanted):
                short[tuple(wanted)].append(digest)
            else:
                self._count_alone(wanted, digest, Text(self.texts[digest]))
        for sets, alike in short.items():
            self._count_together(sets, alike)

    def read(self, feature_sets: Sequence[FeatureSet], digest: str) -> Text:
        """Have one text's counts ready, and give the text with what was worked out on the way."""
        text = Text(self.texts[digest])
        lacking = [
            f
            for f in feature_sets
            if digest not in self._counts[f] and digest not in self._blobs[f]
        ]
        self._count_alone(lacking, digest, text)
        return text

    def release(self, features: FeatureSet) -> None:
        """Free the memory of these counts. New ones that a store is waiting for stay, packed."""
        counts = self._counts.pop(features, {})
        self._fetched.pop(features, None)
        if self._stored is None:
            self._new.pop(features, None)
        for digest in self._new.get(features, ()):
            if digest in counts:
                self._blobs[features][digest] = counts.pop(digest).pack()

    def _count_alone(self, feature_sets: Sequence[FeatureSet], digest: str, text: Text) -> None:
        for features in feature_sets:
            if isinstance(stream := features.stream, PartsOfSpeech):
                text.tags[stream.tagger] = self._tags(stream.tagger, digest)
            self._keep(features, digest, features.count(text))

    def _count_together(self, feature_sets: Sequence[FeatureSet], digests: Sequence[str]) -> None:
        texts = [fold(self.texts[digest]) for digest in digests]
        for block in blocks(texts):
            bundle = Bundle([texts[at] for at in block])
            for features in feature_sets:
                for at, counts in zip(block, bundle.ngrams(features).counts(), strict=True):
                    self._keep(features, digests[at], counts)

    def _keep(self, features: FeatureSet, digest: str, counts: Counts) -> None:
        self._counts[features][digest] = counts
        if features.storable:
            self._new[features].append(digest)

    def fetch(self, recipe: Recipe, digests: Iterable[str]) -> None:
        """Bring from the store whatever it has of these."""
        if isinstance(recipe, FeatureSet) and not recipe.storable:
            return
        fetched = self._fetched[recipe]
        if self._stored is None or not (wanted := sorted(set(digests) - fetched)):
            return
        fetched.update(wanted)
        found = self._stored(recipe, wanted)
        self._blobs[recipe].update(found)
        if isinstance(recipe, FeatureSet) and isinstance(recipe.stream, PartsOfSpeech):
            self.fetch(recipe.stream.tagger, (digest for digest in wanted if digest not in found))

    def memo(self, key: object, compute: Callable[[], T]) -> T:
        """Work that several verifiers on these texts have in common, done once.

        Neither key nor value may refer back to it, as a batch does: its counts would then stay
        in memory until Python looks for cycles.
        """
        if key not in self._memo:
            self._memo[key] = compute()
        value: T = self._memo[key]
        return value

    def take_new(self) -> NewCounts:
        """Hand over what is new since the last call."""
        blobs: dict[Recipe | Summary, dict[str, bytes]] = {
            recipe: {digest: self._packed(recipe, digest) for digest in digests}
            for recipe, digests in self._new.items()
        }
        self._new.clear()
        counted = set[str]().union(*blobs.values())
        return NewCounts(blobs, [span for span in self._spans if span.chunk in counted])

    def _packed(self, recipe: Recipe, digest: str) -> bytes:
        if isinstance(recipe, Tagger) or digest not in self._counts[recipe]:
            return self._blobs[recipe][digest]
        return self._counts[recipe][digest].pack()

    def _tags(self, tagger: Tagger, digest: str) -> Tags:
        blobs = self._blobs[tagger]
        if digest not in blobs:
            blobs[digest] = tagger.tag(self.texts[digest]).pack()
            self._new[tagger].append(digest)
        return Tags.unpack(blobs[digest])
