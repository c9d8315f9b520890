"""A bounded sample of each author's texts, drawn while they are read.

Texts are ranked by a hash of their letters, and the first are kept (a bottom-k sample). So neither
their order, their files' names nor their layout changes the sample.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple
from zlib import crc32

from whosehand.corpus.cuts import cut
from whosehand.corpus.gutenberg import gutenberg_matter
from whosehand.corpus.omissions import apart, without
from whosehand.features.sharing import even_share
from whosehand.features.words import count_words
from whosehand.readers.records import Document

_FEWEST_TEXTS = 3  # however long they are
_MOST_REPEATS = 3  # copies of one text, which are enough for cleaning to see that it is a formula
_LAYOUT = bytes(b for b in range(128) if not chr(b).isalnum()) + "‘’“”–—…\xa0".encode()
_MOST_WATCHED = 6_000_000  # characters
_PHRASE, _STRIDE = 6, 150  # words, characters
_PASSAGE = 2000  # words


class Item(NamedTuple):
    """A text, with only a count of the words that its reader left out."""

    rank: int
    place: int
    words: int
    document: Document
    left_out: dict[str, int]

    @classmethod
    def of(cls, rank: int, place: int, words: int, document: Document) -> "Item":
        left_out = Counter[str]() if document.left_out else {}
        for reason, text, _ in document.left_out:
            left_out[reason] += count_words(text)
        bare = replace(document, left_out=()) if document.left_out else document
        return cls(rank, place, words, bare, {why: n for why, n in left_out.items() if n})

    @property
    def size(self) -> int:
        """Its words, or more for what takes more room: an empty message, a block of code."""
        return max(self.words, len(self.document.text) // 20, 12)


@dataclass(slots=True)
class Stratum:
    """One author's texts of a rank up to `bound`. `words` counts those that were let go too."""

    texts: list[Item] = field(default_factory=list)
    overlaps: list[tuple[int, Item]] = field(default_factory=list)
    bound: float = inf
    held: int = 0
    words: int = 0

    def thin(self, share: float) -> None:
        """Keep the first texts, up to the one that fills the share."""
        if self.held <= share and self.bound == inf:
            return
        ranked, repeats = sorted(self.texts), Counter[int]()
        self.texts, self.held = [], 0
        for text in ranked:
            repeats[text.rank] += 1
            if repeats[text.rank] <= _MOST_REPEATS:
                self.texts.append(text)
                self.held += text.size
            if self.held >= share and len(repeats) >= _FEWEST_TEXTS:
                self.bound = text.rank
                return
        self.bound = min(self.bound, 2**32)

    def take_in(self, other: "Stratum") -> None:
        """Another part of the same author's texts."""
        self.texts += other.texts
        self.overlaps += other.overlaps
        self.bound = min(self.bound, other.bound)
        self.held, self.words = self.held + other.held, self.words + other.words

    def sample(self, share: float) -> list[Item]:
        self.thin(share)
        texts = [*self.texts, *(text for _, text in self.overlaps)]
        return list({text.place: text for text in texts}.values())


class Sampler:
    """`share` is the words to hold of each stratum. It may be lowered, but never raised."""

    def __init__(self, share: float, most_strata: float = inf) -> None:
        self.strata: dict[Hashable, Stratum] = {}
        self.words, self.share = 0, share
        self._most_strata, self._longest = most_strata, inf
        self._by_name: list[tuple[int, str]] = []
        self._phrases: set[int] = set()
        self._most_overlaps = 0

    def watch_for(self, texts: Sequence[str], most: int) -> None:
        """Also keep the `most` texts of each stratum that share the most wording with these.

        Cleaning has to see a copy or the source of a quotation, which the sample might miss.
        """
        self._most_overlaps = most
        longest = even_share(map(len, texts), _MOST_WATCHED)
        for words in (text[:longest].split() for text in texts):
            self._phrases.update(map(hash, zip(*(words[n:] for n in range(_PHRASE)), strict=False)))

    def add(self, key: Hashable, place: int, document: Document) -> None:
        text = document.text
        self.words += (words := count_words(text))
        if (stratum := self.strata.get(key) or self._new_stratum(key)) is None:
            return
        stratum.words += words
        rank = crc32(text.encode().translate(None, _LAYOUT))
        if not (shared := self._shared(text)) and rank > stratum.bound:
            return
        item = self._shortened(Item.of(rank, place, words, document), self._longest)
        if shared:
            stratum.overlaps = sorted([*stratum.overlaps, (-shared, item)])[: self._most_overlaps]
        if rank <= stratum.bound:
            stratum.texts.append(item)
            stratum.held += item.size
            if stratum.held > 1.5 * self.share:
                stratum.thin(self.share)

    def shorten(self, longest: int) -> None:
        """Hold no more than so many words of any text, whether it is read yet or not."""
        self._longest = longest
        for stratum in self.strata.values():
            stratum.texts = [self._shortened(text, longest) for text in stratum.texts]
            stratum.overlaps = [(n, self._shortened(text, longest)) for n, text in stratum.overlaps]
            stratum.held = sum(text.size for text in stratum.texts)

    def within(self, stratum: Stratum, share: int) -> list[Item]:
        """A sample whose texts share so many words evenly."""
        texts = stratum.sample(share)
        each = even_share((text.words for text in texts), share)
        return [self._shortened(text, each) for text in texts]

    def _shortened(self, item: Item, words: float) -> Item:
        """Passages from all over a long text, and first those with wording that is watched for."""
        if item.words <= (words := max(words, _PASSAGE)):
            return item
        # Once a book is in pieces, nothing shows where its licence begins.
        text = without(item.document.text, apart(gutenberg_matter(item.document.text))).text
        if (length := count_words(text)) > words:
            size = int(words // (number := round(words / _PASSAGE)))
            pieces = cut(text, ((stop - size, stop) for stop in range(size, length + 1, size)))
            watched = [at for at, piece in enumerate(pieces) if self._shared(piece)]
            spread = [(2 * n + 1) * len(pieces) // (2 * number) for n in range(number)]
            chosen = list(dict.fromkeys(watched + spread))[:number]
            text = "\n\n".join(pieces[at] for at in sorted(chosen))
        return item._replace(words=count_words(text), document=replace(item.document, text=text))

    def _new_stratum(self, key: Hashable) -> Stratum | None:
        """If there are now too many strata, one is dropped, chosen by a hash of its name."""
        self.strata[key] = Stratum()
        if isinstance(key, str) and self._most_strata < inf:
            heappush(self._by_name, (crc32(key.encode(errors="replace")), key))
            if len(self._by_name) > self._most_strata:
                del self.strata[heappop(self._by_name)[1]]
        return self.strata.get(key)

    def _shared(self, text: str) -> int:
        """How much of the watched wording a text has. A single phrase counts as none."""
        if not self._phrases:
            return 0
        stretches = (
            text[at : at + 80].split(None, _PHRASE + 1) for at in range(0, len(text), _STRIDE)
        )
        found = sum(hash(tuple(words[1 : _PHRASE + 1])) in self._phrases for words in stretches)
        return found if found > 1 else 0
