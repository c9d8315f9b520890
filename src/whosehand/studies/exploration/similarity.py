"""The style distance: the style model, fitted on the corpus itself, with no use of its authors.

1. Each text is placed in four views of style, whole and in parts.
2. The directions in which the parts of one text differ, such as dialogue against narration, are
   damped. This is within-class covariance normalisation, with each text as a class.
3. Two texts' partial correlation leaves out what the other texts explain, such as a genre.
4. Each text's partial correlations are standardised, so that a bland text is near to nobody.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from whosehand.corpus.cuts import passage_spans
from whosehand.corpus.omissions import own_words
from whosehand.features.arrays import Floats
from whosehand.features.folding import fold
from whosehand.features.vocabulary import Vocabulary
from whosehand.studies.exploration.collection import Collection, whole_words
from whosehand.style.collection import Kernel
from whosehand.style.model import StyleModel
from whosehand.style.views import SHARES, ViewSpec, collection_views

_RIDGE = 0.1
_PARTS = 6
_MOST_PARTS = 1200  # in all; the damping takes time with the cube of this
_BLOCKS = 20  # the bootstrap draws features in this many blocks

# In characters: what is read of one text, of a whole corpus, and in one stretch.
_SAMPLE = 90_000
_ALL_SAMPLES = 16_000_000
_STRETCH = 1_500
_LONGEST_PART = 4_000


class StyleDistance:
    def __init__(self, collection: Collection) -> None:
        library, sources = collection.library, collection.sources
        size = min(_SAMPLE, _ALL_SAMPLES // len(sources))
        samples, sampled = _samples(collection, size)
        self.method = "Style distance"
        self.method += f", on {size:,} characters spread through each longer text" * sampled
        wholes = list(map(library.excerpt, samples, sources))

        def counted(kept: Vocabulary) -> dict[str, ViewSpec]:
            specs = collection_views(kept)
            collection.count([spec.features for spec in specs.values()], wholes)
            return specs

        model, self._placed = StyleModel.fit(wholes, library, counted)
        each = min(max(_MOST_PARTS // len(wholes), 2), _PARTS)
        divided = sorted(range(len(wholes)), key=wholes.__getitem__)[: _MOST_PARTS // each]
        parts = [library.excerpt(p, sources[at]) for at in divided for p in _cut(samples[at], each)]
        collection.count(model.feature_sets, parts)
        for done, (name, view) in enumerate(model.views.items()):
            collection.progress("Comparing styles", done + 1, len(SHARES))
            placed = view.place(library.counts(view.features, parts))
            _damp(self._placed[done], placed.reshape(len(divided), each, placed.shape[1]))
            self._placed[done] *= SHARES[name] ** 0.5

    def distances(self) -> Floats:
        return _distances(np.sum([view @ view.T for view in self._placed], axis=0))

    def resampled(self, rounds: int, seed: int) -> Iterator[Floats]:
        """The distances again, each time with the features drawn afresh with replacement."""
        texts = len(self._placed[0])
        upper = np.triu(np.ones((texts, texts), bool))
        blocks = np.empty((_BLOCKS, upper.sum()), np.float32)
        for first, block in enumerate(blocks):
            columns = np.hstack([view[:, first::_BLOCKS] for view in self._placed])
            block[:] = (columns @ columns.T)[upper]
        chances, products = np.full(_BLOCKS, 1 / _BLOCKS), np.empty((texts, texts), np.float32)
        for times in np.random.default_rng(seed).multinomial(_BLOCKS, chances, rounds):
            products[upper] = products.T[upper] = times.astype(np.float32) @ blocks
            yield _distances(products)


def _samples(collection: Collection, size: int) -> tuple[list[str], bool]:
    """Each text's own words, folded, and whether any text was too long to be read whole."""
    samples, sampled, cleaned = [], False, []
    for number, parts in enumerate(collection.parts):
        text = collection.text(number)
        # Quoted mail and stock formulas are no measurable part of a book.
        if (len(text) <= _SAMPLE or len(parts) > 1) and not collection.keep_all:
            cleaned.append(number)
        if len(text) > size:
            spans = passage_spans(len(text), _STRETCH, size // _STRETCH)
            text, sampled = "\n\n".join(whole_words(text, spans)), True
        samples.append(text)
    for number, own in zip(cleaned, own_words([samples[at] for at in cleaned]), strict=True):
        # Of two editions of one text nothing would be left.
        if 4 * len(own.text) > len(samples[number]):
            samples[number] = own.text
    return list(map(fold, samples)), sampled


def _cut(text: str, number: int) -> list[str]:
    edges = [part * len(text) // number for part in range(number + 1)]
    return whole_words(text, [(a, min(b, a + _LONGEST_PART)) for a, b in pairwise(edges)])


def _damp(texts: Floats, parts: Floats) -> None:
    """Step 2, in place, for one view. `parts` is texts by their parts by features."""
    parts -= parts.mean(axis=1, keepdims=True)
    drifts = parts.reshape(len(parts) * parts.shape[1], parts.shape[2])
    products = (drifts @ drifts.T).astype(float)
    if (usual := products.diagonal().mean()) > 0:
        variances, directions = np.linalg.eigh(products)
        ridge = _RIDGE * usual
        # (1 - sqrt(ridge / (variance + ridge))) / variance, in a form that holds at 0.
        total = variances.clip(min=0) + ridge
        cuts = (directions / (total + np.sqrt(ridge * total))) @ directions.T
        texts -= (texts @ drifts.T @ cuts).astype(np.float32) @ drifts
    texts /= np.sqrt(np.einsum("tf,tf->t", texts, texts)).clip(min=1e-6)[:, None]


def _distances(products: Floats) -> Floats:
    """Steps 3 and 4. A text is at 1 from the others on average; 0 is the nearest possible."""
    likeness = Kernel.of(products, _RIDGE).among_members()
    np.fill_diagonal(likeness, 0)
    likeness -= likeness.sum(axis=1, keepdims=True) / (len(likeness) - 1)
    np.fill_diagonal(likeness, 0)
    likeness /= np.linalg.norm(likeness, axis=1, keepdims=True).clip(min=1e-9)
    distances: Floats = 1 - (likeness + likeness.T) / 2
    np.fill_diagonal(distances, 0)
    return distances
