"""The features that weigh most for and against, spelt out and found in the texts."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.features.sets import Occurrences
from whosehand.features.text import Text
from whosehand.studies.cases.comparing import Pair
from whosehand.studies.cases.records import SHOWN_CHARACTERS, Habit
from whosehand.style.profiles import Listing, Profiles, Table

_EACH_WAY = 10
_CONSIDERED = 40  # of each view, each way
_CONTEXT = 45


def habits(profiles: Profiles, parts: Floats, text: str, pair: Pair) -> list[Habit]:
    """`parts` has each feature's part in the score. Spans are in the beginning of `text`."""
    asked, known = Text(" ".join(pair.questioned)), Text(" ".join(pair.known))
    shown, found = Text(text[:SHOWN_CHARACTERS]), list[Habit]()
    by_view = np.split(parts, np.cumsum([len(view.vocabulary) for view in profiles.views.values()]))
    for (name, view), table, weights in zip(
        profiles.views.items(), profiles.pool, by_view[:-1], strict=True
    ):
        # Runs of characters cut across words, and tell a reader little.
        if view.outline.features.stream.separator:
            places = (view.outline.features.occurrences(each) for each in (asked, known, shown))
            found += _of_view(name, view, table, weights, *places)
    found.sort(key=lambda habit: -abs(habit.weight))
    # One spelling can be in several views.
    distinct = [*{habit.feature: habit for habit in reversed(found)}.values()]
    distinct.sort(key=lambda habit: -abs(habit.weight))
    sides = ((habit for habit in distinct if habit.weight * sign > 0) for sign in (1, -1))
    return [habit for side in sides for habit in islice(side, _EACH_WAY)]


def _of_view(
    name: str,
    view: Listing,
    pool: Table,
    weights: Floats,
    asked: Occurrences,
    known: Occurrences,
    shown: Occurrences,
) -> Iterator[Habit]:
    in_asked, in_known = _rates(view, asked), _rates(view, known)
    usual = 1000 * pool.counts.sum(axis=0) / pool.lengths.sum()
    # Only what the rates bear out: both texts above the reference, or one on each side of it.
    shared = (in_asked > usual) & (in_known > usual)
    opposed = (in_asked > usual) != (in_known > usual)
    for strength in (weights * shared, -weights * opposed):
        columns = np.argsort(-strength, kind="stable")[:_CONSIDERED]
        columns = columns[strength[columns] > 0]
        keys = view.vocabulary.keys[columns]
        spellings = map(max, asked.spell_all(keys), known.spell_all(keys))
        for column, key, feature in zip(columns, keys.tolist(), spellings, strict=True):
            rates = float(in_asked[column]), float(in_known[column]), float(usual[column])
            spans = list(zip(*(edges.tolist() for edges in shown.spans(key)), strict=True))
            yield Habit(feature, name, float(weights[column]), *rates, spans, _example(known, key))


def _rates(view: Listing, text: Occurrences) -> Floats:
    columns, found = view.vocabulary.find(text.keys)
    counts = np.bincount(columns[found], minlength=len(view.vocabulary))
    return 1000 * counts / max(len(text.symbols.ids), 1)


def _example(known: Occurrences, key: int) -> tuple[str, str, str] | None:
    for start, stop in zip(*known.spans(key), strict=True):
        text = known.text.string
        before, after = text[max(start - _CONTEXT, 0) : start], text[stop : stop + _CONTEXT]
        return before.split(" ", 1)[-1], text[start:stop], after.rsplit(" ", 1)[0]
    return None
