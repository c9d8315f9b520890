"""The habits that a reader can check, of those that add most to a ratio or take from it."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from math import log
from statistics import fmean

import numpy as np
from scipy.sparse import csr_array, hstack

from whosehand.casework.cleaning.works import CaseWork
from whosehand.casework.habits.forms import Form, Forms, Span
from whosehand.casework.habits.other_writers import OtherWriter
from whosehand.casework.habits.records import ODDITIES, Habit, Quotation
from whosehand.corpus.forms import Aspect, reduced
from whosehand.features.arrays import Keys
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.features.words import count_words
from whosehand.progress import take_step
from whosehand.style.contributions import Contributions
from whosehand.style.counting import view_keys
from whosehand.style.views import feature_sets
from whosehand.style.weighing import Counted

Effects = dict[Form, list[float]]  # on the likeness, and on the whole ratio

LONGEST = 200_000  # characters of a side, that are searched

_MOST_ODDITIES, _MOST_COMMON, _MOST_AGAINST = 8, 5, 5
_ABOVE_USUAL, _APART = 1.5, 2.5  # how many times one rate must be another
_BY_CHANCE = 3.84  # G² that chance passes once in twenty times
_SPARE = 0.8  # places
_CONTEXT = 30  # characters


class Specimen:
    """One writer's text, or the start of each exhibit if it is long, with the forms in it."""

    def __init__(self, works: Sequence[CaseWork], forms: Forms, longest: int = LONGEST) -> None:
        take_step()
        parts = sorted((p for work in works for p in work.parts if p.text), key=lambda p: p.place)
        whole = sum(len(part.text) for part in parts)
        self.whole = whole <= longest
        texts = [part.text[: len(part.text) * longest // whole] for part in parts]
        texts = texts if self.whole else [text.rpartition(" ")[0] or text for text in texts]
        self.text = "\n".join(texts)  # so that no habit runs from one exhibit into the next
        self.words = sum(work.used for work in works) if self.whole else count_words(self.text)
        self.spans, self.names = forms(self.text)
        self._forms, self._places = forms, [part.place for part in parts]
        self._edges = [0, *accumulate(len(text) + 1 for text in texts)]
        self._shares: dict[tuple[Aspect, Vocabulary], tuple[list[Form], Keys, csr_array]] = {}

    @cached_property
    def tokens(self) -> int:
        return len(Text(self.text).tokens.starts)

    def times(self, form: Form) -> int:
        return len(self.spans.get(form, ()))

    def quotations(self, form: Form) -> list[Quotation]:
        return [self._quote(*span) for span in self.spans.get(form, ())]

    def effects(self, found: Contributions, counted: Counted) -> Effects:
        """Each form's share in the effects of the features that overlap it.

        A form is left out if setting an aspect aside changes how often it occurs.
        """
        take_step()
        aside, kept = counted.aside, counted.kept
        if (aside, kept) not in self._shares:
            listed = counted.population.word_list
            text, spans = listed.spelt(self.text) if listed else self.text, self.spans
            if aside:
                text = reduced(text, aside, listed.lexicon if listed else None)
            if text != self.text:
                compared = {form.identity: own for form, own in self._forms(text)[0].items()}
                spans = {form: compared.get(form.identity, []) for form in spans}
                spans = {form: own for form, own in spans.items() if len(own) == self.times(form)}
            self._shares[aside, kept] = list(spans), *_shares(text, list(spans.values()), kept)
        forms, keys, shares = self._shares[aside, kept]
        columns, is_there = Vocabulary(found.keys).find(keys)
        effects = shares @ (found.effects.take(columns, axis=1, mode="clip") * is_there).T
        return dict(zip(forms, effects.tolist(), strict=True))

    def _quote(self, start: int, stop: int) -> Quotation:
        at = bisect_right(self._edges, start) - 1
        before = self.text[max(start - _CONTEXT, self._edges[at]) : start]
        after = self.text[stop : min(stop + _CONTEXT, self._edges[at + 1] - 1)]
        before = before.split(" ", 1)[-1] if len(before) == _CONTEXT else before
        after = (after.rsplit(" ", 1)[0] or after) if len(after) == _CONTEXT else after
        return Quotation(self._places[at], before, self.text[start:stop], after)


def _shares(text: str, spans: Sequence[Sequence[Span]], kept: Vocabulary) -> tuple[Keys, csr_array]:
    """The text's features; and forms by features, the share of each feature that a form covers."""
    read, size = Text(re.sub(r"\d", "0", text.replace("\n", " "))), len(text)
    covered = [(row, at) for row, own in enumerate(spans) for span in own for at in range(*span)]
    rows, characters = np.array(covered, int).reshape(-1, 2).T
    cover = csr_array((np.ones(len(rows), np.float32), (rows, characters)), (len(spans), size))
    keys, shares = [], []
    for view, features in enumerate(feature_sets(kept).values()):
        take_step()
        symbols = features.stream.read(read)
        for order, grams in enumerate(features.keys(symbols.ids), features.shortest):
            own, columns, times = np.unique(grams, return_inverse=True, return_counts=True)
            starts = np.concatenate(
                [symbols.spans.starts[at:][: len(grams)] for at in range(order)]
            )
            columns = np.tile(columns, order)
            met = csr_array((1 / (order * times[columns]), (starts, columns)), (size, len(own)))
            keys.append(view_keys(view, own))
            shares.append(cover @ met)
    return np.concatenate(keys), hstack(shares, "csr")


def habits_of(
    sides: tuple[Specimen, Specimen],
    effects: Sequence[Effects],
    usual: Callable[[Form], float | None],
    others: Sequence[Specimen],
    writers: Sequence[OtherWriter],
) -> dict[Form, Habit]:
    """The strongest habits for and against, oddities first. No two cover much the same places.

    `usual` gives a form's rate for each word in the population, unless that cannot be known.
    `others` are samples that show how usual it is here, and `writers` are all who might have it.
    """
    take_step()
    chosen, taken = dict[Form, Habit](), Counter[int]()
    plain = _plain(sides, effects)
    for form, weight in sorted(plain, key=lambda f: (f[0].kind not in ODDITIES, -abs(f[1]))):
        group = 2 if weight < 0 else int(form.kind not in ODDITIES)
        if taken[group] == (_MOST_ODDITIES, _MOST_COMMON, _MOST_AGAINST)[group]:
            continue
        own = [side.times(form) / side.words for side in sides]
        theirs = sum(each.times(form) for each in others) / (sum(o.words for o in others) or 1)
        if (rate := usual(form)) is None or any(_overlap(form, each, sides) for each in chosen):
            continue
        # What both sides do more than is usual is no difference, even if one does it far more.
        if all(_is_unusual(form, side, max(rate, theirs)) for side in sides) == (weight > 0):
            taken[group] += 1
            chosen[form] = Habit(
                *(form.feature, form.kind, form.description, weight),
                *(1000 * own[0], 1000 * own[1], 1000 * rate),
                users=sum(each.has(form) for each in writers),
                times=(sides[0].times(form), sides[1].times(form)),
                spans=sides[0].spans.get(form, ()),
            )
    return chosen


def with_places(form: Form, habit: Habit, sides: tuple[Specimen, Specimen]) -> Habit:
    return replace(habit, places=(sides[0].quotations(form), sides[1].quotations(form)))


def _plain(sides: Sequence[Specimen], effects: Sequence[Effects]) -> Iterator[tuple[Form, float]]:
    """The forms whose plain counts point the same way as their weights, so a reader can check."""
    for form in effects[0] | effects[1]:
        found = [
            own.get(form) for side, own in zip(sides, effects, strict=True) if side.times(form)
        ]
        if None in found or any(form in side.names for side in sides):
            continue
        likeness, whole = map(fmean, zip(*filter(None, found), strict=True))
        rarer, commoner = sorted(side.times(form) / side.words for side in sides)
        fewest, most = sorted(side.times(form) for side in sides)
        apart = commoner > _APART * rarer
        if form.kind in ODDITIES and fewest > 0:  # to have one at all is what tells
            if likeness > 0:
                yield form, likeness
        elif apart and whole < 0 and most > 1 and _surprise(form, sides) > _BY_CHANCE:
            yield form, whole
        elif likeness > 0 and fewest > 1 and not apart:
            yield form, likeness


def _is_unusual(form: Form, side: Specimen, rate: float) -> bool:
    """Whether a side has the form clearly more often than this rate predicts."""
    return side.times(form) > _ABOVE_USUAL * rate * side.words + _SPARE


def _surprise(form: Form, sides: Sequence[Specimen]) -> float:
    """Dunning's G² for the two counts. It is low if the side that lacks a habit is very short."""
    rate = sum(side.times(form) for side in sides) / sum(side.words for side in sides)
    return 2 * sum(n * log(n / (rate * side.words)) for side in sides if (n := side.times(form)))


def _overlap(form: Form, other: Form, sides: Sequence[Specimen]) -> bool:
    """Whether two forms mostly cover the same places.

    Oddities of different kinds never do: a space before a mark and the mark's doubling are two
    habits.
    """
    if form.kind in ODDITIES and form.kind != other.kind:
        return False
    shared = 0
    for side in sides:
        covered = {at for span in side.spans.get(other, ()) for at in range(*span)}
        shared += sum(not covered.isdisjoint(range(*span)) for span in side.spans.get(form, ()))
    return 2 * shared > min(sum(side.times(each) for side in sides) for each in (form, other))
