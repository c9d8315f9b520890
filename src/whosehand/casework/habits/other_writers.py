"""Says whether another writer has a habit anywhere, without reading more than that takes."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from whosehand.casework.cleaning.works import CaseWork
from whosehand.casework.habits.forms import Form, Forms

_STRETCH = re.compile(r"(?s).{1,5000}\S*(?=((?:\s\S*){0,3}))")  # and the words after it
_CONTEXT = 12  # characters, which show where a word begins and ends


class OtherWriter:
    def __init__(self, works: Sequence[CaseWork], forms: Forms) -> None:
        self._text = "\n".join(part.text for work in works for part in work.parts)
        self._small, self._forms = self._text.lower(), forms
        # They overlap by a few words, so that no habit is cut in two.
        self._stretches = [each[0] + each[1] for each in _STRETCH.finditer(self._text)]
        self._marks = cache(lambda stretch: {form for form, _ in forms.marks(stretch)})
        self.has = cache(self._has)

    def _has(self, form: Form) -> bool:
        if form.is_of_words:
            return any(form in self._forms(each)[0] for each in self._contexts(form.feature))
        sign = form.feature.strip()
        return any(sign in each and form in self._marks(each) for each in self._stretches)

    def _contexts(self, words: str) -> Iterator[str]:
        """Around each place, unless it plainly lies inside a longer word."""
        literal = re.escape(words)
        pattern = literal + f"(?<![a-z]{literal})" * ("a" <= words[0] <= "z")
        for found in re.finditer(pattern + "(?![a-z])" * ("a" <= words[-1] <= "z"), self._small):
            yield self._small[max(found.start() - _CONTEXT, 0) : found.end() + _CONTEXT]
