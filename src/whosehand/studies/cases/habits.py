"""The habits that a reader can check, of those that add most to a likeness or take from it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Flags, Floats
from whosehand.features.counts import Counts
from whosehand.features.sets import FeatureSet, Occurrences
from whosehand.features.text import Text
from whosehand.features.words import count_words
from whosehand.studies.cases.habit_names import Names
from whosehand.studies.cases.material import CaseWork
from whosehand.studies.cases.records import Habit, Quotation
from whosehand.style.contributions import contributions
from whosehand.style.views import PHRASES, View

_EACH_WAY = 5
_CHARACTERS = 200_000  # of a side, that are searched
_TRIED = 1500  # features of a view
_COMPARED = 50  # places, to see whether two habits are one
_CONTEXT = 30  # characters
_WORD_END = re.compile(r"(?:'\w+)*")


class Sample:
    """One side's text: all of it, or the start of each exhibit."""

    def __init__(self, works: Sequence[CaseWork]) -> None:
        parts = [part for work in works for part in work.parts if part.text]
        parts.sort(key=lambda part: part.place)
        whole = sum(len(part.text) for part in parts)
        self.whole = whole <= _CHARACTERS
        texts = [part.text[: len(part.text) * _CHARACTERS // whole] for part in parts]
        texts = texts if self.whole else [text.rpartition(" ")[0] or text for text in texts]
        self.text = Text(" ".join(texts))
        self._places = [part.place for part in parts]
        self._edges = [0, *accumulate(len(text) + 1 for text in texts)]
        self._used = sum(work.used for work in works)
        self._found: dict[FeatureSet, tuple[Counts, Occurrences]] = {}

    @cached_property
    def words(self) -> int:
        return self._used if self.whole else count_words(self.text.string)

    def read(self, features: FeatureSet) -> tuple[Counts, Occurrences]:
        if features not in self._found:
            found = features.occurrences(self.text)
            self._found[features] = Counts.tally(found.keys.copy(), len(found.symbols.ids)), found
        return self._found[features]

    def spans(self, features: FeatureSet, key: int) -> list[tuple[int, int]]:
        """Each runs to the end of its last word."""
        string, (starts, stops) = self.text.string, self.read(features)[1].spans(key)
        return [
            (start, end.end() if string[stop - 1].isalpha() else stop)
            for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)
            if (end := _WORD_END.match(string, stop))
        ]

    def quote(self, start: int, stop: int) -> Quotation:
        at, string = bisect_right(self._edges, start) - 1, self.text.string
        before = string[max(start - _CONTEXT, self._edges[at]) : start]
        after = string[stop : min(stop + _CONTEXT, self._edges[at + 1] - 1)]
        before = before.split(" ", 1)[-1] if len(before) == _CONTEXT else before
        after = (after.rsplit(" ", 1)[0] or after) if len(after) == _CONTEXT else after
        return Quotation(self._places[at], before, string[start:stop], after)


class Usual(NamedTuple):
    """Other people's habits. Where their texts are at hand, `rates` are by view, for each word."""

    views: Mapping[str, View]
    rates: Mapping[str, Floats] | None = None


def habits_of(questioned: Sample, known: Sample, usual: Usual, language: str) -> list[Habit]:
    """The weightiest each way. No two of them mark much the same places."""
    names, found = Names(usual.views[PHRASES], language), list[Habit]()
    for view in usual.views:
        found += _in_view(view, usual, questioned, known, names)
    chosen: dict[str, Habit] = {}
    for habit in sorted(found, key=lambda habit: -abs(habit.weight)):
        alike = [each for each in chosen.values() if (each.weight > 0) == (habit.weight > 0)]
        if len(alike) < _EACH_WAY and not any(_overlap(habit, each) for each in chosen.values()):
            chosen.setdefault(habit.description, habit)
    return list(chosen.values())


def with_places(habit: Habit, questioned: Sample, known: Sample) -> Habit:
    sides = (questioned, habit.spans), (known, habit.known_spans)
    asked, held = ([side.quote(*span) for span in spans] for side, spans in sides)
    return replace(habit, places=(asked, held))


def _in_view(
    name: str, usual: Usual, questioned: Sample, known: Sample, names: Names
) -> Iterator[Habit]:
    view, sides = usual.views[name], (questioned, known)
    (asked, in_asked), (held, in_held) = (side.read(view.features) for side in sides)
    parts, *counts = contributions(view, asked, held)
    symbols = (asked.length + held.length) / (questioned.words + known.words)
    others = usual.rates[name] if usual.rates else view.rates * symbols
    rates = np.array([counts[0] / questioned.words, counts[1] / known.words, others])
    plain = np.flatnonzero(_is_plain(parts, np.array(counts), rates, questioned.words, known.words))
    columns = plain[np.argsort(-np.abs(parts[plain]), kind="stable")[:_TRIED]]
    keys = view.vocabulary.keys[columns]
    spelt = zip(in_asked.spell_all(keys), in_held.spell_all(keys), strict=True)
    for column, key, (one, other) in zip(columns, keys.tolist(), spelt, strict=True):
        if not names.may_name(name, feature := one or other):
            continue
        spans = [side.spans(view.features, key) for side in sides]
        if not (named := names.of(name, feature, [side.text.string for side in sides], spans)):
            continue
        quoted = [
            span and side.quote(*span) for side, span in zip(sides, named.examples, strict=True)
        ]
        in_questioned, in_known, in_reference = (1000 * rates[:, column]).tolist()
        yield Habit(
            named.feature,
            name,
            float(parts[column]),
            in_questioned,
            in_known,
            in_reference,
            spans=spans[0],
            example=quoted[1] and quoted[1][1:],
            description=named.description,
            times=(int(counts[0][column]), int(counts[1][column])),
            quotations=list(filter(None, quoted)),
            known_spans=spans[1],
        )


def _is_plain(parts: Floats, counts: Floats, rates: Floats, asked: int, held: int) -> Flags:
    """Whether the figures themselves show a reader what the part claims."""
    own, others = rates[:2], rates[2]
    shared = (counts.min(axis=0) >= 2) & (own.min(axis=0) > 1.4 * others)
    # The side that lacks a habit must have had room to show it.
    missed = (own.max(axis=0) * np.where(own[0] < own[1], asked, held) >= 2) & (counts.max(0) >= 2)
    apart = own.max(axis=0) > 2.5 * own.min(axis=0)
    return np.asarray(np.where(parts > 0, shared & ~apart, missed & apart & (parts < 0)))


def _overlap(one: Habit, other: Habit) -> bool:
    some, others = (set(each.feature.split()) for each in (one, other))
    touching = sum(
        any(start < end and begin < stop for begin, end in other.spans[:_COMPARED])
        for start, stop in one.spans[:_COMPARED]
    )
    return some <= others or others <= some or 2 * touching > len(one.spans[:_COMPARED])
