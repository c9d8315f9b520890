"""Search queries from a corpus's words (Khonji and Iraqi 2014, after Seidman 2013)."""

import random
from collections.abc import Sequence

from whosehand.features.text import UNSPACED, Text

_SHORTEST_WORD = 4
_UNSPACED_WORD = 2  # characters; in these scripts a run of letters is a whole clause


def make_queries(texts: Sequence[str], number: int, words: int, seed: int) -> list[str]:
    """Up to `number` distinct queries, each of `words` random words of one text, texts in turn."""
    rng = random.Random(seed)
    usable = [found for text in texts if (found := _words(text))]
    queries = []
    for turn in range(number if usable else 0):
        choices = usable[turn % len(usable)]
        drawn = dict.fromkeys(rng.sample(choices, min(len(choices), 10 * words)))
        queries.append(" ".join(list(drawn)[:words]))
    return list(dict.fromkeys(queries))


def _words(string: str) -> list[str]:
    """A query discloses its words, so numbers and capitalised words, such as names, stay out."""
    text = Text(string)
    unspaced = text.has(UNSPACED)
    found = (
        string[start : min(end, start + _UNSPACED_WORD) if unspaced[start] else end]
        for start, end in zip(*(edges.tolist() for edges in text.words), strict=True)
        if end - start >= _SHORTEST_WORD
    )
    return [word for word in found if word == word.lower()]
