"""Mends what can be mended in a case's documents, and says what was done."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from whosehand.corpus.copies import SHINGLES, CopyIndex, near_copies
from whosehand.corpus.passages import Work
from whosehand.errors import first_few
from whosehand.features.arrays import Keys
from whosehand.features.counts import Counts
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold
from whosehand.features.library import Library
from whosehand.features.sets import FeatureSet
from whosehand.features.spans import runs
from whosehand.features.streams import Tokens
from whosehand.features.text import Text
from whosehand.readers.languages import detect_language, language_name
from whosehand.studies.cases.records import Exhibit

# So many words in a row are a quotation or a signature, not a habit.
_QUOTED_WORDS = 12
_QUOTATIONS = FeatureSet(Tokens(marks=False), _QUOTED_WORDS, _QUOTED_WORDS)


@dataclass(frozen=True, eq=False)
class Item:
    """An exhibit, at `place` among the case's, with its text folded to remove the layout."""

    place: int
    exhibit: Exhibit
    work: Work
    wording: str
    language: str
    shingles: Counts


class Screening:
    """After construction, `known` and `reference` hold what may be used, in an order from content.

    `faults` says, for each questioned text that cannot be compared at all, why not.
    """

    def __init__(self, exhibits: Sequence[Exhibit], library: Library) -> None:
        self.warnings: list[str] = []
        items = _items(exhibits, library)
        self.questioned = [item for item in items if item.exhibit.role == "questioned"]
        items.sort(key=lambda item: (item.wording, item.work.author))
        self.known = [item for item in items if item.exhibit.role == "known"]
        self.reference = [item for item in items if item.exhibit.role == "reference"]
        self.candidates = list(dict.fromkeys(item.work.author for item in self.known))
        self.language = self._main_language()
        self.faults = {
            item: f"{item.exhibit.path} is in {item.language.title()} and the known texts are in "
            f"{self.language.title()}. Style cannot be compared across languages."
            for item in self.questioned
            if item.language != self.language
        }
        self.reference = self._without_candidates(self.reference)
        self.known = self._cleaned(self.known, "known texts")
        self.reference = self._cleaned(self.reference, "reference")
        self.known = self._without_quotations(self.known)

    def _main_language(self) -> str:
        known = Counter[str]()
        for item in self.known:
            known[item.language] += len(item.work.text)
        asked = Counter(item.language for item in self.questioned)
        return max(known, key=lambda language: (asked[language], known[language]))

    def _without_candidates(self, reference: list[Item]) -> list[Item]:
        """An author who bears a candidate's name, or holds a copy of a known text, is not other."""
        names = {name.casefold() for item in self.known for name in _names(item.exhibit)}
        copies = _copies(reference, self.known)
        suspects = {item.work.author for item in copies if item.work.author}
        named = {item.work.author for item in reference if item.work.author.casefold() in names}
        if named:
            self.warnings.append(
                f"Left {first_few(sorted(named))} out of the reference: "
                "the known texts bear that name."
            )
        if suspects - named:
            self.warnings.append(
                f"Left {first_few(sorted(suspects - named))} out of the reference, as perhaps the "
                f"candidate: copies of known texts are filed there ({_paths(copies)})."
            )
        others = [item for item in reference if item.work.author not in named | suspects]
        return self._drop(others, copies.__contains__, "reference", "a copy of a known text")

    def _cleaned(self, items: list[Item], what: str) -> list[Item]:
        copies = _copies(items, self.questioned)
        items = self._drop(items, copies.__contains__, what, "a copy of the questioned text")
        foreign = f"not in {self.language.title()}, the language of the case"
        items = self._drop(items, lambda item: item.language != self.language, what, foreign)
        return self._drop(items, _repeats(items).__contains__, what, "a copy of another of them")

    def _drop(
        self, items: list[Item], unfit: Callable[[Item], bool], what: str, why: str
    ) -> list[Item]:
        if dropped := list(filter(unfit, items)):
            self.warnings.append(f"Dropped from the {what}, as {why}: {_paths(dropped)}.")
        return [item for item in items if not unfit(item)]

    def _without_quotations(self, known: list[Item]) -> list[Item]:
        asked = [_QUOTATIONS.count(Text(item.work.text)).keys for item in self.questioned]
        keys = np.unique(np.concatenate(asked))
        kept = [_unquoted(item, keys) for item in known]
        if cut := [item for item, left in zip(known, kept, strict=True) if left is not item]:
            self.warnings.append(
                f"Runs of {_QUOTED_WORDS} or more words that are also in the questioned text were "
                f"cut from {_paths(cut)}: a quotation or a set formula is no evidence of style."
            )
        return [item for item in kept if item.work.text]


def _items(exhibits: Sequence[Exhibit], library: Library) -> list[Item]:
    shingles = library.counts(SHINGLES, [exhibit.digest for exhibit in exhibits])
    items = []
    for place, exhibit in enumerate(exhibits):
        text = fold(library.texts[exhibit.digest])
        work = Work(exhibit.author or "", exhibit.digest, text)
        language = language_name(exhibit.language) if exhibit.language else detect_language(text)
        items.append(Item(place, exhibit, work, text_digest(text), language, shingles[place]))
    return items


def _names(known: Exhibit) -> list[str]:
    """What a known text's author may be called: its label, its folder or its name's prefix."""
    path = PurePath(known.path)
    names = [known.author, path.parent.name, path.stem.partition("_")[0] * ("_" in path.stem)]
    return [name for name in names if name]


def _copies(items: Sequence[Item], originals: Sequence[Item]) -> set[Item]:
    if not items:
        return set()
    index, wordings = CopyIndex([o.shingles for o in originals]), {o.wording for o in originals}
    return {i for i in items if len(index.copies_of(i.shingles)) or i.wording in wordings}


def _repeats(items: Sequence[Item]) -> set[Item]:
    """The shorter of two copies; and both if they are filed under different authors."""
    pairs = [(items[one], items[other]) for one, other in near_copies([i.shingles for i in items])]
    pairs += [pair for pair in pairwise(items) if pair[0].wording == pair[1].wording]
    repeats: set[Item] = set()
    for pair in pairs:
        shorter = min(pair, key=lambda item: len(item.work.text))
        repeats.update([shorter] if pair[0].work.author == pair[1].work.author else pair)
    return repeats


def _unquoted(item: Item, keys: Keys) -> Item:
    found = _QUOTATIONS.occurrences(Text(item.work.text))
    if not len(firsts := found.firsts[np.isin(found.keys, keys)]):
        return item
    kept, (starts, ends) = np.ones(len(item.work.text), bool), found.symbols.spans
    for start, stop in zip(starts[firsts], ends[firsts + _QUOTED_WORDS - 1], strict=True):
        kept[start:stop] = False
    left = " ".join(item.work.text[start:stop] for start, stop in zip(*runs(kept), strict=True))
    return replace(item, work=replace(item.work, text=fold(left)))


def _paths(items: Iterable[Item]) -> str:
    return first_few([item.exhibit.path for item in sorted(items, key=lambda item: item.place)])


def by_author(items: Iterable[Item]) -> dict[str, list[Work]]:
    works = defaultdict(list)
    for item in items:
        works[item.work.author].append(item.work)
    return dict(works)
