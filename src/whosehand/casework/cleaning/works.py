"""A case's exhibits as works: the authors' own words, folded, with an account of what was lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from whosehand.casework.request import Account, Exhibit, Role
from whosehand.corpus.copies import SHINGLES, count_shingles, redundant
from whosehand.corpus.formulas import NO_FORMULAS, Formulas
from whosehand.corpus.marks import unwritten_spans
from whosehand.corpus.omissions import (
    Span,
    apart,
    own_words_and_formulas,
    with_punctuation,
    without,
)
from whosehand.corpus.passages import Work
from whosehand.corpus.works import SHORTEST_WORK, group_works
from whosehand.features.counts import Counts
from whosehand.features.digests import text_digest
from whosehand.features.folding import fold
from whosehand.features.text import Text
from whosehand.features.words import count_words
from whosehand.readers.languages import UNKNOWN, detect_language, language_name

REPEATED = "copies of other texts"

_FEWEST_WORDS_FOR_LANGUAGE = 25
_SHORTEST_REPEAT = 12  # words; a shorter message may well be sent twice, and is no copy
_MESSAGE = re.compile(r"#\d+$")


class Part(NamedTuple):
    """What is left of the exhibit at `place`."""

    place: int
    exhibit: Exhibit
    text: str
    account: Account

    def less(self, left_out: Mapping[str, int], text: str) -> "Part":
        words, used, earlier = self.account
        used = max(used - sum(left_out.values()), 1) if text else 0
        if left_out:
            earlier = dict(Counter(earlier) + Counter(left_out))
        return Part(self.place, self.exhibit, text, Account(words, used, earlier))

    def dropped(self, reason: str) -> "Part":
        return self.less({reason: self.account.used}, "")


@dataclass(frozen=True, eq=False)
class CaseWork(Work):
    """Its text is that of its parts, joined by spaces."""

    parts: Sequence[Part] = ()
    shingles: Counts = field(kw_only=True)

    @property
    def role(self) -> Role:
        return self.parts[0].exhibit.role

    @cached_property
    def wording(self) -> str:
        return text_digest(self.text)[:32]

    @cached_property
    def used(self) -> int:
        """Its words as they were counted before folding, which is the count to report."""
        return sum(part.account.used for part in self.parts)

    @cached_property
    def language(self) -> str:
        if declared := next(filter(None, (part.exhibit.language for part in self.parts)), None):
            return language_name(declared)
        return detect_language(self.text) if self.used >= _FEWEST_WORDS_FOR_LANGUAGE else UNKNOWN

    def cut(self, spans: Sequence[Span]) -> "CaseWork":
        """Without these spans of its text."""
        parts, offset = [], 0
        for part in self.parts:
            end = offset + len(part.text)
            within = (
                (*with_punctuation(part.text, max(start - offset, 0), min(stop, end) - offset), why)
                for start, stop, why in spans
                if start < end and stop > offset
            )
            left = without(part.text, apart(within))
            parts.append(part.less(left.left_out, fold(left.text)) if left.omissions else part)
            offset = end + bool(part.text)
        text = _joined(parts)
        return replace(self, text=text, parts=parts, shingles=SHINGLES.count(Text(text)))


def whole_parts(exhibits: Sequence[Exhibit], texts: Mapping[str, str]) -> list[Part]:
    parts = []
    for place, exhibit in enumerate(exhibits):
        words = count_words(text := texts[exhibit.digest])
        parts.append(Part(place, exhibit, text, Account(words, words, exhibit.left_out)))
    return parts


def own_parts(parts: Sequence[Part], known: Formulas = NO_FORMULAS) -> tuple[list[Part], Formulas]:
    """The parts folded, without others' words, marks or repeated messages; and their formulas."""
    authors = [part.exhibit.author for part in parts]
    if any(part.exhibit.keep_all for part in parts):
        own, formulas = [without(part.text, ()) for part in parts], known
    else:
        own, formulas = own_words_and_formulas([part.text for part in parts], authors, known)
    cleaned, seen = [], set()
    for whole, left in zip(parts, own, strict=True):
        written = without(left.text, () if whole.exhibit.keep_all else unwritten_spans(left.text))
        part = whole.less(Counter(left.left_out) + Counter(written.left_out), fold(written.text))
        key = part.exhibit.role, part.exhibit.author, part.text
        repeated = key in seen and part.account.used >= _SHORTEST_REPEAT
        cleaned.append(part.dropped(REPEATED) if repeated else part)
        seen.add(key)
    for at in _redrafted(cleaned):
        cleaned[at] = cleaned[at].dropped(REPEATED)
    return cleaned, formulas


def _redrafted(parts: Sequence[Part]) -> Iterator[int]:
    """The messages that are copies of a writer's others. Once joined, they would not be found."""
    writers = defaultdict(list)
    for at, part in enumerate(parts):
        if _SHORTEST_REPEAT <= part.account.used < SHORTEST_WORK:
            writers[part.exhibit.role, part.exhibit.author].append(at)
    for places in (places for places in writers.values() if places[1:]):
        texts = [parts[at].text for at in places]
        shingles = count_shingles(texts, one_in=1)  # a message is too short for a sample
        yield from (places[at] for at in redundant(shingles, texts, [0] * len(texts)))


def works_of(parts: Iterable[Part], one_hand: bool) -> list[CaseWork]:
    """In an order that comes from their content."""
    ordered = sorted((part for part in parts if part.text), key=_reading_order)
    exhibits = [part.exhibit for part in ordered]
    groups = group_works(
        [part.account.used for part in ordered],
        [(e.role, e.author, e.held_back) if e.author else one_hand for e in exhibits],
        [exhibit.work for exhibit in exhibits],
    )
    members = [[ordered[at] for at in group] for group in groups]
    texts = list(map(_joined, members))
    works = [
        CaseWork(own[0].exhibit.author or "", name_of(own), text, own, shingles=shingles)
        for own, text, shingles in zip(members, texts, count_shingles(texts), strict=False)
    ]
    return sorted(works, key=lambda work: (work.wording, work.author))


def name_of(parts: Sequence[Part]) -> str:
    first = min(parts, key=lambda part: part.place).exhibit.path
    return f"{first} and {len(parts) - 1:,} more" if parts[1:] else first


def by_author(works: Iterable[CaseWork]) -> dict[str, list[CaseWork]]:
    grouped = defaultdict(list)
    for work in works:
        grouped[work.author].append(work)
    return dict(grouped)


def _joined(parts: Sequence[Part]) -> str:
    return " ".join(part.text for part in parts if part.text)


def _reading_order(part: Part) -> tuple[str, int]:
    """Messages and chapters keep their order. Loose files go by hash, so names change nothing."""
    in_order = part.exhibit.work or _MESSAGE.search(part.exhibit.path)
    return "" if in_order else text_digest(part.text), part.place
