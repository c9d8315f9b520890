"""Candidates who are too many to be weighed. A case keeps only those on some shortlist."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Self

from whosehand.casework.cleaning.material import clean, languages_of
from whosehand.casework.cleaning.notes import Notes
from whosehand.casework.cleaning.questions import questioned_groups
from whosehand.casework.cleaning.works import CaseWork, whole_parts
from whosehand.casework.request import Request, Role, Shortlist
from whosehand.casework.search import sketches
from whosehand.casework.search.shortlists import LISTED, Search, sketch_of
from whosehand.casework.search.sketches import Sketch, Sketcher
from whosehand.features.count_cache import ChunkSpan, NewCounts, Summary
from whosehand.features.digests import text_digest
from whosehand.progress import Progress
from whosehand.readers.languages import UNKNOWN
from whosehand.store import corpora
from whosehand.store.statements import slices
from whosehand.style.weighing import MOST_WRITERS
from whosehand.workspace.cases.people import Folders, People
from whosehand.workspace.cases.roles import Candidates, Kept, exhibits_of
from whosehand.workspace.cases.samples import Item
from whosehand.workspace.cases.sources import Texts, is_corpus_name, listed, stored_documents
from whosehand.workspace.context import Context

_AUTHORS_AT_ONCE, _TO_TELL = 100, 10
_COUNTING = "Counting each candidate's habits"

_Texts = Mapping[str, list[tuple[Item, str | None]]]  # by author


class SearchedCandidates(Candidates):
    """Once they are read, `shortlists` has one for each questioned text, or else none at all."""

    def __init__(
        self,
        context: Context,
        request: Request,
        keep_all: bool,
        stored: "StoredCrowd | None",
        folders: Folders,
    ) -> None:
        super().__init__(folders)
        self._progress, self._request, self._keep_all = context.progress, request, keep_all
        self._stored, self.shortlists = stored, list[Shortlist]()

    def kept(self, earlier: Mapping[Role, Kept]) -> Kept:
        everyone = super().kept(earlier)
        crowd = self._stored or _ReadCrowd(_by_author(everyone), self._keep_all, self._progress)
        if len(crowd.names) <= MOST_WRITERS:
            return everyone

        def works(names: Sequence[str]) -> list[CaseWork]:
            exhibits = exhibits_of("known", Kept(crowd.texts(names), 0), self._keep_all)
            return clean(whole_parts(*exhibits), Notes()).works

        search, request = Search(crowd.names, crowd.sketches, works), self._request
        parts = whole_parts(*exhibits_of("questioned", earlier["questioned"], self._keep_all))
        groups = list(questioned_groups(parts, request.together))
        for done, group in enumerate(groups):
            self._progress("Making shortlists", done, len(groups))
            questioned = clean(group, Notes(), one_hand=True).works
            # A text that is too short to tell is taken to be in the candidates' language.
            languages = languages_of(questioned) or languages_of(works(crowd.names[:_TO_TELL]))
            language = next(iter(languages), UNKNOWN)
            self.shortlists.append(search.shortlist(questioned, language, request.top or LISTED))
        return Kept(crowd.texts({name for each in self.shortlists for name in each.standings}), 0)


class _ReadCrowd:
    def __init__(self, texts: _Texts, keep_all: bool, progress: Progress) -> None:
        self._texts, self._keep_all, self._progress = texts, keep_all, progress
        own = {name: {text_digest(t.document.text) for t, _ in texts[name]} for name in texts}
        self.names = list(_keys(own))

    def texts(self, names: Iterable[str]) -> list[tuple[Item, str | None]]:
        return [text for name in names for text in self._texts[name]]

    def sketches(self, form: Sketcher) -> list[Sketch]:
        found = []
        for done, name in enumerate(self.names):
            self._progress(_COUNTING, done, len(self.names))
            own = (text.document.text for text, _ in self._texts[name])
            found.append(sketch_of({text_digest(t): t for t in own}, form, self._keep_all))
        return found


class StoredCrowd:
    """A corpus's authors. Each one's sketch is cached, and is erased with any of their texts."""

    def __init__(
        self,
        context: Context,
        corpus: corpora.StoredCorpus,
        digests: Mapping[str, set[str]],
        keep_all: bool,
    ) -> None:
        self._context, self._corpus, self._keep_all = context, corpus, keep_all
        self._digests, self._keys = digests, _keys(digests)
        self.names = list(self._keys)

    @classmethod
    def of(cls, context: Context, texts: Texts, keep_all: bool) -> Self | None:
        """None unless the texts are one stored corpus of many authors, and no text lacks one."""
        first, *others = listed(texts)
        if others or not is_corpus_name(first) or not context.database.revision():
            return None
        digests = defaultdict(set)
        with context.database.reading() as transaction:
            if (corpus := corpora.lookup_corpus(transaction, str(first))) is None:
                return None
            for author, digest in corpora.authors_in(transaction, corpus):
                digests[author or ""].add(digest)
        is_crowd = len(digests) > MOST_WRITERS and "" not in digests
        return cls(context, corpus, digests, keep_all) if is_crowd else None

    def texts(self, names: Iterable[str]) -> list[tuple[Item, str | None]]:
        names = sorted(names)
        # A server that only lends its corpus must not learn whose texts the case wants.
        texts = self._everyone if self._context.only_lends else self._read(names)
        return [text for name in names for text in texts.get(name, ())]

    def sketches(self, form: Sketcher) -> list[Sketch]:
        recipe = Summary("Sketch", (sketches.VERSION, *form, self._keep_all))
        blobs = dict(self._context.cached(recipe, list(self._keys.values())))
        missing = [name for name, key in self._keys.items() if key not in blobs]
        for batch, names in enumerate(slices(missing, _AUTHORS_AT_ONCE)):
            self._context.progress(_COUNTING, batch * _AUTHORS_AT_ONCE, len(missing))
            blobs |= self._counted(names, form, recipe)
        return [Sketch.unpack(blobs[key]) for key in self._keys.values()]

    def _counted(self, names: Sequence[str], form: Sketcher, recipe: Summary) -> dict[str, bytes]:
        own = {self._keys[name]: self._digests[name] for name in names}
        texts = self._context.texts(set[str]().union(*own.values()))
        blobs = {
            key: sketch_of({each: texts[each] for each in digests}, form, self._keep_all).pack()
            for key, digests in own.items()
        }
        spans = [ChunkSpan(key, each, 0, 0) for key, digests in own.items() for each in digests]
        self._context.keep_counts(NewCounts({recipe: blobs}, spans))
        return blobs

    @cached_property
    def _everyone(self) -> _Texts:
        return self._read(None)

    def _read(self, names: Sequence[str] | None) -> _Texts:
        with self._context.database.reading() as transaction:
            listing = corpora.texts_in(transaction, self._corpus, names)
        side = Candidates(Folders(People(), is_sure=False))
        for place, document in enumerate(stored_documents(self._context, listing)):
            side.add(place, document)
        return _by_author(side.kept({}))


def _by_author(kept: Kept) -> _Texts:
    texts = defaultdict(list)
    for text, author in kept.texts:
        texts[str(author)].append((text, author))
    return texts


def _keys(digests: Mapping[str, set[str]]) -> dict[str, str]:
    """By author, a digest of all their texts; in an order that comes from the texts alone."""
    keys = sorted((text_digest(" ".join(sorted(own))), name) for name, own in digests.items())
    return {name: key for key, name in keys}
