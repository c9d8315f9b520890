"""Who writes about what: the rival in a dispute is a stranger on the same subject."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from whosehand.corpus.passages import Work
from whosehand.features.arrays import Floats
from whosehand.features.masks import topical
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.tables import Bundle
from whosehand.features.text import Text
from whosehand.features.vocabulary import Vocabulary

_WORDS = FeatureSet(Tokens(marks=False))
_COMMONEST = 200
_CHARACTERS = 30_000  # of each author


def subject_likeness(authors: Sequence[Sequence[Work]]) -> Floats:
    """Authors by authors: the TF-IDF cosine without the commonest words. It is -1 with oneself."""
    outputs = [" ".join(work.text[: _CHARACTERS // len(own)] for work in own) for own in authors]
    words = Bundle(outputs).ngrams(_WORDS)
    held = words.holders()
    counts = words.table(Vocabulary(held.keys)).counts
    rarity = np.log((1 + len(authors)) / (1 + held.values)) + 1
    rarity[np.argsort(-counts.sum(axis=0), kind="stable")[:_COMMONEST]] = 0
    vectors = counts * rarity
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    # Rounded, so that no machine's arithmetic breaks a tie.
    cosines: Floats = (vectors @ vectors.T).round(9)
    np.fill_diagonal(cosines, -1)
    return cosines


def on_subject_of(model: str, text: str, common: Vocabulary, share: float, random: Random) -> str:
    """The text, with a share of its uncommon words swapped for ones that the model repeats.

    It keeps its own grammar and punctuation, as if its writer had been set the same subject.
    """
    repeated = Counter(model[start:stop] for start, stop in _uncommon(model, common))
    if not (
        words := [word for word, times in repeated.items() for _ in range(times * times - times)]
    ):
        return text
    pieces, position = list[str](), 0
    for start, stop in _uncommon(text, common):
        if random.random() < share:
            pieces += text[position:start], random.choice(words)
            position = stop
    return "".join([*pieces, text[position:]])


def _uncommon(string: str, common: Vocabulary) -> list[tuple[int, int]]:
    text = Text(string)
    starts, stops = text.tokens.where(topical(text, common))
    return list(zip(starts.tolist(), stops.tolist(), strict=True))
