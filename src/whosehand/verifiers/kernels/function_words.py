"""The function words of a method that takes a list of them."""

from collections.abc import Sequence

from whosehand.corpus.trials import Pool
from whosehand.errors import Advice, WhosehandError
from whosehand.features.count_cache import CountCache
from whosehand.features.function_words import LOWER_CASE_WORDS, listed_words, widespread_words
from whosehand.features.vocabulary import Vocabulary

# Shares of the running words. A language's own list covers a third to a half of them.
_FEW, _ALMOST_NONE = 0.1, 0.01


def kept_words(listed: Sequence[str], number: int, pool: Pool, library: CountCache) -> Vocabulary:
    """The listed words, if they suit the pool. With no list, its `number` most widespread."""
    if not listed:
        return widespread_words(pool.texts, library, number)
    words, texts = listed_words(listed), library.counts(LOWER_CASE_WORDS, pool.texts)
    found = sum(int(text.values[words.contains(text.keys)].sum()) for text in texts)
    covered = found / max(sum(text.length for text in texts), 1)
    # A short list may cover little text too, but most of its words occur, unlike a foreign list's.
    foreign = covered < _FEW and Vocabulary.union(texts).contains(words.keys).sum() < len(words) / 2
    if foreign or covered < _ALMOST_NONE:
        raise WhosehandError(
            Advice(
                f"The list of function words matches only {covered:.1%} of the words in the "
                "texts. Is it for another language?",
                "Give a fuller list, pick the language's `groups`, or leave the setting out to "
                "have the words found in the pool.",
                "Give a fuller list, name the language's “Groups”, or leave the list empty.",
            )
        )
    return words
