"""The words and habits that set one side apart from another, with lines in context."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whosehand.errors import WhosehandError
from whosehand.exploration import keyness
from whosehand.exploration.collection import Collection
from whosehand.exploration.concordance import Use, uses
from whosehand.exploration.frequencies import FrequentWords, summed
from whosehand.exploration.records import Contrast, Marker, Ranking
from whosehand.features.arrays import Floats
from whosehand.features.counts import unigram_keys
from whosehand.features.masks import Masked
from whosehand.features.sets import FeatureSet
from whosehand.features.vocabulary import Vocabulary
from whosehand.tabular import Table

_FEATURES = 50_000
_GRAMMAR_WORDS = 150
_SIGNIFICANT = 6.63  # G² at p = .01
_CANDIDATES = 10  # for each habit shown: most are masked, or repeat a stronger one


class _Tally(NamedTuple):
    """Of some texts: each feature's count, and the number of all their symbols."""

    counts: Floats
    size: int


class _Kind(NamedTuple):
    name: str
    features: FeatureSet
    vocabulary: Vocabulary
    tallies: Mapping[str, _Tally]


class Sides:
    """Named sets of a collection's entries, each counted once, to set against each other."""

    def __init__(
        self,
        collection: Collection,
        members: Mapping[str, Sequence[int]],
        segment: int | None = None,
        compounds: bool = True,
    ) -> None:
        self._collection, self._members, library = collection, members, collection.library
        self._parts = {
            side: [part for at in entries for part in collection.parts[at]]
            for side, entries in members.items()
        }
        features = FrequentWords(compounds=compounds).features
        self._words = self._kind("word", features)
        tallies, vocabulary = self._words.tallies, self._words.vocabulary
        # Words that every side uses often are grammar; a heroine's name is not among them.
        spread = sum(np.log(tally.counts + 0.5) for tally in tallies.values())
        common = np.sort(vocabulary.keys[np.argsort(-spread, kind="stable")[:_GRAMMAR_WORDS]])
        habits = FeatureSet(Masked(Vocabulary(common)), 1, 3, folded=True)
        self._segment = segment or keyness.usual_segment([each.size for each in tallies.values()])
        library.fetch(habits, [part for parts in self._parts.values() for part in parts])
        self._segments = {}
        for done, (side, parts) in enumerate(self._parts.items()):
            collection.progress("Cutting segments", done, len(self._parts))
            # One reading of a text serves for its habits and for its segments.
            texts = (library.read([habits], part) for part in parts)
            words = (unigram_keys(features.read(text).ids) for text in texts)
            self._segments[side] = keyness.segments_holding(words, self._segment, vocabulary)
        self._habits = self._kind("habit", habits)

    def contrast(self, first: str, second: str, rank: Ranking, top: int) -> Contrast:
        """What each of two sides favours."""
        markers = [*self._markers(first, [second], rank, top)]
        markers += self._markers(second, [first], rank, top)
        segments = self._segments[first][1], self._segments[second][1]
        return Contrast((first, second), Table(markers), rank, self._segment, segments)

    def against_the_rest(self, side: str, rest: str, top: int) -> Contrast:
        """What one side alone favours."""
        others = [each for each in self._members if each != side]
        markers = Table(self._markers(side, others, "zeta", top))
        segments = self._segments[side][1], sum(self._segments[each][1] for each in others)
        return Contrast((side, rest), markers, "zeta", self._segment, segments)

    def _kind(self, name: str, features: FeatureSet) -> _Kind:
        library = self._collection.library
        self._collection.count([features], [p for parts in self._parts.values() for p in parts])
        totals = [summed(library.counts(features, parts)) for parts in self._parts.values()]
        vocabulary = Vocabulary.most_frequent(totals, _FEATURES)
        rows = vocabulary.matrix(
            totals, shares=False, zeros=np.zeros((len(totals), len(vocabulary)))
        )
        tallies = map(_Tally, rows, (total.length for total in totals))
        return _Kind(name, features, vocabulary, dict(zip(self._parts, tallies, strict=True)))

    def _zeta(self, sides: Sequence[str]) -> Floats:
        """The share of these sides' segments that have each word."""
        holding, segments = map(sum, zip(*(self._segments[side] for side in sides), strict=True))
        if not segments:
            raise WhosehandError(
                f"{sides[0]} has too few words for one segment of {self._segment:,}. "
                "Give more text, or lower `segment`."
            )
        return np.asarray(holding / segments)

    def _markers(
        self, side: str, others: Sequence[str], rank: Ranking, top: int
    ) -> Iterator[Marker]:
        zeta = self._zeta([side]) - self._zeta(others)
        our_words = self._words.tallies[side].size
        their_words = sum(self._words.tallies[each].size for each in others)
        for kind in (self._words, self._habits):
            ours, their_tallies = kind.tallies[side], [kind.tallies[each] for each in others]
            theirs = _Tally(
                np.sum([t.counts for t in their_tallies], axis=0),
                sum(t.size for t in their_tallies),
            )
            g2, ratio = keyness.log_likelihood(*ours, *theirs), keyness.log_ratio(*ours, *theirs)
            if kind is self._words and rank == "zeta":
                favoured, order = zeta > 0, np.lexsort((-g2, -zeta))
            else:
                more = ours.counts * theirs.size > theirs.counts * ours.size
                favoured, order = more & (g2 >= _SIGNIFICANT), np.argsort(-g2, kind="stable")
            columns = order[favoured[order]][: top if kind is self._words else top * _CANDIDATES]
            keys, entries = kind.vocabulary.keys[columns], self._members[side]
            found = list(
                zip(columns, uses(keys, kind.features, entries, self._collection), strict=True)
            )
            for column, use in found if kind is self._words else _telling(found)[:top]:
                yield Marker(
                    favours=side,
                    kind=kind.name,
                    feature=use.feature,
                    zeta=float(zeta[column]) if kind is self._words else None,
                    log_likelihood=float(g2[column]),
                    log_ratio=float(ratio[column]),
                    rate=float(10_000 * ours.counts[column] / our_words),
                    other_rate=float(10_000 * theirs.counts[column] / their_words),
                    works=use.works,
                    of_works=use.of_works,
                    lines=use.lines,
                )


def _telling(habits: Sequence[tuple[int, Use]]) -> list[tuple[int, Use]]:
    """Punctuation and phrases of common words, without those that overlap a stronger one."""
    kept: list[tuple[int, Use]] = []
    for column, use in habits:
        spaced = f" {use.feature} "
        if "‹" in spaced or "_" in spaced or use.feature.isalpha():  # _ marks a printer's italics
            continue
        if not any(
            spaced in f" {each.feature} " or f" {each.feature} " in spaced for _, each in kept
        ):
            kept.append((column, use))
    return kept
