"""Which of the model's features a reader would call a habit, and by what name."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whosehand.features.counts import orders_of
from whosehand.features.text import Text
from whosehand.features.words import count_words
from whosehand.studies.cases import habit_words
from whosehand.studies.cases.habit_words import MARKS
from whosehand.style.views import MASKED, TYPED, View

Span = tuple[int, int]

_COMMONEST = 45  # words and marks, which serve where a language has no list of function words
_CHECKED = 40  # occurrences of a feature
_WORD = re.compile(r"\w+(?:'\w+)*")
_ITEM = re.compile(rf"{_WORD.pattern}|\S")
_INSIDE_WORD = re.compile(r"(?<=\w')\w")


class Named(NamedTuple):
    feature: str
    description: str
    examples: Sequence[Span | None]
    """One for each side that has it."""


class Names:
    """Says in words what a feature is, if it is made of whole function words and marks."""

    def __init__(self, phrases: View, language: str) -> None:
        self._english, self._phrases = language == "english", phrases
        self._typed = habit_words.TYPED_IN_ENGLISH if self._english else habit_words.TYPED
        single = orders_of(phrases.vocabulary.keys) == 1
        commonest = np.argsort(-phrases.document_frequencies * single, kind="stable")[:_COMMONEST]
        self._commonest = set(phrases.vocabulary.keys[commonest].tolist())
        self._judged: dict[str, bool] = {}

    def may_name(self, view: str, feature: str) -> bool:
        """By its spelling in the model, where an apostrophe is a token of its own."""
        if view == TYPED:
            return feature in self._typed
        tokens = feature.split()
        if "'" in tokens:
            return self._english and self._is_contraction(tokens)
        # Shorter phrases are the other view's, and a lone point is often no full stop.
        if (view == MASKED and len(tokens) < 3) or feature == ".":
            return False
        first, *rest = tokens
        return (first in MARKS or self._is_word(first)) and all(map(self._is_word, rest))

    def of(
        self, view: str, feature: str, texts: Sequence[str], spans: Sequence[Sequence[Span]]
    ) -> Named | None:
        """None if the texts have it as a name, or mostly as part of something else."""
        if view == TYPED:
            return Named(feature, self._typed[feature], list(map(_middle, spans)))
        wanted = _ITEM.findall(f"{feature}t" if feature.endswith(" '") else feature)
        wanted = ["".join(wanted)] if "'" in wanted else wanted
        examples = []
        for text, own in zip(texts, spans, strict=True):
            tried = own[:: 1 + len(own) // _CHECKED]
            plain = [span for span in tried if not _is_something_else(text, *span)]
            fit = [span for span in plain if _stands_alone(wanted, text, *span)]
            if len(plain) < 0.9 * len(tried) or len(fit) < 0.5 * len(tried):
                return None
            examples.append(_middle(fit))
        words = " ".join(item for item in wanted if item not in MARKS)
        words = re.sub(r"\bi\b", "I", words) if self._english else words
        mark = MARKS.get(wanted[0])
        said = f"“{words}” after {mark}" if mark and words else mark or f"“{words}”"
        return Named(" ".join(wanted), said, examples)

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


def _middle(spans: Sequence[Span]) -> Span | None:
    return spans[len(spans) // 2] if spans else None


def _stands_alone(items: Sequence[str], text: str, start: int, stop: int) -> bool:
    """Whether these very words are there, and not as parts of contractions."""
    found = _ITEM.findall(text[start:stop].lower())
    return found == items and not _INSIDE_WORD.match(text, start)


def _is_something_else(text: str, start: int, stop: int) -> bool:
    """Such as the name in "in May" or "the US", or the comma in a number."""
    if text[start] in MARKS and text[start + 1 : start + 2].isdigit():
        return True
    for word in _WORD.finditer(text, start, stop):
        follows = text[max(word.start() - 2, 0) : word.start()].strip()[-1:]
        may_open = not follows.isalnum() and follows not in (",", ";")
        if word[0].partition("'")[0] == "I" or not word[0][0].isupper():
            continue
        if not may_open or (len(word[0]) > 1 and word[0].isupper()):
            return True
    return False
