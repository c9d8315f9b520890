"""Takes out of the training texts what could be read back from a background: names and passages."""

from collections.abc import Sequence

import numpy as np

from whosehand.corpus.omissions import without
from whosehand.features.masks import topical
from whosehand.features.phrases import Phrases, PhraseTable
from whosehand.features.text import LETTER, UPPER, Text
from whosehand.features.vocabulary import Vocabulary

_PASSAGES, _FEWEST_AUTHORS = Phrases(5), 3
_OPENS_SENTENCE = [ord(mark) for mark in ".!?:'—(\n"]


def anonymous(authors: Sequence[Sequence[str]], kept: Vocabulary) -> list[list[str]]:
    """The folded works without runs of words that several authors share, and without names."""
    texts = [text for works in authors for text in works]
    owners = np.repeat(np.arange(len(authors)), [len(works) for works in authors])
    table = PhraseTable.of(texts, _PASSAGES)
    uses = np.unique(table.keys << np.uint64(16) | owners.take(table.texts).astype(np.uint64))
    keys, users = np.unique(uses >> np.uint64(16), return_counts=True)
    shared = table.where(Vocabulary(keys[users >= _FEWEST_AUTHORS]).contains(table.keys))
    for at, spans in shared.stretches().items():
        texts[at] = without(texts[at], [(*span, "") for span in spans]).text.replace("\n", " ")
    left = iter(_nameless("\n".join(texts), kept).split("\n"))
    return [[text for _ in works if (text := next(left))] for works in authors]


def _nameless(string: str, kept: Vocabulary) -> str:
    """A name is an uncommon word that has a capital inside sentences more often than it has none.

    Another uncommon word takes its place, capital and all, so that the rate of capitals stands.
    """
    text = Text(string)
    starts, stops = text.tokens
    uncommon = topical(text, kept) & text.has(LETTER).take(starts)
    capital, words = (
        text.has(UPPER).take(starts),
        np.unique(text.caseless(text.tokens), return_inverse=True)[1],
    )
    inside = ~np.isin(text.codes.take(np.roll(stops, 1) - 1), _OPENS_SENTENCE)
    # A word that is never seen in lower case may be a name that opens every sentence it is in.
    lower, named = np.bincount(words, ~capital), np.bincount(words, capital & inside)
    names = uncommon & ((named > lower) | (lower == 0)).take(words)
    others = uncommon & ~names if (uncommon & ~names).any() else ~names
    stand_ins = np.random.default_rng(0).choice(np.flatnonzero(others), names.sum())
    pieces, position = list[str](), 0
    for at, other in zip(np.flatnonzero(names), stand_ins, strict=True):
        word = string[starts[other] : stops[other]]
        pieces += string[position : starts[at]], word.capitalize() if capital[at] else word
        position = stops[at]
    return "".join([*pieces, string[position:]])
