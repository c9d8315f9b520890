"""The words that carry grammar rather than topic, found in the pool or given by the user."""

from collections.abc import Iterable

from whosehand.features.library import Library
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary
from whosehand.methods.trials import Pool

LOWER_CASE_WORDS = FeatureSet(Tokens(marks=False), folded=True)


def widespread_words(pool: Pool, library: Library, number: int) -> Vocabulary:
    """The lower-cased words that occur in the most pool texts."""
    return Vocabulary.most_widespread(library.counts(LOWER_CASE_WORDS, pool.texts), number)


def listed_words(words: Iterable[str]) -> Vocabulary:
    return Vocabulary(LOWER_CASE_WORDS.count(Text(" ".join(words))).keys)
