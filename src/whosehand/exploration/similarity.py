"""The style distance: the style model, fitted on the corpus itself, with no use of its authors.

1. Each text is placed in four views of style, whole and in parts.
2. The directions in which the parts of one text differ, such as dialogue against narration, are
   damped. This is within-class covariance normalisation, with each text as a class.
3. Two texts' partial correlation leaves out what the other texts explain, such as a genre.
4. Each text's partial correlations are standardised, so that a bland text is near to nobody.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise

import numpy as np

from whosehand.corpus.cuts import passage_spans
from whosehand.corpus.omissions import own_words
from whosehand.exploration.collection import Collection, whole_words
from whosehand.features.arrays import Floats, Integers
from whosehand.features.folding import fold
from whosehand.features.function_words import LOWER_CASE_WORDS, widespread_words
from whosehand.features.tables import CountTable
from whosehand.features.vocabulary import Vocabulary
from whosehand.style.collection import Kernel
from whosehand.style.views import (
    CHARACTERS,
    KEPT_WORDS,
    MASKED,
    PHRASES,
    PUNCTUATION,
    SHARES,
    STEP,
    View,
    ViewSpec,
    collection_views,
    cosines,
)

_RIDGE = 0.1
_PARTS = 6
_MOST_PARTS = 1200  # in all; the damping takes time with the cube of this
_BLOCKS = 20  # the bootstrap draws features in this many blocks
_DIVIDED_AT_ONCE, _ROWS_AT_ONCE, _PAIRS_AT_ONCE = 50, 8, 8192

# In characters: what is read of one text, of a whole corpus, and in one stretch.
_SAMPLE = 90_000
_ALL_SAMPLES = 16_000_000
_STRETCH = 1_500
_LONGEST_PART = 4_000


class StyleDistance:
    """A view at a time is held whole, since all together would take most of the memory."""

    def __init__(self, collection: Collection, resampled: bool = False) -> None:
        """To be `resampled`, it keeps the texts' products block by block."""
        size = min(_SAMPLE, _ALL_SAMPLES // len(collection.sources))
        samples, sampled = _samples(collection, size)
        self.method = "Style distance"
        self.method += f", on {size:,} characters spread through each longer text" * sampled
        self._upper = np.triu(np.ones((len(samples),) * 2, bool))
        if resampled:
            self._blocks = self._by_block(
                {n: view.split() for n, view in _views(collection, samples)}
            )
        else:
            products = {name: view.products() for name, view in _views(collection, samples)}
            self._products = np.sum([products[name] for name in SHARES], axis=0)
        self._resampled = resampled

    def distances(self) -> Floats:
        return self._drawn(np.ones(_BLOCKS, int)) if self._resampled else _distances(self._products)

    def resampled(self, rounds: int, seed: int) -> Iterator[Floats]:
        """The distances again, each time with the features drawn afresh with replacement."""
        chances = np.full(_BLOCKS, 1 / _BLOCKS)
        return map(self._drawn, np.random.default_rng(seed).multinomial(_BLOCKS, chances, rounds))

    def _drawn(self, times: Integers) -> Floats:
        """The distances with each block of features taken so many times."""
        weights, runs = times.astype(np.float32), range(0, len(self._blocks[0]), _PAIRS_AT_ONCE)
        pairs = np.hstack(
            [weights @ [b[at : at + _PAIRS_AT_ONCE] for b in self._blocks] for at in runs]
        )
        products = np.empty(self._upper.shape, np.float32)
        products[self._upper] = products.T[self._upper] = pairs
        del pairs
        return _distances(products)

    def _by_block(self, views: Mapping[str, Iterator[Floats]]) -> list[Floats]:
        """For each block, the product of each pair of texts. It takes the memory of its columns."""
        blocks = map(np.hstack, zip(*(views[name] for name in SHARES), strict=True))
        return [(columns @ columns.T)[self._upper] for columns in blocks]


def _views(collection: Collection, samples: Sequence[str]) -> Iterator[tuple[str, "_Damping"]]:
    """Steps 1 and 2. Each view's counts are freed once it has placed them."""
    library, sources = collection.library, collection.sources
    wholes = list(map(library.excerpt, samples, sources))
    each = min(max(_MOST_PARTS // len(wholes), 2), _PARTS)
    divided = sorted(range(len(wholes)), key=wholes.__getitem__)[: _MOST_PARTS // each]
    parts = [[library.excerpt(p, sources[at]) for p in _cut(samples[at], each)] for at in divided]

    def damping(name: str, spec: ViewSpec) -> _Damping:
        counts = library.counts(spec.features, wholes)
        vocabulary = Vocabulary.most_widespread(counts, spec.size, spec.longest)
        table = CountTable.of(vocabulary, counts)
        del counts
        library.release(spec.features)
        view, placed = View.fit(spec, vocabulary, table)
        drifts = np.empty((len(parts), each - 1, len(vocabulary)), np.float32)
        for first in range(0, len(parts), _DIVIDED_AT_ONCE):
            some = parts[first : first + _DIVIDED_AT_ONCE]
            own = view.place(
                library.counts(spec.features, [part for text in some for part in text])
            )
            drifts[first : first + len(some)] = _drifts(
                own.reshape(len(some), each, len(vocabulary))
            )
            library.release(spec.features)
        return _Damping(placed, drifts, SHARES[name])

    # Two readings of the texts: the first also finds the words that masking will leave.
    specs = collection_views(Vocabulary(np.empty(0, np.uint64)))
    first = [LOWER_CASE_WORDS, specs[PHRASES].features, specs[CHARACTERS].features]
    collection.count(first, wholes)
    specs = collection_views(widespread_words(wholes, library, KEPT_WORDS))
    library.release(LOWER_CASE_WORDS)
    done = count(1)
    for names in (CHARACTERS, PHRASES), (MASKED, PUNCTUATION):
        collection.count([specs[name].features for name in names], wholes)
        for name in names:
            collection.progress("Comparing styles", next(done), len(SHARES))
            yield name, damping(name, specs[name])


class _Damping:
    """Step 2, for one view. A damped text has the squared length `share`.

    It serves for one call, of `products` or of `split`, which frees the texts.
    """

    def __init__(self, texts: Floats, drifts: Floats, share: float) -> None:
        """`drifts` is some texts by one less than their parts by features."""
        divided, rows, features = drifts.shape
        self._texts, self._drifts = texts, drifts.reshape(divided * rows, features)
        variances, self._directions = np.linalg.eigh(cosines(self._drifts, self._drifts))
        # The ridge is a share of a part's usual squared distance from the mean of its text's.
        self._ridge = _RIDGE * variances.sum() / (divided * (rows + 1)) or 1
        self._totals = variances.clip(min=0) + self._ridge
        self._loadings = texts @ self._drifts.T @ self._directions
        left = np.vecdot(texts, texts) - np.square(self._loadings) @ (1 / self._totals)
        self._scales = np.sqrt(share / left.clip(min=1e-12)).astype(np.float32)[:, None]

    def products(self) -> Floats:
        """Texts by texts. They follow from the undamped ones, with no need to move the texts."""
        lost = (self._loadings / np.sqrt(self._totals)).astype(np.float32)
        products: Floats = self._texts @ self._texts.T - lost @ lost.T
        products *= self._scales * self._scales.T
        del self._texts, self._drifts
        return products

    def split(self) -> Iterator[Floats]:
        """Block by block, texts by features, damped.

        Until then a block waits in whole numbers of steps, which take half the bytes.
        """
        # (1 - sqrt(ridge / (variance + ridge))) / variance, in a form that holds at 0.
        cuts = self._loadings / (self._totals + np.sqrt(self._ridge * self._totals))
        cuts, scales = (cuts @ self._directions.T).astype(np.float32), self._scales
        drifts = _dealt(self._drifts, np.float32)
        del self._drifts
        self._texts /= STEP
        waiting = deque(zip(_dealt(self._texts, np.int16), drifts, strict=True))
        del self._texts
        blocks = (waiting.popleft() for _ in range(_BLOCKS))
        return ((steps * np.float32(STEP) - cuts @ own) * scales for steps, own in blocks)


def _dealt(matrix: Floats, kind: type[np.number]) -> list[np.ndarray]:
    """Its columns, dealt out to the blocks. A few rows at a time stay in the processor's cache."""
    blocks = [np.empty(matrix[:, first::_BLOCKS].shape, kind) for first in range(_BLOCKS)]
    for top in range(0, len(matrix), _ROWS_AT_ONCE):
        rows = slice(top, top + _ROWS_AT_ONCE)
        for first, block in enumerate(blocks):
            block[rows] = matrix[rows, first::_BLOCKS]
    return blocks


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
        # Two editions of one text would cancel each other out, so such a text stays whole.
        if 4 * len(own.text) > len(samples[number]):
            samples[number] = own.text
    return list(map(fold, samples)), sampled


def _cut(text: str, number: int) -> list[str]:
    edges = [part * len(text) // number for part in range(number + 1)]
    return whole_words(text, [(a, min(b, a + _LONGEST_PART)) for a, b in pairwise(edges)])


def _drifts(parts: Floats) -> Floats:
    """Helmert's contrasts: the same scatter as the parts have about their mean, in fewer rows."""
    each = parts.shape[1]
    steps = np.arange(1, each)[:, None]
    contrasts = (np.tri(each - 1, each) - steps * np.eye(each)[1:]) / np.sqrt(steps * (steps + 1))
    drifts: Floats = contrasts.astype(np.float32) @ parts
    return drifts


def _distances(products: Floats) -> Floats:
    """Steps 3 and 4. A text is at 1 from the others on average; 0 is the nearest possible."""
    likeness = Kernel.of(products, _RIDGE).among_members()
    np.fill_diagonal(likeness, 0)
    likeness -= likeness.sum(axis=1, keepdims=True) / (len(likeness) - 1)
    np.fill_diagonal(likeness, 0)
    likeness /= np.linalg.norm(likeness, axis=1, keepdims=True).clip(min=1e-9)
    distances: Floats = likeness + likeness.T
    distances /= -2
    distances += 1
    np.fill_diagonal(distances, 0)
    return distances
