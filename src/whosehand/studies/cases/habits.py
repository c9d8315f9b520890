"""The habits that a reader can check, of those that add most to a likeness or take from it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.features.counts import Counts, orders_of
from whosehand.features.sets import FeatureSet, Occurrences
from whosehand.features.text import Text
from whosehand.features.words import count_words
from whosehand.studies.cases import habit_words
from whosehand.studies.cases.habit_words import MARKS
from whosehand.studies.cases.material import CaseWork
from whosehand.studies.cases.records import Habit, Quotation
from whosehand.style.contributions import contributions
from whosehand.style.views import PHRASES, View

TYPED, MASKED = "characters as typed", "masked phrases"

_EACH_WAY = 5
_CHARACTERS = 200_000  # of a side, that are searched
_TRIED = 1500  # features of a view
_COMMONEST = 40  # words, which stand in for the function words of a language that has no list
_CONTEXT = 30  # characters
_ITEM = re.compile(r"\w+(?:'\w+)*|\S")
_WORD_END = re.compile(r"(?:'\w+)*")
_INSIDE_WORD = re.compile(r"(?<=\w')\w")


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
    names, found = _Names(usual.views[PHRASES], language), list[Habit]()
    for view in (PHRASES, MASKED, TYPED):
        found += _in_view(view, usual, questioned, known, names)
    chosen: dict[str, Habit] = {}
    for habit in sorted(found, key=lambda habit: -abs(habit.weight)):
        alike = [each for each in chosen.values() if (each.weight > 0) == (habit.weight > 0)]
        if len(alike) < _EACH_WAY and not any(_overlap(habit, each) for each in chosen.values()):
            chosen.setdefault(habit.description, habit)
    return list(chosen.values())


def _in_view(
    name: str, usual: Usual, questioned: Sample, known: Sample, names: "_Names"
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
        if not (named := names.of(name, feature, sides, spans)):
            continue
        quotations = [side.quote(*span) for side, span in named.examples]
        example = next((each[1:] for each in quotations[bool(counts[0][column]) :]), None)
        yield Habit(
            named.feature,
            name,
            float(parts[column]),
            *(1000 * rates[:, column]).tolist(),
            spans=spans[0],
            example=example,
            description=named.description,
            times=(int(counts[0][column]), int(counts[1][column])),
            quotations=quotations,
        )


def _is_plain(parts: Floats, counts: Floats, rates: Floats, asked: int, held: int) -> Floats:
    """Whether the figures themselves show a reader what the part claims."""
    own, others = rates[:2], rates[2]
    shared = (counts.min(axis=0) >= 2) & (own.min(axis=0) > 1.4 * others)
    # The side that lacks a habit must have had room to show it.
    missed = (own.max(axis=0) * np.where(own[0] < own[1], asked, held) >= 2) & (counts.max(0) >= 2)
    apart = own.max(axis=0) > 2.5 * own.min(axis=0)
    return np.where(parts > 0, shared & ~apart, missed & apart & (parts < 0))


def _overlap(one: Habit, other: Habit) -> bool:
    some, others = (set(_ITEM.findall(each.feature)) for each in (one, other))
    return some <= others or others <= some


class _Named(NamedTuple):
    feature: str
    description: str
    examples: Sequence[tuple[Sample, tuple[int, int]]]


class _Names:
    """Says in words what a feature is, if it is made of whole function words and marks."""

    def __init__(self, phrases: View, language: str) -> None:
        self._english, self._phrases = language == "english", phrases
        self._typed = habit_words.TYPED_IN_ENGLISH if self._english else habit_words.TYPED
        single = orders_of(phrases.vocabulary.keys) == 1
        commonest = np.argsort(-phrases.holders * single, kind="stable")[: _COMMONEST + 5]
        self._commonest = set(phrases.vocabulary.keys[commonest].tolist())
        self._judged: dict[str, bool] = {}

    def may_name(self, view: str, feature: str) -> bool:
        """By its spelling in the model, where an apostrophe is a token of its own."""
        if view == TYPED:
            return feature in self._typed
        tokens = feature.split()
        if "'" in tokens:
            return self._english and self._is_contraction(tokens)
        # Shorter phrases are the other view's.
        if view == MASKED and len(tokens) < 3:
            return False
        first, *rest = tokens
        return (first in MARKS or self._is_word(first)) and all(map(self._is_word, rest))

    def of(
        self,
        view: str,
        feature: str,
        sides: Sequence[Sample],
        spans: Sequence[Sequence[tuple[int, int]]],
    ) -> _Named | None:
        """None if the texts have it as a name, or only as part of something else."""
        pairs = list(zip(sides, spans, strict=True))
        if view == TYPED:
            firsts = [(side, own[len(own) // 2]) for side, own in pairs if own]
            return _Named(feature, self._typed[feature], firsts)
        wanted = _ITEM.findall(f"{feature}t" if feature.endswith(" '") else feature)
        wanted = ["".join(wanted)] if "'" in wanted else wanted
        examples = []
        for side, own in pairs:
            fit = [span for span in own[:40] if _stands_as(wanted, side.text.string, *span)]
            if 2 * len(fit) < len(own[:40]):
                return None
            examples += [(side, fit[len(fit) // 2])] if fit else []
        words = " ".join(item for item in wanted if item not in MARKS)
        words = re.sub(r"\bi\b", "I", words) if self._english else words
        mark = MARKS.get(wanted[0])
        said = f"“{words}” after {mark}" if mark and words else mark or f"“{words}”"
        return _Named(" ".join(wanted), said, examples)

    def _is_contraction(self, tokens: Sequence[str]) -> bool:
        """The model has "didn't" as the pair that no other word holds, and "I'm" as a phrase."""
        stem, *rest = tokens
        if stem in habit_words.ENGLISH_STEMS and rest == ["'"]:
            return True
        is_stem = stem in habit_words.ENGLISH or stem in habit_words.ENGLISH_STEMS
        return is_stem and len(rest) == 2 and rest[1] in habit_words.ENGLISH_ENDINGS

    def _is_word(self, token: str) -> bool:
        if self._english:
            return token in habit_words.ENGLISH
        if token not in self._judged:
            common = int(self._phrases.features.count(Text(token)).keys[0]) in self._commonest
            # A script without spaces has no whole words to show.
            spaced = count_words(3 * token) == 1 == count_words(9 * token)
            self._judged[token] = token.isalpha() and len(token) <= 5 and common and spaced
        return self._judged[token]


def _stands_as(items: Sequence[str], text: str, start: int, stop: int) -> bool:
    """Whether these very words are there, and neither a name nor a mark inside a number."""
    found = _ITEM.findall(text[start:stop])
    if [item.lower() for item in found] != items or _INSIDE_WORD.match(text, start):
        return False
    if items[0] in MARKS:
        return not text[start + 1 : start + 2].isdigit() and text[start - 1 : start] != items[0]
    opens_sentence = not text[max(start - 2, 0) : start].strip().isalpha()
    names = (item[0].isupper() and item.partition("'")[0] != "I" for item in found[opens_sentence:])
    return not any(names) and not (len(found[0]) > 1 and found[0].isupper())
