"""A place in a concordance, back in the text or the message that it came from."""

import re
from typing import NamedTuple

from whosehand.casework.case import Case
from whosehand.casework.habits.records import Quotation
from whosehand.readers.sources.uploads import file_of
from whosehand.workspace.cases.filing import home_of
from whosehand.workspace.context import Context

_NEIGHBOURS = 2  # messages on either side
_AROUND = 1500  # characters on either side


class Surrounding(NamedTuple):
    """Of the exhibit at `place` among the case's. `marked` is empty in a neighbour."""

    place: int
    is_quoted: bool
    before: str
    marked: str
    after: str


def surroundings(context: Context, case: Case, quotation: Quotation) -> list[Surrounding]:
    """A quotation in its stored text, between the case's nearest messages from the same file."""
    own = case.exhibits[quotation.place]
    places = range(max(quotation.place - _NEIGHBOURS, 0), len(case.exhibits))
    near = {
        at: each
        for at in places[: quotation.place - places.start + _NEIGHBOURS + 1]
        if ((each := case.exhibits[at]).role, each.author) == (own.role, own.author)
        and file_of(each.path) == file_of(own.path)
    }
    with home_of(context) as home:
        texts = home.texts({each.digest for each in near.values()})
    passages = []
    for at, each in near.items():
        text, is_quoted = texts[each.digest], at == quotation.place
        start, stop = _span(text, quotation) if is_quoted else (0, 0)
        before = "…" * (start > _AROUND) + text[max(start - _AROUND, 0) : start]
        after = text[stop : stop + _AROUND] + "…" * (stop + _AROUND < len(text))
        passages.append(Surrounding(at, is_quoted, before, text[start:stop], after))
    return passages


def _span(text: str, quotation: Quotation) -> tuple[int, int]:
    """It quotes a cleaned text, so only its letters are sought, and then with less context."""
    before, habit, after = (re.findall(r"[^\W_]", each) for each in quotation[1:])
    for reach in (30, 12, 4, 0):
        for left, right in ((reach, reach), (0, reach), (reach, 0)):
            letters = [*before[len(before) - min(left, len(before)) :], *habit, *after[:right]]
            if letters and (found := re.search(r"[\W_]*".join(letters), text, re.IGNORECASE)):
                return found.span()
    return 0, 0
