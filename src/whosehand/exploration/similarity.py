"""The style distance: the style model, fitted on the corpus itself, with no use of its authors.

1. Each text is placed in four views of style, whole and in parts.
2. The directions in which the parts of one text differ, such as dialogue against narration, are
   damped. This is within-class covariance normalisation, with each text as a class.
3. Two texts' partial correlation leaves out what the other texts explain, such as a genre.
4. Each text's partial correlations are standardised, so that a bland text is near to nobody.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from whosehand.corpus.cuts import passage_spans
from whosehand.corpus.omissions import own_words
from whosehand.exploration.collection import Collection, whole_words
from whosehand.features.arrays import Flags, Floats, Integers
from whosehand.features.folding import fold
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.collection import Kernel
from whosehand.style.model import StyleModel
from whosehand.style.views import SHARES, ViewSpec, collection_views, cosines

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

        model, placed = StyleModel.fit(wholes, library, counted)
        each = min(max(_MOST_PARTS // len(wholes), 2), _PARTS)
        divided = sorted(range(len(wholes)), key=wholes.__getitem__)[: _MOST_PARTS // each]
        parts = [library.excerpt(p, sources[at]) for at in divided for p in _cut(samples[at], each)]
        collection.count(model.feature_sets, parts)
        self._views = list[_Damping]()
        for done, (name, view) in enumerate(model.views.items()):
            collection.progress("Comparing styles", done + 1, len(SHARES))
            own = view.place(library.counts(view.features, parts))
            own = own.reshape(len(divided), each, own.shape[1])
            self._views.append(_Damping(placed[done], own, SHARES[name]))

    def distances(self, will_resample: bool = False) -> Floats:
        """Resampling needs the products block by block, and their sum then costs nothing."""
        if will_resample or not self._views:
            return self._drawn(np.ones(_BLOCKS, int))
        return _distances(np.sum([view.products() for view in self._views], axis=0))

    def resampled(self, rounds: int, seed: int) -> Iterator[Floats]:
        """The distances again, each time with the features drawn afresh with replacement."""
        chances = np.full(_BLOCKS, 1 / _BLOCKS)
        return map(self._drawn, np.random.default_rng(seed).multinomial(_BLOCKS, chances, rounds))

    def _drawn(self, times: Integers) -> Floats:
        """The distances with each block of features taken so many times."""
        upper, blocks = self._blocks
        products = np.empty(upper.shape, np.float32)
        products[upper] = products.T[upper] = times.astype(np.float32) @ blocks
        return _distances(products)

    @cached_property
    def _blocks(self) -> tuple[Flags, Floats]:
        """The pairs of texts, and blocks by pairs: their products."""
        views = [view.move() for view in self._views]
        self._views.clear()
        upper = np.triu(np.ones((len(views[0]),) * 2, bool))
        blocks = np.empty((_BLOCKS, upper.sum()), np.float32)
        for first, block in enumerate(blocks):
            columns = np.hstack([view[:, first::_BLOCKS] for view in views])
            block[:] = (columns @ columns.T)[upper]
        return upper, blocks


class _Damping:
    """Step 2, for one view. A damped text has the squared length `share`."""

    def __init__(self, texts: Floats, parts: Floats, share: float) -> None:
        """`parts` is some texts by their parts by features."""
        self._texts, self._drifts = texts, _drifts(parts)
        variances, self._directions = np.linalg.eigh(cosines(self._drifts, self._drifts))
        # The ridge is a share of a part's usual squared distance from the mean of its text's.
        self._ridge = _RIDGE * variances.sum() / (len(parts) * parts.shape[1]) or 1
        self._totals = variances.clip(min=0) + self._ridge
        self._loadings = texts @ self._drifts.T @ self._directions
        left = np.vecdot(texts, texts) - np.square(self._loadings) @ (1 / self._totals)
        self._scales = np.sqrt(share / left.clip(min=1e-12)).astype(np.float32)[:, None]

    def products(self) -> Floats:
        """Texts by texts. They follow from the undamped ones, with no need to move the texts."""
        lost = (self._loadings / np.sqrt(self._totals)).astype(np.float32)
        products: Floats = self._texts @ self._texts.T - lost @ lost.T
        products *= self._scales * self._scales.T
        return products

    def move(self) -> Floats:
        """Texts by features, damped in place. Nothing else can be asked for after this."""
        # (1 - sqrt(ridge / (variance + ridge))) / variance, in a form that holds at 0.
        cuts = self._loadings / (self._totals + np.sqrt(self._ridge * self._totals))
        self._texts -= (cuts @ self._directions.T).astype(np.float32) @ self._drifts
        self._texts *= self._scales
        return self._texts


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


def _drifts(parts: Floats) -> Floats:
    """Helmert's contrasts: the same scatter as the parts have about their mean, in fewer rows."""
    texts, each, features = parts.shape
    steps = np.arange(1, each)[:, None]
    contrasts = (np.tri(each - 1, each) - steps * np.eye(each)[1:]) / np.sqrt(steps * (steps + 1))
    drifts: Floats = contrasts.astype(np.float32) @ parts
    return drifts.reshape(texts * (each - 1), features)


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
