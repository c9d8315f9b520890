"""A chosen measure on a collection: its distances, and their variants for a consensus."""

from collections.abc import Iterator
from typing import NamedTuple

from whosehand.exploration.collection import Collection
from whosehand.exploration.deltas import DELTAS
from whosehand.exploration.frequencies import FrequentWords, frequencies
from whosehand.exploration.records import Distances, Measure
from whosehand.exploration.similarity import StyleDistance
from whosehand.features.arrays import Floats

_STEP = 100  # words, from one tree of a consensus to the next
_FEW_TEXTS = 8


class Variants(NamedTuple):
    """Matrices of distances that are worked out as they are asked for."""

    matrices: Iterator[Floats]
    number: int
    method: str


def measured(
    collection: Collection,
    measure: Measure,
    wanted: FrequentWords,
    seed: int = 0,
    vary: bool = False,
) -> tuple[Distances, Variants]:
    """`vary` says that the variants will be asked for."""
    collection.check_size()
    texts = collection.entries
    if len(texts) < _FEW_TEXTS and measure != "minmax":
        collection.note(
            f"Distances are relative to the corpus, and {len(texts)} texts are a poor yardstick. "
            "Add more of the same kind."
        )
    if measure == "style":
        style = StyleDistance(collection, vary)
        rounds = 100 if len(texts) <= 500 else 20
        method = f"{rounds} trees of the style distance on resampled features"
        variants = Variants(style.resampled(rounds, seed), rounds, method)
        return Distances(texts, style.distances(), style.method), variants
    delta, name = DELTAS[measure]
    shares = frequencies(collection, wanted).shares
    words = shares.shape[1]
    step = _STEP if words >= 3 * _STEP else max(words // 10, 1)
    sizes = range(max(step, 2), words + 1, step)
    method = f"{len(sizes)} trees of {name} on {wanted.describe(f'{sizes[0]} to {sizes[-1]}')}"
    variants = Variants((delta(shares[:, :size]) for size in sizes), len(sizes), method)
    return Distances(texts, delta(shares), f"{name} on {wanted.describe(words)}"), variants
