"""The words that carry grammar rather than topic, found in the pool or given by the user."""

from collections.abc import Iterable, Sequence

from whosehand.features.count_cache import CountCache
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary

LOWER_CASE_WORDS = FeatureSet(Tokens(marks=False), folded=True)


def widespread_words(texts: Sequence[str], library: CountCache, number: int) -> Vocabulary:
    """The lower-cased words that occur in the most of these texts."""
    return Vocabulary.most_widespread(library.counts(LOWER_CASE_WORDS, texts), number)


def listed_words(words: Iterable[str]) -> Vocabulary:
    return Vocabulary(LOWER_CASE_WORDS.count(Text(" ".join(words))).keys)
