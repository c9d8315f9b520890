"""Who writes about what: the rival in a dispute is a stranger on the same subject."""

from collections.abc import Sequence

import numpy as np

from whosehand.features.arrays import Floats
from whosehand.features.sets import FeatureSet
from whosehand.features.streams import Tokens
from whosehand.features.tables import Bundle
from whosehand.features.vocabulary import Vocabulary

_WORDS = FeatureSet(Tokens(marks=False))
_COMMONEST = 200
_CHARACTERS = 30_000  # of each author


def subject_likeness(authors: Sequence[Sequence[str]]) -> Floats:
    """Authors by authors: the TF-IDF cosine without the commonest words. It is -1 with oneself."""
    outputs = [" ".join(work[: _CHARACTERS // len(own)] for work in own) for own in authors]
    words = Bundle(outputs).ngrams(_WORDS)
    frequencies = words.document_frequencies()
    counts = words.table(Vocabulary(frequencies.keys)).counts
    rarity = np.log((1 + len(authors)) / (1 + frequencies.values)) + 1
    rarity[np.argsort(-counts.sum(axis=0), kind="stable")[:_COMMONEST]] = 0
    vectors = counts * rarity
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    # Rounded, so that no machine's arithmetic breaks a tie.
    cosines: Floats = (vectors @ vectors.T).round(9)
    np.fill_diagonal(cosines, -1)
    return cosines
